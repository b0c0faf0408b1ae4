"""Paid time, busy time and pay in one run, for each team."""

from dataclasses import dataclass

import numpy as np

from crowdsim.engines.records import Records
from crowdsim.scenario.units import HOUR, milliseconds


@dataclass(frozen=True)
class Payroll:
    """Each has a value for each of Scenario.teams."""

    labels: np.ndarray  # started on measured tasks
    paid_hours: np.ndarray
    busy_hours: np.ndarray
    pay: np.ndarray


def paid_span(records: Records) -> tuple[int, int]:
    scenario = records.scenario
    return (
        (0, records.end) if scenario.is_batch else (milliseconds(scenario.warmup), milliseconds(scenario.duration or 0))
    )


def payroll(records: Records, labels: np.ndarray) -> Payroll:
    """`labels` counts each team's labels on measured tasks."""
    teams, assignments, duties = records.scenario.teams, records.assignments, records.duties
    busy = _hours(records, assignments["predictor"], assignments["start"], assignments["end"])
    busy += _hours(records, duties["predictor"], duties["start"], duties["end"])
    paid = _staff_hours(records) + _walk_in_hours(records) + _shift_hours(records)
    per_label, per_hour = [team.group.cost.per_label for team in teams], [team.per_hour for team in teams]
    return Payroll(labels, paid, busy, (labels + _gold_trials(records)) * per_label + paid * per_hour)


def team_of(records: Records, people: np.ndarray) -> np.ndarray:
    return records.world.roster.people["team"][people]


def _hours(records: Records, people: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """For each team, how much of these spells lies in the paid span."""
    since, until = paid_span(records)
    lengths, teams = np.maximum(np.minimum(ends, until) - np.maximum(starts, since), 0), len(records.scenario.teams)
    if teams == 1:
        return np.array([lengths.sum(dtype=float)]) / (HOUR * 1000)
    return np.bincount(team_of(records, people), lengths, teams) / (HOUR * 1000)


def _staff_hours(records: Records) -> np.ndarray | float:
    """Staff are paid throughout, even at capacity, unless they fail the test."""
    is_staff = np.array([bool(team.group.staff) for team in records.scenario.teams])
    if not is_staff.any():
        return 0.0
    people = records.world.roster.people
    paid = np.flatnonzero(is_staff[people["team"]] & people["passed"])
    return _hours(records, paid, np.zeros(len(paid), np.int64), np.full(len(paid), records.end))


def _walk_in_hours(records: Records) -> np.ndarray:
    walks_in = np.array([team.group.arrivals is not None for team in records.scenario.teams])
    return _hours(records, records.visits["person"], records.visits["start"], records.departures) * walks_in


def _shift_hours(records: Records) -> np.ndarray | float:
    """The union of attended shifts and overtime, which may run into the person's next shift."""
    roster, assignments = records.world.roster, records.assignments
    lengths = np.array([team.shift.length * 1000 if team.shift else 0 for team in records.scenario.teams])
    if not lengths.any():
        return 0.0
    shifts = roster.shifts(paid_span(records)[1])
    shifts = shifts[roster.people["passed"][shifts["person"]]]
    length = lengths[team_of(records, assignments["predictor"])]
    overtime = assignments[
        (length > 0) & (assignments["end"] > records.visits["shift_start"][assignments["visit"]] + length)
    ]
    people = np.concatenate((shifts["person"], overtime["predictor"]))
    starts = np.concatenate((shifts["shift_start"], overtime["start"]))
    ends = np.concatenate((shifts["shift_start"] + lengths[team_of(records, shifts["person"])], overtime["end"]))
    order = np.lexsort((starts, people))
    people, starts, ends = people[order], np.maximum(starts[order], 0), np.clip(ends[order], 0, records.end)
    # Shifting each person onto a stretch of time of their own lets one running maximum serve them all.
    apart = people.astype(np.int64) * (records.end + 1)
    covered = np.maximum.accumulate(ends + apart)
    starts[1:] = np.maximum(starts[1:], covered[:-1] - apart[1:])
    return _hours(records, people, starts, ends)


def _gold_trials(records: Records) -> np.ndarray | float:
    """Each person sits the test on their first arrival."""
    scenario = records.scenario
    trials = np.array([team.group.gold.trials if team.group.gold else 0 for team in scenario.teams])
    if not trials.any():
        return 0.0
    people, first = np.unique(records.visits["person"], return_index=True)
    if not scenario.is_batch:
        since, until = paid_span(records)
        came = records.visits["start"][first]
        people = people[(since <= came) & (came < until)]
    return np.bincount(team_of(records, people), minlength=len(trials)) * trials
