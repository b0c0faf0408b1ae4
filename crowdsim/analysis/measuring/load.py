"""The work that runs show each group to do on each stage of a task, from which the load is worked out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from crowdsim.analysis.measuring.columns import Columns
from crowdsim.analysis.measuring.learning import capacity_left
from crowdsim.dispatch import rules
from crowdsim.engines.records import Records
from crowdsim.estimate.capacity import label_times, labels_a_week, working_time
from crowdsim.estimate.workload import Workload
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.usage import Reader, declined_keys
from crowdsim.scenario.values.units import DAY
from crowdsim.world.clock import NEVER


@dataclass(frozen=True)
class Work:
    """The work done in a run, the warm-up included. Each table has a row for a group and a column for a stage."""

    scenario: Scenario
    tasks: np.ndarray  # of each class, without those that the run ended too soon to begin
    skipped: np.ndarray  # those of them that were checks left out
    labels: np.ndarray
    seconds: np.ndarray  # of working time, which the labels, the way to them and the other work after them took
    overrun: np.ndarray  # for each group, the further seconds that fell in breaks or beyond the ends of shifts
    capacity_left: np.ndarray  # for each team, the share that hidden tests have not removed by the end


def work_done(records: Records, assignments: Columns, team: np.ndarray) -> Work:
    """Add up a run's work. `team` is that of each assignment's predictor."""
    scenario, outcomes, task_class = records.scenario, Columns(records.outcomes), records.tasks["task_class"]
    names, stages = list(scenario.predictors), scenario.stages
    group_of_team = np.array([names.index(one.group_name) for one in scenario.teams])
    cell = group_of_team.take(team) * len(stages) + assignments["stage"]
    size = len(names) * len(stages)
    other_work = np.array([1000 * one.group.other_work.mean for one in scenario.teams])
    taken = assignments["end"] - assignments["start"] + other_work.take(team)
    working = _working_time(records, assignments, team, taken)
    cut = np.flatnonzero(working < taken)
    seen = (outcomes["reason"] != rules.UNFINISHED) | (outcomes["started"] > 0)
    return Work(
        scenario,
        tasks=np.bincount(task_class[seen], minlength=stages[-1].class_number + 1),
        skipped=np.bincount(task_class[outcomes["reason"] == rules.SKIPPED], minlength=stages[-1].class_number + 1),
        labels=np.bincount(cell, minlength=size).reshape(len(names), -1),
        seconds=np.bincount(cell, working, size).reshape(len(names), -1) / 1000,
        overrun=np.bincount(group_of_team[team[cut]], taken[cut] - working[cut], len(names)) / 1000,
        capacity_left=capacity_left(records) if scenario.beliefs_change else np.ones(len(scenario.teams)),
    )


def _working_time(records: Records, assignments: Columns, team: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """Give the milliseconds of `taken` that use capacity: not those that run into a break or overtime."""
    scenario = records.scenario
    shifts = {number: one.shift for number, one in enumerate(scenario.teams) if one.shift}
    if not shifts:
        return taken
    into_shift = assignments["start"] - records.visits["shift_start"].take(assignments["visit"])
    stops = np.array([1000 * one.shift.length if one.shift else NEVER for one in scenario.teams]).take(team)
    resumes = np.array([1000 * DAY if one.shift else NEVER for one in scenario.teams]).take(team)
    for number, shift in shifts.items():
        for begin, end in reversed(shift.pauses):
            is_before = (team == number) & (into_shift < 1000 * begin)
            stops[is_before], resumes[is_before] = 1000 * begin, 1000 * end
    working = np.minimum(taken, stops - into_shift)
    outlasting = np.flatnonzero(into_shift + taken > resumes)  # these few take from the time after the pause too
    for number in set(team[outlasting].tolist()):
        own = outlasting[team[outlasting] == number]
        since = scenario.starts + assignments["start"][own] / 1000
        working[own] = 1000 * working_time(shifts[number], since, since + taken[own] / 1000)
    return working


def overrun_share(runs: Sequence[Work], groups: Collection[str]) -> float:
    """Give the share of these groups' work that runs into their breaks, or beyond the ends of their shifts."""
    rows = [name in groups for name in runs[0].scenario.predictors]
    overrun = sum(run.overrun[rows].sum() for run in runs)
    return float(overrun and overrun / (overrun + sum(run.seconds[rows].sum() for run in runs)))


def measured_workload(runs: Sequence[Work], as_asked: bool = False) -> Workload | None:
    """Pool the runs. Return None if the scenario has a key that the load does not understand.

    With `as_asked`, a skipped check counts for as much work as one that was done.
    """
    scenario = runs[0].scenario
    if declined_keys(scenario, Reader.LOAD):
        return None
    stages = scenario.stages
    by_class = np.sum([run.tasks - run.skipped if as_asked else run.tasks for run in runs], axis=0)
    tasks = by_class[[stage.class_number for stage in stages]]
    labels = np.sum([run.labels for run in runs], axis=0) / np.maximum(tasks, 1)
    seconds = np.sum([run.seconds for run in runs], axis=0) / np.maximum(tasks, 1)
    if not tasks.all():
        _assume_one_label(scenario, np.flatnonzero(tasks == 0), labels, seconds)
    shares = np.mean([run.capacity_left for run in runs], axis=0).tolist()
    left = {(team.group_name, team.shift_name): share for team, share in zip(scenario.teams, shares, strict=True)}
    return Workload(scenario, labels, seconds, partial(_labels_of_those_left, left))


def _labels_of_those_left(left: dict[tuple[str, str | None], float], team: Team, label_time: float) -> float:
    share = left[team.group_name, team.shift_name]
    return share and share * labels_a_week(team, label_time)


def _assume_one_label(scenario: Scenario, unseen: np.ndarray, labels: np.ndarray, seconds: np.ndarray) -> None:
    """A class that was never reached, behind a backlog say, still brings work: at least its first label."""
    stages, times = scenario.stages, label_times(scenario)
    firsts = {stages[column].class_number: column for column in reversed(unseen) if stages[column].groups}
    for column in firsts.values():
        able = np.array([name in stages[column].groups for name in scenario.predictors])
        labels[:, column] = able / able.sum()
        seconds[:, column] = labels[:, column] * times[:, column]
