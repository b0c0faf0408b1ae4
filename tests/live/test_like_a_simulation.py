"""Fed a simulated run's arrivals and labels, a live job hands out and decides the same."""

import pytest

import crowdsim
from crowdsim.dispatch.rules import REASONS
from crowdsim.engines.agents.engine import simulate
from crowdsim.world.world import draw_world
from tests.referee import rows

LANDS, ARRIVES, ASKS = range(3)  # their order within an instant


def group(staff, assumed, **keys):
    service = {"exponential": "2min"}
    return {"staff": staff, "accuracy": {"beta": [8, 2]}, "assumed_accuracy": assumed, "service": service} | keys


CROWD = {"many": group(9, 0.75), "few": group(4, 0.9)}
BATCH = {"tasks": {"count": 60}, "predictors": CROWD, "dispatch": {"labels_per_task": 3, "max_labels": 7}}
STREAM = {
    "duration": "2h",
    "warmup": "0s",
    "tasks": {"arrivals": {"per_hour": 110}, "decide_by": "10min", "prevalence": 0.3},
    "predictors": CROWD,
    "dispatch": {"labels_per_task": 3, "confidence": 0.97, "max_labels": 7},
}
STEPS = {"first": {"by": "many", "labels": 2}, "settle": {"by": "few", "when": "disagree"}}
CASES = {
    "batch": (BATCH, {}, ["uni", "us", "ig"]),
    "stream": (STREAM, {}, ["uni", "us", "ig", "oldest"]),
    "learning": (BATCH, {"dispatch.learn": True}, ["uni", "us"]),
    "answers": (BATCH, {"tasks.answers": {"cat": 0.5, "dog": 0.3, "fox": 0.2}}, ["uni", "us"]),
    "steps": (STREAM | {"dispatch": {"steps": STEPS}}, {}, ["oldest"]),
    "skills": (
        STREAM | {"predictors": CROWD | {"few": group(8, 0.9, takes={"urgent": {}, "usual": {"after": "1min"}})}},
        {"tasks.classes": {"urgent": {"share": 0.3}, "usual": {"share": 0.7}}, "tasks.arrivals.per_hour": 200},
        ["us"],
    ),
}


@pytest.mark.parametrize(("case", "policy"), [(case, policy) for case in CASES for policy in CASES[case][2]])
def test_same_assignments_and_decisions(case, policy):
    keys, overrides, _ = CASES[case]
    scenario = crowdsim.load(keys, overrides | {"dispatch.policies": [policy]})
    records = simulate(draw_world(scenario, 0), policy)
    answers, labels = scenario.answers or ["no", "yes"], rows(records.assignments)
    events = [(task.arrived, ARRIVES, number) for number, task in enumerate(rows(records.tasks))]
    events += [(label.start, ASKS, row) for row, label in enumerate(labels)]
    events += [(label.end, LANDS, row) for row, label in enumerate(labels) if label.end <= records.end]

    job = crowdsim.Dispatcher(scenario, policy, lease="1d")
    for time, kind, number in sorted(events):
        if kind == ARRIVES:
            task_class = scenario.task_classes[records.tasks["task_class"][number]].name
            job.add(number, task_class=task_class, now=time / 1000)
            continue
        label = labels[number]
        if kind == ASKS:
            team = scenario.teams[records.people["team"][label.predictor]]
            assert job.next(label.predictor, group=team.group_name, now=time / 1000) == label.task
        else:
            job.submit(label.task, label.predictor, answers[label.label], now=time / 1000)

    assert len(labels) > 150
    for number, outcome in enumerate(rows(records.outcomes)):
        status, reason = job.status(number, now=records.end / 1000), REASONS[outcome.reason]
        assert status.labels == outcome.labels
        if reason != "unfinished":
            assert (status.reason, status.decision) == (reason, answers[outcome.decision])
