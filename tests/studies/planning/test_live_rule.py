"""The confidence that stands in for a budget."""

import pytest

import crowdsim
from crowdsim.execution.compute import Compute
from crowdsim.studies.planning.explaining.live_rule import live_rule

# With people of 80%, a lead of two labels is 94.1% sure. It takes 2 / (0.8² + 0.2²) = 2.94 labels (gambler's ruin).
BATCH = {
    "replications": 5,
    "tasks": {"count": 200},
    "predictors": {"team": {"accuracy": 0.8, "staff": 20, "service": "1min", "cost": {"per_label": 1}}},
    "dispatch": {"policies": "us", "labels_per_task": 2.5},
    "targets": {"error": "15%"},
}


def test_a_plan_on_a_budget_gives_the_confidence_for_a_live_queue(rough_margins):
    result = crowdsim.plan(BATCH, {"dispatch.labels_per_task": [2.5]}, guards=False, engine="simpy", jobs=1)
    live = result.to_dict()["live"]
    assert 0.8 < live["confidence"]["positive"] < 16 / 17
    assert live["labels_per_task"]["mean"] == pytest.approx(2.94, abs=4 * 1.66 / 1000**0.5)
    assert live["error"]["mean"] == pytest.approx(1 / 17, abs=4 * 0.235 / 1000**0.5)
    assert "A live queue has no budget" in " ".join(result.answer.sentences)


@pytest.mark.parametrize(("policy", "keys"), [("uni", {}), ("us", {"dispatch.confidence": "90%"})])
def test_other_rules_need_no_stand_in(policy, keys):
    assert live_rule(crowdsim.load(BATCH, keys), policy, Compute()) is None
