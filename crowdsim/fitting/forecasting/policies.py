"""Does the fitted scenario, when it is run, make as many errors as its policies do on the real labels?"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.fitting.recorded import Labels
from crowdsim.fitting.replaying.study import FEWEST_WITH_TRUTH, GOLD_SHARE, MOST_REPLAYED, replay_shuffles
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario

CLOSE_ENOUGH = 1.3
_FEWEST_CHOICES = 15
_POLICIES = ("uni", "us")
_TASKS_A_RUN, _TASKS_IN_ALL_RUNS, _TASKS_IN_ALL_SHUFFLES = 1000, 6000, 4000


@dataclass(frozen=True)
class PolicyCheck:
    """The scenario's error under one policy and budget, beside that of a replay."""

    policy: str
    labels: int  # a task, on average
    forecast: float
    real: Estimate  # its interval is for another job of as many tasks
    tasks: int

    @property
    def is_close(self) -> bool:
        return self.real.mean / CLOSE_ENOUGH <= self.forecast <= self.real.mean * CLOSE_ENOUGH

    @property
    def verdict(self) -> str:
        """Met if it is close. Otherwise it is missed, unless chance could explain the gap."""
        assert self.real.low is not None and self.real.high is not None
        if self.is_close:
            return "met"
        return "unclear" if self.real.low <= self.forecast <= self.real.high else "missed"


def check_policies(labels: Labels, scenario: Scenario, compute: Compute) -> list[PolicyCheck]:
    """`scenario` is the fitted batch. There is no check unless enough tasks have a truth and labels to spare."""
    known = labels.of_tasks(labels.known)
    if known.tasks < FEWEST_WITH_TRUTH or np.ptp(known.truth) == 0:
        return []
    # With every recorded label in use, a replayed policy has nothing left to choose.
    budgets = [budget for budget in (2, 3, 4) if budget < np.median(known.per_task)][-2:]
    # Nor has it where a typical label's giver has only a few tasks among those replayed.
    choices = np.median(known.per_worker[known.worker]) * min(1, MOST_REPLAYED / len(known))
    if not budgets or choices < _FEWEST_CHOICES:
        return []
    count = _between(2, _TASKS_IN_ALL_SHUFFLES / ((1 - GOLD_SHARE) * known.tasks), 10)
    shuffles = replay_shuffles(known, _POLICIES, list(map(float, budgets)), count, 0, compute)
    real = np.mean([shuffle.errors for shuffle in shuffles], axis=0)

    # The mix of classes is given, not forecast: the tasks with a truth may have a mix of their own.
    tasks = min(known.tasks, _TASKS_A_RUN)
    like_them = {"tasks.count": tasks} | _mix_of(known)
    runs = range(_between(1, _TASKS_IN_ALL_RUNS / tasks, 20))
    orders = [Order(load(scenario, like_them | {"dispatch.labels_per_task": n}), _POLICIES, runs) for n in budgets]
    samples = list(replicate(orders, compute))
    return [
        PolicyCheck(policy, budget, sample[policy].mean("error"), wilson(error * known.tasks, known.tasks), known.tasks)
        for policy, errors in zip(_POLICIES, real, strict=True)
        for budget, sample, error in zip(budgets, samples, errors, strict=True)
    ]


def _mix_of(known: Labels) -> dict[str, Any]:
    if not known.answers:
        return {"tasks.prevalence": float(known.truth.mean())}
    shares = np.bincount(known.truth, minlength=len(known.answers)) / known.tasks
    return {"tasks.answers": dict(zip(known.answers, shares.tolist(), strict=True))}


def _between(least: int, count: float, most: int) -> int:
    return min(max(round(count), least), most)
