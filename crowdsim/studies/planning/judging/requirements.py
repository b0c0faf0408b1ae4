"""What a plan must do, and how it stands on each count."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import ON_TIME, Judgement, Target, Verdict, target_values, targets_of, verdict, worst
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.criteria import Guard

if TYPE_CHECKING:
    from crowdsim.analysis.cohorts import Block


@dataclass(frozen=True)
class Requirement:
    """One of the scenario's targets, or one part of a guard."""

    verdict: Verdict
    shortfall: float  # 0 on the right side, else about the log of how many times too much goes wrong
    estimate: Estimate | None
    target: Target | None = None  # for a guard, the limit that it sets; None for the need to keep up
    guard: Guard | None = None
    block: "Block | None" = None  # the tasks that a part of the guard on hours is about


@dataclass(frozen=True)
class Assessment:
    """How a plan stands after so many replications."""

    requirements: dict[str, Requirement]  # by name; a target has that of summary.json
    replications: int

    @property
    def verdict(self) -> Verdict:
        return worst(one.verdict for one in self.requirements.values())

    @property
    def shortfall(self) -> float:
        """One short shift fails many blocks of hours at once, so those add up to less than their sum."""
        in_blocks = [one.shortfall for one in self.requirements.values() if one.block]
        others = [one.shortfall for one in self.requirements.values() if not one.block]
        return sum(others) + math.hypot(*in_blocks)

    @property
    def unmet(self) -> dict[str, Requirement]:
        """The worst first."""
        ranked = sorted(self.requirements.items(), key=lambda item: -item[1].shortfall)
        return {name: one for name, one in ranked if one.verdict != "met"}

    @property
    def is_good_so_far(self) -> bool:
        """Whether the targets are met, and no guard seems to fail. A quiet block may take far more runs to clear."""
        is_slow_to_clear = (one.guard in ("hours", "work") and one.verdict == "unclear" for one in self.unmet.values())
        return all(is_slow_to_clear) and not self.shortfall

    @property
    def lacks_only_time(self) -> bool:
        """Whether all that it clearly fails is to keep up or to be on time, which more posts would mend."""
        missed = [one for one in self.unmet.values() if one.verdict == "missed"] or list(self.unmet.values())
        return all(one.target is None or one.target.measure in ON_TIME for one in missed)

    def final(self) -> "Assessment":
        """With no more runs to come, a guard is judged by its shortfall. A target still needs its whole interval."""
        settled = {
            name: replace(one, verdict="missed" if one.shortfall else "met")
            for name, one in self.unmet.items()
            if one.guard and one.verdict == "unclear"
        }
        return self.including(settled)

    def including(self, more: dict[str, Requirement]) -> "Assessment":
        return Assessment(self.requirements | more, self.replications)


def single_runs_meeting(scenario: Scenario, sample: Sample) -> Estimate:
    """The share of replications in which every target held. One with nothing to measure breaks none."""
    held = np.ones(len(sample), bool)
    for target in targets_of(scenario):
        values = target_values(scenario, sample, target)
        held &= [verdict(target, Estimate(one, one, one)) == "met" or math.isnan(one) for one in values]
        if target.measure == "makespan":
            held &= sample.values("unfinished") == 0
    return wilson(int(held.sum()), len(held))


def on_target(judgement: Judgement) -> Requirement:
    target, estimate = judgement.target, judgement.estimate
    if estimate is None:
        return Requirement(judgement.verdict, 1.0, None, target)
    shortfall = 0.0 if judgement.verdict == "met" else math.log1p(judgement.excess)
    return Requirement(judgement.verdict, shortfall, estimate, target)
