"""The keys of the stopping rule that a plan searches unasked, and their values."""

import math
from collections.abc import Sequence
from typing import Any

from crowdsim.analysis.targets import targets_of
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.variations import Settings, is_within

QUOTA, CONFIDENCE, THRESHOLD = "dispatch.labels_per_task", "dispatch.confidence", "dispatch.positive_above"
AGREE = "dispatch.agree"
ERRORS = ("error", "missed", "false_alarms")
CONFIDENCES = (0.9, 0.95, 0.97, 0.98, 0.99, 0.995)
THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_FOR_DEAR_MISTAKES = (0.8, *CONFIDENCES, 0.999)  # where one kind of mistake matters far more than the other
_ADAPTIVE_ONLY = (CONFIDENCE, AGREE, "dispatch.min_labels", "dispatch.max_labels")


def matters(scenario: Scenario, policy: str, key: str) -> bool:
    """Tell whether the key can change anything under this policy."""
    if is_uniform(policy):
        return not any(is_within(key, block) for block in _ADAPTIVE_ONLY)
    return key != QUOTA or scenario.is_batch


def sets_the_workload(key: str) -> bool:
    return any(is_within(key, block) for block in (QUOTA, *_ADAPTIVE_ONLY))


def rule_values(scenario: Scenario, policy: str, minimise: str) -> dict[str, Sequence[Any]]:
    """List the values to try, if anything limits mistakes. The first key is the one that most changes the workload."""
    limited, rules = limited_mistakes(scenario, minimise), scenario.dispatch
    if not limited:
        return {}
    keys: dict[str, Sequence[Any]] = {}
    if is_uniform(policy) or scenario.has_budget:
        keys[QUOTA] = range(1, max(10, math.ceil(2 * (rules.labels_per_task or 0))) + 1)
    if not is_uniform(policy):
        keys |= _adaptive_values(scenario, minimise)
    # With only one kind of mistake limited, the threshold would call every task the same.
    is_checked = len(limited) > 1 and minimise in ("total_cost", "missed")
    if is_checked or {"missed", "false_alarms"} <= limited:
        keys[THRESHOLD] = (*THRESHOLDS, *likeliest_rule(scenario, minimise).values())
    return keys


def limited_mistakes(scenario: Scenario, minimise: str) -> set[str]:
    """Name the kinds of mistake that have a target or a price, or are to be minimised."""
    measures = {minimise, *(target.measure for target in targets_of(scenario))}
    if minimise == "total_cost" and scenario.prices:
        measures |= {name for name, price in scenario.prices if price}
    return measures & set(ERRORS)


def likeliest_rule(scenario: Scenario, minimise: str) -> Settings:
    """Give the threshold at which a miss and a false alarm are expected to cost the same, if both have a price."""
    prices = scenario.prices
    if minimise != "total_cost" or not (prices and prices.missed and prices.false_alarms):
        return {}
    return {THRESHOLD: min(float(f"{prices.false_alarms / (prices.false_alarms + prices.missed):.2g}"), 0.99)}


def _adaptive_values(scenario: Scenario, minimise: str) -> dict[str, Sequence[Any]]:
    rules = scenario.dispatch
    if rules.confidence is None and (rules.agree or scenario.has_budget):
        return {AGREE: range(1, max(3, rules.agree + 1) + 1)} if rules.agree and minimise != "cost" else {}
    if rules.confidence and minimise in ("total_cost", "missed"):
        return {f"{CONFIDENCE}.{side}": _FOR_DEAR_MISTAKES for side in _sides(scenario)}
    if rules.confidence and rules.confidence.positive != rules.confidence.negative:
        return {f"{CONFIDENCE}.{side}": CONFIDENCES for side in _sides(scenario)}
    return {CONFIDENCE: CONFIDENCES}


def _sides(scenario: Scenario) -> tuple[str, str]:
    """The commoner decision comes first."""
    return ("negative", "positive") if scenario.prevalence < 0.5 else ("positive", "negative")
