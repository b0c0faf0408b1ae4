"""The tasks of one replication."""

import math

import numpy as np

from crowdsim.scenario.model import Scenario
from crowdsim.scenario.units import milliseconds
from crowdsim.world.arrivals import PoissonArrivals, expected_arrivals
from crowdsim.world.clock import NEVER
from crowdsim.world.streams import Stream, pick_weighted

TASK = np.dtype(
    [
        ("arrived", "i8"),
        ("due", "i8"),  # NEVER without `decide_by`
        ("key", "i8"),  # the source of its labels' draws
        ("hardness", "f8"),  # the part of a label's error that all labels on this task share
        ("task_class", "i4"),  # its class, as a place in Scenario.task_classes
        ("truth", "i1"),
        ("coin", "i1"),  # the decision at a tie
    ],
    align=True,
)


def draw_tasks(scenario: Scenario, stream: Stream) -> np.ndarray:
    arrived = _arrival_times(scenario, stream / "arrivals")
    count, loads = len(arrived), scenario.task_classes
    tasks = np.zeros(count, TASK)
    tasks["arrived"] = arrived
    if len(loads) > 1:
        tasks["task_class"] = pick_weighted((stream / "class").generator, tuple(load.share for load in loads), count)
    task_class = tasks["task_class"]
    allowed = np.array([milliseconds(load.decide_by) if load.decide_by else NEVER for load in loads])
    tasks["due"] = np.minimum(arrived + allowed[task_class], NEVER)
    bits = (stream / "truth").generator.bit_generator.random_raw((count, 2))
    tasks["truth"] = (bits[:, 0] >> 11) * 2.0**-53 < np.array([load.prevalence for load in loads])[task_class]
    tasks["key"], tasks["coin"] = bits[:, 1] >> 1, bits[:, 1] & 1
    if scenario.tasks.correlation:
        tasks["hardness"] = (stream / "hardness").generator.standard_normal(count)
    return tasks


def expected_tasks(scenario: Scenario) -> float:
    """In one replication, the warm-up included."""
    tasks, duration = scenario.tasks, scenario.duration or 0
    if tasks.arrivals:
        return expected_arrivals(tasks.arrivals, scenario.starts, duration)
    return (tasks.count or 0) * (math.ceil(milliseconds(duration) / milliseconds(tasks.every)) if tasks.every else 1)


def _arrival_times(scenario: Scenario, stream: Stream) -> np.ndarray:
    tasks, duration = scenario.tasks, milliseconds(scenario.duration or 0)
    if tasks.arrivals:
        return PoissonArrivals(tasks.arrivals, scenario.starts, stream).until(duration)
    rounds = np.arange(0, duration, milliseconds(tasks.every)) if tasks.every else np.zeros(1)
    return np.repeat(rounds.astype(np.int64), tasks.count or 0)


def by_deadline(tasks: np.ndarray) -> np.ndarray:
    """The numbers of the tasks that have a deadline, soonest first."""
    numbers = np.flatnonzero(tasks["due"] < NEVER)
    return numbers[np.argsort(tasks["due"][numbers], kind="stable")]
