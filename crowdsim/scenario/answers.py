"""A scenario's named answers as tables of numbers, each in the order of `tasks.answers`."""

import math
from collections.abc import Mapping

from crowdsim.scenario.keys.people import Rates
from crowdsim.scenario.model import Group, Scenario

Matrix = list[list[float]]  # a row for each true answer, and a column for each label


def in_order(scenario: Scenario, shares: Mapping[str, float]) -> list[float]:
    """An answer that is left out has no share. Shares that were rounded are scaled to sum to 1."""
    total = math.fsum(shares.values())
    return [shares.get(answer, 0.0) / total for answer in scenario.answers]


def stated_confusions(scenario: Scenario) -> list[Rates]:
    """List each group and skill that has a `confusion`. People and beliefs refer to one by its place here."""
    groups = scenario.predictors.values()
    return [rates for group in groups for rates in (group, *(group.takes or {}).values()) if rates.confusion]


def matrix(scenario: Scenario, rates: Rates) -> Matrix:
    """With `accuracy`, this is the matrix of an average person, whose wrong answers are equally likely."""
    if rates.confusion:
        return [in_order(scenario, rates.confusion[truth]) for truth in scenario.answers]
    return alike(rates.accuracy.mean if rates.accuracy else 1.0, len(scenario.answers))


def alike(right: float, count: int) -> Matrix:
    """Give the matrix of someone so accurate, whose wrong answers are equally likely."""
    return [
        [right if truth == label else (1 - right) / (count - 1) for label in range(count)] for truth in range(count)
    ]


def mean_matrix(scenario: Scenario) -> Matrix:
    """Average the groups' rows, from which each task's tempting wrong answer is drawn."""
    matrices = [matrix(scenario, _usual_rates(group)) for group in scenario.predictors.values()]
    count = len(scenario.answers)
    return [
        [sum(one[row][column] for one in matrices) / len(matrices) for column in range(count)] for row in range(count)
    ]


def _usual_rates(group: Group) -> Rates:
    return group if group.has_rates or not group.takes else next(iter(group.takes.values()))
