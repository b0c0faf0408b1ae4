"""Warnings about named answers that the labels can never bring about."""

import math
from collections.abc import Iterable, Iterator

from crowdsim.dispatch.evidence import TOLERANCE
from crowdsim.scenario.answers import Matrix, alike, in_order, matrix
from crowdsim.scenario.model import Group, Scenario, TaskClass


def unheard_answers(scenario: Scenario, task_class: TaskClass, groups: Iterable[Group], labels: int) -> Iterator[str]:
    """Name each answer so rare that so many labels for it, each from the best group for it, would not decide it."""
    priors = in_order(scenario, task_class.answers or {})
    beliefs = [(group, _believed(scenario, group, task_class)) for group in groups]
    turns = [[rows for group, rows in beliefs if group.may_give(place)] for place in range(1, labels + 1)]
    for said, answer in enumerate(scenario.answers):
        for rival in (rival for rival, prior in enumerate(priors) if 0 < priors[said] < prior):
            lead = sum(max((_log_ratio(rows, said, rival) for rows in turn), default=0) for turn in turns)
            if 0 < lead < math.log(priors[rival] / priors[said]) - TOLERANCE:
                yield answer
                break


def _log_ratio(rows: Matrix, said: int, rival: int) -> float:
    return math.log(max(rows[said][said], TOLERANCE) / max(rows[rival][said], TOLERANCE))


def _believed(scenario: Scenario, group: Group, task_class: TaskClass) -> Matrix:
    """Give the confusion that the dispatcher takes an average member to have on this class."""
    skill = group.skill(task_class.name) or group
    assumed = group.assumed_accuracy if skill.assumed_accuracy is None else skill.assumed_accuracy
    if assumed is not None:
        return alike(assumed, len(scenario.answers))
    if group.gold and group.has_rates:
        return alike(group.laws["accuracy"].mean, len(scenario.answers))
    return matrix(scenario, skill if skill.has_rates else group)
