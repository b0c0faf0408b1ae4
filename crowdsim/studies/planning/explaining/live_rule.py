"""The `confidence` that stands in for a batch's budget on a live queue, which has no end to share a budget over."""

from dataclasses import dataclass

from crowdsim.analysis.sample import Sample
from crowdsim.dispatch.evidence import logit, sigmoid
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.keys.dispatch import Confidence
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform

_LEVELS = (
    *(percent / 100 for percent in (55, 60, 65, 70, 75, 80, 82, 84, 86, 88, *range(90, 100))),
    *(0.993, 0.995, 0.997, 0.998, 0.999, 0.9995, 0.9998, 0.9999, 0.99999),
)
_NEARLY = 0.98  # of the budget
_STRIDE = 4  # levels: climbing, unlike bisecting, never tries one that takes far more labels than the budget
_SEARCH_RUNS = 3


@dataclass(frozen=True)
class LiveRule:
    confidence: Confidence
    sample: Sample  # under it and with no budget, on runs that the search did not see


def live_rule(scenario: Scenario, policy: str | Policy, compute: Compute) -> LiveRule | None:
    """Find the lowest confidence that spends the budget. It is None unless the budget alone ends tasks.

    A budget is spent on the most doubtful tasks until all are about equally sure, so one confidence does much the same.
    """
    name = policy_name(policy)
    if is_uniform(name) or not _ends_only_by_budget(scenario):
        return None

    def at(level: int) -> Scenario:
        keys = {"labels_per_task": None, "policies": "us", "confidence": _confidence(scenario, _LEVELS[level])}
        return load(scenario, {f"dispatch.{key}": value for key, value in keys.items()})

    def sample(level: int, replications: range) -> Sample:
        (samples,) = replicate([Order(at(level), [policy], replications)], compute)
        return samples[name]

    def spends_it(level: int) -> bool:
        budget = scenario.dispatch.labels_per_task or 0
        return sample(level, range(_SEARCH_RUNS)).mean("labels_per_task") >= _NEARLY * budget

    above = next(filter(spends_it, range(0, len(_LEVELS), _STRIDE)), None)
    if above is None:
        return None
    level = next(filter(spends_it, range(max(above - _STRIDE + 1, 0), above)), above)
    confidence = at(level).dispatch.confidence
    assert confidence is not None
    return LiveRule(confidence, sample(level, range(_SEARCH_RUNS, _SEARCH_RUNS + scenario.replications)))


def _ends_only_by_budget(scenario: Scenario) -> bool:
    rules = scenario.dispatch
    has_other_end = rules.confidence or rules.agree or rules.max_labels or rules.steps
    has_one_rule = all(one.dispatch == rules for one in scenario.task_classes)
    return scenario.has_budget and scenario.has_accuracy and has_one_rule and not has_other_end


def _confidence(scenario: Scenario, level: float) -> float | dict[str, float]:
    """Doubt is measured from `positive_above`, so the two sides lie equally far from that."""
    threshold = logit(scenario.dispatch.positive_above)
    if not threshold:
        return level
    sides = {"positive": logit(level) + threshold, "negative": logit(level) - threshold}
    return {side: 1 - float(f"{sigmoid(-log_odds):.3g}") for side, log_odds in sides.items()}
