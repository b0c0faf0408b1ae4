"""Targets and prices that nothing in the scenario could measure."""

from collections.abc import Iterator

from crowdsim.scenario.document import Conflict
from crowdsim.scenario.model import Scenario, TimeTarget


def in_prices(scenario: Scenario) -> Iterator[Conflict]:
    sections = [scenario.targets, *(scenario.tasks.classes or {}).values()]
    is_timed = any(isinstance(value, TimeTarget) for section in sections for _, value in section)
    if scenario.prices and scenario.prices.late and not is_timed:
        remedy = "Add `on_time` or `started_on_time` under targets, or remove this price."
        yield Conflict(("prices", "late"), "Nothing says when a task is late.", remedy)
