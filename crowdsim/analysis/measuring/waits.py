"""How long some tasks of one run waited and took, in seconds. A figure with nothing to go by is NaN."""

import math

import numpy as np

from crowdsim.analysis.measuring.columns import Columns
from crowdsim.dispatch import rules
from crowdsim.engines.records import NO_DECISION, NOT_YET, Records
from crowdsim.scenario.model import Scenario


def time_values(records: Records, measured: slice | np.ndarray) -> dict[str, float]:
    scenario, tasks, outcomes = records.scenario, Columns(records.tasks, measured), Columns(records.outcomes, measured)
    found = _waits(scenario, tasks, outcomes) | _turnarounds(scenario, tasks, outcomes)
    return {name: milliseconds / 1000 for name, milliseconds in found.items()}


def _waits(scenario: Scenario, tasks: Columns, outcomes: Columns) -> dict[str, float]:
    """An abandoned task waited until it left."""
    wait = np.where(outcomes["first_start"] != NOT_YET, outcomes["first_start"], outcomes["closed"]) - tasks["arrived"]
    if scenario.map:
        wait = wait[outcomes["reason"] != rules.SKIPPED]
    return {"wait_mean": _mean(wait), "wait_p90": percentile(np.sort(wait), 90)}


def _turnarounds(scenario: Scenario, tasks: Columns, outcomes: Columns) -> dict[str, float]:
    """An abandoned task has no turnaround, which would make a failing service look quick."""
    turnaround, stayed = outcomes["closed"] - tasks["arrived"], outcomes["decision"] != NO_DECISION
    ordered = turnaround[stayed]
    ordered.sort()
    found = {
        "turnaround_mean": _mean(ordered),
        **{f"turnaround_p{percent}": percentile(ordered, percent) for percent in (50, 90, 95)},
        "turnaround_positive_mean": math.nan,
        "makespan": _greatest(outcomes["closed"]),
        "round_makespan": _greatest(turnaround[_came_together(scenario, tasks)]),
    }
    if scenario.has_accuracy and not scenario.answers:
        found["turnaround_positive_mean"] = _mean(turnaround[stayed & (tasks["truth"] == 1)])
    return found


def backlog_cleared(outcomes: np.ndarray) -> float:
    """Return when the last of these tasks of the opening backlog closed. It is NaN if the run ended first."""
    if (outcomes["reason"] == rules.UNFINISHED).any():
        return math.nan
    return _greatest(outcomes["closed"]) / 1000


def _came_together(scenario: Scenario, tasks: Columns) -> np.ndarray | slice:
    """Select those of a batch or a round."""
    if scenario.tasks.has_demand:
        return slice(0 if scenario.tasks.arrivals else None)
    by_class = np.array([keys.has_demand and not keys.arrivals for keys in (scenario.tasks.classes or {}).values()])
    return by_class[tasks["task_class"]]


def _mean(times: np.ndarray) -> float:
    return float(times.sum(dtype=float)) / len(times) if len(times) else math.nan


def _greatest(times: np.ndarray) -> float:
    return float(times.max()) if len(times) else math.nan


def percentile(ordered: np.ndarray, percent: int) -> float:
    """Interpolate as np.percentile does, whose overhead would double the cost of a small run's measures."""
    if not len(ordered):
        return math.nan
    below, part = divmod((len(ordered) - 1) * percent, 100)
    return float(ordered[below] + (ordered[min(below + 1, len(ordered) - 1)] - ordered[below]) * (part / 100))
