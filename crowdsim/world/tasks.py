"""The tasks of one replication."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from crowdsim.scenario.answers import in_order
from crowdsim.scenario.model import Demand, Scenario, TaskClass
from crowdsim.scenario.values.units import milliseconds
from crowdsim.world.arrivals import expected_arrivals, poisson_arrivals
from crowdsim.world.places import draw_checks, draw_sites
from crowdsim.world.streams import Stream, pick_weighted
from crowdsim.world.visits import join

TASK = np.dtype(
    [
        ("arrived", "i8"),
        ("key", "i8"),  # the source of its labels' draws
        ("hardness", "f8"),  # the part of a label's error that all labels on this task share
        ("task_class", "i4"),  # a place in Scenario.task_classes
        ("site", "i2"),  # a place in Map.sites
        ("truth", "i1"),  # 1 for yes, or a place in Scenario.answers
        ("coin", "i1"),  # the decision at a tie
    ],
    align=True,
)


def draw_tasks(scenario: Scenario, stream: Stream) -> np.ndarray:
    """Return the opening backlog, then the rest in order of arrival.

    A class with its own demand has its own streams, so a change in one leaves the others' tasks as they were.
    """
    classes = scenario.task_classes
    backlogs, arriving = [], []
    for number, task_class in enumerate(classes):
        own = stream / "classes" / task_class.name
        if task_class.backlog:
            times = np.zeros(task_class.backlog, np.int64)
            backlogs.append(_tasks(scenario, classes, times, number, own / "backlog"))
        if task_class.demand:
            arriving.append(_of_demand(scenario, classes, task_class.demand, number, own, stream / "days"))
    if scenario.tasks.has_demand:
        arriving.append(_of_demand(scenario, classes, scenario.tasks, None, stream, stream / "days"))
    if len(arriving) > 1:
        merged = join(arriving)
        arriving = [merged.take(np.argsort(merged["arrived"], kind="stable"))]
    return join(backlogs + arriving)


def expected_tasks(scenario: Scenario) -> float:
    """Count those of one replication, the warm-up and the backlog included."""
    return scenario.opening_backlog + sum(_expected(scenario, demand) for demand in scenario.tasks.demands)


def _expected(scenario: Scenario, demand: Demand) -> float:
    duration = scenario.duration or 0
    if demand.arrivals:
        return expected_arrivals(demand.arrivals, scenario.starts, duration)
    if scenario.map and demand.checks_sites:
        return sum(math.ceil(duration / one.every) for one in scenario.map.checks(demand.every or 0))
    rounds = math.ceil(milliseconds(duration) / milliseconds(demand.every)) if demand.every else 1
    return (demand.count or 0) * rounds


def _of_demand(
    scenario: Scenario, classes: Sequence[TaskClass], demand: Demand, of_class: int | None, stream: Stream, days: Stream
) -> np.ndarray:
    """With no class given, each task's is drawn by the classes' shares."""
    checks = None
    if scenario.map and demand.checks_sites:
        checks = draw_checks(scenario.map, demand.every or 0, milliseconds(scenario.duration or 0))
    times = checks.arrived if checks else _arrival_times(scenario, demand, stream / "arrivals", days)
    drawn = _draw_classes(classes, len(times), stream) if of_class is None else of_class
    tasks = _tasks(scenario, classes, times, drawn, stream)
    if checks:
        tasks["site"] = checks.sites
    return tasks


def _arrival_times(scenario: Scenario, demand: Demand, stream: Stream, days: Stream) -> np.ndarray:
    duration = milliseconds(scenario.duration or 0)
    if demand.arrivals:
        return poisson_arrivals(demand.arrivals, scenario.starts, stream, days).until(duration)
    rounds = np.arange(0, duration, milliseconds(demand.every)) if demand.every else np.zeros(1)
    return np.repeat(rounds.astype(np.int64), demand.count or 0)


def _draw_classes(classes: Sequence[TaskClass], count: int, stream: Stream) -> np.ndarray | int:
    if len(classes) == 1:
        return 0
    return pick_weighted((stream / "class").generator, tuple(one.share for one in classes), count)


def _tasks(
    scenario: Scenario, classes: Sequence[TaskClass], arrived: np.ndarray, of_class: np.ndarray | int, stream: Stream
) -> np.ndarray:
    count = len(arrived)
    tasks = np.zeros(count, TASK)
    tasks["arrived"], tasks["task_class"] = arrived, of_class
    bits = draw_bits(stream / "truth", count)
    chance = (bits[:, 0] >> 11) * 2.0**-53
    if scenario.answers:
        limits = np.cumsum([in_order(scenario, one.answers or {}) for one in classes], axis=1)[:, :-1]
        tasks["truth"] = (chance[:, None] >= limits[of_class]).sum(axis=1)
    else:
        tasks["truth"] = chance < np.array([one.prevalence for one in classes])[of_class]
    tasks["key"], tasks["coin"] = key_and_coin(bits[:, 1])
    if scenario.map:
        tasks["site"] = draw_sites(scenario.map, count, stream)
    if scenario.trouble:
        tasks["truth"] = 0  # until someone looks
    if scenario.tasks.correlation or scenario.machine:
        tasks["hardness"] = (stream / "hardness").generator.standard_normal(count)
    return tasks


def draw_bits(stream: Stream, count: int) -> np.ndarray:
    """Return two random words for each of the next tasks: one for its truth, and one for its key and coin."""
    return stream.generator.bit_generator.random_raw((count, 2))


def key_and_coin(word: Any) -> tuple[Any, Any]:
    """Split a task's second word, or an array of them."""
    return word >> 1, word & 1


def rows_by_class(tasks: np.ndarray, classes: int) -> list[np.ndarray]:
    """Return the numbers of each class's tasks, in order."""
    return rows_by(tasks["task_class"], classes)


def rows_by(numbers: np.ndarray, count: int) -> list[np.ndarray]:
    """Return the rows in which each number below `count` stands, in order."""
    order = np.argsort(numbers.astype(np.min_scalar_type(count)), kind="stable")  # small types sort in linear time
    ends = np.bincount(numbers, minlength=count).cumsum().tolist()
    return [order[start:end] for start, end in pairwise([0, *ends])]
