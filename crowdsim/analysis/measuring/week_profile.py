"""One run's measured span, folded onto the 168 hours of the week. Only `run` asks for it, as plans have no time to."""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.hours import HOURS_A_WEEK, hour_of_week
from crowdsim.analysis.measuring.patrols import is_check
from crowdsim.analysis.measuring.pay import paid_span, team_of
from crowdsim.engines.records import Records
from crowdsim.scenario.values.units import HOUR

_HOUR_MS = 1000 * HOUR


@dataclass(frozen=True)
class WeekProfile:
    """Totals for each hour of the week, from Monday 00:00. Times are in hours."""

    measured: np.ndarray  # how much of the measured span fell in this hour
    tasks: np.ndarray  # that arrived
    work: np.ndarray  # on those tasks, whenever it was done, with the other work that follows each label
    backlog: np.ndarray  # the time for which tasks were open
    present: np.ndarray  # the time for which people were present, in a row for each team
    busy: np.ndarray  # likewise on labels, other work and breaks


def week_profile(records: Records, first: int) -> WeekProfile:
    """Fold a run of rounds or of a stream. `first` is the number of the first measured task."""
    scenario, assignments, duties, visits = records.scenario, records.assignments, records.duties, records.visits
    teams, arrived = len(scenario.teams), records.tasks["arrived"]
    hour, team = hour_of_week(scenario, arrived), team_of(records, assignments["predictor"])
    other_work = np.array([1000 * one.group.other_work.mean for one in scenario.teams])
    work = (assignments["end"] - assignments["start"] + other_work[team]) * (assignments["task"] >= first)
    work_hour = hour[assignments["task"]]
    if scenario.map:  # a round falls due at once, but has its whole interval
        on_checks = is_check(records)[assignments["task"]]
        work_hour[on_checks] = hour_of_week(scenario, assignments["start"][on_checks])
    on_labels = _folded(records, assignments["start"], assignments["end"], team, teams)
    on_duties = _folded(records, duties["start"], duties["end"], team_of(records, duties["predictor"]), teams)
    return WeekProfile(
        measured=_folded(records, np.array([0]), np.array([paid_span(records)[1]]))[0],
        tasks=np.bincount(hour[first:], minlength=HOURS_A_WEEK),
        work=np.bincount(work_hour, work, HOURS_A_WEEK) / _HOUR_MS,
        backlog=_folded(records, arrived, records.outcomes["closed"])[0],
        present=_folded(records, visits["start"], records.departures, team_of(records, visits["person"]), teams),
        busy=on_labels + on_duties,
    )


def _folded(
    records: Records, starts: np.ndarray, ends: np.ndarray, row: np.ndarray | int = 0, rows: int = 1
) -> np.ndarray:
    """Add up how much of these spells, within the measured span, lies in each hour of the week."""
    size = rows * HOURS_A_WEEK

    def since_monday(moments: np.ndarray) -> np.ndarray:
        time = np.clip(moments, *paid_span(records)) + 1000 * records.scenario.starts
        hours, into_hour = np.divmod(time, _HOUR_MS)
        weeks, hour = np.divmod(hours, HOURS_A_WEEK)
        cell = np.asarray(row, np.int64) * HOURS_A_WEEK + hour
        in_hour, begun, whole_weeks = (
            np.bincount(cell, weights, size).reshape(rows, -1) for weights in (None, into_hour, weeks)
        )
        past_hour = in_hour.sum(axis=1, keepdims=True) - in_hour.cumsum(axis=1)
        return (whole_weeks.sum(axis=1, keepdims=True) + past_hour) * _HOUR_MS + begun

    return (since_monday(ends) - since_monday(starts)) / _HOUR_MS
