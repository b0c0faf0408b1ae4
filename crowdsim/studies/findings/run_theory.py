"""A run's simulated errors beside the exact ones of its idealised twin."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.sample import Sample
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.theory.curves import Curves, curves
from crowdsim.theory.departures import Departure, departures
from crowdsim.theory.ideal import twin
from crowdsim.theory.sizing import MOST_LABELS


@dataclass(frozen=True)
class PolicyOnCurve:
    """One policy's simulated error, and where it stands on the twin's curve."""

    labels_per_task: float
    error: Estimate
    twin_log_error: float  # at the same labels per task, on the curve of `twin_policy`


@dataclass(frozen=True)
class RunTheory:
    shares: dict[str, float]
    departures: list[Departure]
    curves: Curves
    points: dict[str, PolicyOnCurve]


def run_theory(scenario: Scenario, samples: Mapping[str, Sample]) -> RunTheory | None:
    """Set the samples beside the theory. Return None if there is no label to go by."""
    shares, labels = label_shares(scenario, samples), labels_per_task(samples)
    population = twin(scenario, shares)
    if population is None or not labels:
        return None
    drawn = curves(population, min(max(4.0, 1.4 * max(labels.values())), MOST_LABELS), list(labels.values()))
    points = {
        policy: PolicyOnCurve(given, error, float(drawn.exact[twin_policy(policy)][drawn.index(given)]))
        for policy, given in labels.items()
        if (error := samples[policy].estimate("error"))
    }
    return RunTheory(shares, departures(scenario), drawn, points)


def twin_policy(policy: str) -> str:
    """The theory has two curves. IG shares that of US (Theorems 6 and 12), the yardstick for other adaptive ones."""
    return "uni" if is_uniform(policy) else "us"


def label_shares(scenario: Scenario, samples: Mapping[str, Sample]) -> dict[str, float]:
    """Each group's share of the labels, over all policies and replications, so that the report has one twin."""
    given = {
        name: math.fsum(sample.groups[name].mean("labels") for sample in samples.values())
        for name in scenario.predictors
    }
    total = math.fsum(given.values())
    return {name: labels / total if total else 0.0 for name, labels in given.items()}


def labels_per_task(samples: Mapping[str, Sample]) -> dict[str, float]:
    """As measured, for each policy that gave some, and no more than the exact curves reach."""
    # Rounded, so that a mean of equal values gives the same budget as each of them.
    means = {policy: round(sample.mean("labels_per_task"), 9) for policy, sample in samples.items()}
    return {policy: mean for policy, mean in means.items() if 0 < mean <= MOST_LABELS}
