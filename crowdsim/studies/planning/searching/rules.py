"""The keys of the stopping rule that a plan searches unasked, and their values."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from crowdsim.analysis.targets import targets_of
from crowdsim.scenario.model import Scenario, TaskClass
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.planning.rounds import interval_values
from crowdsim.studies.variations import Settings
from crowdsim.world.tasks import expected_tasks

QUOTA, CONFIDENCE, THRESHOLD = "dispatch.labels_per_task", "dispatch.confidence", "dispatch.positive_above"
ERRORS = ("error", "missed", "false_alarms")
CONFIDENCES = (0.9, 0.95, 0.97, 0.98, 0.99, 0.995)
THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_FOR_DEAR_MISTAKES = (0.8, *CONFIDENCES, 0.999)  # where one kind of mistake matters far more than the other
_ADAPTIVE_ONLY = ("confidence", "agree", "min_labels", "max_labels")

Values = dict[str, Sequence[Any]]


def rule_name(key: str) -> str | None:
    """Give the name within `dispatch` of a key that is in that section or in a class's own: `confidence`, say."""
    is_in_a_rule = key.startswith("dispatch.") or (key.startswith("tasks.classes.") and ".dispatch." in key)
    return key.rpartition("dispatch.")[2].partition(".")[0] if is_in_a_rule else None


def matters(scenario: Scenario, policy: str, key: str) -> bool:
    """Tell whether the key can change anything under this policy."""
    if is_uniform(policy):
        return rule_name(key) not in _ADAPTIVE_ONLY
    return rule_name(key) != "labels_per_task" or scenario.is_batch


def is_interval(key: str) -> bool:
    return key.startswith("tasks.") and key.endswith(".every")


def sets_the_workload(key: str) -> bool:
    return rule_name(key) in ("labels_per_task", "steps", *_ADAPTIVE_ONLY) or is_interval(key)


def rule_values(scenario: Scenario, policy: str, minimise: str) -> Values:
    """List the values to try, if anything limits mistakes. The first key is the one that most changes the workload.

    A key is searched where it is written: in `dispatch`, or in a class's own. A protocol in steps is left as it is.
    On a map, the time between checks comes first.
    """
    keys: Values = {**interval_values(scenario)}
    if not limited_mistakes(scenario, minimise):
        return keys
    for task_class in sorted(scenario.task_classes, key=lambda one: -one.share):
        for name, values in () if task_class.dispatch.steps else _of_class(scenario, task_class, policy, minimise):
            keys.setdefault(f"{_section(scenario, task_class, name.partition('.')[0])}.{name}", values)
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
    break_even = prices.false_alarms / (prices.false_alarms + prices.missed)
    return {THRESHOLD: min(float(f"{break_even:.2g}"), 0.99)}


def _section(scenario: Scenario, task_class: TaskClass, name: str) -> str:
    keys = (scenario.tasks.classes or {}).get(task_class.name or "")
    is_own = keys and keys.dispatch and getattr(keys.dispatch, name) is not None
    return f"tasks.classes.{task_class.name}.dispatch" if is_own else "dispatch"


def _of_class(
    scenario: Scenario, task_class: TaskClass, policy: str, minimise: str
) -> Iterator[tuple[str, Sequence[Any]]]:
    rules, limited = task_class.dispatch, limited_mistakes(scenario, minimise)
    if is_uniform(policy) or scenario.has_budget:
        usual = max(10, math.ceil(2 * (rules.labels_per_task or 0)))
        # Large quotas are the slowest to simulate. One that is too dear is enough to show that the budget binds.
        yield "labels_per_task", range(1, int(min(usual, affordable_quota(scenario) + 1)) + 1)
    if not is_uniform(policy):
        yield from _adaptive_values(scenario, task_class, minimise).items()
    # With only one kind of mistake limited, the threshold would call every task the same.
    is_checked = len(limited) > 1 and minimise in ("total_cost", "missed")
    if not scenario.answers and (is_checked or {"missed", "false_alarms"} <= limited):
        yield "positive_above", (*THRESHOLDS, *likeliest_rule(scenario, minimise).values())


def affordable_quota(scenario: Scenario) -> float:
    """Give the most labels a task that `targets.cost` buys a batch. It is infinite where only runs can tell."""
    classes, rules, budget = scenario.task_classes, scenario.dispatch, scenario.targets.cost
    price = min(group.per_label(one.name) for group in scenario.predictors.values() for one in classes)
    may_stop_sooner = rules.confidence or rules.agree or rules.max_labels or rules.steps
    has_one_rule = all(one.dispatch == rules for one in classes)
    if budget is None or not price or may_stop_sooner or not (scenario.is_batch and has_one_rule):
        return math.inf
    return round(budget / price / max(expected_tasks(scenario), 1), 6)


def _adaptive_values(scenario: Scenario, task_class: TaskClass, minimise: str) -> Values:
    rules = task_class.dispatch
    if rules.confidence is None and (rules.agree or scenario.has_budget):
        return {"agree": range(1, max(3, rules.agree + 1) + 1)} if rules.agree and minimise != "cost" else {}
    shares = task_class.answers or {"positive": task_class.prevalence, "negative": 1 - task_class.prevalence}
    commoner_first = sorted(scenario.answers or shares, key=lambda side: -shares.get(side, 0))
    if rules.confidence and minimise in ("total_cost", "missed"):
        return {f"confidence.{side}": _FOR_DEAR_MISTAKES for side in commoner_first}
    if rules.confidence and rules.confidence.positive != rules.confidence.negative:
        return {f"confidence.{side}": CONFIDENCES for side in commoner_first}
    return {"confidence": CONFIDENCES}
