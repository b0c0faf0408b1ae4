"""The way of one run's tasks through their steps. Steps of one name count together, whichever class they are of."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK
from crowdsim.analysis.measuring.timeliness import count_by_hour, counted_time
from crowdsim.dispatch import rules
from crowdsim.engines.records import Records
from crowdsim.scenario.model import TimeTarget
from crowdsim.scenario.values.units import HOUR, milliseconds
from crowdsim.world.tasks import rows_by


@dataclass
class StepTotals:
    """Counts are of the measured tasks."""

    tasks: int  # of all classes
    reached: int = 0
    labels: int = 0
    work_hours: float = 0.0
    waited: int = 0  # those that reached it and needed a person
    wait: float = 0.0  # their seconds, from the end of the step before to this one's first label, or else to closing
    # With a target: the tasks that it judges, by truth, whether on time, and hour of arrival.
    by_hour: np.ndarray = field(default_factory=lambda: np.zeros((2, 2, HOURS_A_WEEK), np.int64))


def step_totals(records: Records, first: int, counted: np.ndarray) -> dict[str, StepTotals]:
    """`first` is the number of the first measured task, and `counted` tells which labels count as work."""
    stages, labels, outcomes = records.scenario.stages, records.assignments, records.outcomes
    totals = {one.step_name: StepTotals(len(outcomes) - first) for one in stages if one.step_name is not None}
    tasks_of = rows_by(records.tasks["task_class"], stages[-1].class_number + 1)
    labels_of = rows_by(labels["stage"], len(stages))
    ready = records.tasks["arrived"].copy()  # when each task was through the steps so far
    begun = outcomes["closed"].copy()
    first_stages: dict[int, int] = {}
    for number, stage in enumerate(stages):
        place = number - first_stages.setdefault(stage.class_number, number)
        if stage.step is None or stage.step_name is None:
            continue
        total, own, tasks = totals[stage.step_name], labels[labels_of[number]], tasks_of[stage.class_number]
        tasks, work = tasks[tasks >= first], own[counted[labels_of[number]]]
        reached = tasks[outcomes["steps_begun"][tasks] >> place & 1 > 0]
        total.reached += len(reached)
        total.labels += len(work)
        total.work_hours += float((work["end"] - work["start"]).sum()) / (1000 * HOUR)
        if not stage.by_machine:
            begun[reached] = outcomes["closed"][reached]
            np.minimum.at(begun, own["task"], own["start"])
            total.waited += len(reached)
            total.wait += float((begun[reached] - ready[reached]).sum()) / 1000
        np.maximum.at(ready, own["task"], own["end"])
        if target := stage.step.on_time:
            # A step that is never skipped also judges the tasks that did not get so far, which are late.
            total.by_hour += _timeliness(records, reached if stage.step.when else tasks, place, ready, target)
    return totals


def ways_taken(records: Records, first: int) -> dict[tuple[str, ...], int]:
    """Count the measured tasks by the steps that they began."""
    protocols = [list(one.dispatch.steps or ()) for one in records.scenario.task_classes]
    codes = records.tasks["task_class"][first:].astype(np.int64) << 32 | records.outcomes["steps_begun"][first:]
    ways: Counter[tuple[str, ...]] = Counter()
    for code, count in zip(*np.unique(codes, return_counts=True), strict=True):
        ways[tuple(name for place, name in enumerate(protocols[code >> 32]) if code >> place & 1)] += int(count)
    return dict(ways)


def _timeliness(records: Records, judged: np.ndarray, place: int, ended: np.ndarray, target: TimeTarget) -> np.ndarray:
    tasks, outcomes = records.tasks[judged], records.outcomes[judged]
    is_through = (outcomes["reason"] == rules.STEPS) | (outcomes["steps_begun"] >> (place + 1) > 0)
    taken = ended[judged] - tasks["arrived"]
    if target.counting:
        taken = counted_time(records.scenario, target.counting, tasks["arrived"], ended[judged])
    tasks["task_class"] = 0  # this is a copy, and the classes count together
    return count_by_hour(records.scenario, tasks, is_through & (taken <= milliseconds(target.within)), 1)[0]
