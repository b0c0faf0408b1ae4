"""Plans and sweeps for classes with their own demand, skills, patience and backlog, and for protocols in steps."""

import pytest

import crowdsim
from tests.studies.planning.test_guards import said

GENERAL, NEURO = "predictors.general.staff", "predictors.neuro.staff"
STAFF = "predictors.readers.staff"
IN_AN_HOUR = {"share": 0.8, "within": "1h"}


def capacity(tasks, targets, minutes=10, **keys):
    """A service without accuracy."""
    readers = {"service": f"{minutes}min", "staff": 1, "cost": {"per_hour": 10}}
    keys = {"duration": "2d", "replications": 4, "predictors": {"readers": readers}} | keys
    return crowdsim.load(keys | {"tasks": tasks, "targets": targets})


@pytest.fixture(scope="module")
def department():
    """CT keeps 1.5 people busy, and MR 1.5 of the dearer group, which alone may take it."""
    classes = {
        "ct": {"arrivals": {"per_hour": 3}, "service": "30min", "on_time": IN_AN_HOUR | {"within": "3h"}},
        "mr": {"arrivals": {"per_hour": 1.5}, "service": "1h", "on_time": IN_AN_HOUR | {"within": "6h"}},
    }
    predictors = {
        "general": {"takes": ["ct"], "staff": 4, "cost": {"per_hour": 10}},
        "neuro": {"takes": ["mr", "ct"], "staff": 1, "cost": {"per_hour": 30}},
    }
    return capacity({"classes": classes}, {}, predictors=predictors, duration="7d")


def test_posts_go_to_the_group_that_has_the_skill(department, tmp_path):
    result = crowdsim.plan(department)
    assert result.settings == {"oldest": {GENERAL: 2, NEURO: 2}}
    assert "may take the class mr: only neuro, with 1 post. The plan gives them 2." in said(result)
    busier = result.to_dict()["margins"]["more_demand"]["settings"]
    assert [busier[f"tasks.classes.{name}.arrivals.per_hour"] for name in ("ct", "mr")] == [3.3, 1.65]
    result.save(tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8").partition("The scenario as it stands</h2>")[0]
    assert not any(word in page for word in ("Wrong decisions", "Missed positives", "Oldest first", "same policy"))


def test_a_class_with_too_few_takers_is_the_reason(department):
    result = crowdsim.plan(department, {GENERAL: "2..3"})
    assert result.best is None and "Too few people may take the class mr: only neuro, with 1 post" in said(result)


def test_hours_are_guarded_only_for_those_who_are_staffed_then(department, rough_margins):
    """MR is read by day only, so its night tasks are late today, and no plan needs to mend that."""
    shifts = {
        "day": {"start": "04:00", "end": "24:00", "staff": 3},
        "night": {"start": "00:00", "end": "04:00", "staff": 0},
    }
    keys = {NEURO: None, "predictors.neuro.shifts": shifts, "tasks.classes.mr.on_time": {"share": 0.6, "within": "2h"}}
    night = "predictors.neuro.shifts.night.staff"
    assert crowdsim.plan(crowdsim.load(department, keys), {night: [0, 3]}).settings["oldest"] == {night: 0}


def test_tasks_that_leave_are_dropped_work_unless_a_target_covers_them(rough_margins):
    """With no patience this is Erlang's loss system: at a load of 1, n people lose 1/2, 1/5, 1/16, 1/65, 1/326."""
    tasks = {"arrivals": {"per_hour": 6}, "patience": "1s"}

    def staff(targets):
        return crowdsim.plan(capacity(tasks, targets, duration="7d"), {STAFF: "1..6"}).settings["oldest"][STAFF]

    assert staff({"utilisation": 0.9}) == 5
    assert staff({"abandoned": 0.1}) == 3
    assert staff({"started_on_time": {"share": 0.75, "within": "1min"}}) == 2


def test_a_backlog_is_cleared_in_time():
    """300 tasks of 10 minutes are 50 hours of work, which go first. Five people are the fewest to end within 11."""
    scenario = capacity({"arrivals": {"per_hour": 1}, "backlog": 300}, {"backlog_cleared": "11h"})
    assert crowdsim.plan(scenario).settings["oldest"] == {STAFF: 5}


def test_a_backlog_is_not_cleared_by_leaving(rough_margins):
    """One person begins 30 of the 300 in the 295 minutes that they wait, so it takes ten."""
    scenario = capacity({"arrivals": {"per_hour": 1}, "backlog": 300, "patience": "295min"}, {"backlog_cleared": "11h"})
    assert crowdsim.plan(scenario).settings["oldest"] == {STAFF: 10}


def test_a_plan_does_not_save_by_letting_a_backlog_leave(rough_margins):
    """As above, with no target on the backlog."""
    tasks = {"arrivals": {"per_hour": 1}, "backlog": 300, "patience": "295min"}
    scenario = capacity(tasks, {"on_time": {"share": 0.5, "within": "2d"}})
    assert crowdsim.plan(scenario, {STAFF: "1..12"}).settings["oldest"] == {STAFF: 10}


def test_a_plan_allows_for_a_years_growth():
    """The work of 0.75 people doubles in a year."""
    scenario = capacity({"arrivals": {"per_hour": 4.5, "growth": "100%"}}, {"on_time": IN_AN_HOUR})
    result = crowdsim.plan(scenario)
    assert result.settings["oldest"] == {STAFF: 2} and "“It keeps up” rules out a cheaper plan" in said(result)
    assert crowdsim.plan(scenario, guards=False).settings["oldest"] == {STAFF: 1}


def test_a_class_has_its_own_rule_searched_for_its_own_target(desk, tmp_path, rough_margins):
    """One label is wrong 20% of the time, and a vote of three 10.4%."""
    classes = {
        "grave": {"share": 0.5, "error": 0.11, "dispatch": {"labels_per_task": 1}},
        "plain": {"share": 0.5, "error": 0.3},
    }
    batch = {"duration": None, "tasks": {"count": 4000, "classes": classes}, "targets": {}}
    result = crowdsim.plan(desk(batch | {"predictors.readers.cost": {"per_label": 1}}), lock="predictors")
    assert result.settings["uni"] == {"tasks.classes.grave.dispatch.labels_per_task": 3, "dispatch.labels_per_task": 1}
    assert "for grave, with 3 labels per item; for plain, with 1 label per item" in result.answer.headline


@pytest.fixture(scope="module")
def protocol(desk):
    steps = {"first": {}, "second": {"when": {"score_above": 0.5}}}
    keys = {"dispatch": {"steps": steps}, "machine": {"auc": 0.9}, "predictors.readers.cost.per_label": 1}
    return desk(keys | {"targets.error": 0.4})


def test_steps_are_left_as_they_are(protocol):
    result = crowdsim.plan(protocol)
    assert list(result.settings["oldest"]) == [STAFF]
    assert "following the steps first and second" in result.answer.headline
    assert any("The `steps` were kept" in warning for warning in result.warnings)


def test_any_threshold_can_be_varied(protocol, rough_margins):
    """The fewer second reads, the less is paid."""
    key = "dispatch.steps.second.when.score_above"
    result = crowdsim.plan(protocol, {key: "50%,70%,90%"})
    assert result.settings["oldest"] == {key: 0.9} and "= 90%" in result.answer.headline
    assert crowdsim.sweep(protocol, {key: "50%,90%"}).to_dict()["recommended"]["settings"] == {key: 0.9}


def test_a_varied_key_that_changes_nothing_is_pointed_out(desk):
    result = crowdsim.plan(desk({"dispatch.labels_per_task": 3}), {"tasks.decide_by": "5h,6h"})
    assert any(warning.startswith("`tasks.decide_by` changes no result") for warning in result.warnings)


def test_errors_cannot_be_minimised_without_accuracy(nothing_runs):
    with pytest.raises(crowdsim.InputError, match="no group has an `accuracy`"):
        crowdsim.plan(capacity({"count": 10}, {"cost": 100}), minimise="error")


def test_each_class_has_its_own_limit_on_the_backlog_that_leaves(rough_margins):
    """Nobody may lose over 1% of the grave backlog because 90% of the plain tasks may leave. As above, it takes ten."""
    classes = {
        "grave": {"backlog": 300, "patience": "295min"},
        "plain": {"arrivals": {"per_hour": 1}, "patience": "2d", "abandoned": 0.9},
    }
    scenario = capacity({"classes": classes}, {})
    assert crowdsim.plan(scenario, {STAFF: "1..12"}).settings["oldest"] == {STAFF: 10}


def test_posts_that_only_the_backlog_needs_are_not_offered_as_lasting(rough_margins):
    """100 tasks are 16.7 hours of work, so it takes three people to end by 15:00. New work needs only one."""
    shifts = {"day": {"start": "08:00", "end": "16:00", "staff": 1, "days": "mon-fri"}}
    readers = {"service": "10min", "shifts": shifts, "contract": {"hours": 40}, "cost": {"per_hour": 10}}
    tasks = {"arrivals": {"per_day": 5}, "backlog": 100}
    result = crowdsim.plan(capacity(tasks, {"backlog_cleared": "15h"}, predictors={"readers": readers}, duration="7d"))
    assert result.to_dict()["after_backlog"]["settings"] == {"predictors.readers.shifts.day.staff": 1}
    assert result.answer.headline.startswith("Employ 3 people in the group readers")
    assert "Of these, 2 are needed only until the opening backlog is gone." in result.answer.headline


def test_a_plan_that_leaves_little_time_to_spare_says_what_more_demand_does():
    """5.7 tasks of 10 minutes an hour are 95% of one person's time, and a tenth more is too much."""
    scenario = capacity({"arrivals": {"per_hour": 5.7}}, {"on_time": {"share": 0.5, "within": "2d"}}, duration="7d")
    answer = said(crowdsim.plan(scenario, {STAFF: [1]}, guards=False))
    assert "The work for readers is 95% of what they can do" in answer and "10% more demand, the plan fails" in answer
