"""What the dispatcher is told of a world's tasks. Their truth, hardness and draws stay with the world."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from crowdsim.dispatch.evidence import logit
from crowdsim.dispatch.state import UNLIMITED
from crowdsim.scenario.classes import chances_of_trouble
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.world.places import earlier_checks
from crowdsim.world.tasks import rows_by_class
from crowdsim.world.triage import draw_samples
from crowdsim.world.world import World


def given_fields(world: World, policy: str) -> dict[str, np.ndarray]:
    """Return a column for each field of the dispatcher's Task that its bringer fills in."""
    scenario, tasks = world.scenario, world.tasks
    given = {name: tasks[name] for name in ("arrived", "task_class")}
    given["coin"] = tie_breaker(scenario, tasks["key"], tasks["coin"])
    if is_uniform(policy):
        given["quota"] = _uniform_quotas(world)
    else:
        given["quota"] = np.array([one.dispatch.min_labels for one in scenario.task_classes])[tasks["task_class"]]
    if readings := world.readings:
        given |= {"score": readings.percentile, "log_odds": readings.evidence, "machine_vote": readings.vote}
    if scenario.map:
        given |= {"site": tasks["site"], "earlier_check": earlier_checks(scenario, tasks) + 1}
    if scenario.trouble:
        given["log_odds"] = _priors_of_checks(world)
    if scenario.has_steps:
        given["left_out"] = draw_samples(scenario, tasks)
    return given


def tie_breaker(scenario: Scenario, key: Any, coin: Any) -> Any:
    """Return the dispatcher's `coin` for a task, or for arrays. Among named answers, one bit is too few."""
    return key >> 32 if scenario.answers else coin


def shares_quotas(scenario: Scenario) -> bool:
    """Tell whether a fraction of a label is spread over all tasks in turn, and not over each class's own."""
    return len({one.dispatch.labels_per_task or 0 for one in scenario.task_classes}) == 1 and scenario.tasks.has_demand


def budget(world: World) -> int:
    if not world.scenario.has_budget:
        return UNLIMITED
    return int(min(_uniform_quotas(world).sum(dtype=float), UNLIMITED))


def _priors_of_checks(world: World) -> np.ndarray:
    scenario = world.scenario
    (every,) = (demand.every or 0 for demand in scenario.tasks.demands if demand.checks_sites)
    chances = chances_of_trouble(scenario, every)
    by_site = np.array([logit(chances.get(site, 0.5)) for site in range(max(chances) + 1)])
    is_check = np.array([one.checks_sites for one in scenario.task_classes])[world.tasks["task_class"]]
    return by_site[world.tasks["site"]] * is_check


def _uniform_quotas(world: World) -> np.ndarray:
    classes = world.scenario.task_classes
    each = [one.dispatch.labels_per_task or 0 for one in classes]
    if shares_quotas(world.scenario):
        return quota_of(np.arange(len(world.tasks)), each[0])
    quotas = np.empty(len(world.tasks), np.int64)
    for own, labels_per_task in zip(rows_by_class(world.tasks, len(classes)), each, strict=True):
        quotas[own] = quota_of(np.arange(len(own)), labels_per_task)
    return quotas


def quota_of(place: Any, labels_per_task: float) -> Any:
    """Return the labels for the task in this place, or for an array of places, counting from 0.

    The first n tasks get floor(n R) labels, with R as it was typed: in floats, 100 x 2.3 falls short of 230.
    """
    whole, numerator, denominator = _as_typed(labels_per_task)
    return whole + (place + 1) * numerator // denominator - place * numerator // denominator


@lru_cache(maxsize=64)
def _as_typed(number: float) -> tuple[int, int, int]:
    whole, part = divmod(Fraction(number).limit_denominator(10**9), 1)
    return whole, part.numerator, part.denominator
