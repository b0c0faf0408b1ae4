"""Whether a policy meets the scenario's targets, and which policy to recommend."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.hours import Part
from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS
from crowdsim.analysis.sample import SHEDDING, Sample
from crowdsim.estimate.span import periods
from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.model import Scenario, TimeTarget

Verdict = Literal["met", "missed", "unclear"]
ON_TIME = ("on_time", "started_on_time", "makespan")
CRITERIA = ("cost", "error", "labels_per_task")
PRICED_CRITERIA = ("total_cost", *CRITERIA)
NOTICEABLE = 0.01  # as a share of tasks
_ROOM = 2  # for a mean that moves: the bare number of runs would settle it only half of the time
_MOST_RUNS = 2000
_WORST_FIRST = ("missed", "unclear", "met")


@dataclass(frozen=True)
class Target:
    measure: str
    limit: float  # for `cost`, that of a week or a batch
    within: float | None = None  # seconds, for a share that is on time
    task_class: str | None = None
    each: str | None = None  # `hour` or `day`, for a share on time that must hold in each
    counting: Hours | None = None  # the only hours that count toward `within`
    step: str | None = None  # for the time to the end of this step
    answer: str | None = None  # for the misses or false alarms of one named answer

    @property
    def name(self) -> str:
        """Its key in summary.json: `error`, a class's `routine.on_time`, `steps.panel.on_time` or `missed.spam`."""
        if self.step is not None:
            return f"steps.{self.step}.{self.measure}"
        return ".".join(part for part in (self.task_class, self.measure, self.answer) if part is not None)

    @property
    def own_measure(self) -> str:
        """Its measure, or that of its answer: `missed.spam`."""
        return self.measure if self.answer is None else f"{self.measure}.{self.answer}"

    @property
    def is_on_time(self) -> bool:
        """Whether it is a share of tasks that must be in time, and so has a figure for each hour of arrival."""
        return self.measure in TIME_TARGETS

    def part_of(self, sample: Sample) -> Sample:
        """Narrow a sample to the class or the step that this target is about."""
        return sample.of_class(self.task_class) if self.step is None else sample.steps[self.step]

    @property
    def at_least(self) -> bool:
        return self.within is not None


@dataclass(frozen=True)
class Judgement:
    target: Target
    estimate: Estimate | None  # in the target's own terms; with `each`, that of the worst part
    verdict: Verdict
    part: Part | None = None  # with `each`, the worst part of the week
    excess_leaving: float = 0.0  # where a backlog is gone only because too much of it was abandoned

    @property
    def is_overruled(self) -> bool:
        """Whether the figure alone would get another verdict, as when work piles up or is left undone."""
        return self.verdict != verdict(self.target, self.estimate)

    def runs_to_settle(self, runs: int) -> int | None:
        """Reckon the runs that would make an unclear verdict clear, if its mean is right. `runs` gave this one.

        An interval narrows with the root of the runs. It is None where no practical number would do.
        """
        found, limit = self.estimate, self.target.limit
        if found is None or found.low is None or found.high is None or found.mean == limit:
            return None
        reach = found.high - found.mean if found.mean < limit else found.mean - found.low
        needed = round(_ROOM * runs * (reach / (found.mean - limit)) ** 2)
        return 10 * math.ceil(needed / 10) if needed <= _MOST_RUNS else None

    @property
    def strain(self) -> float:
        """How much of what the target allows is used, by the mean: 5% late, where 10% may be, is 0.5."""
        if self.estimate is None:
            return 0.0
        found, limit = self.estimate.mean, self.target.limit
        return (1 - found) / (1 - limit) if self.target.at_least else found / (limit or 1)

    @property
    def excess(self) -> float:
        """By the mean. Of a share on time, it is the late ones that count: 20% late, where 10% may be, is 1."""
        if self.estimate is None:
            return 0.0
        found, limit = self.estimate.mean, self.target.limit
        return excess(1 - found, 1 - limit) if self.target.at_least else excess(found, limit) + self.excess_leaving


def excess(found: float, allowed: float) -> float:
    """As a share of what is allowed."""
    return max(found - allowed, 0) / (allowed or 1)


def targets_of(scenario: Scenario) -> list[Target]:
    """List the targets of all tasks, of each class and of each step. A class inherits only `on_time`."""
    stated = {key: value for key, value in scenario.targets if key in MEASURES}
    targets = [one for key, value in stated.items() for one in _targets(key, value)]
    for name, keys in (scenario.tasks.classes or {}).items():
        own = {key: getattr(keys, key, None) for key in stated} | {"on_time": keys.on_time or stated["on_time"]}
        targets += [one for key, value in own.items() for one in _targets(key, value, name)]
    stages = scenario.stages if scenario.has_steps else []
    steps = {stage.step_name: stage.step.on_time for stage in stages if stage.step}
    return targets + [replace(_target("on_time", value), step=name) for name, value in steps.items() if value]


def _targets(measure: str, value: Any, task_class: str | None = None) -> list[Target]:
    if isinstance(value, dict):
        return [Target(measure, limit, task_class=task_class, answer=answer) for answer, limit in value.items()]
    return [] if value is None else [_target(measure, value, task_class)]


def _target(measure: str, value: float | TimeTarget, task_class: str | None = None) -> Target:
    if isinstance(value, TimeTarget):
        return Target(measure, value.share, value.within, task_class, value.each, value.counting)
    return Target(measure, value, task_class=task_class)


def judged_on(scenario: Scenario, target: Target) -> str:
    """Name the measure that a target is held against. In rounds, each must be finished so long after its own start."""
    in_rounds = any(demand.every for demand in scenario.tasks.demands)
    return "round_makespan" if target.measure == "makespan" and in_rounds else target.own_measure


def target_values(scenario: Scenario, sample: Sample, target: Target) -> np.ndarray:
    """Give each replication's figure over its whole span, in the target's own terms."""
    values = target.part_of(sample).values(judged_on(scenario, target))
    return values / periods(scenario) if target.measure == "cost" else values


def judge(scenario: Scenario, sample: Sample) -> dict[str, Judgement]:
    """Judge every target. The result is by the target's name."""
    return {target.name: _judge(scenario, sample, target) for target in targets_of(scenario)}


def _judge(scenario: Scenario, sample: Sample, target: Target) -> Judgement:
    own = target.part_of(sample)
    estimate = own.estimate(judged_on(scenario, target))
    if estimate and target.measure == "cost":
        estimate = estimate.times(1 / periods(scenario))
    whole = Judgement(target, estimate, verdict(target, estimate))
    found = min(judge_parts(sample, target), key=_badness, default=whole)
    # With a growing queue, being on time depends on when one stops looking; work left undone has no makespan.
    piles_up = target.measure in ON_TIME and _is_overloaded(sample, target)
    never_clears = target.measure == "backlog_cleared" and estimate is None
    if target.measure == "backlog_cleared" and (left := _excess_leaving(scenario, sample, target.task_class)) > 0:
        return replace(found, verdict="missed", excess_leaving=left)
    if piles_up or never_clears or (target.measure == "makespan" and own.mean("unfinished") > 0):
        return replace(found, verdict="missed")
    is_too_hopeful = target.measure == "backlog_cleared" and is_cleared_too_late(scenario, sample, target.task_class)
    return replace(found, verdict="unclear") if is_too_hopeful and found.verdict == "met" else found


def leaving_limits(scenario: Scenario) -> dict[str | None, float]:
    """Give the share of each class's opening backlog that may leave unseen.

    That is the class's own target on `abandoned`, or else that of all tasks, or else 1%.
    """
    limits = {one.task_class: one.limit for one in targets_of(scenario) if one.measure == "abandoned"}
    usual = limits.get(None, NOTICEABLE)
    return {one.name: limits.get(one.name, usual) for one in scenario.task_classes if one.backlog}


def _excess_leaving(scenario: Scenario, sample: Sample, task_class: str | None) -> float:
    """Measure how much more of a backlog left than may, in this class or else in the worst."""
    limits = {name: limit for name, limit in leaving_limits(scenario).items() if task_class in (None, name)}
    found = (excess(sample.of_class(name).mean("backlog_abandoned"), limit) for name, limit in limits.items())
    return max(found, default=0.0)


def is_cleared_too_late(scenario: Scenario, sample: Sample, task_class: str | None = None) -> bool:
    """Tell whether a backlog was cleared only once arrivals had stopped, though some would have gone ahead of it."""
    if scenario.is_batch or not sample.of_class(task_class).mean("backlog_cleared") > (scenario.duration or 0):
        return False
    classes = scenario.task_classes
    last = max(one.priority for one in classes if one.backlog and task_class in (None, one.name))
    is_oldest_first = not scenario.has_accuracy or scenario.policies == ("oldest",)
    return any(one.share and one.priority < last for one in classes) or not is_oldest_first


def _is_overloaded(sample: Sample, target: Target) -> bool:
    if target.step is not None:
        return sample.holds_up(target.step)
    return sample.overloaded if target.task_class is None else target.task_class in sample.overloaded_classes


def judge_parts(sample: Sample, target: Target) -> list[Judgement]:
    """Judge each hour or day by itself, for a target with `each`."""
    counts = target.part_of(sample).by_hour(target.measure) if target.each else None
    if counts is None:
        return []
    parts = counts.days() if target.each == "day" else counts.blocks(1, lambda one: verdict(target, one) == "missed")
    shares = {part: counts.share(part.hours) for part in parts}
    return [Judgement(target, share, verdict(target, share), part) for part, share in shares.items()]


def _badness(judgement: Judgement) -> tuple[int, float]:
    return _WORST_FIRST.index(judgement.verdict), judgement.estimate.mean if judgement.estimate else 1.0


def verdicts(scenario: Scenario, sample: Sample) -> dict[str, Verdict]:
    return {name: judgement.verdict for name, judgement in judge(scenario, sample).items()}


def verdict(target: Target, estimate: Estimate | None) -> Verdict:
    if estimate is None or estimate.low is None or estimate.high is None:
        return "unclear"
    slack = 1e-12 * target.limit  # a cost that equals its limit meets it, whatever the rounding
    if target.at_least:
        return "met" if estimate.low >= target.limit else "missed" if estimate.high < target.limit else "unclear"
    if estimate.high <= target.limit + slack:
        return "met"
    return "missed" if estimate.low > target.limit + slack else "unclear"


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
    """Choose among the policies that keep up and meet every target.

    A criterion drops only those that are clearly worse than the best.
    """
    keeping_up = {name: sample for name, sample in samples.items() if not sample.overloaded}
    rivals = [name for name, sample in keeping_up.items() if set(verdicts(scenario, sample).values()) <= {"met"}]
    if not rivals:
        return None
    if len(rivals) == 1:
        return Recommendation(rivals[0], None, ())
    for criterion in _criteria(scenario, [samples[name] for name in rivals]):
        best = samples[min(rivals, key=lambda name: samples[name].mean(criterion))]
        gaps = {name: samples[name].difference(best, criterion) for name in rivals}
        rivals = [name for name, gap in gaps.items() if not (gap and gap.excludes_zero)]
        if len(rivals) == 1:
            return Recommendation(rivals[0], criterion, ())
    return Recommendation(rivals[0], None, tuple(rivals[1:]))


def _criteria(scenario: Scenario, samples: list[Sample]) -> list[str]:
    """No policy wins on cost by skipping checks, and trouble that is found sooner counts before fewer errors."""
    criteria = list(PRICED_CRITERIA if scenario.prices else CRITERIA)
    if scenario.trouble:
        criteria.insert(criteria.index("error"), "time_to_find_mean")
    is_skipping = any(sample.mean("rounds_skipped") > SHEDDING for sample in samples)
    return ["rounds_skipped", *criteria] if is_skipping else criteria
