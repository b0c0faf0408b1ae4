"""Whether a policy meets the scenario's targets, and which policy to recommend."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.sample import Sample
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario

Verdict = Literal["met", "missed", "unclear"]
ON_TIME = ("on_time", "started_on_time", "makespan")
CRITERIA = ("cost", "error", "labels_per_task")


@dataclass(frozen=True)
class Target:
    measure: str
    limit: float  # for `cost`, that of a week or a batch
    within: float | None = None  # seconds, for a share that is on time
    task_class: str | None = None

    @property
    def name(self) -> str:
        """Its key in summary.json: `error`, or `routine.on_time` for a class's own."""
        return self.measure if self.task_class is None else f"{self.task_class}.{self.measure}"

    @property
    def at_least(self) -> bool:
        return self.within is not None


@dataclass(frozen=True)
class Judgement:
    target: Target
    estimate: Estimate | None  # in the target's own terms
    verdict: Verdict

    @property
    def is_overruled(self) -> bool:
        """Whether the figure alone would get another verdict, as when work piles up or is left undone."""
        return self.verdict != verdict(self.target, self.estimate)

    @property
    def excess(self) -> float:
        """By the mean. Of a share on time, it is the late ones that count: 20% late, where 10% may be, is 1."""
        if self.estimate is None:
            return 0.0
        found, limit = self.estimate.mean, self.target.limit
        return excess(1 - found, 1 - limit) if self.target.at_least else excess(found, limit)


def excess(found: float, allowed: float) -> float:
    """As a share of what is allowed."""
    return max(found - allowed, 0) / (allowed or 1)


def targets_of(scenario: Scenario) -> list[Target]:
    targets = [
        Target(measure, value) if isinstance(value, float) else Target(measure, value.share, value.within)
        for measure, value in scenario.targets
        if value is not None
    ]
    classes = [load for load in scenario.task_classes if load.name is not None]
    return targets + [Target("on_time", c.on_time.share, c.on_time.within, c.name) for c in classes if c.on_time]


def judge(scenario: Scenario, sample: Sample) -> dict[str, Judgement]:
    """By the target's name."""
    judgements = {}
    for target in targets_of(scenario):
        own = sample if target.task_class is None else sample.classes[target.task_class]
        estimate = own.estimate(target.measure)
        if estimate and target.measure == "cost":
            estimate = estimate.times(1 / periods(scenario))
        # With a growing queue, being on time depends on when one stops looking; work left undone has no makespan.
        void = target.measure in ON_TIME and sample.overloaded
        void = void or (target.measure == "makespan" and own.mean("unfinished") > 0)
        judgements[target.name] = Judgement(target, estimate, "missed" if void else verdict(target, estimate))
    return judgements


def verdicts(scenario: Scenario, sample: Sample) -> dict[str, Verdict]:
    return {name: judgement.verdict for name, judgement in judge(scenario, sample).items()}


def verdict(target: Target, estimate: Estimate | None) -> Verdict:
    if estimate is None or estimate.low is None or estimate.high is None:
        return "unclear"
    slack = 1e-12 * target.limit  # a cost that equals its limit meets it, whatever the rounding
    if target.at_least:
        return "met" if estimate.low >= target.limit else "missed" if estimate.high < target.limit else "unclear"
    return (
        "met"
        if estimate.high <= target.limit + slack
        else "missed"
        if estimate.low > target.limit + slack
        else "unclear"
    )


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    found = set(verdicts)
    return "missed" if "missed" in found else "unclear" if "unclear" in found else "met"


def overall(judgements: Mapping[str, Judgement]) -> Verdict | None:
    """On all the targets together, if there are any."""
    return worst(one.verdict for one in judgements.values()) if judgements else None


@dataclass(frozen=True)
class Recommendation:
    policy: str
    criterion: str | None  # the measure that settled it; None if it had no rival, or won only by being listed first
    tied: tuple[str, ...]  # policies that no criterion could tell from it


def recommend(scenario: Scenario, samples: Mapping[str, Sample]) -> Recommendation | None:
    """Among the policies that meet every target. A criterion drops only those that are clearly worse than the best."""
    rivals = [name for name, sample in samples.items() if set(verdicts(scenario, sample).values()) <= {"met"}]
    if not rivals:
        return None
    if len(rivals) == 1:
        return Recommendation(rivals[0], None, ())
    for criterion in CRITERIA:
        best = samples[min(rivals, key=lambda name: samples[name].mean(criterion))]
        gaps = {name: samples[name].difference(best, criterion) for name in rivals}
        rivals = [name for name, gap in gaps.items() if not (gap and gap.excludes_zero)]
        if len(rivals) == 1:
            return Recommendation(rivals[0], criterion, ())
    return Recommendation(rivals[0], None, tuple(rivals[1:]))
