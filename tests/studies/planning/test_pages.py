import pytest

import crowdsim

STAFF, QUOTA = "predictors.readers.staff", "dispatch.labels_per_task"


def html(result, tmp_path):
    return result.report(tmp_path / "report.html").read_text(encoding="utf-8")


def card(page, name):
    return page.locator(".key-figures > div", has_text=name).locator(".value").inner_text()


@pytest.fixture(scope="module")
def swept(desk, tmp_path_factory):
    scenario = desk({"dispatch.policies": ["uni", "us"], "dispatch.max_labels": 1, "replications": 10})
    result = crowdsim.sweep(scenario, {STAFF: "3..5", QUOTA: "1,3"})
    return result.points.set_index([STAFF, QUOTA, "policy"]), html(result, tmp_path_factory.mktemp("sweep"))


def test_a_slider_shows_the_simulated_point(swept, open_page):
    points, text = swept
    page = open_page(text)
    assert card(page, "Cost a week") == "5,040"
    page.get_by_label("readers").focus()
    page.keyboard.press("End")
    assert card(page, "Cost a week") == "8,400"
    assert page.get_by_label("readers").get_attribute("aria-valuetext") == "5"
    assert card(page, "Wrong decisions") == f"{points['error'][5, 3, 'uni']:.1%} ✓ met"
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowLeft")
    assert card(page, "Wrong decisions") == f"{points['error'][5, 1, 'uni']:.1%} ✕ missed"
    assert page.inner_text("#what-if-verdict") == "This does not meet the targets."
    page.keyboard.press("ArrowRight")
    page.get_by_label("Policy", exact=True).select_option(label="Most uncertain first (US)")
    assert card(page, "Labels per item") == "1.00"


def test_a_figure_that_never_moves_is_stated_and_not_drawn(desk, tmp_path):
    text = html(crowdsim.sweep(desk({"targets": {}}), {STAFF: "2..3"}), tmp_path)
    assert "Labels per item (1.00)" in text and "Labels per item against" not in text
    assert "Cost a week against" in text


def test_without_javascript_the_tables_remain(swept, open_page):
    page = open_page(swept[1], width=1200, javascript=False)
    assert not page.is_visible("#what-if")
    page.locator("#points summary").first.click()
    assert "8,400" in page.locator("#points tr", has_text="5 · 3").first.inner_text()


@pytest.mark.parametrize(
    "vary",
    [
        {STAFF: [3]},
        {"targets.error": "10%,30%"},
        {"dispatch.policies": "uni,us"},
        {STAFF: "1..9", "predictors.readers.service": "1min,{exponential: 5min}", QUOTA: "1,2"},
    ],
)
def test_any_grid_has_a_page(desk, open_page, tmp_path, vary):
    scenario = desk({"dispatch.max_labels": 2, "replications": 1, "predictors.readers.cost": None, "targets": {}})
    assert card(open_page(html(crowdsim.sweep(scenario, vary), tmp_path)), "Paid hours a week")


def test_text_stays_text(desk, open_page, tmp_path, hostile_names):
    group, shift, *others = hostile_names
    shifts = {shift: {"start": "00:00", "end": "00:00", "staff": 3}}
    people = {"predictors": {group: {"accuracy": 0.95, "service": "5min", "shifts": shifts}}}
    scenario, key = desk(people | {"name": others[0]}), f"predictors.{group}.shifts.{shift}.staff"
    page = open_page(html(crowdsim.sweep(scenario, {"description": hostile_names, key: [2, 3]}), tmp_path))
    for place, name in enumerate(hostile_names):
        page.locator("#key-0").fill(str(place))
        assert page.locator("output").first.inner_text() == name
    planned = crowdsim.plan(scenario, lock=QUOTA)
    planned.save(tmp_path / "plan")
    page = open_page((tmp_path / "plan" / "report.html").read_text(encoding="utf-8"))
    assert page.inner_text(".sentence").startswith(f"Roster {group} (1 on {shift})")
    assert not page.locator("b").count()
    assert list(crowdsim.load(tmp_path / "plan" / "uni.yaml").predictors[group].shifts) == [shift]
    assert 'start: "00:00"' in (tmp_path / "plan" / "uni.yaml").read_text(encoding="utf-8")


def test_the_plan_page_gives_the_rota(desk, open_page, tmp_path):
    """Three posts round the clock are 504 hours a week, or 12.6 people at 40 hours."""
    scenario = desk({STAFF: 4, "dispatch.policies": ["uni", "us"], "dispatch.agree": 2})
    page = open_page(html(crowdsim.plan(scenario, {STAFF: "3..4", QUOTA: "1,3"}), tmp_path), width=1200)
    sentence = page.inner_text(".sentence")
    assert sentence.startswith("Roster 3 readers under Most uncertain first (US), stopping once 2 agree")
    assert sentence.endswith("for 5,040 a week. That is 1,680 (25.0%) less than today.")
    assert page.locator("table", has_text="The rota").locator("td").all_inner_texts() == ["4", "3", "504", "12.6"]
    for words in (
        "leave excluded",
        "one fewer",
        "10% more demand",
        "go together more",
        "fixed quota (UNI)",
        "single run",
    ):
        assert words in page.inner_text("main")


def test_a_page_with_no_plan_says_why(desk, open_page, tmp_path, rough_margins):
    page = open_page(html(crowdsim.plan(desk(), {STAFF: "1..2"}), tmp_path))
    assert page.inner_text(".sentence").startswith("No plan meets the target “Wrong decisions”")
