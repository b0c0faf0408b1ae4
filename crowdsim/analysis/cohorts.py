"""The tasks that an average can hide: those of one class, or the truly positive, in some four hours of the week."""

from dataclasses import dataclass, replace

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.hours import EVERY_DAY, HourCounts, Part
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Target, targets_of, verdict
from crowdsim.scenario.model import Scenario

BLOCK_HOURS = 4
LEEWAY = 0.1  # below the target's share


@dataclass(frozen=True)
class Cohort:
    """The tasks that one time target covers, or only the truly positive among them."""

    target: Target
    positive: bool

    def counts(self, sample: Sample) -> HourCounts:
        counts = sample.of_class(self.target.task_class).by_hour(self.target.measure, self.positive)
        assert counts
        return counts

    @property
    def floor(self) -> Target:
        """The least share that any block should reach."""
        return replace(self.target, limit=round(max(self.target.limit - LEEWAY, 0), 9), each=None)

    def parts(self, counts: HourCounts) -> list[Part]:
        return counts.blocks(BLOCK_HOURS, lambda share: verdict(self.floor, share) == "missed")


@dataclass(frozen=True)
class Block:
    """Those of a cohort's tasks that arrive in one part of the week."""

    cohort: Cohort
    part: Part

    def share(self, sample: Sample) -> Estimate | None:
        return self.cohort.counts(sample).share(self.part.hours)


def cohorts_of(scenario: Scenario) -> list[Cohort]:
    """List all tasks and each class, then the positives of each. A batch arrives in one moment, and has none."""
    if scenario.is_batch:
        return []
    targets = {target.name: target for target in targets_of(scenario) if target.is_on_time and target.step is None}
    for general in [target for target in targets.values() if target.task_class is None]:
        for name in scenario.tasks.classes or ():
            inherited = replace(general, task_class=name)
            targets.setdefault(inherited.name, inherited)
    judged = {name for one in scenario.task_classes if not one.is_plain for name in (one.name, None)}
    positives = [
        Cohort(target, True) for target in targets.values() if target.task_class in judged and not scenario.answers
    ]
    return [Cohort(target, False) for target in targets.values()] + positives


def weakest_block(scenario: Scenario, sample: Sample) -> tuple[Block, Estimate] | None:
    """Find the worst block that is clearly below its floor, and clearly worse than the average that hides it."""
    found = []
    for cohort in cohorts_of(scenario):
        average, counts = sample.of_class(cohort.target.task_class).mean(cohort.target.measure), cohort.counts(sample)
        for part in cohort.parts(counts):
            share = counts.share(part.hours)
            if share and share.high is not None and share.high < min(cohort.floor.limit, average - LEEWAY):
                found.append(_widened(Block(cohort, part), share, counts))
    # By the upper end, so that a few unlucky tasks do not outrank many that are surely late.
    return min(found, key=lambda one: one[1].high or 0.0, default=None)


def _widened(block: Block, share: Estimate, counts: HourCounts) -> tuple[Block, Estimate]:
    """Name the same hours of every day if the other days are about as bad, so as not to blame only some."""
    other_days = replace(block.part, days=tuple(day for day in EVERY_DAY if day not in block.part.days))
    others, daily = counts.share(other_days.hours), replace(block.part, days=EVERY_DAY)
    if others is None or others.mean > share.mean + LEEWAY:
        return block, share
    return Block(block.cohort, daily), counts.share(daily.hours) or share
