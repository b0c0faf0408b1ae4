"""Cases worked by hand: each is a kind of fault that users of other simulators have reported."""

import json
import math

import numpy as np
import pytest

import crowdsim

MINUTE, HOUR = 60, 3600


def scenario(tasks, group, dispatch=None, **keys):
    """One group, under uni with one label a task unless told."""
    dispatch = dispatch or {"policies": ["uni"], "labels_per_task": 1}
    return {"tasks": tasks, "predictors": {"all": {"accuracy": 0.8} | group}, "dispatch": dispatch} | keys


def shift(start, end, staff=1, **keys):
    return {"shifts": {"only": {"start": start, "end": end, "staff": staff} | keys}}


def uni(labels):
    return {"policies": ["uni"], "labels_per_task": labels}


def assert_near(result, measure, expected, policy="uni"):
    """Within four standard errors."""
    values = result.replications.query("policy == @policy")[measure]
    assert values.mean() == pytest.approx(expected, abs=4 * values.sem())


def test_a_task_after_hours_waits_for_the_morning():
    keys = scenario({"count": 1}, shift("08:00", "16:00") | {"service": "10min"}, starts="mon 17:00")
    assert crowdsim.simulate(keys, "uni").measures["turnaround_mean"] == 15 * HOUR + 10 * MINUTE


def test_a_label_in_hand_is_finished_and_paid_as_overtime():
    group = shift("00:00", "01:00") | {"service": "40min", "cost": {"per_hour": 60}}
    one = crowdsim.simulate(scenario({"count": 3}, group, duration="3h"), "uni")
    assert one.assignments["end"].tolist() == [40 * MINUTE, 80 * MINUTE]
    assert one.tasks["reason"].tolist() == ["quota", "quota", "unfinished"]
    assert one.measures[["cost", "utilisation"]].tolist() == pytest.approx([80, 1])


def test_capacity_follows_the_shifts_hour_by_hour():
    shifts = {f"s{n}": {"start": f"{n}:00", "end": f"{n + 1}:00", "staff": staff} for n, staff in enumerate((1, 3, 1))}
    starts = crowdsim.simulate(
        scenario({"count": 100}, {"shifts": shifts, "service": "10min"}), "uni"
    ).assignments.start
    assert [(starts // HOUR == hour).sum() for hour in range(4)] == [6, 18, 6, 0]


def test_a_shift_under_way_at_time_zero_is_staffed():
    assert crowdsim.simulate(scenario({"count": 1}, shift("19:00", "09:00")), "uni").measures["wait_mean"] == 0


def test_overtime_into_ones_own_next_shift_is_paid_once():
    group = shift("00:00", "24:00") | {"service": "20min", "cost": {"per_hour": 60}}
    one = crowdsim.simulate(scenario({"count": 1}, group, starts="mon 23:50"), "uni")
    assert one.measures[["makespan", "cost"]].tolist() == pytest.approx([20 * MINUTE, 20])


def test_unquoted_clock_times_make_an_eight_hour_night(tmp_path):
    file = tmp_path / "night.yaml"
    file.write_text(
        "starts: mon 12:00\nduration: 1d\ntasks: {count: 1, every: 1d}\ndispatch: {labels_per_task: 1}\npredictors:\n"
        "  all:\n    accuracy: 0.8\n    shifts:\n      night:\n        start: 22:00\n        end: 06:00\n"
        "        staff: 1\n        per_hour: 1\n"
    )
    assert crowdsim.simulate(file, "uni").measures[["wait_mean", "cost"]].tolist() == pytest.approx([10 * HOUR, 8])


def test_hours_of_weight_zero_get_no_arrivals_and_the_mean_holds():
    tasks = {"arrivals": {"per_hour": 10, "by_hour": [1] * 18 + [0] * 6}}
    arrived = crowdsim.simulate(scenario(tasks, {"staff": 1}, duration="4w", starts="wed 20:00"), "uni").tasks.arrived
    assert set((arrived // HOUR + 20) % 24) == set(range(18))
    assert len(arrived) == pytest.approx(6720, abs=4 * math.sqrt(6720))


def test_twelve_an_hour_overload_someone_who_does_ten():
    keys = scenario({"arrivals": {"per_hour": 12}}, {"staff": 1, "service": "6min"}, duration="14d")
    result = crowdsim.run(keys | {"targets": {"on_time": {"share": 0.1, "within": "10d"}}})
    assert any("overloaded" in warning for warning in result.warnings)
    assert_near(result, "backlog", 2 * 14 * 24)
    assert result.to_dict()["targets"]["uni"]["on_time"] == "missed"


def test_eight_an_hour_do_not():
    keys = scenario({"arrivals": {"per_hour": 8}}, {"staff": 1, "service": "6min"}, duration="14d")
    assert crowdsim.run(keys).warnings == []


@pytest.mark.parametrize(("staff", "service_level"), [(14, 0.888), (13, 0.796)])
def test_erlang_c(staff, service_level):
    keys = scenario({"arrivals": {"per_hour": 200}}, {"staff": staff, "service": {"exponential": "3min"}})
    keys |= {"duration": "7d", "warmup": "4h", "targets": {"started_on_time": {"share": 0.8, "within": "20s"}}}
    result = crowdsim.run(keys, engine="compiled")
    assert_near(result, "started_on_time", service_level)
    assert_near(result, "utilisation", 10 / staff)


def test_idle_shifts_are_paid():
    keys = scenario({"count": 1, "every": "1w"}, shift("09:00", "17:00") | {"cost": {"per_hour": 10}}, duration="2w")
    assert crowdsim.simulate(keys, "uni").measures["cost"] == pytest.approx(1120)


def test_one_person_cannot_give_three_labels():
    keys = scenario({"count": 5}, {"staff": 1}, uni(3), targets={"on_time": {"share": 0.9, "within": "1h"}})
    assert set(crowdsim.simulate(keys, "uni").tasks["reason"]) == {"exhausted"}
    result = crowdsim.run(keys)
    assert result.summary.loc[("uni", "on_time"), "mean"] == 0
    assert any("too few people" in warning and "labels_per_task" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("accuracy", "labels", "error"), [(0.8, 1, 0.2), (0.8, 2, 0.2), (0.8, 3, 0.104), (0.2, 1, 0.2)]
)
def test_the_error_of_a_vote(accuracy, labels, error):
    result = crowdsim.run(scenario({"count": 2000}, {"staff": 3, "accuracy": accuracy}, uni(labels)), engine="compiled")
    assert_near(result, "error", error)
    assert result.summary.loc[("uni", "claimed_error"), "mean"] == pytest.approx(error, abs=0.003)


@pytest.mark.parametrize("presence", [{"staff": 3}, {"arrivals": {"per_hour": 60}}, shift("09:00", "17:00", 2)])
def test_guesses_never_reach_a_confidence_but_the_run_ends(presence):
    keys = scenario({"count": 10}, presence | {"accuracy": 0.5}, {"confidence": 0.9}, replications=2)
    assert set(crowdsim.simulate(keys, "us").tasks["reason"]) <= {"unfinished", "exhausted"}
    assert any("guess" in warning for warning in crowdsim.run(keys).warnings)


def test_five_hundred_agreeing_labels_overflow_nothing(tmp_path):
    keys = scenario({"count": 2}, {"staff": 500, "accuracy": 1, "assumed_accuracy": 0.9}, uni(500), replications=2)
    assert crowdsim.simulate(keys, "uni").tasks["log_odds"].abs().tolist() == pytest.approx([1098.6] * 2, abs=0.05)
    with np.errstate(over="raise", invalid="raise"):
        crowdsim.run(keys).save(tmp_path)
    claimed = json.loads((tmp_path / "summary.json").read_text())["policies"]["uni"]["claimed_error"]
    assert claimed["mean"] == pytest.approx(0, abs=1e-300)


def test_seeing_no_error_is_not_certainty():
    error = crowdsim.run(scenario({"count": 50}, {"staff": 1, "accuracy": 1})).summary.loc["uni", "error"]
    assert error.tolist() == pytest.approx([0, 0, 1.96**2 / (1000 + 1.96**2)], rel=1e-3)


def test_replications_differ_and_repeat():
    keys = scenario({"count": 50}, {"staff": 1, "service": {"exponential": "1min"}}, seed=0, replications=3)
    first, again = (crowdsim.run(keys).replications["makespan"].tolist() for _ in range(2))
    assert first == again and len(set(first)) == 3


def test_a_break_lets_a_label_finish_and_counts_as_work():
    group = shift("00:00", "03:00", breaks=[["01:00", "02:00"]]) | {"service": "40min"}
    one = crowdsim.simulate(scenario({"count": 3}, group), "uni")
    assert (one.assignments["start"] / MINUTE).tolist() == [0, 40, 120]
    assert one.measures["utilisation"] == pytest.approx(1)


def test_a_label_under_way_at_the_deadline_is_paid_but_not_used():
    group = {"staff": 1, "service": "40min", "cost": {"per_label": 5}}
    one = crowdsim.simulate(scenario({"count": 3, "decide_by": "1h"}, group), "uni")
    assert one.assignments["used"].tolist() == [1, 0]
    assert one.tasks["reason"].tolist() == ["quota", "deadline", "deadline"]
    assert one.measures[["cost", "cut_short", "never_labelled"]].tolist() == pytest.approx([10, 2 / 3, 2 / 3])


def test_gold_trials_are_paid_even_to_those_who_fail():
    gold = {"gold": {"trials": 4, "pass_mark": 0.5}, "cost": {"per_label": 1}}
    keys = scenario({"count": 3}, gold | {"staff": 1, "accuracy": 1})
    keys["predictors"]["hopeless"] = gold | {"staff": 2, "accuracy": 0}
    one = crowdsim.simulate(keys, "uni")
    assert one.predictors["labels"].tolist() == [3, 0, 0]
    assert one.predictors["believed_sensitivity"].tolist() == pytest.approx([5 / 6, 1 / 6, 1 / 6])
    assert one.measures["cost"] == 3 * 4 + 3


def test_times_of_a_queue_worked_by_hand():
    """Five tasks close after 10, 20... 50 minutes, having waited 0, 10... 40."""
    targets = {"on_time": {"share": 0.5, "within": "30min"}, "started_on_time": {"share": 0.5, "within": "10min"}}
    keys = scenario({"count": 5}, {"staff": 1, "service": "10min", "cost": {"per_hour": 60}}, targets=targets)
    measures = crowdsim.simulate(keys, "uni").measures
    times = ["wait_mean", "turnaround_mean", "turnaround_p50", "turnaround_p90", "turnaround_p95", "makespan"]
    assert (measures[times] / MINUTE).tolist() == pytest.approx([20, 30, 30, 46, 48, 50])
    assert measures[["on_time", "started_on_time", "cost_per_task"]].tolist() == pytest.approx([0.6, 0.4, 10])


def test_the_warm_up_is_simulated_but_neither_measured_nor_paid():
    """A task an hour takes 90 minutes, so those of hours 2 and 3 wait 60 and 90."""
    group = {"staff": 1, "service": "90min", "cost": {"per_hour": 10, "per_label": 1}}
    one = crowdsim.simulate(scenario({"count": 1, "every": "1h"}, group, duration="4h", warmup="2h"), "uni")
    assert one.tasks["measured"].tolist() == [0, 0, 1, 1]
    assert one.measures[["wait_mean", "cost", "backlog"]].tolist() == pytest.approx([75 * MINUTE, 22, 2])


def test_a_task_closed_by_its_deadline_is_late_whatever_the_clock_says():
    keys = scenario({"count": 1, "decide_by": "1h"}, {"staff": 1}, uni(2))
    keys["predictors"]["slow"] = {"accuracy": 0.8, "staff": 1, "service": "2h"}
    one = crowdsim.simulate(keys | {"targets": {"on_time": {"share": 0.9, "within": "3h"}}}, "uni")
    assert one.measures[["never_labelled", "turnaround_mean", "on_time"]].tolist() == [0, HOUR, 0]


def test_a_score_at_the_pass_mark_passes():
    """Right on every positive question and wrong on every negative one: 3 of 5."""
    group = {"staff": 1, "sensitivity": 1, "specificity": 0, "gold": {"trials": 5, "pass_mark": 0.6}}
    one = crowdsim.simulate(scenario({"count": 1}, {}) | {"predictors": {"all": group}}, "uni")
    beliefs = ["believed_sensitivity", "believed_specificity"]
    assert one.predictors.loc[0, ["labels", *beliefs]].tolist() == pytest.approx([1, 4 / 5, 1 / 4])
