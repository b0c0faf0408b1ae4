"""Paid time, busy time and pay in one run, for each team."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.measuring.columns import Columns
from crowdsim.analysis.measuring.pay_rates import extra_pay
from crowdsim.engines.records import Records
from crowdsim.scenario.values.units import HOUR, milliseconds
from crowdsim.world.clock import NEVER


@dataclass(frozen=True)
class Payroll:
    """Each has a value for each of Scenario.teams."""

    labels: np.ndarray  # started on measured tasks
    paid_hours: np.ndarray
    busy_hours: np.ndarray
    pay: np.ndarray
    test_pay: np.ndarray  # the part of it that hidden tests take, by the piece and for their time


class Spells(NamedTuple):
    """Stretches of people's time, in milliseconds."""

    people: np.ndarray
    starts: np.ndarray
    ends: np.ndarray


def paid_span(records: Records) -> tuple[int, int]:
    scenario = records.scenario
    return (
        (0, records.end) if scenario.is_batch else (milliseconds(scenario.warmup), milliseconds(scenario.duration or 0))
    )


def payroll(records: Records, assignments: Columns, by_class: np.ndarray) -> Payroll:
    """`by_class` counts the labels to be paid for, with a row for each team and a column for each class."""
    teams, duties = records.scenario.teams, records.duties
    busy = sum(_hours(records, Spells(one["predictor"], one["start"], one["end"])) for one in (assignments, duties))
    found = _staff_spells(records), _walk_in_spells(records), _shift_spells(records, assignments)
    paid_spells = [spells for spells in found if spells]
    if records.scenario.beliefs_change:  # whoever is removed is paid no further
        paid_spells = [one._replace(ends=np.minimum(one.ends, records.removed_at[one.people])) for one in paid_spells]
    paid = sum((_hours(records, spells) for spells in paid_spells), np.zeros(len(teams)))
    prices = [[team.group.per_label(name) for name in records.scenario.tasks.classes or [None]] for team in teams]
    pay = (by_class * prices).sum(axis=1)
    per_test, per_hour = np.array([(team.group.cost.per_label, team.per_hour) for team in teams]).T
    tests = hidden_tests(records)
    pay = pay + (_gold_trials(records) + tests) * per_test
    pay = pay + paid * per_hour
    pay = pay + sum(_extra_pay(records, spells) for spells in paid_spells)
    test_pay = np.zeros(len(teams))
    if records.scenario.beliefs_change:
        test_pay = tests * per_test + hidden_test_hours(records) * per_hour + _extra_pay(records, _test_spells(records))
    return Payroll(by_class.sum(axis=1), paid, np.asarray(busy), pay, test_pay)


def hidden_tests(records: Records) -> np.ndarray | float:
    """Count each team's hidden tests that began in the paid span."""
    if not records.scenario.beliefs_change:
        return 0.0
    (since, until), tests = paid_span(records), records.tests
    people = tests["predictor"][(since <= tests["start"]) & (tests["start"] <= until)]
    return np.bincount(team_of(records, people), minlength=len(records.scenario.teams))


def hidden_test_hours(records: Records) -> np.ndarray:
    """Add up each team's time on hidden tests in the paid span."""
    return _hours(records, _test_spells(records))


def _test_spells(records: Records) -> Spells:
    tests = records.tests
    return Spells(tests["predictor"], tests["start"], tests["end"])


def team_of(records: Records, people: np.ndarray) -> np.ndarray:
    return records.world.roster.people["team"].take(people)


def _within_paid_span(records: Records, spells: Spells) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of the spells, cut to that span."""
    since, until = paid_span(records)
    starts, ends = np.maximum(spells.starts, since), np.minimum(spells.ends, until)
    return starts, np.maximum(ends, starts, out=ends)


def _hours(records: Records, spells: Spells) -> np.ndarray:
    """For each team, how much of these spells lies in the paid span."""
    teams = len(records.scenario.teams)
    if not len(spells.people):
        return np.zeros(teams)
    starts, ends = _within_paid_span(records, spells)
    lengths = np.subtract(ends, starts, out=ends)
    if teams == 1:
        return np.array([lengths.sum(dtype=float)]) / (HOUR * 1000)
    return np.bincount(team_of(records, spells.people), lengths, teams) / (HOUR * 1000)


def _extra_pay(records: Records, spells: Spells) -> np.ndarray | float:
    """For each team, what `cost.extra` adds to the pay for these spells."""
    teams = records.scenario.teams
    if not any(team.extra for team in teams):
        return 0.0
    starts, ends = (times / 1000 + records.scenario.starts for times in _within_paid_span(records, spells))
    owners = team_of(records, spells.people)
    return np.array([extra_pay(team, starts[owners == n], ends[owners == n]).sum() for n, team in enumerate(teams)])


def _staff_spells(records: Records) -> Spells | None:
    """Staff are paid throughout, even at capacity, unless they fail the test."""
    is_staff = np.array([bool(team.group.staff) for team in records.scenario.teams])
    if not is_staff.any():
        return None
    people = records.world.roster.people
    paid = np.flatnonzero(is_staff[people["team"]] & people["passed"])
    return Spells(paid, np.zeros(len(paid), np.int64), np.full(len(paid), records.end))


def _walk_in_spells(records: Records) -> Spells | None:
    walks_in = np.array([team.group.arrivals is not None for team in records.scenario.teams])
    if not walks_in.any():
        return None
    people = records.visits["person"]
    theirs = slice(None) if walks_in.all() else walks_in[team_of(records, people)]
    return Spells(people[theirs], records.visits["start"][theirs], records.departures[theirs])


def _shift_spells(records: Records, assignments: Columns) -> Spells | None:
    """The union of attended shifts and overtime, which may run into the person's next shift."""
    roster = records.world.roster
    lengths = np.array([team.shift.length * 1000 if team.shift else 0 for team in records.scenario.teams])
    if not lengths.any():
        return None
    shifts = roster.shifts(paid_span(records)[1])
    shifts = shifts.compress(roster.people["passed"][shifts["person"]])
    length = lengths[team_of(records, records.visits["person"])]
    overtime_from = np.where(length > 0, records.visits["shift_start"] + length, NEVER)  # for each visit
    overtime = Columns(assignments, np.flatnonzero(assignments["end"] > overtime_from.take(assignments["visit"])))
    people = np.concatenate((shifts["person"], overtime["predictor"]))
    starts = np.concatenate((shifts["shift_start"], overtime["start"]))
    ends = np.concatenate((shifts["shift_start"] + lengths[team_of(records, shifts["person"])], overtime["end"]))
    if records.scenario.beliefs_change:  # a hidden test may run into overtime too
        tests = records.tests[lengths[team_of(records, records.tests["predictor"])] > 0]
        people = np.concatenate((people, tests["predictor"]))
        starts, ends = np.concatenate((starts, tests["start"])), np.concatenate((ends, tests["end"]))
    order = np.lexsort((starts, people))
    people, starts, ends = people[order], np.maximum(starts[order], 0), ends[order].clip(0, records.end)
    # Shifting each person onto a stretch of time of their own lets one running maximum serve them all.
    apart = people.astype(np.int64) * (records.end + 1)
    covered = np.maximum.accumulate(ends + apart)
    starts[1:] = np.maximum(starts[1:], covered[:-1] - apart[1:])
    return Spells(people, starts, ends)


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
