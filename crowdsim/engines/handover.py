"""What the dispatcher is told of a world's tasks. Their truth, hardness and draws stay with the world."""

from fractions import Fraction

import numpy as np

from crowdsim.dispatch.state import UNLIMITED
from crowdsim.scenario.policies import is_uniform
from crowdsim.world.tasks import rows_by_class
from crowdsim.world.triage import draw_samples
from crowdsim.world.world import World


def given_fields(world: World, policy: str) -> dict[str, np.ndarray]:
    """Return a column for each field of the dispatcher's Task that its bringer fills in."""
    scenario, tasks = world.scenario, world.tasks
    given = {name: tasks[name] for name in ("arrived", "task_class", "coin")}
    if is_uniform(policy):
        given["quota"] = _uniform_quotas(world)
    else:
        given["quota"] = np.array([one.dispatch.min_labels for one in scenario.task_classes])[tasks["task_class"]]
    if readings := world.readings:
        given |= {"score": readings.percentile, "log_odds": readings.evidence, "machine_vote": readings.vote}
    if scenario.has_steps:
        given["left_out"] = draw_samples(scenario, tasks)
    return given


def budget(world: World) -> int:
    if not world.scenario.has_budget:
        return UNLIMITED
    return int(min(_uniform_quotas(world).sum(dtype=float), UNLIMITED))


def _uniform_quotas(world: World) -> np.ndarray:
    """A fraction of a label is spread over all tasks in turn, or over each class's where classes stand apart."""
    classes = world.scenario.task_classes
    each = [one.dispatch.labels_per_task or 0 for one in classes]
    if len(set(each)) == 1 and world.scenario.tasks.has_demand:
        return _spread(len(world.tasks), each[0])
    quotas = np.empty(len(world.tasks), np.int64)
    for own, labels_per_task in zip(rows_by_class(world.tasks, len(classes)), each, strict=True):
        quotas[own] = _spread(len(own), labels_per_task)
    return quotas


def _spread(count: int, labels_per_task: float) -> np.ndarray:
    """The first n tasks get floor(n R) labels, with R as it was typed: in floats, 100 x 2.3 falls short of 230."""
    whole, part = divmod(Fraction(labels_per_task).limit_denominator(10**9), 1)
    return whole + np.diff(np.arange(count + 1) * part.numerator // part.denominator)
