"""Conflicts among the keys that say which tasks come, and for how long."""

import math
from collections.abc import Iterator

from crowdsim.scenario.document import Conflict, KeyPath
from crowdsim.scenario.model import Arrivals, Scenario
from crowdsim.scenario.units import format_duration


def in_arrivals(path: KeyPath, arrivals: Arrivals) -> Iterator[Conflict]:
    if (arrivals.per_hour is None) == (arrivals.per_day is None):
        yield Conflict(path, "Arrivals need exactly one rate.", "Give either `per_hour` or `per_day`.")


def in_tasks(scenario: Scenario) -> Iterator[Conflict]:
    tasks = scenario.tasks
    if (tasks.count is None) == (tasks.arrivals is None):
        yield Conflict(("tasks",), "Tasks come as a batch or as a stream.", "Give either `count` or `arrivals`.")
    elif tasks.every and tasks.count is None:
        yield Conflict(("tasks", "every"), "A stream has no rounds.", "Remove `every`, or give `count` for `arrivals`.")
    if tasks.arrivals:
        yield from in_arrivals(("tasks", "arrivals"), tasks.arrivals)
        if 0 in (tasks.arrivals.per_hour, tasks.arrivals.per_day):
            yield Conflict(("tasks", "arrivals"), "At a rate of 0 no task ever comes.", "Write a rate above 0.")
    total = math.fsum(load.share for load in scenario.task_classes)
    if abs(total - 1) > 1e-6:
        cause = f"The classes' shares sum to {total * 100:g}%, not 100%."
        yield Conflict(("tasks", "classes"), cause, "Change a `share`, or add a class for the rest.")


def in_timing(scenario: Scenario) -> Iterator[Conflict]:
    tasks = scenario.tasks
    if scenario.is_batch:
        if scenario.warmup:
            yield Conflict(("warmup",), "A batch has no warm-up.", "Remove `warmup`, or make rounds with `every`.")
    elif scenario.duration is None:
        if tasks.every or tasks.arrivals:
            yield Conflict(("duration",), "Rounds and streams need a `duration`.", "Add one, such as duration: 28d.")
    elif scenario.warmup >= scenario.duration:
        cause = f"The warm-up takes the whole `duration` of {format_duration(scenario.duration)}."
        yield Conflict(("warmup",), cause, "Shorten `warmup`, or lengthen `duration`.")
    elif tasks.every and math.ceil(scenario.warmup / tasks.every) * tasks.every >= scenario.duration:
        yield Conflict(("warmup",), "No round comes after the warm-up.", "Shorten `warmup`, or lengthen `duration`.")
