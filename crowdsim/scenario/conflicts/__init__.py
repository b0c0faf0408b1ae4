"""Keys that are each valid, but cannot stand together in a scenario."""

from collections.abc import Iterator

from crowdsim.scenario.conflicts.dispatch import STOPPING_RULES, in_policies, in_stopping_rule
from crowdsim.scenario.conflicts.people import (
    in_accuracy,
    in_employment,
    in_presence,
    in_staffing,
    refuse_if_shifts_are_missing,
)
from crowdsim.scenario.conflicts.targets import in_guesses, in_prices
from crowdsim.scenario.conflicts.tasks import in_tasks, in_timing
from crowdsim.scenario.document import Conflict
from crowdsim.scenario.model import Scenario

__all__ = ["STOPPING_RULES", "conflicts", "refuse_if_shifts_are_missing"]


def conflicts(scenario: Scenario) -> Iterator[Conflict]:
    yield from in_tasks(scenario)
    yield from in_timing(scenario)
    for name, group in scenario.predictors.items():
        yield from in_accuracy(("predictors", name), group)
        yield from in_presence(("predictors", name), group)
        yield from in_employment(("predictors", name), group)
    yield from in_staffing(scenario)
    yield from in_policies(scenario)
    yield from in_stopping_rule(scenario)
    yield from in_prices(scenario)
    yield from in_guesses(scenario)
