"""Overload is judged for each class, from capacity as well as backlog. Every load here is worked out by hand."""

from pathlib import Path

import pytest

import crowdsim
from crowdsim.analysis.targets import recommend, verdicts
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
    (samples,) = replicate([Order.whole(scenario)], Compute("simpy", 1))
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
