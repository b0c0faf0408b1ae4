"""The measures of each step, and what `check` expects of them. Every figure is worked out by hand."""

import pytest

import crowdsim
from crowdsim.errors import InputError
from crowdsim.estimate.demand import outlook
from crowdsim.estimate.scenario_warnings import scenario_warnings

# Three tasks come at once. They are read by 10, 20 and 30 minutes, and signed from 10, 25 and 40, by 25, 40 and 55.
SIGN_OFF = {
    "tasks": {"count": 3},
    "replications": 2,
    "predictors": {"reader": {"staff": 1, "service": "10min"}, "senior": {"staff": 1, "service": "15min"}},
    "dispatch": {"steps": {"read": {"by": "reader"}, "sign": {"by": "senior"}}},
}
TRIAGE = {
    "duration": "1w",
    "tasks": {"arrivals": {"per_hour": 10}, "prevalence": 0.05, "correlation": 0.3},
    "machine": {"auc": 0.92, "correlation": 0.4},
    "predictors": {"readers": {"sensitivity": 0.8, "specificity": 0.95, "staff": 3, "service": "6min"}},
    "dispatch": {"steps": {"first": {}, "second": {"when": {"score_above": 0.9}}, "third": {"when": "disagree"}}},
}


def ran(source, settings=None):
    return crowdsim.run(crowdsim.load(source, settings), engine="simpy", jobs=1)


def means(result, step):
    return {name: found and found["mean"] for name, found in result.to_dict()["steps"]["oldest"][step].items()}


def test_a_step_waits_from_the_end_of_the_one_before():
    result = ran(SIGN_OFF)
    assert means(result, "read") == {"reached": 1, "labels": 3, "work_hours": 0.5, "wait_mean": 600, "on_time": None}
    assert means(result, "sign") == {"reached": 1, "labels": 3, "work_hours": 0.75, "wait_mean": 300, "on_time": None}


def test_a_steps_time_runs_from_the_arrival_to_its_end():
    targets = {f"dispatch.steps.{step}.on_time": {"share": 0.9, "within": "30min"} for step in ("read", "sign")}
    result = ran(SIGN_OFF, targets | {"replications": 40})
    assert [means(result, step)["on_time"] for step in ("read", "sign")] == pytest.approx([1, 1 / 3])
    assert result.to_dict()["targets"]["oldest"] == {"steps.read.on_time": "met", "steps.sign.on_time": "missed"}
    assert "“Through the step sign on time” (at least 90% within 30 min)" in result.answer.headline


def test_a_task_that_never_gets_to_a_step_is_late_for_it():
    keys = {"tasks.decide_by": "26min", "dispatch.steps.sign.on_time": {"share": 0.9, "within": "9h"}}
    assert [means(ran(SIGN_OFF, keys), "sign")[key] for key in ("reached", "on_time")] == pytest.approx([2 / 3, 1 / 3])


def test_a_swamped_sign_off_misses_its_own_target_and_not_that_of_the_read():
    keys = {"duration": "3d", "tasks": {"count": 1, "every": "12min"}}
    keys |= {f"dispatch.steps.{step}.on_time": {"share": 0.9, "within": "9d"} for step in ("read", "sign")}
    found = ran(SIGN_OFF, keys).to_dict()
    assert found["load"]["oldest"] == pytest.approx(15 / 12)
    assert found["targets"]["oldest"] == {"steps.read.on_time": "met", "steps.sign.on_time": "missed"}


def test_steps_of_one_name_cannot_have_two_targets():
    own = {"steps": {"read": {"on_time": {"share": 0.9, "within": "1h"}}}}
    with pytest.raises(InputError, match="Steps of one name are measured together"):
        crowdsim.load(SIGN_OFF, {"tasks.classes": {"a": {"share": 0.5}, "b": {"share": 0.5, "dispatch": own}}})


def test_each_assignment_names_its_step():
    """At 10 minutes both begin, and the senior is first for having been free longer."""
    run = crowdsim.simulate(crowdsim.load(SIGN_OFF), "oldest", engine="simpy")
    assert list(run.assignments["step_name"]) == ["read", "sign", "read", "read", "sign", "sign"]
    assert {edge["step_name"] for *_, edge in run.graph().edges(data=True)} == {"read", "sign"}


def test_the_estimate_follows_the_scores_and_the_votes():
    """Integration over the shared hardness gives 1.123 labels. The estimate samples votes on 4,000 tasks."""
    (demand,) = outlook(crowdsim.load(TRIAGE, {"dispatch.steps.audit": {"when": {"sample": 0.02}}})).demands
    reached = {step.name: step.reached for step in demand.steps}
    assert reached.pop("third") == pytest.approx(0.023, abs=4 * (0.023 / 4000) ** 0.5)
    assert reached == pytest.approx({"first": 1, "second": 0.1, "audit": 0.02}, abs=0.002)
    assert demand.load.ratio == pytest.approx(1.143 / 3, abs=0.004)


def test_the_estimate_leaves_out_what_the_machine_settles():
    """At even odds and d = 2, log-odds are 2x - 2, and 88.08% sure is |x - 1| > 1: Φ(0) + Φ(-2) of tasks."""
    keys = {"tasks.prevalence": 0.5, "machine.auc": 0.92135, "dispatch": {"confidence": 0.8808, "max_labels": 1}}
    assert outlook(crowdsim.load(TRIAGE, keys)).demands[0].labels_per_task == pytest.approx(0.4772, abs=0.005)


def test_a_step_needs_people_who_have_not_seen_the_task():
    assert scenario_warnings(crowdsim.load(SIGN_OFF)) == []
    for change in ({"dispatch.steps.sign.labels": 2}, {"dispatch.steps.sign.by": "reader"}):
        (warning,) = scenario_warnings(crowdsim.load(SIGN_OFF, change))
        assert "too few people for the step sign" in warning and "needs 2 different people" in warning


def test_setting_one_condition_keeps_the_others():
    keys = {"dispatch.steps.confirm.when.score_below": "70%", "dispatch.steps.arbitration.when.sample": "50%"}
    steps = crowdsim.load("ai_triage", keys).dispatch.steps
    assert (steps["confirm"].when.any_positive, steps["confirm"].when.score_below) == (True, 0.7)
    assert (steps["arbitration"].when.disagree, steps["arbitration"].when.sample) == (True, 0.5)
