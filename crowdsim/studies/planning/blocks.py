"""The guard on hours: each time target nearly holds in every four hours of the week that are staffed today."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.hours import ENOUGH_TASKS, WEEKDAYS, WEEKENDS, HourCounts, Part
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, Target, targets_of, verdict
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.requirements import Requirement
from crowdsim.studies.planning.rota import posts_by_minute

BLOCK_HOURS = 4
LEEWAY = 0.1  # below the target's share
_ENOUGH_RUNS = 80  # after which a block with enough tasks is judged by its mean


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
        return replace(self.target, limit=round(max(self.target.limit - LEEWAY, 0), 9), each=None)

    def parts(self, counts: HourCounts) -> list[Part]:
        return counts.blocks(BLOCK_HOURS, lambda share: verdict(self.floor, share) == "missed")

    def names(self, part: Part) -> list[str]:
        """Name the guard's requirements on this block. A pooled block stands for two, so names outlast the pooling."""
        who = self.target.name + (".positive" if self.positive else "")
        kinds = [kind for kind, days in (("weekdays", WEEKDAYS), ("weekends", WEEKENDS)) if days[0] in part.days]
        return [f"hours.{who}.{kind}.{part.start:02}-{part.end:02}" for kind in kinds]


@dataclass(frozen=True)
class Block:
    """Those of a cohort's tasks that arrive in one part of the week."""

    cohort: Cohort
    part: Part

    def share(self, sample: Sample) -> Estimate | None:
        return self.cohort.counts(sample).share(self.part.hours)


def cohorts_of(scenario: Scenario) -> list[Cohort]:
    """List what is guarded: all tasks and each class, then the positives of each. A batch arrives in one moment."""
    if scenario.is_batch:
        return []
    targets = {target.name: target for target in targets_of(scenario) if target.at_least}
    for general in [target for target in targets.values() if target.task_class is None]:
        for name in scenario.tasks.classes or ():
            inherited = replace(general, task_class=name)
            targets.setdefault(inherited.name, inherited)
    return [Cohort(target, positive) for positive in (False, True) for target in targets.values()]


def guarded_hours(today: Scenario, waived: frozenset[str]) -> dict[Cohort, np.ndarray]:
    """Tell for each hour of the week whether it is guarded: its block is staffed throughout today, and not waived."""
    found = {}
    for cohort in cohorts_of(today):
        staffed = posts_by_minute(today).reshape(-1, BLOCK_HOURS * 60).all(axis=1)
        found[cohort] = hours = np.repeat(staffed, BLOCK_HOURS)
        for part in _every_part():
            if cohort.names(part)[0] in waived:
                hours[part.hours] = False
    return found


def on_hours(guarded: dict[Cohort, np.ndarray], sample: Sample) -> Iterator[tuple[str, Requirement]]:
    for cohort, hours in guarded.items():
        counts = cohort.counts(sample).only(np.flatnonzero(hours))
        for part in cohort.parts(counts):
            requirement = _on_block(Block(cohort, part), counts)
            yield from ((name, requirement) for name in cohort.names(part))


def _on_block(block: Block, counts: HourCounts) -> Requirement:
    floor, hours = block.cohort.floor, block.part.hours
    share, tasks = counts.share(hours), counts.tasks(hours)
    found = verdict(floor, share)
    shortfall = math.log1p(Judgement(floor, share, found).excess)
    if found == "unclear" and tasks < ENOUGH_TASKS:
        shortfall = 0.0  # the mean of so few says little
    elif found == "unclear" and len(counts.judged) >= _ENOUGH_RUNS:
        found = "missed" if shortfall else "met"
    return Requirement(found, shortfall, share, floor, "hours", block)


def _every_part() -> list[Part]:
    starts = range(0, 24, BLOCK_HOURS)
    return [Part(days, start, start + BLOCK_HOURS) for days in (WEEKDAYS, WEEKENDS) for start in starts]
