"""The ordinary scenarios that lie between a scenario's idealised twin and the scenario itself."""

import math
from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.estimate.capacity import passing_share
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.theory.departures import Departure, departures, knows_accuracies
from crowdsim.theory.ideal import rates_of_passers, workers_of

Keys = dict[str, Any]

_LISTED = 1000  # equally likely values stand for an accuracy that no distribution of the format describes
_RATES = ("accuracy", "sensitivity", "specificity")
_SHARE_A_BUDGET = ("uni", "us", "ig")  # `oldest` would spend all of it on one task, and a user's own policy might
_MOST_LABELS_OVER_MEASURED = 30


class Feature(StrEnum):
    """What each step makes real, in the order of the walk."""

    BATCH = "finite_batch"
    RATES = "prevalence_and_rates"
    PEOPLE = "people_and_visits"
    RULES = "arrivals_and_rules"
    ESTIMATES = "estimated_accuracies"
    CORRELATION = "correlated_errors"


class Between(NamedTuple):
    feature: Feature
    scenario: Scenario
    policy: str | Policy


def steps_towards(
    scenario: Scenario, policy: str | Policy, shares: Mapping[str, float], tasks: int, labels_per_task: float
) -> tuple[list[Between], Feature]:
    """The steps to simulate, and the last feature, whose step is `scenario` itself."""
    name = policy_name(policy)
    stand_in = name if name in _SHARE_A_BUDGET else "us"

    def batch(feature: Feature, prevalence: float, predictors: Keys) -> Between:
        keys = {
            "tasks": {"count": tasks, "prevalence": prevalence},
            "predictors": {name: group | {"takes": None} for name, group in predictors.items()},  # it has no classes
            "dispatch": {"policies": [stand_in], "labels_per_task": labels_per_task},
        }
        return Between(feature, load(scenario, keys | dict.fromkeys(("duration", "warmup", "targets"))), stand_in)

    def step(feature: Feature) -> Between:
        if feature is Feature.BATCH:
            return batch(feature, 0.5, _new_people(shares, _mean_rates(scenario)))
        if feature is Feature.RATES:
            return batch(feature, scenario.prevalence, _new_people(shares, _known_groups(scenario)))
        if feature is Feature.PEOPLE:
            return batch(feature, scenario.prevalence, _known_groups(scenario))
        keys: Keys = {"tasks.correlation": 0}
        if feature is Feature.RULES and not knows_accuracies(scenario):
            keys["predictors"] = _known_groups(scenario)
            if scenario.dispatch.confidence and not (scenario.dispatch.max_labels or scenario.has_budget):
                # Known to be guessers, people would never bring a task to its `confidence`.
                least = max(scenario.dispatch.min_labels, 2 * (scenario.dispatch.agree or 0))
                keys["dispatch.max_labels"] = least + math.ceil(_MOST_LABELS_OVER_MEASURED * labels_per_task)
        return Between(feature, load(scenario, keys), policy)

    *earlier, last = _features(scenario, name)
    return [step(feature) for feature in earlier], last


def _features(scenario: Scenario, policy: str) -> list[Feature]:
    """Those that change something for this policy."""
    found = set(departures(scenario))
    rules = {Departure.ARRIVALS, Departure.DEADLINES, Departure.THRESHOLD, Departure.CLASSES}
    rules |= {Departure.SKILLS, Departure.ABANDONMENT}
    if not is_uniform(policy):
        rules.add(Departure.STOPPING_RULE)
    changes = {
        Feature.BATCH: True,
        Feature.RATES: Departure.TWO_RATES in found or not math.isclose(scenario.prevalence, 0.5),
        Feature.PEOPLE: found & {Departure.COLLISIONS, Departure.CONCURRENCY, Departure.ROUTING},
        Feature.RULES: found & rules or policy not in _SHARE_A_BUDGET,
        Feature.ESTIMATES: not knows_accuracies(scenario),
        Feature.CORRELATION: Departure.CORRELATION in found,
    }
    return [feature for feature, changed in changes.items() if changed]


def _new_people(shares: Mapping[str, float], groups: Keys) -> Keys:
    """A new person for each label, from each group as often as its share says."""
    return {
        name: {key: group[key] for key in _RATES if key in group}
        | {"arrivals": {"per_hour": 3600 * shares[name]}, "capacity": 1}
        for name, group in groups.items()
        if shares[name]
    }


def _mean_rates(scenario: Scenario) -> Keys:
    """One accuracy for each person."""
    groups = _known_groups(scenario)
    for name, group in groups.items():
        if "accuracy" not in group and (workers := workers_of(scenario.predictors[name])):
            groups[name] = {"accuracy": {"empirical": workers.true.listed(_LISTED)}}
    return groups


def _known_groups(scenario: Scenario) -> Keys:
    """The groups, with their true accuracies known. A pass mark leaves fewer people, and better ones."""
    groups = {}
    for name, keys in scenario.resolved()["predictors"].items():
        group = scenario.predictors[name]
        if group.gold and group.gold.pass_mark:
            if workers_of(group) is None:
                continue
            rates = rates_of_passers(group, group.gold)
            keys |= {key: {"empirical": rate.listed(_LISTED)} for key, rate in rates.items()}
            _keep_share(keys, passing_share(group))
        groups[name] = {key: value for key, value in keys.items() if key not in ("gold", "assumed_accuracy")}
    return groups


def _keep_share(group: Keys, share: float) -> None:
    for holder in (group, *group.get("shifts", {}).values()):
        holder |= {key: max(1, round(holder[key] * share)) for key in ("staff", "pool") if holder.get(key)}
    if arrivals := group.get("arrivals"):
        arrivals |= {key: arrivals[key] * share for key in ("per_hour", "per_day") if key in arrivals}
