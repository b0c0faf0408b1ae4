"""Which of one run's tasks were on time, and in which hour of the week they had arrived."""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK, hour_of_week
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET, Records
from crowdsim.scenario.model import Scenario, TimeTarget
from crowdsim.scenario.units import milliseconds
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
    scenario, tasks = records.scenario, records.tasks[first:]
    found = {}
    for measure in TIME_TARGETS:
        targets = time_targets(scenario, measure)
        if not any(targets):
            continue
        allowed = np.array([milliseconds(target.within) if target else NEVER for target in targets])
        taken = _time_taken(records, first, measure)
        late = taken > allowed[tasks["task_class"]]
        by_hour = _count_by_hour(scenario, tasks, ~late, len(targets))
        by_hour[allowed == NEVER] = 0
        found[measure] = Timeliness(late, by_hour)
    return found


def below_quota(records: Records, tasks: slice | np.ndarray) -> np.ndarray:
    """Tell which of these tasks ran out of people before they had the labels that they must have."""
    outcomes = records.outcomes
    return (outcomes["reason"][tasks] == rules.EXHAUSTED) & (outcomes["labels"][tasks] < records.quotas[tasks])


def _time_taken(records: Records, first: int, measure: str) -> np.ndarray:
    """Give each task's time until it was begun, or properly closed. It is NEVER if that did not happen."""
    outcomes, arrived = records.outcomes[first:], records.tasks["arrived"][first:]
    if measure == "started_on_time":
        moment, happened = outcomes["first_start"], outcomes["first_start"] != NOT_YET
    else:
        forced = (outcomes["reason"] == rules.DEADLINE) | (outcomes["reason"] == rules.UNFINISHED)
        moment = outcomes["closed"]
        happened = ~forced & ~below_quota(records, slice(first, None)) & (outcomes["labels"] > 0)
    return np.where(happened, moment - arrived, NEVER)


def _count_by_hour(scenario: Scenario, tasks: np.ndarray, on_time: np.ndarray, classes: int) -> np.ndarray:
    hour = hour_of_week(scenario, tasks["arrived"])
    row = 4 * tasks["task_class"] + 2 * tasks["truth"] + on_time
    counts = np.bincount(row * HOURS_A_WEEK + hour, minlength=classes * 4 * HOURS_A_WEEK)
    return counts.reshape(classes, 2, 2, HOURS_A_WEEK)
