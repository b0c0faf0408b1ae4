"""The work that each class of tasks brings in a week, against the work that its people can do.

Runs tell who gives how many labels on a task and how long they take. The scenario tells the tasks and the working
hours of a whole week, so the load does not depend on which days were simulated.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crowdsim.dispatch import rules
from crowdsim.engines.records import Records
from crowdsim.estimate.capacity import labels_a_week
from crowdsim.estimate.demand import Load, load_beyond_once_each, tasks_a_period
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.usage import Reader, declined_keys
from crowdsim.world.clock import NEVER


@dataclass(frozen=True)
class Work:
    """The work done in a run, the warm-up included. Each table has a row for a group and a column for a class."""

    scenario: Scenario
    tasks: np.ndarray  # of each class, without those that the run ended too soon to begin
    labels: np.ndarray
    seconds: np.ndarray  # of working time, which the labels and the other work after them took


@dataclass(frozen=True)
class ClassLoad:
    """The load on the groups that are tightest for one class. The work of more urgent classes counts too."""

    task_class: str | None
    groups: tuple[str, ...]
    ratio: float  # 1 is all that they can do


def work_done(records: Records, team: np.ndarray) -> Work:
    """Add up a run's work. `team` is that of each assignment's predictor."""
    scenario, outcomes, task_class = records.scenario, records.outcomes, records.tasks["task_class"]
    names, classes = list(scenario.predictors), len(scenario.task_classes)
    group_of_team = np.array([names.index(one.group_name) for one in scenario.teams])
    cell = group_of_team[team] * classes + task_class[records.assignments["task"]]
    size = len(names) * classes
    seen = (outcomes["reason"] != rules.UNFINISHED) | (outcomes["started"] > 0)
    return Work(
        scenario,
        tasks=np.bincount(task_class[seen], minlength=classes),
        labels=np.bincount(cell, minlength=size).reshape(-1, classes),
        seconds=np.bincount(cell, _working_time(records, team), size).reshape(-1, classes) / 1000,
    )


def _working_time(records: Records, team: np.ndarray) -> np.ndarray:
    """Give the milliseconds of each label and its other work. What runs into a break or overtime uses no capacity."""
    teams, assignments = records.scenario.teams, records.assignments
    other_work = np.array([1000 * one.group.other_work.mean for one in teams])
    taken = assignments["end"] - assignments["start"] + other_work[team]
    if not any(one.shift for one in teams):
        return taken
    into_shift = assignments["start"] - records.visits["shift_start"][assignments["visit"]]
    stop = np.array([1000 * one.shift.length if one.shift else NEVER for one in teams])[team]
    for number, one in enumerate(teams):
        for begin, _ in reversed(one.shift.pauses) if one.shift else ():
            stop[(team == number) & (into_shift < 1000 * begin)] = 1000 * begin
    return np.minimum(taken, stop - into_shift)


def class_loads(runs: Sequence[Work]) -> list[ClassLoad]:
    """Work out the load of each class on which any work was seen, from all runs together."""
    scenario = runs[0].scenario
    if declined_keys(scenario, Reader.LOAD):
        return []
    classes = scenario.task_classes
    tasks = np.sum([run.tasks for run in runs], axis=0)
    a_week = tasks_a_period(scenario) * np.array([one.share for one in classes])
    to_a_week = a_week / np.maximum(tasks, 1)
    labels = np.sum([run.labels for run in runs], axis=0) * to_a_week
    seconds = np.sum([run.seconds for run in runs], axis=0) * to_a_week
    loads = []
    for number, task_class in enumerate(classes):
        # A group that worked, but never on this class, either may not take it or has no time left for it.
        able = (labels[:, number] > 0) | (labels.sum(axis=1) == 0)
        pools = [[group for group in pool if able[group]] for pool in _pools(scenario)]
        arriving = float(a_week[_served_no_later(scenario, number)].sum())
        candidates = [
            ClassLoad(task_class.name, groups, float(load.ratio))
            for pool in pools
            if labels[pool, number].any()
            for groups, load in _loads(scenario, labels, seconds, arriving, number, pool)
        ]
        if candidates:
            loads.append(max(candidates, key=lambda load: load.ratio))
    return loads


def _pools(scenario: Scenario) -> list[tuple[int, ...]]:
    """List the sets of groups that can stand in for each other, since they may give the same one of a task's labels."""
    groups = list(scenario.predictors.values())
    positions = {group.from_label for group in groups} | {group.to_label + 1 for group in groups if group.to_label}
    pools = (tuple(n for n, group in enumerate(groups) if group.may_give(position)) for position in sorted(positions))
    return list(dict.fromkeys(pools))


def _served_no_later(scenario: Scenario, task_class: int) -> list[int]:
    """List the classes whose work this one may have to wait for, itself included."""
    return list(range(task_class + 1))


def _loads(
    scenario: Scenario, labels: np.ndarray, seconds: np.ndarray, tasks: float, task_class: int, pool: list[int]
) -> Iterator[tuple[tuple[str, ...], Load]]:
    """Set the labels that these groups must give on a week's `tasks` against what they can at their measured pace."""
    classes = _served_no_later(scenario, task_class)
    given, taken = labels[:, classes].sum(axis=1), seconds[:, classes].sum(axis=1)
    groups = list(scenario.predictors.items())
    needed, capacity = 0.0, {}
    for number in pool:
        name, group = groups[number]
        if given[number]:
            label_time = taken[number] / given[number]
        elif group.service.mean:
            label_time = group.service.mean + group.other_work.mean
        else:
            label_time = taken[pool].sum() / given[pool].sum()
        most = math.fsum(labels_a_week(team, label_time) for team in scenario.teams if team.group_name == name)
        own_part = seconds[number, task_class] / taken[number] if taken[number] else 1.0
        for_others = given[number] * (1 - own_part)
        # However far behind one group is with other classes, that takes nothing from the rest of the pool.
        needed += given[number] * own_part + (min(for_others, most) if len(pool) > 1 else for_others)
        capacity[name] = most
    yield tuple(capacity), Load(needed, sum(capacity.values()))
    if found := load_beyond_once_each(scenario, tasks, needed, capacity):
        yield found
