"""What the dispatcher is told of a world's tasks. Their truth, hardness and draws stay with the world."""

from fractions import Fraction

import numpy as np

from crowdsim.dispatch.state import UNLIMITED
from crowdsim.scenario.policies import is_uniform
from crowdsim.world.world import World


def given_fields(world: World, policy: str) -> dict[str, np.ndarray]:
    """Return a column for each field of the dispatcher's Task that has no default, in that order."""
    tasks = world.tasks
    return {
        "arrived": tasks["arrived"],
        "quota": _quotas(world, policy),
        "task_class": tasks["task_class"],
        "coin": tasks["coin"],
    }


def budget(world: World) -> int:
    scenario = world.scenario
    if not scenario.has_budget:
        return UNLIMITED
    return min(int(labels_for_first(len(world.tasks), scenario.dispatch.labels_per_task or 0)), UNLIMITED)


def labels_for_first(count: int | np.ndarray, labels_per_task: float) -> np.ndarray:
    """Return floor(count x R), with R as it was typed: in floats, 100 x 2.3 falls short of 230."""
    whole, part = divmod(Fraction(labels_per_task).limit_denominator(10**9), 1)
    return np.asarray(count * whole + count * part.numerator // part.denominator)


def _quotas(world: World, policy: str) -> np.ndarray:
    dispatch, count = world.scenario.dispatch, len(world.tasks)
    if is_uniform(policy):
        return np.diff(labels_for_first(np.arange(count + 1), dispatch.labels_per_task or 0))
    return np.full(count, dispatch.min_labels)
