"""The label that a person gives. It depends on the task and the label's position there, and not on what came before.

Both engines run these functions: see draws.py for what they may use.
"""

import math
from typing import Any

from crowdsim.world.draws import mix, uniform

# What is drawn from a label's key.
ANSWER, SERVICE, OTHER_WORK = range(3)


def label_key(task_key: int, position: int) -> int:
    """The source of all draws for a task's label in this position, whoever gives it."""
    return mix(task_key, position)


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
