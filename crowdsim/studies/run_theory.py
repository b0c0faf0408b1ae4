"""A run's simulated errors beside the exact ones of its idealised twin."""

import math
from dataclasses import dataclass

from crowdsim.analysis.estimates import Estimate
from crowdsim.studies.run import RunStudy
from crowdsim.theory.curves import Curves, curves
from crowdsim.theory.departures import Departure, departures
from crowdsim.theory.ideal import twin
from crowdsim.theory.sizing import MOST_LABELS


@dataclass(frozen=True)
class PolicyOnCurve:
    """One policy."""

    labels_per_task: float
    error: Estimate
    twin_log_error: float  # at the same labels per task, on the curve of `twin_policy`


@dataclass(frozen=True)
class RunTheory:
    shares: dict[str, float]
    departures: list[Departure]
    curves: Curves
    points: dict[str, PolicyOnCurve]


def run_theory(study: RunStudy) -> RunTheory | None:
    """None if there is no label to go by."""
    shares, labels = label_shares(study), labels_per_task(study)
    population = twin(study.scenario, shares)
    if population is None or not labels:
        return None
    drawn = curves(population, min(max(4.0, 1.4 * max(labels.values())), MOST_LABELS), list(labels.values()))
    points = {
        policy: PolicyOnCurve(given, error, float(drawn.exact[twin_policy(policy)][drawn.index(given)]))
        for policy, given in labels.items()
        if (error := study.samples[policy].estimate("error"))
    }
    return RunTheory(shares, departures(study.scenario), drawn, points)


def twin_policy(policy: str) -> str:
    """The theory has two curves. IG shares that of US (Theorems 6 and 12), the yardstick for other adaptive ones."""
    return "uni" if policy == "uni" else "us"


def label_shares(study: RunStudy) -> dict[str, float]:
    """Each group's share of the labels, over all policies and replications, so that the report has one twin."""
    given = {
        name: math.fsum(sample.groups[name].mean("labels") for sample in study.samples.values())
        for name in study.scenario.predictors
    }
    total = math.fsum(given.values())
    return {name: labels / total if total else 0.0 for name, labels in given.items()}


def labels_per_task(study: RunStudy) -> dict[str, float]:
    """As measured, for each policy that gave some, and no more than the exact curves reach."""
    # Rounded, so that a mean of equal values gives the same budget as each of them.
    means = {policy: round(sample.mean("labels_per_task"), 9) for policy, sample in study.samples.items()}
    return {policy: mean for policy, mean in means.items() if 0 < mean <= MOST_LABELS}
