"""The label that a person gives. It depends on the task and the label's position there, and not on what came before.

Both engines run these functions: see draws.py for what they may use.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crowdsim.world.draws import mix, uniform

# What is drawn from a label's key.
ANSWER, SERVICE, OTHER_WORK, LURED, MISTAKE = range(5)


@dataclass(kw_only=True)
class Mistakes:
    """How people go wrong among named answers. The tables hold each stated confusion, and last the groups' mean."""

    lure: float
    mean_confusion: int
    error_rows: Sequence[float]  # by confusion, true answer and label
    probits: Sequence[float]  # of a right label, by confusion and true answer


def label_key(task_key: int, position: int) -> int:
    """The source of all draws for a task's label in this position, whoever gives it."""
    return mix(task_key, position)


def hidden_key(team_key: int, person: int, test: int) -> int:
    """Return the source of all draws for one of a person's hidden tests."""
    return mix(mix(team_key, 2**40 + person), test)


def passes_test(key: int, person: Any, is_positive: bool) -> bool:
    """A test question is as hard as any task, so a person is right on it as often as they are on average."""
    return uniform(key, ANSWER) < (person.sensitivity if is_positive else person.specificity)


def is_right(key: int, rate: float, probit: float, hardness: float, correlation: float) -> bool:
    """Whether sqrt(rho) T + sqrt(1 - rho) E < probit(rate), with E drawn as the uniform Phi(E)."""
    if correlation > 0:
        rate = (1 + math.erf((probit - math.sqrt(correlation) * hardness) / math.sqrt(2 * (1 - correlation)))) / 2
    return uniform(key, ANSWER) < rate


def answer(key: int, person: Any, truth: int, hardness: float, correlation: float) -> int:
    """The label that this person, a row of PERSON, gives."""
    correlation *= person.shared_errors
    if truth:
        return is_right(key, person.sensitivity, person.sensitivity_probit, hardness, correlation)
    return not is_right(key, person.specificity, person.specificity_probit, hardness, correlation)


def named_answer(
    mistakes: Mistakes,
    answers: int,
    key: int,
    task_key: int,
    person: Any,
    truth: int,
    hardness: float,
    correlation: float,
) -> int:
    """Return the label that this person gives among so many answers."""
    rate, probit = person.sensitivity, person.sensitivity_probit
    if person.confusion >= 0:
        row = person.confusion * answers + truth
        rate, probit = mistakes.error_rows[row * answers + truth], mistakes.probits[row]
    if is_right(key, rate, probit, hardness, correlation * person.shared_errors):
        return truth
    if uniform(key, LURED) < mistakes.lure:
        return _wrong_answer(mistakes, answers, mistakes.mean_confusion, truth, uniform(task_key, 0))
    return _wrong_answer(mistakes, answers, person.confusion, truth, uniform(key, MISTAKE))


def _wrong_answer(mistakes: Mistakes, answers: int, confusion: int, truth: int, chance: float) -> int:
    """Draw from a confusion's row without its right answer. With no confusion, wrong answers are equally likely."""
    if confusion >= 0:
        first = (confusion * answers + truth) * answers
        left = chance * (1 - mistakes.error_rows[first + truth])
        for label in range(answers):
            if label != truth:
                left -= mistakes.error_rows[first + label]
                if left < 0:
                    return label
    label = int(chance * (answers - 1))
    return label + (label >= truth)
