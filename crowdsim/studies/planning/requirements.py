"""What a plan must do: meet every target, keep up, and drop no more work than today."""

import math
from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.analysis.sample import OVERLOAD, Sample
from crowdsim.analysis.targets import (
    Judgement,
    Target,
    Verdict,
    excess,
    judge,
    target_values,
    targets_of,
    verdict,
    worst,
)
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.trials import Evaluator, Trial

DROPPED = ("unfinished", "cut_short", "never_labelled")
KEEPING_UP = "overloaded"
MAY_DROP = 0.01


@dataclass(frozen=True)
class Requirement:
    verdict: Verdict
    shortfall: float  # by the mean: 0 on the right side, else about the log of how many times too much goes wrong
    estimate: Estimate | None
    target: Target | None = None  # None for the rules against dropping work


@dataclass(frozen=True)
class Assessment:
    """How a plan stands after so many replications."""

    requirements: dict[str, Requirement]  # by a target's name, a measure of DROPPED, or KEEPING_UP
    replications: int

    @property
    def verdict(self) -> Verdict:
        return worst(one.verdict for one in self.requirements.values())

    @property
    def shortfall(self) -> float:
        return sum(one.shortfall for one in self.requirements.values())

    @property
    def unmet(self) -> dict[str, Requirement]:
        """The worst first."""
        ranked = sorted(self.requirements.items(), key=lambda item: -item[1].shortfall)
        return {name: one for name, one in ranked if one.verdict != "met"}

    def final(self) -> "Assessment":
        """With no more runs to come, dropped work is judged by its mean. A target still needs its whole interval."""
        settled = {
            name: Requirement("missed" if one.shortfall else "met", one.shortfall, one.estimate)
            for name, one in self.unmet.items()
            if one.target is None
        }
        return Assessment(self.requirements | settled, self.replications)


def assessment(evaluator: Evaluator, trial: Trial, replications: int) -> Assessment:
    sample = evaluator.sample(trial, replications)
    requirements = {name: _on_target(judgement) for name, judgement in judge(trial.scenario, sample).items()}
    requirements |= {measure: _on_dropped_work(evaluator, sample, measure) for measure in DROPPED}
    return Assessment(requirements | {KEEPING_UP: _on_keeping_up(sample)}, replications)


def single_runs_meeting(scenario: Scenario, sample: Sample) -> Estimate:
    """The share of replications in which every target held. One with nothing to measure breaks none."""
    held = np.ones(len(sample), bool)
    for target in targets_of(scenario):
        values = target_values(scenario, sample, target)
        held &= [verdict(target, Estimate(one, one, one)) == "met" or math.isnan(one) for one in values]
        if target.measure == "makespan":
            held &= sample.values("unfinished") == 0
    return wilson(int(held.sum()), len(held))


def _on_target(judgement: Judgement) -> Requirement:
    target, estimate = judgement.target, judgement.estimate
    if estimate is None:
        return Requirement(judgement.verdict, 1.0, None, target)
    shortfall = 0.0 if judgement.verdict == "met" else math.log1p(judgement.excess)
    return Requirement(judgement.verdict, shortfall, estimate, target)


def _on_dropped_work(evaluator: Evaluator, sample: Sample, measure: str) -> Requirement:
    estimate = sample.estimate(measure)
    small = verdict(Target(measure, MAY_DROP), estimate)
    if estimate is None or small == "met":
        return Requirement("met", 0.0, estimate)
    today = evaluator.sample(evaluator.today, len(sample))
    no_worse = verdict(Target(measure, 0.0), sample.difference(today, measure))
    if no_worse == "met":
        return Requirement("met", 0.0, estimate)
    shortfall = math.log1p(excess(estimate.mean, max(MAY_DROP, today.mean(measure))))
    return Requirement("missed" if small == no_worse == "missed" else "unclear", shortfall, estimate)


def _on_keeping_up(sample: Sample) -> Requirement:
    """A few runs can hide an overload, so growth that might be chance is unclear."""
    growth, arrivals = sample.mean("backlog_growth"), sample.mean("arrivals_between")
    if sample.beyond_capacity:
        return Requirement("missed", 0.5 + 10 * max(1 - 1 / sample.load, 0), None)
    if not growth > OVERLOAD * arrivals:
        return Requirement("missed", 0.5, None) if sample.overloaded else Requirement("met", 0.0, None)
    # Steep, since a share on time stays near 0 until the service keeps up, and so shows no way out.
    return Requirement("missed" if sample.overloaded else "unclear", 0.5 + 10 * growth / max(arrivals, 1), None)
