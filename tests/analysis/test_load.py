"""Overload is judged for each class, from capacity as well as backlog. Every load here is worked out by hand."""

from pathlib import Path

import pytest

import crowdsim
from crowdsim.analysis.targets import recommend, verdicts
from crowdsim.analysis.warnings import warnings_for
from crowdsim.estimate.demand import outlook
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate

FAULTS = Path(__file__).parents[1] / "faults"
DESK = {
    "duration": "1w",
    "tasks": {"arrivals": {"per_hour": 1}},
    "predictors": {"desk": {"accuracy": 0.9, "service": "30min", "staff": 1}},
    "dispatch": {"labels_per_task": 1},
}


def simulated(source, settings=None):
    scenario = crowdsim.load(source, {"replications": 3} | (settings or {}))
    (samples,) = replicate([Order.whole(scenario)], Compute("compiled", 1))
    return scenario, samples


def sample_of(source, settings=None):
    return next(iter(simulated(source, settings)[1].values()))


@pytest.mark.parametrize(("staff", "overloaded"), [(7, True), (10, True), (11, False)])
def test_one_week_shows_an_overload_that_the_weekend_hides(staff, overloaded):
    """Twenty tasks an hour, of half an hour each, are the work of ten people."""
    sample = sample_of(FAULTS / "hidden_overload.yaml", {"predictors.team.staff": staff})
    assert (sample.load, sample.overloaded) == (pytest.approx(10 / staff), overloaded)


@pytest.mark.parametrize(
    "span", [{}, {"duration": "3d"}, {"duration": "3d", "starts": "sat 00:00"}, {"duration": "3w"}]
)
def test_a_closed_weekend_is_no_overload_whatever_the_span(span):
    """A week brings 56 hours of work, and the rota has 80."""
    sample = sample_of(FAULTS / "weekend_closed.yaml", span)
    assert sample.load == pytest.approx(0.7, abs=0.01) and not sample.overloaded


def test_a_label_that_ends_in_overtime_adds_to_capacity():
    """An eight-hour shift starts three labels of three hours, so 2.8 a day can be done, though they take 8.4 hours."""
    shifts = {"day": {"start": "8:00", "end": "16:00", "staff": 1}}
    desk = {"accuracy": 0.9, "service": "3h", "shifts": shifts}
    sample = sample_of(DESK, {"duration": "20w", "tasks": {"count": 14, "every": "5d"}, "predictors.desk": desk})
    assert sample.load == pytest.approx(2.8 / 3, abs=0.02) and not sample.overloaded


@pytest.mark.parametrize(
    ("shift", "service", "a_day", "overrun"),
    [
        # Labels start at 8, 11 and 14. The first covers the break, and the last ends an hour late.
        ({"end": "16:00", "breaks": ["9:00-9:15"]}, "3h", 3, 75 / 540),
        # Labels start at 8 and at 13, when the break ends. The first takes an hour of it, and the last ends at 17.
        ({"end": "16:00", "breaks": ["11:00-13:00"]}, "4h", 2, 2 / 8),
        ({"end": "8:00"}, "10h", 2.4, 0),  # one shift runs into the next
    ],
)
def test_a_label_that_outlasts_a_pause_uses_the_time_after_it(shift, service, a_day, overrun):
    """With work always waiting, the load is the demand over what is done."""
    desk = {"accuracy": 0.9, "service": service, "shifts": {"day": {"start": "8:00", "staff": 1} | shift}}
    sample = sample_of(DESK, {"duration": "20w", "tasks": {"count": 4, "every": "1d"}, "predictors.desk": desk})
    assert sample.load == pytest.approx(4 / a_day, rel=0.01)
    assert sample.overrun("desk") == pytest.approx(overrun, abs=0.005)


@pytest.mark.parametrize(("service", "said"), [("3h", ["Under UNI, 11% of the work of desk"]), ("2h", [])])
def test_a_service_that_relies_on_overtime_says_so(service, said):
    """Three labels of three hours end an hour after the shift. Four of two hours end with it."""
    desk = {"accuracy": 0.9, "service": service, "shifts": {"day": {"start": "8:00", "end": "16:00", "staff": 1}}}
    found = crowdsim.run(crowdsim.load(DESK, {"tasks": {"count": 3, "every": "1d"}, "predictors.desk": desk}))
    assert [one.split(" runs into")[0] for one in found.to_dict()["warnings"] if "end of a shift" in one] == said


@pytest.mark.parametrize(("every", "is_needed"), [("25h", True), ("36h", False)])
def test_the_answer_says_when_only_overtime_keeps_the_service_up(every, is_needed):
    """Nine hours of work every 25 hours are more than a shift of eight a day holds. Every 36 hours they are not."""
    desk = {"accuracy": 0.9, "service": "3h", "shifts": {"day": {"start": "8:00", "end": "16:00", "staff": 1}}}
    keys = {"duration": "20w", "replications": 2, "tasks": {"count": 3, "every": every}, "predictors.desk": desk}
    keys["predictors.nobody"] = desk | {"shifts": {"day": {"start": "8:00", "end": "16:00", "staff": 0}}}
    answer = crowdsim.run(crowdsim.load(DESK, keys), "uni").answer
    assert ("% of the work of desk is finished in breaks" in " ".join(answer.sentences)) == is_needed


def test_a_limit_on_each_visit_limits_capacity():
    shifts = {"day": {"start": "8:00", "end": "16:00", "staff": 2}}
    desk = {"accuracy": 0.9, "service": "1min", "shifts": shifts, "capacity": 10}
    assert sample_of(DESK, {"predictors.desk": desk}).load == pytest.approx(24 / 20)


def test_work_that_a_deadline_drops_does_not_pile_up():
    sample = sample_of(DESK, {"tasks": {"arrivals": {"per_hour": 4}, "decide_by": "6h"}})
    assert sample.mean("by_deadline") > 0.3 and not sample.overloaded


def test_a_group_that_others_relieve_is_not_overloaded_by_being_always_busy():
    slow = {"accuracy": 0.9, "service": "5h", "staff": 1}
    assert sample_of(DESK, {"predictors.slow": slow}).load == pytest.approx(1 / 2.2)


def test_a_machine_that_takes_no_time_cannot_stand_in_for_the_second_reader():
    """The machine sees each task once, which leaves 3 labels an hour to someone who gives 2."""
    keys = {"predictors.machine": {"accuracy": 0.9, "staff": 1}, "tasks.arrivals.per_hour": 3}
    keys |= {"dispatch.labels_per_task": 2, "duration": "1d"}
    (load,) = sample_of(DESK, keys).beyond_capacity
    assert (load.groups, load.ratio) == (("desk",), pytest.approx(1.5))
    assert crowdsim.check(crowdsim.load(DESK, keys)).summary.loc["uni", "load"] == pytest.approx(1.5)


def test_urgent_classes_meet_their_targets_while_another_piles_up():
    scenario, samples = simulated(FAULTS / "radiology.yaml", {"replications": 5})
    sample = samples["oldest"]
    assert sample.overloaded_classes == ["outpatient"]
    assert verdicts(scenario, sample) == {
        "stat.on_time": "met",
        "inpatient.on_time": "met",
        "outpatient.on_time": "missed",
    }


def test_an_overloaded_policy_is_never_recommended():
    scenario, samples = simulated(FAULTS / "overloaded_recommended.yaml")
    assert samples["uni"].load == pytest.approx(10 * 5 / 30)
    assert recommend(scenario, samples).policy == "oldest"
    assert recommend(scenario, {"uni": samples["uni"]}) is None


def test_each_round_is_timed_from_its_own_start():
    """Three people each label 100 tasks, at ten minutes a label."""
    scenario, samples = simulated(FAULTS / "rounds_makespan.yaml")
    assert samples["uni"].mean("round_makespan") == 1000 * 60
    assert samples["uni"].mean("makespan") == 21 * 86400 + 1000 * 60
    assert verdicts(scenario, samples["uni"]) == {"makespan": "met"}


def kinds(classes, duration="2w", **groups):
    """Work without accuracy. Each class is given as its tasks an hour, or with more keys beside those."""
    keys = {name: own if isinstance(own, dict) else {"arrivals": {"per_hour": own}} for name, own in classes.items()}
    return {"duration": duration, "tasks": {"classes": keys}, "predictors": groups}


def stream(per_hour, **keys):
    return {"arrivals": {"per_hour": per_hour}, **keys}


def both_loads(source):
    """Return each class's load as the runs show it, and as `check` estimates it."""
    (demand,) = outlook(crowdsim.load(source)).demands
    measured = {one.task_class: one.ratio for one in sample_of(source).loads}
    return measured, {one.name: one.load.ratio for one in demand.classes}


def test_each_class_has_its_own_demand_and_time():
    classes = {"a": stream(2, service="6min"), "b": stream(1, service="30min")}
    for loads in both_loads(kinds(classes, desk={"staff": 1})):
        assert loads == pytest.approx({"a": 0.2, "b": 0.7})


def test_equal_priorities_share_one_load_wherever_they_stand_in_the_file():
    classes = {"late": stream(1, priority=5), "a": stream(2, priority=1), "b": stream(3, priority=1)}
    for loads in both_loads(kinds(classes, desk={"staff": 1, "service": "6min"})):
        assert loads == pytest.approx({"a": 0.5, "b": 0.5, "late": 0.6})


def test_idle_people_without_the_skill_are_no_help():
    general, neuro = {"staff": 5, "service": "6min", "takes": "ct"}, {"staff": 1, "service": "30min", "takes": "mr"}
    source = kinds({"mr": 3, "ct": 5}, general=general, neuro=neuro)
    for loads in both_loads(source):
        assert loads == pytest.approx({"mr": 1.5, "ct": 0.1})
    assert sample_of(source).overloaded_classes == ["mr"]
    assert not any("starves" in warning for warning in warnings_for(*simulated(source)))


def test_overflow_relieves_its_own_class_but_leaves_no_time_for_the_next():
    """The desk does ten an hour and takes urgent work first, so the firm's spare time does nothing for the rest."""
    firm = {"staff": 5, "service": "6min", "takes": {"urgent": {"after": "1h"}}}
    source = kinds({"urgent": 12, "routine": 2}, desk={"staff": 1, "service": "6min"}, firm=firm)
    for loads in both_loads(source):
        assert loads["urgent"] == pytest.approx(12 / 60) and loads["routine"] > 1.1
    assert any("routine starves" in warning for warning in warnings_for(*simulated(source)))


def test_a_helper_who_is_always_busy_with_a_neighbours_overflow_is_not_overloaded():
    classes = {"ct": stream(12, priority=1), "mr": stream(2, priority=1)}
    general = {"staff": 1, "service": "6min", "takes": "ct"}
    neuro = {"staff": 1, "service": "6min", "takes": {"mr": {}, "ct": {"after": "1h"}}}
    source = kinds(classes, general=general, neuro=neuro)
    for loads in both_loads(source):
        assert loads == pytest.approx({"ct": 0.7, "mr": 0.7})


def test_people_who_share_work_count_by_their_time_and_not_by_their_labels():
    """Each has 60 minutes an hour. The work is 30 + 36 + 12 minutes, however it is divided."""
    classes = {"xray": stream(30, service="1min"), "ct": stream(3, service="12min"), "mr": stream(0.5, service="24min")}
    neuro = {"staff": 1, "takes": {"mr": {}, "ct": {"after": "1h"}}}
    source = kinds({name: own | {"priority": 1} for name, own in classes.items()}, "1w", neuro=neuro)
    source["predictors"]["general"] = {"staff": 1, "takes": ["xray", "ct"]}
    for loads in both_loads(source):
        assert loads["ct"] == pytest.approx(78 / 120)


def test_abandoned_work_does_not_pile_up():
    sample = sample_of(kinds({"calls": stream(20, patience="1h")}, desk={"staff": 1, "service": "6min"}))
    assert sample.mean("abandoned") == pytest.approx(0.5, abs=0.02) and not sample.overloaded


@pytest.mark.parametrize(("per_hour", "overloaded"), [(8, []), (11, ["new"])])
def test_an_opening_backlog_is_no_overload_and_hides_none(per_hour, overloaded):
    """The backlog takes 700 hours, so the new work is never reached, and queues up behind it in either case."""
    classes = {"old": {"backlog": 7000}, "new": stream(per_hour)}
    sample = sample_of(kinds(classes, desk={"staff": 1, "service": "6min"}))
    assert (sample.load, sample.overloaded_classes) == (pytest.approx(per_hour / 10), overloaded)


@pytest.mark.parametrize(("duration", "overloaded"), [("4w", False), ("20w", True)])
def test_growth_is_no_overload_until_capacity_runs_out(duration, overloaded):
    """A load of 80% that doubles in a year reaches 100% after log2(1.25) years, which is 16.8 weeks."""
    classes = {"a": {"arrivals": {"per_hour": 0.8, "growth": "100%"}}}
    result = crowdsim.run(crowdsim.load(kinds(classes, duration, desk={"staff": 1, "service": "1h"})), jobs=1)
    assert result.to_dict()["overloaded"] == {"oldest": overloaded}
    assert "in about week 17" in " ".join([result.answer.headline, *result.answer.sentences])


def test_a_later_step_overloads_its_own_group():
    steps = {"read": {"by": "desk"}, "sign": {"by": "senior", "service": "90min"}}
    keys = {"dispatch": {"steps": steps}, "predictors.senior": {"accuracy": 0.9, "staff": 1}, "duration": "3w"}
    (load,) = sample_of(DESK, keys).beyond_capacity
    assert (load.groups, load.ratio) == (("senior",), pytest.approx(1.5))
