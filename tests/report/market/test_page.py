import pytest

import crowdsim
from crowdsim.market import bidding


@pytest.fixture
def page_of(open_page, tmp_path):
    def page(market, overrides=None):
        result = crowdsim.buy(market, {"replications": 80} | (overrides or {}))
        return open_page(result.report(tmp_path / "report.html").read_text(encoding="utf-8"))

    return page


def rows(page, caption):
    found = page.locator("table", has_text=caption).locator("tbody tr").all()
    return [[cell.strip() for cell in row.locator("th, td").all_text_contents()] for row in found]


def test_the_page_opens_with_the_order_and_then_explains_it(page_of):
    page = page_of("market")
    assert page.inner_text(".sentence") == "Buy 191 labels for 127.40: 71 from specialists and 120 from agency."
    assert rows(page, "The order")[1] == ["agency", "15%", "120", "0.47", "56.40", "1.73"]
    assert [row[0] for row in rows(page, "Best value first")] == ["agency", "specialists", "crowd", "own staff"]
    assert rows(page, "Best value first")[0] == ["agency", "15%", "0.47", "263", "123.18", "120", "120"]
    assert "263 labels and cost 123.61" in page.inner_text("#suppliers")
    assert [row[0].split()[0] for row in rows(page, "each bound")] == ["chernoff", "angluin_laird", "unweighted"]
    assert rows(page, "Cost of one task")[1][:2] == ["agency", "1.41 3 votes"]
    titles = page.locator("figure h3").all_inner_texts()
    assert titles == ["Price against the error goal", "Failure rate against the share bought"]


def test_an_auctions_page_shows_that_honesty_pays_and_the_lie_that_beats_the_closed_form(page_of):
    page = page_of("auction")
    north, south = page.locator("#honesty figcaption").all_inner_texts()
    assert "15%, earns 28.47, and no other bid earns more" in north
    assert "claiming 20% would lift its profit from 31.56 to 45.24" in north
    assert south == "The honest bid, 12%, earns 0, and no other bid earns more."


def test_a_void_guarantee_and_missing_quotes_are_explained(page_of, tmp_path):
    (tmp_path / "items.csv").write_text("<i>x</i>,y\n1,no\n2,yes\n3,no\n4,yes\n5,yes\n", encoding="utf-8")
    goal = {"table": str(tmp_path / "items.csv"), "truth": "y", "rules": "thresholds"}
    page = page_of({"goal": goal, "suppliers": {"a": {"noise": 0.35, "price": 0, "capacity": 1100}}})
    assert "The guarantee is void" in page.inner_text(".answer .warnings")
    assert page.locator(".headline.missed").count() == page.locator(".key-figures .badge.missed").count() == 1
    assert "At 7% there is no order. Too little capacity" in page.inner_text("#goal")
    assert "`" not in page.inner_text("#goal")
    assert "more labels than the table has rows" in page.inner_text("#check")
    assert "yes where <i>x</i> is at least" in page.inner_text("#check")


def test_names_stay_text_and_many_suppliers_fit(page_of, hostile_names, monkeypatch):
    monkeypatch.setattr(bidding, "MOST_AGENTS", 3)  # each has a chart
    names = [*hostile_names, "x" * 80, *(f"firm {number}" for number in range(6))]
    suppliers = {name: {"noise": 0.1, "price": 1 + place, "capacity": 24} for place, name in enumerate(names)}
    page = page_of({"name": names[0], "goal": {"candidates": 100}, "mechanism": "vcg", "suppliers": suppliers})
    assert (page.inner_text("h1"), page.locator("b, script").count()) == (names[0], 0)
    assert [row[0] for row in rows(page, "The order")] == names[:8]
    assert page.locator("#honesty h3").all_inner_texts() == names[:3]
    assert "understating it. Only 3 suppliers are tried" in page.inner_text("#honesty")
    assert page.locator("summary").all_inner_texts() == ["All 14 suppliers"] * 2
