"""The moments at which something happens to a task only because time has passed."""

import numpy as np

from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import milliseconds
from crowdsim.world.clock import DEADLINES, TASKS_AGE, TASKS_LEAVE
from crowdsim.world.streams import Stream, durations
from crowdsim.world.tasks import rows_by_class
from crowdsim.world.visits import join

ALARM = np.dtype([("time", "i8"), ("task", "i4"), ("phase", "i4")], align=True)  # the phase says what happens


def draw_alarms(scenario: Scenario, tasks: np.ndarray, stream: Stream) -> np.ndarray:
    """Return them in order: deadlines, the ends of patience, and the ages at which more groups may take a task."""
    classes = scenario.task_classes
    skills = [(name, skill) for group in scenario.predictors.values() for name, skill in (group.takes or {}).items()]
    ages = {(name, skill.after) for name, skill in skills if skill.after}
    parts = [np.zeros(0, ALARM)]
    if not ages and not any(one.decide_by or one.patience for one in classes):
        return parts[0]
    for task_class, own in zip(classes, rows_by_class(tasks, len(classes)), strict=True):
        arrived = tasks["arrived"][own]
        if task_class.decide_by:
            parts.append(_alarms(own, arrived + milliseconds(task_class.decide_by), DEADLINES))
        if task_class.patience:
            own_stream = stream / "patience" / task_class.name
            of_backlog = durations(task_class.patience, task_class.backlog, own_stream / "backlog")
            of_rest = durations(task_class.patience, len(own) - task_class.backlog, own_stream)
            parts.append(_alarms(own, arrived + np.concatenate((of_backlog, of_rest)), TASKS_LEAVE))
        parts += [_alarms(own, arrived + milliseconds(age), TASKS_AGE) for name, age in ages if name == task_class.name]
    alarms = join(parts)
    return alarms.take(np.lexsort((alarms["task"], alarms["phase"], alarms["time"])))


def _alarms(tasks: np.ndarray, times: np.ndarray, phase: int) -> np.ndarray:
    alarms = np.empty(len(tasks), ALARM)
    alarms["time"], alarms["task"], alarms["phase"] = times, tasks, phase
    return alarms
