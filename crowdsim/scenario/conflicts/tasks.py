"""Conflicts among the keys that say which tasks come, and for how long."""

import math
from collections.abc import Iterator

from crowdsim.scenario.keys.tasks import Demand
from crowdsim.scenario.model import Arrivals, Scenario, Tasks
from crowdsim.scenario.text.document import Conflict, KeyPath
from crowdsim.scenario.values.units import format_duration

_CLASSES = ("tasks", "classes")


def in_arrivals(path: KeyPath, arrivals: Arrivals) -> Iterator[Conflict]:
    if (arrivals.per_hour is None) == (arrivals.per_day is None):
        yield Conflict(path, "Arrivals need exactly one rate.", "Give either `per_hour` or `per_day`.")
    if arrivals.by_week and (arrivals.by_hour or arrivals.by_day):
        remedy = "Keep either `by_week`, or `by_hour` and `by_day`."
        yield Conflict((*path, "by_week"), "The pattern is given twice.", remedy)


def in_tasks(scenario: Scenario) -> Iterator[Conflict]:
    tasks = scenario.tasks
    classes = tasks.classes or {}
    if any(keys.has_demand for keys in classes.values()):
        yield from _in_own_demand(tasks, scenario.map is not None)
    else:
        yield from _in_demand(("tasks",), tasks, scenario.map is not None)
        yield from _in_shares(tasks)
    if tasks.backlog and sum(one.backlog for one in scenario.task_classes) < scenario.opening_backlog:
        cause = "No class is left to have this `backlog`, since those that bring tasks state their own."
        yield Conflict(("tasks", "backlog"), cause, "Remove it.")


def in_timing(scenario: Scenario) -> Iterator[Conflict]:
    if not scenario.tasks.demands:
        return
    if scenario.is_batch:
        if scenario.warmup:
            yield Conflict(("warmup",), "A batch has no warm-up.", "Remove `warmup`, or make rounds with `every`.")
    elif scenario.duration is None:
        yield Conflict(("duration",), "Rounds and streams need a `duration`.", "Add one, such as duration: 28d.")
    elif scenario.warmup >= scenario.duration:
        cause = f"The warm-up takes the whole `duration` of {format_duration(scenario.duration)}."
        yield Conflict(("warmup",), cause, "Shorten `warmup`, or lengthen `duration`.")
    else:
        yield from _lost_in_warmup(scenario, scenario.duration)


def _in_demand(path: KeyPath, demand: Demand, has_map: bool) -> Iterator[Conflict]:
    if demand.checks_sites:
        if not has_map:
            yield Conflict(path, "Nothing says how many tasks a round has.", "Give a `count`, or a `map` of sites.")
    elif (demand.count is None) == (demand.arrivals is None):
        by_class = " Or give one to each of the `classes`." if path == ("tasks",) and not demand.has_demand else ""
        yield Conflict(path, "Tasks come as a batch or as a stream.", f"Give either `count` or `arrivals`.{by_class}")
    elif demand.every and demand.count is None:
        yield Conflict((*path, "every"), "A stream has no rounds.", "Remove `every`, or give `count` for `arrivals`.")
    if demand.arrivals:
        yield from in_arrivals((*path, "arrivals"), demand.arrivals)
        if 0 in (demand.arrivals.per_hour, demand.arrivals.per_day):
            yield Conflict((*path, "arrivals"), "At a rate of 0 no task ever comes.", "Write a rate above 0.")


def _in_shares(tasks: Tasks) -> Iterator[Conflict]:
    classes = tasks.classes or {}
    unshared = [name for name, keys in classes.items() if keys.share is None and not keys.backlog]
    for name in unshared:
        remedy = "Add its `share`, or give every class its own `arrivals` or `count`."
        yield Conflict((*_CLASSES, name, "share"), "Nothing says how many of the tasks are of this class.", remedy)
    total = math.fsum(keys.share or 0 for keys in classes.values())
    if classes and not unshared and abs(total - 1) > 1e-6:
        cause = f"The classes' shares sum to {total * 100:g}%, not 100%."
        yield Conflict(_CLASSES, cause, "Change a `share`, or add a class for the rest.")


def _in_own_demand(tasks: Tasks, has_map: bool) -> Iterator[Conflict]:
    for key in ("count", "every", "arrivals"):
        if getattr(tasks, key) is not None:
            cause = f"Classes have their own demand, so `{key}` here would count their tasks twice."
            yield Conflict(("tasks", key), cause, "Remove it, or give every class a `share` in place of its own.")
    for name, keys in (tasks.classes or {}).items():
        if keys.share is not None:
            cause = "A `share` cannot be mixed with classes that have their own `arrivals` or `count`."
            yield Conflict((*_CLASSES, name, "share"), cause, "Give every class its own demand, or every one a share.")
        elif keys.has_demand or not keys.backlog:
            yield from _in_demand((*_CLASSES, name), keys, has_map)


def _lost_in_warmup(scenario: Scenario, duration: float) -> Iterator[Conflict]:
    for demand in scenario.tasks.demands:
        if demand.every and math.ceil(scenario.warmup / demand.every) * demand.every >= duration:
            remedy = "Shorten `warmup`, or lengthen `duration`."
            yield Conflict(("warmup",), "No round comes after the warm-up.", remedy)
    for name, keys in (scenario.tasks.classes or {}).items():
        if scenario.warmup and keys.count and not keys.every:
            cause = "These tasks all come at time zero, so the `warmup` would leave them unmeasured."
            yield Conflict((*_CLASSES, name, "count"), cause, "Write `backlog` for `count`, or add `every`.")
