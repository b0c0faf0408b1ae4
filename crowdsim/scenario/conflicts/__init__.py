"""Keys that are each valid, but cannot stand together in a scenario."""

from collections.abc import Iterator

from crowdsim.scenario.conflicts.answers import in_answers
from crowdsim.scenario.conflicts.dispatch import STOPPING_RULES, in_policies, in_stopping_rule
from crowdsim.scenario.conflicts.people import (
    in_employment,
    in_positions,
    in_presence,
    in_staffing,
    refuse_if_shifts_are_missing,
)
from crowdsim.scenario.conflicts.places import in_places
from crowdsim.scenario.conflicts.skills import in_skills
from crowdsim.scenario.conflicts.steps import in_machine, in_steps
from crowdsim.scenario.conflicts.targets import in_guesses, in_prices, in_targets
from crowdsim.scenario.conflicts.tasks import in_tasks, in_timing
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text.document import Conflict

__all__ = ["STOPPING_RULES", "conflicts", "refuse_if_shifts_are_missing"]


def conflicts(scenario: Scenario) -> Iterator[Conflict]:
    yield from in_tasks(scenario)
    yield from in_timing(scenario)
    for name, group in scenario.predictors.items():
        yield from in_positions(("predictors", name), group)
        yield from in_presence(("predictors", name), group)
        yield from in_employment(("predictors", name), group)
    yield from in_skills(scenario)
    yield from in_answers(scenario)
    yield from in_places(scenario)
    yield from in_machine(scenario)
    yield from in_steps(scenario)
    yield from in_staffing(scenario)
    yield from in_policies(scenario)
    yield from in_stopping_rule(scenario)
    yield from in_targets(scenario)
    yield from in_prices(scenario)
    yield from in_guesses(scenario)
