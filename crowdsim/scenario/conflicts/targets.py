"""Targets and prices that nothing in the scenario could measure."""

from collections.abc import Iterator

from crowdsim.scenario.document import Conflict
from crowdsim.scenario.model import Scenario, TimeTarget

_NOT_GUESSES = ("format", "name", "description", "duration", "warmup", "replications", "seed", "unsure")


def in_prices(scenario: Scenario) -> Iterator[Conflict]:
    sections = [scenario.targets, *(scenario.tasks.classes or {}).values()]
    is_timed = any(isinstance(value, TimeTarget) for section in sections for _, value in section)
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
