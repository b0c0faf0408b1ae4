"""A buyer's own table of items."""

import re

import openpyxl
import pytest

import crowdsim
from crowdsim.market.simulation.items import items_for
from crowdsim.scenario.market import load_market

ITEMS = "name,age,heat,ill\nAl,30,36.5,no\nBo,41,38.5,yes\nCy,41,37.5,no\nDi,25,39.5,yes\nEd,60,38,yes\n"
ANSWERS = [False, True, False, True, True]
STUMPS = 2 + 2 * (3 + 4)  # four ages and five heats


@pytest.fixture
def market(tmp_path):
    def write(text=ITEMS, encoding="utf-8", **goal):
        (tmp_path / "items.csv").write_bytes(text.encode(encoding))
        goal = {"table": str(tmp_path / "items.csv"), "truth": "ill", "rules": "stumps"} | goal
        return {"goal": goal, "suppliers": {"a": {"noise": 0.1, "price": 1}}, "replications": 100}

    return write


def with_column(name, cells):
    return "".join(f"{cell},{line}\n" for cell, line in zip([name, *cells], ITEMS.splitlines(), strict=True))


def read(market):
    learner = items_for(load_market(market)).learner
    return learner.candidates, learner.truth.tolist(), learner.best_rule().low, learner.best_rule().error


SAVED = {
    "semicolons and decimal commas": (ITEMS.replace(",", ";").replace(".", ","), "cp1252"),
    "tabs in UTF-16": (ITEMS.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
    "a title and blank rows": ("Patients, March\n\n" + ITEMS.replace("\n", "\n,,,\n"), "utf-8-sig"),
    "capitals": (ITEMS.upper().replace("YES", "Yes", 1), "utf-8"),
    "true and false": (ITEMS.replace("yes", "TRUE").replace("no", "FALSE"), "utf-8"),
    "ones and zeros": (ITEMS.replace("yes", "1.0", 1).replace("yes", "1").replace("no", "0"), "utf-8"),
    "plus and minus": (ITEMS.replace("yes", "+1").replace("no", "−1"), "utf-8"),
    "an unnamed index": (with_column("", range(5)), "utf-8"),
    "an id": (with_column("Patient ID", [1, 7, 2, 8, 9]), "utf-8"),
    "dates with points": (with_column("seen", [f"{day}.03.2024" for day in range(1, 6)]), "utf-8"),
}


@pytest.mark.parametrize(("text", "encoding"), SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(text, encoding, market):
    assert read(market(text, encoding)) == (STUMPS, ANSWERS, 38, 0)


def test_a_workbook_reads_the_same(market, tmp_path):
    book, (head, *rows) = openpyxl.Workbook(), (line.split(",") for line in ITEMS.splitlines())
    for row in [head, *([name, int(age), float(heat), ill == "yes"] for name, age, heat, ill in rows)]:
        book.active.append(row)
    book.save(tmp_path / "items.xlsx")
    assert read(market(table=str(tmp_path / "items.xlsx"))) == (STUMPS, ANSWERS, 38, 0)


@pytest.mark.parametrize("cells", ["1 0 0 1 0", "yes no No Yes no", "TRUE FALSE FALSE TRUE FALSE"])
def test_a_column_of_yes_and_no_gives_stumps(cells, market):
    assert read(market(with_column("smokes", cells.split())))[0] == STUMPS + 2


def test_columns_left_out_are_named_and_can_be_asked_for(market):
    text = with_column("id", [1, 7, 2, 8, 9])
    left_out = crowdsim.buy(market(text)).warnings
    assert [warning.split(": ")[-1] for warning in left_out] == ['"name".', '"id".']
    assert read(market(text, columns="ID, Age"))[0] == STUMPS


@pytest.mark.parametrize(
    ("rules", "candidates", "labels"), [("thresholds", 6, 118), ("intervals", 16, 142), ("stumps", 10, 130)]
)
def test_the_order_is_sized_by_the_tables_rules(rules, candidates, labels, market):
    """The labels are log(candidates / 0.05) / -log(0.96), rounded up."""
    summary = crowdsim.buy(market(rules=rules, columns=["heat"])).to_dict()
    assert (summary["candidates"], summary["labels"]["a"], summary["guaranteed"]) == (candidates, labels, True)
    assert (summary["warnings"], summary["failure_rate"]["high"] < 0.05) == ([], True)


def test_a_truth_that_no_rule_fits_voids_the_guarantee(market, run_buy):
    result = run_buy(market(rules="thresholds", columns=["age"]), "--no-report")
    assert result.exit_code == 0
    assert re.search("warning: The guarantee is void.*wrong on 2 of 5 rows.*no number of labels", result.stderr)
    assert ("nothing guarantees" in result.stdout, "at least 95%" in result.stdout) == (True, False)


def test_with_a_positive_answer_all_others_are_no(market):
    keys = market(ITEMS.replace("yes", "flu").replace("no", "cold", 1).replace("no", "well"), positive="Flu")
    assert read(keys)[1] == ANSWERS
    assert 'Every right answer but "flu" counts as no: "cold", "well".' in crowdsim.buy(keys).warnings


@pytest.mark.parametrize(
    ("text", "goal", "message"),
    [
        (ITEMS, {"table": "nowhere.csv"}, "goal.table: There is no file nowhere.csv"),
        (ITEMS, {"table": "x" * 5000}, "goal.table: There is no file"),
        (ITEMS, {"truth": "sick"}, 'line 1: There is no column "sick"'),
        (ITEMS, {"truth": None}, "Name it with `truth`"),
        (ITEMS, {"rules": None}, "needs a kind of rule"),
        (ITEMS, {"rules": "intervals"}, 'one column, but there are 2: "age", "heat"'),
        (ITEMS, {"columns": ["ill"]}, "cannot use the right answers"),
        (ITEMS, {"columns": ["name"]}, 'line 2: "Al" in column "name" is not a number'),
        (ITEMS, {"positive": "sick"}, 'and not "sick"'),
        (ITEMS.replace("37.5", "n/a"), {}, 'line 4: "n/a" in column "heat" is not a number.*`columns`'),
        (ITEMS.replace("37.5", ""), {}, 'line 4: Column "heat" is blank'),
        (ITEMS + "Total,197,190,\n", {}, 'line 7: Column "ill" is blank'),
        (ITEMS.replace("39.5,yes", "39.5,yse"), {}, 'line 5: Column "ill" holds "no", "yes", "yse"'),
        (ITEMS.replace("no", "yes"), {}, '"yes" alone'),
        (ITEMS.replace("no", "well"), {"rules": "thresholds", "columns": "heat"}, "say which is `positive`"),
        ("name,ill\nAl,no\nBo,yes\n", {}, "no column of numbers"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else None,
)
def test_a_table_that_cannot_be_used_is_refused_at_its_line(text, goal, message, market):
    with pytest.raises(crowdsim.InputError, match=message):
        read(market(text, **goal))


def test_a_path_starts_from_the_market_file_but_an_override_from_here(tmp_path, bought):
    (tmp_path / "job" / "data").mkdir(parents=True)
    (tmp_path / "job" / "data" / "items.csv").write_text(ITEMS, encoding="utf-8")
    (tmp_path / "other.csv").write_text("x,ill\n1,no\n2,yes\n", encoding="utf-8")
    text = "goal:\n  table: data\\items.csv\n  truth: ill\n  rules: stumps\nsuppliers: {a: {noise: 0.1, price: 1}}\n"
    (tmp_path / "job" / "buy.yaml").write_text(text, encoding="utf-8")
    assert bought("job/buy.yaml")["candidates"] == STUMPS
    assert bought("job/buy.yaml", "--set", "goal.table=other.csv")["candidates"] == 4
