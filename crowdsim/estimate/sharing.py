"""How the groups would share each stage's labels, if work flowed evenly: an estimate with no queues."""

from collections.abc import Callable

import numpy as np

from crowdsim.estimate.capacity import label_times
from crowdsim.estimate.workload import Workload, tasks_by_class
from crowdsim.scenario.model import Scenario, Team

_ROUNDS = 300
_LEAST, _MOST = 1e-9, 1e15  # labels, in place of none and of no limit


def shared_out(scenario: Scenario, labels: np.ndarray, capacity: Callable[[Team, float], float]) -> Workload:
    """Divide the `labels` that each stage takes on one task among its groups.

    The most urgent work is placed first, so as to leave its groups equally busy. A group that takes a class only
    `after` a wait gets what the others have no time for.
    """
    stages, times, teams = scenario.stages, label_times(scenario), scenario.teams
    most, helps_later = np.zeros(times.shape), np.zeros(times.shape, bool)
    for row, (name, group) in enumerate(scenario.predictors.items()):
        own = [team for team in teams if team.group_name == name]
        at_pace = {time: sum(capacity(team, time) for team in own) for time in set(times[row])}
        for column, stage in enumerate(stages):
            if name in stage.groups and (skill := group.skill(stage.task_class.name)):
                most[row, column] = np.clip(at_pace[times[row, column]], _LEAST, _MOST)
                helps_later[row, column] = skill.after > 0
    needed = labels * tasks_by_class(scenario)[[stage.class_number for stage in stages]]
    priorities = np.array([stage.task_class.priority for stage in stages])
    shares, busy = np.zeros(times.shape), np.zeros(len(times))
    for priority in np.unique(priorities):
        line = (priorities == priority) & most.any(axis=0)
        shares[:, line], busy = _balanced(needed[line], most[:, line], helps_later[:, line], np.minimum(busy, 1))
    return Workload(scenario, shares * labels, shares * labels * times, capacity)


def _balanced(
    needed: np.ndarray, most: np.ndarray, helps_later: np.ndarray, before: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Move work from the busier groups to the less busy until it settles. Return the shares, and how busy each is."""
    shares = most / most.sum(axis=0)
    for _ in range(_ROUNDS):
        busy = before + (shares * needed / np.maximum(most, _LEAST)).sum(axis=1)
        moved = shares / np.maximum(busy[:, None], np.where(helps_later, 1.0, 1 / _MOST))
        moved /= moved.sum(axis=0)
        if np.abs(moved - shares).max(initial=0) < 1e-7:
            break
        shares = moved
    return shares, busy
