"""Targets and prices that nothing in the scenario could measure."""

from collections.abc import Iterator

from crowdsim.scenario.model import ClassKeys, Scenario, Step, Targets, TaskClass, TimeTarget
from crowdsim.scenario.text.document import Conflict, KeyPath

_NOT_GUESSES = ("format", "name", "description", "duration", "warmup", "replications", "seed", "unsure")


def in_targets(scenario: Scenario) -> Iterator[Conflict]:
    classes = scenario.task_classes
    yield from _in_section(("targets",), scenario.targets, classes)
    for one, (name, keys) in zip(classes, (scenario.tasks.classes or {}).items(), strict=False):
        yield from _in_section(("tasks", "classes", name), keys, [one])


def _in_section(path: KeyPath, targets: Targets | ClassKeys, classes: list[TaskClass]) -> Iterator[Conflict]:
    if targets.abandoned and not any(one.patience for one in classes):
        cause = "These tasks have no `patience`, so none is ever abandoned."
        yield Conflict((*path, "abandoned"), cause, "Say how long they wait, or remove this target.")
    if targets.backlog_cleared and not any(one.backlog for one in classes):
        remedy = "Say how many wait at the start, or remove this target."
        yield Conflict((*path, "backlog_cleared"), "These tasks have no `backlog` to clear.", remedy)
    yield from in_counting(path, targets)


def in_counting(path: KeyPath, section: Targets | ClassKeys | Step) -> Iterator[Conflict]:
    for key, target in section:
        hours = target.counting if isinstance(target, TimeTarget) else None
        if hours and (hours.start is None) != (hours.end is None):
            cause = "These hours need both a `start` and an `end`."
            yield Conflict((*path, key, "counting"), cause, "Give both, or for whole days, neither.")


def in_prices(scenario: Scenario) -> Iterator[Conflict]:
    sections: list[Targets | ClassKeys] = [scenario.targets, *(scenario.tasks.classes or {}).values()]
    is_timed = any(section.on_time or section.started_on_time for section in sections)
    if scenario.prices and scenario.prices.late and not is_timed:
        remedy = "Add `on_time` or `started_on_time` under targets, or remove this price."
        yield Conflict(("prices", "late"), "Nothing says when a task is late.", remedy)


def in_guesses(scenario: Scenario) -> Iterator[Conflict]:
    if scenario.targets.holds_in and not scenario.unsure:
        remedy = "List your guesses under `unsure`, or remove `holds_in`."
        yield Conflict(("targets", "holds_in"), "There is only one future, since nothing is unsure.", remedy)
    for key in scenario.unsure or ():
        if key.split(".")[0] in _NOT_GUESSES or key == "targets.holds_in":
            yield Conflict(("unsure", key), "This key is a choice of how to simulate, not a guess.", "Remove it here.")
