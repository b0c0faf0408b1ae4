"""The work that comes to a group in each hour of the week, and the days on which it is alike."""

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK
from crowdsim.scenario.classes import Stage, TaskClass, tasks_a_week
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.values.units import HOUR

_SLACK = 0.5  # people beyond those who are busy, for each square root of those
_PRESENT = 0.75  # people at the quietest hour, for each label of a task
_HARDLY_A_PERSON = 0.25  # days whose work never differs by more share their posts
_MOST_IN_ALL = 0.1  # unless it differs by this share over the whole day


def arrivals_of(scenario: Scenario, task_class: TaskClass) -> np.ndarray:
    """The tasks of one class that are expected in each hour from Monday 00:00. Rounds count as spread evenly."""
    demand, share = (task_class.demand, 1.0) if task_class.demand else (scenario.tasks, task_class.share)
    if demand.arrivals:
        return share * np.array(demand.arrivals.week)
    return np.full(HOURS_A_WEEK, share * tasks_a_week(demand, scenario.duration, scenario.map) / HOURS_A_WEEK)


def stages_of(scenario: Scenario, name: str) -> list[Stage]:
    """Where a group works: each step that it may do, and for a class without steps, the first labels open to it."""
    found: dict[tuple[int, str | None], Stage] = {}
    for stage in scenario.stages:
        if name in stage.groups:
            found.setdefault((stage.class_number, stage.step_name), stage)
    return list(found.values())


def tasks_by_hour(scenario: Scenario, name: str) -> np.ndarray:
    """The tasks that a group may work on, by the hour in which they come."""
    classes = {stage.class_number: stage.task_class for stage in stages_of(scenario, name)}
    return sum((arrivals_of(scenario, one) for one in classes.values()), np.zeros(HOURS_A_WEEK))


def people_busy(scenario: Scenario, name: str) -> np.ndarray:
    """For each hour, how many of this group it would keep busy to give one label at each of its stages."""
    group = scenario.predictors[name]
    work = (arrivals_of(scenario, one.task_class) * _label_time(group, one) for one in stages_of(scenario, name))
    return sum(work, np.zeros(HOURS_A_WEEK)) / HOUR


def _label_time(group: Group, stage: Stage) -> float:
    """The seconds of a shift that one label uses up. A `capacity` can make that more than the work takes."""
    today = [shift.length for shift in (group.shifts or {}).values()]
    lengths = group.shift_choices.lengths if group.shift_choices else today
    rationed = min(lengths) / group.capacity.mean if lengths and group.capacity else 0.0
    return max(stage.service(group).mean + group.other_work.mean, rationed)


def people_wanted(scenario: Scenario, name: str, labels: float) -> np.ndarray:
    """For each hour, a guess at the people that it takes to give so many labels on each task without a long queue.

    It is the square-root rule (Halfin and Whitt 1981), and a task's labels must come from different people.
    """
    busy = labels * people_busy(scenario, name)
    return np.where(tasks_by_hour(scenario, name) > 0, np.maximum(busy + _SLACK * np.sqrt(busy), labels * _PRESENT), 0)


def kinds_of_day(busy: np.ndarray, *exact: np.ndarray) -> list[int]:
    """For each weekday, the first that is like it. Each of `exact` runs through the week, and must agree exactly."""
    work = busy.reshape(7, -1)
    marks = np.hstack([work > 0, *(one.reshape(7, -1) for one in exact)])

    def are_alike(one: int, other: int) -> bool:
        totals = work[one].sum(), work[other].sum()
        is_near = np.abs(work[one] - work[other]).max() <= _HARDLY_A_PERSON
        return bool(is_near and np.ptp(totals) <= _MOST_IN_ALL * max(totals) and (marks[one] == marks[other]).all())

    kinds: list[int] = []
    for day in range(7):
        fitting = (kind for kind in kinds if all(are_alike(day, past) for past in range(day) if kinds[past] == kind))
        kinds.append(next(fitting, day))
    return kinds
