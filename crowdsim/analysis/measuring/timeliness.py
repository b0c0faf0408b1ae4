"""Which of one run's tasks were on time, and in which hour of the week they had arrived."""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK, hour_of_week
from crowdsim.analysis.measuring.columns import Columns
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET, Records
from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.model import Scenario, TimeTarget
from crowdsim.scenario.values.units import WEEK, milliseconds
from crowdsim.world.clock import NEVER

TIME_TARGETS = ("on_time", "started_on_time")


@dataclass(frozen=True)
class Timeliness:
    """How the measured tasks stand against one kind of time target."""

    late: np.ndarray  # for each task; one without the target is never late
    by_hour: np.ndarray  # the tasks with the target, by class, truth, whether on time, and hour of arrival


def time_targets(scenario: Scenario, measure: str) -> list[TimeTarget | None]:
    """List each class's target of this kind: its own, or else that of all tasks."""
    general = getattr(scenario.targets, measure)
    classes = (scenario.tasks.classes or {}).values()
    return [getattr(keys, measure, None) or general for keys in classes] or [general]


def timeliness(records: Records, first: int) -> dict[str, Timeliness]:
    """Judge the tasks from number `first` on, by each of TIME_TARGETS that the scenario sets."""
    scenario, tasks = records.scenario, Columns(records.tasks[first:])
    found = {}
    for measure in TIME_TARGETS:
        targets = time_targets(scenario, measure)
        if not any(targets):
            continue
        allowed = np.array([milliseconds(target.within) if target else NEVER for target in targets])
        taken = _time_taken(records, first, measure, targets)
        late = taken > allowed[tasks["task_class"]]
        by_hour = count_by_hour(scenario, tasks, ~late, len(targets))
        by_hour[allowed == NEVER] = 0
        found[measure] = Timeliness(late, by_hour)
    return found


def below_quota(outcomes: Columns, quotas: np.ndarray) -> np.ndarray:
    """Tell which of these tasks ran out of people before they had the labels that they must have."""
    return (outcomes["reason"] == rules.EXHAUSTED) & (outcomes["labels"] < quotas)


def needs_no_person(outcomes: Columns) -> np.ndarray:
    """Tell which tasks were properly decided unseen: the machine was sure, or no step asked for a person."""
    reason = outcomes["reason"]
    return (reason == rules.MACHINE) | ((reason == rules.STEPS) & (outcomes["started"] == 0))


def counted_time(scenario: Scenario, hours: Hours, since: np.ndarray, until: np.ndarray) -> np.ndarray:
    """Give the milliseconds between these times of a run that fall in those hours of the week."""
    total = np.zeros(len(since), np.int64)
    for begins, length in hours.spells:
        for sign, time in ((1, until), (-1, since)):
            weeks, rest = np.divmod(time + 1000 * (scenario.starts - begins), 1000 * WEEK)
            total += sign * (weeks * 1000 * length + np.minimum(rest, 1000 * length))
    return total


def _time_taken(records: Records, first: int, measure: str, targets: list[TimeTarget | None]) -> np.ndarray:
    """Give each task's time until it was begun, or properly closed. It is NEVER if that did not happen."""
    outcomes, tasks = Columns(records.outcomes[first:]), records.tasks[first:]
    if measure == "started_on_time":
        happened = outcomes["first_start"] != NOT_YET
        moment = np.where(happened, outcomes["first_start"], outcomes["closed"])
    else:
        forced = (outcomes["reason"] == rules.DEADLINE) | (outcomes["reason"] == rules.UNFINISHED)
        moment = outcomes["closed"]
        happened = ~forced & ~below_quota(outcomes, records.quotas[first:]) & (outcomes["labels"] > 0)
    taken = moment - tasks["arrived"]
    for hours in {target.counting for target in targets if target and target.counting}:
        own = np.array([bool(target and target.counting == hours) for target in targets])[tasks["task_class"]]
        taken[own] = counted_time(records.scenario, hours, tasks["arrived"][own], moment[own])
    return np.where(happened | needs_no_person(outcomes), taken, NEVER)


def count_by_hour(scenario: Scenario, tasks: np.ndarray | Columns, on_time: np.ndarray, classes: int) -> np.ndarray:
    """Count these tasks by class, truth, whether on time, and hour of arrival."""
    hour = hour_of_week(scenario, tasks["arrived"])
    row = 4 * tasks["task_class"] + 2 * (0 if scenario.answers else tasks["truth"]) + on_time
    counts = np.bincount(row * HOURS_A_WEEK + hour, minlength=classes * 4 * HOURS_A_WEEK)
    return counts.reshape(classes, 2, 2, HOURS_A_WEEK)
