"""What the dispatcher learnt about people in one run, whom its hidden tests removed, and what those cost."""

import math

import numpy as np

from crowdsim.analysis.measuring.pay import Payroll, hidden_test_hours, hidden_tests
from crowdsim.engines.records import Records
from crowdsim.world.clock import NEVER

LEARNING_MEASURES = (
    *("first_belief_gap", "last_belief_gap", "removed_rightly", "removed_wrongly", "kept_below_mark"),
    *("tests", "test_hours", "test_cost"),
)


def accuracy_of(people: np.ndarray, believed: bool = False) -> np.ndarray:
    """Return the mean of each person's two rates, as tests are positive and negative in turn."""
    prefix = "believed_" if believed else ""
    return (people[f"{prefix}sensitivity"] + people[f"{prefix}specificity"]) / 2


def who_worked(records: Records) -> np.ndarray:
    """Return the numbers of the people who were handed a task or a hidden test."""
    return np.union1d(records.assignments["predictor"], records.tests["predictor"])


def learning_values(records: Records, accounts: Payroll, teams: np.ndarray) -> dict[str, float]:
    """Give LEARNING_MEASURES for the teams marked True. People count over the whole run, and tests in the paid span."""
    numbers = who_worked(records)
    numbers = numbers[teams[records.people["team"][numbers]]]
    people, is_removed = records.people[numbers], records.removed_at[numbers] < NEVER
    groups = [team.group for team in records.scenario.teams]
    marks = np.array([group.gold.pass_mark if group.gold and group.removes_people else 0.0 for group in groups])
    is_below = accuracy_of(people) < marks[people["team"]] - 1e-9
    tests, hours = hidden_tests(records), hidden_test_hours(records)
    return {
        "first_belief_gap": _belief_gap(records.world.roster.people[numbers]),
        "last_belief_gap": _belief_gap(people),
        "removed_rightly": int(np.sum(is_removed & is_below)),
        "removed_wrongly": int(np.sum(is_removed & ~is_below)),
        "kept_below_mark": int(np.sum(~is_removed & is_below)),
        "tests": float(np.sum(tests * teams)),
        "test_hours": float(hours[teams].sum()),
        "test_cost": float(accounts.test_pay[teams].sum()),
    }


def capacity_left(records: Records) -> np.ndarray:
    """For each team, the share of what it could do that is left at the end of the run, after removals.

    Someone who recurs is lost for good. Someone who comes only once takes away the rest of that visit.
    """
    teams, people = records.scenario.teams, records.people
    worth, done = people["passed"].astype(float), np.zeros(len(people))
    once = records.visits[np.array([team.one_time for team in teams])[people["team"][records.visits["person"]]]]
    worth[once["person"]] *= once["capacity"]
    turns = np.bincount(np.append(records.assignments["predictor"], records.tests["predictor"]), minlength=len(people))
    done[once["person"]] = turns[once["person"]]
    lost = (worth - done) * (records.removed_at[: len(people)] < NEVER)
    lost_by_team, in_all = (np.bincount(people["team"], each, len(teams)) for each in (lost, worth))
    return 1 - lost_by_team / np.maximum(in_all, 1)


def _belief_gap(people: np.ndarray) -> float:
    return float(np.abs(accuracy_of(people, believed=True) - accuracy_of(people)).mean()) if len(people) else math.nan
