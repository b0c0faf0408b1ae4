"""The hours of the week in which a stream brings more work than those present can do."""

from functools import cache

import numpy as np

from crowdsim.estimate.capacity import capacity_of, label_times
from crowdsim.estimate.workload import Load, Workload
from crowdsim.scenario.model import Scenario, Stage

_HOURS = 168


def short_hours(workload: Workload, tasks: np.ndarray) -> list[dict[int, Load]]:
    """Find them for each class, given its `tasks` a week.

    A class is held against the groups that may begin it, in the hours in which it arrives. The work that it may have
    to wait for counts too, if no other group takes that at once.
    """
    scenario, labels = workload.scenario, workload.labels.sum(axis=0)
    stages, times, names = scenario.stages, label_times(scenario), list(scenario.predictors)
    arriving = _by_hour(scenario) * tasks[:, None]
    needed = labels[:, None] * arriving[[stage.class_number for stage in stages]]
    priorities = np.array([stage.task_class.priority for stage in stages])

    @cache
    def capacity(group: str, label_time: float) -> np.ndarray:
        teams = [capacity_of(scenario, team, label_time) for team in scenario.teams if team.group_name == group]
        return np.sum([team.by_minute for team in teams], axis=0).reshape(_HOURS, 60).sum(axis=1)

    @cache
    def totals(pool: tuple[str, ...]) -> np.ndarray:
        """Give each stage's labels by hour, and the part of the pool's hour that they take."""
        theirs = np.array([set(_at_once(scenario, stage)) <= set(pool) for stage in stages])
        most = np.array([sum(capacity(name, own[names.index(name)]) for name in pool) for own in times.T])
        own = needed * theirs[:, None]
        return np.array([own, np.divide(own, most, out=np.where(own > 0, np.inf, 0.0), where=most > 0)])

    found: list[dict[int, Load]] = [{} for _ in tasks]
    firsts = {stage.class_number: stage for stage, own in reversed(list(zip(stages, labels, strict=True))) if own}
    for number, stage in firsts.items():
        work, used = totals(stage.groups)[:, priorities <= stage.task_class.priority].sum(axis=1)
        for hour in np.flatnonzero((used > 1 + 1e-9) & (arriving[number] > 0)).tolist():
            found[number][hour] = Load(float(work[hour]), float(work[hour] / used[hour]))
    return found


def _at_once(scenario: Scenario, stage: Stage) -> list[str]:
    """List the groups that take a stage's labels without a wait, or else all that take them."""
    skills = {name: scenario.predictors[name].skill(stage.task_class.name) for name in stage.groups}
    return [name for name, skill in skills.items() if skill and not skill.after] or list(stage.groups)


def _by_hour(scenario: Scenario) -> np.ndarray:
    """Give the share of each class's week that comes in each hour. Rounds and batches have none."""
    streams = [(one.demand or scenario.tasks).arrivals for one in scenario.task_classes]
    return np.array([np.array(one.week) / (_HOURS * one.hourly) if one else np.zeros(_HOURS) for one in streams])
