"""The guard on hours: each time target nearly holds in every four hours of the week that are staffed today."""

import math
from collections.abc import Iterator

import numpy as np

from crowdsim.analysis.cohorts import BLOCK_HOURS, Block, Cohort, cohorts_of
from crowdsim.analysis.hours import ENOUGH_TASKS, WEEKDAYS, WEEKENDS, HourCounts, Part
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, verdict
from crowdsim.estimate.capacity import on_duty
from crowdsim.estimate.posts import posts_by_minute
from crowdsim.scenario.model import Scenario, Stage
from crowdsim.studies.planning.judging.requirements import Requirement

_ENOUGH_RUNS = 80  # after which a block with enough tasks is judged by its mean


def guarded_hours(today: Scenario, waived: frozenset[str]) -> dict[Cohort, np.ndarray]:
    """Tell for each hour of the week whether it is guarded: its block is staffed throughout today, and not waived.

    For all tasks together, every class must have someone on duty who may take it.
    """
    found: dict[Cohort, np.ndarray] = {}
    by_class = {}
    for one in today.task_classes:
        by_class[one.name] = posts_by_minute(today, one.name).reshape(-1, BLOCK_HOURS * 60).all(axis=1)
    for cohort in cohorts_of(today):
        name = cohort.target.task_class
        staffed = np.all([own for one, own in by_class.items() if name in (None, one)], axis=0)
        found[cohort] = hours = np.repeat(staffed, BLOCK_HOURS)
        for part in _every_part():
            if _names(cohort, part)[0] in waived:
                hours[part.hours] = False
    return found


def stages_without_a_shift(scenario: Scenario, block: Block) -> Iterator[Stage]:
    """Go through the stages of a block's tasks that no number of posts could staff throughout its hours."""
    for stage in scenario.stages:
        teams = [team for team in scenario.teams if team.group_name in stage.groups]
        if teams and block.cohort.target.task_class in (None, stage.task_class.name):
            is_covered = np.any([on_duty(team) for team in teams], axis=0).reshape(-1, 60)
            if not is_covered[block.part.hours].all():
                yield stage


def on_hours(guarded: dict[Cohort, np.ndarray], sample: Sample) -> Iterator[tuple[str, Requirement]]:
    for cohort, hours in guarded.items():
        counts = cohort.counts(sample).only(np.flatnonzero(hours))
        for part in cohort.parts(counts):
            requirement = _on_block(Block(cohort, part), counts)
            yield from ((name, requirement) for name in _names(cohort, part))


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


def _names(cohort: Cohort, part: Part) -> list[str]:
    """Name the guard's requirements on this block. A pooled block stands for two, so names outlast the pooling."""
    who = cohort.target.name + (".positive" if cohort.positive else "")
    kinds = [kind for kind, days in (("weekdays", WEEKDAYS), ("weekends", WEEKENDS)) if days[0] in part.days]
    return [f"hours.{who}.{kind}.{part.start:02}-{part.end:02}" for kind in kinds]
