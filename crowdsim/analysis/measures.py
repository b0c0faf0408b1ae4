"""The measures of one run. Times are in seconds, and a measure with nothing to average is NaN."""

import math
from dataclasses import dataclass, field

import numpy as np

from crowdsim.analysis.pay import Payroll, payroll, team_of
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET, Records
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.units import DAY, HOUR, WEEK, milliseconds
from crowdsim.world.clock import NEVER

# What summary.json and replications.csv report: for all tasks and each class; for the whole service; for each group.
TASK_MEASURES = (
    *("error", "missed", "false_alarms", "claimed_error", "labels_per_task", "collision_rate", "never_labelled"),
    *("wait_mean", "turnaround_mean", "turnaround_p50", "turnaround_p90", "turnaround_p95"),
    *("on_time", "started_on_time", "cut_short", "unfinished", "backlog", "makespan"),
)
MEASURES = (*TASK_MEASURES, "utilisation", "cost", "cost_per_task")
GROUP_MEASURES = ("reached", "labels", "paid_hours", "utilisation", "cost")


@dataclass
class Measures:
    """Beside the reported measures, `values` holds what warnings, reports and plans need:

    `tasks` (those measured), `labels`, `paid_hours`; the shares `by_deadline`, `exhausted` and `below_quota`; and
    `backlog_growth` with `arrivals_between`, which tell whether a service is overloaded.
    """

    values: dict[str, float] = field(default_factory=dict)
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)  # hits and total, for each share of tasks
    classes: dict[str, "Measures"] = field(default_factory=dict)
    groups: dict[str, "Measures"] = field(default_factory=dict)
    # With a time target: the late tasks, and all that have a target, by hour of arrival from Monday 00:00.
    lateness: np.ndarray | None = None

    def count(self, measure: str, hits: np.ndarray, total: int | None = None) -> None:
        self.counts[measure] = int(np.count_nonzero(hits)), len(hits) if total is None else int(total)
        self.values[measure] = _ratio(*self.counts[measure])


def first_measured(records: Records) -> int:
    """The number of the first task that arrives after the warm-up."""
    return int(np.searchsorted(records.tasks["arrived"], milliseconds(records.scenario.warmup)))


def measure(records: Records) -> Measures:
    scenario, assignments, first = records.scenario, records.assignments, first_measured(records)
    collided = assignments["task"][assignments["collision"]]
    collided = collided[collided >= first]
    measures = _of_tasks(records, slice(None), slice(first, None), len(collided))
    for task_class, name in enumerate(scenario.tasks.classes or ()):
        own = np.flatnonzero(records.tasks["task_class"] == task_class)
        collisions = np.count_nonzero(records.tasks["task_class"][collided] == task_class)
        measures.classes[name] = _of_tasks(records, own, own[own >= first], int(collisions))
    _add_work(measures, records, first)
    return measures


def _of_tasks(records: Records, every: slice | np.ndarray, measured: slice | np.ndarray, collisions: int) -> Measures:
    tasks, outcomes = records.tasks[measured], records.outcomes[measured]
    reason, labels = outcomes["reason"], int(outcomes["started"].sum())
    below_quota = (reason == rules.EXHAUSTED) & (outcomes["labels"] < records.quotas[measured])
    measures = Measures({"tasks": len(tasks), "labels": labels})
    measures.values.update(labels_per_task=_ratio(labels, len(tasks)), collision_rate=_ratio(collisions, labels))
    _add_errors(measures, tasks, outcomes)
    measures.count("never_labelled", outcomes["labels"] == 0)
    measures.count("by_deadline", reason == rules.DEADLINE)
    measures.count("exhausted", reason == rules.EXHAUSTED)
    measures.count("below_quota", below_quota)
    measures.count("cut_short", (reason == rules.DEADLINE) | (reason == rules.EXHAUSTED))
    measures.count("unfinished", reason == rules.UNFINISHED)
    done = (reason != rules.DEADLINE) & (reason != rules.UNFINISHED) & ~below_quota & (outcomes["labels"] > 0)
    _add_times(measures, records.scenario, tasks, outcomes, done)
    _add_backlog(measures, records, every)
    return measures


def _add_errors(measures: Measures, tasks: np.ndarray, outcomes: np.ndarray) -> None:
    positive, wrong = tasks["truth"] == 1, outcomes["decision"] != tasks["truth"]
    positives = int(np.count_nonzero(positive))
    measures.count("error", wrong)
    measures.count("missed", wrong & positive, positives)
    measures.count("false_alarms", wrong & ~positive, len(tasks) - positives)
    support = outcomes["log_odds"] * (2.0 * outcomes["decision"] - 1)
    measures.values["claimed_error"] = _ratio((1 / (1 + np.exp(np.minimum(support, 700)))).sum(), len(tasks))


def _add_times(
    measures: Measures, scenario: Scenario, tasks: np.ndarray, outcomes: np.ndarray, done: np.ndarray
) -> None:
    arrived, closed, started = tasks["arrived"], outcomes["closed"], outcomes["first_start"] != NOT_YET
    turnaround, wait = closed - arrived, np.where(started, outcomes["first_start"], closed) - arrived
    measures.values["wait_mean"] = _ratio(wait.sum(dtype=float), len(tasks)) / 1000
    measures.values["turnaround_mean"] = _ratio(turnaround.sum(dtype=float), len(tasks)) / 1000
    ordered = np.sort(turnaround)
    for percent in (50, 90, 95):
        measures.values[f"turnaround_p{percent}"] = _percentile(ordered, percent) / 1000
    measures.values["makespan"] = float(closed.max()) / 1000 if len(tasks) else math.nan

    start_target = scenario.targets.started_on_time
    measures.count(
        "started_on_time", started & (wait <= milliseconds(start_target.within)) if start_target else wait[:0]
    )
    allowed = [milliseconds(load.on_time.within) if load.on_time else NEVER for load in scenario.task_classes]
    if min(allowed) == NEVER:
        measures.count("on_time", done[:0])
        return
    limit = np.array(allowed)[tasks["task_class"]]
    judged, on_time = limit < NEVER, done & (turnaround <= limit)
    measures.count("on_time", on_time[judged])
    hour = (arrived // 1000 + scenario.starts) // HOUR % 168
    measures.lateness = np.array(
        [np.bincount(hour[these], minlength=168) for these in (judged & ~on_time, judged)], "i4"
    )


def _add_backlog(measures: Measures, records: Records, every: slice | np.ndarray) -> None:
    scenario, arrived, outcomes = records.scenario, records.tasks["arrived"][every], records.outcomes[every]
    closed = np.where(outcomes["reason"] == rules.UNFINISHED, NEVER, outcomes["closed"])
    end = milliseconds(scenario.duration) if scenario.duration else records.end
    measures.values["backlog"] = backlog = int(np.count_nonzero(closed > end))
    if not scenario.is_batch:
        earlier = end - milliseconds(overload_lag(scenario))
        before = int(np.searchsorted(arrived, earlier))
        measures.values["backlog_growth"] = backlog - int(np.count_nonzero(closed[:before] > earlier))
        measures.values["arrivals_between"] = len(arrived) - before


def overload_lag(scenario: Scenario) -> float:
    """About half the measured span, in whole cycles of the service, so that like is compared with like."""
    span, every = (scenario.duration or 0) - scenario.warmup, scenario.tasks.every
    cycles = [cycle for cycle in (WEEK, DAY) if not every or cycle % every == 0] + ([every] if every else [])
    for cycle in cycles:
        if span > cycle:
            return max(1, round(span / 2 / cycle)) * cycle
    return span / 2


def _add_work(measures: Measures, records: Records, first: int) -> None:
    teams, assignments, count = records.scenario.teams, records.assignments, len(records.tasks)
    task = assignments["task"]
    if len(teams) == 1:
        labels = np.array([measures.values["labels"]])
    else:
        team = team_of(records, assignments["predictor"])
        labels = np.bincount(team[task >= first], minlength=len(teams))
    accounts = payroll(records, labels)
    measures.values |= _totals(accounts, np.ones(len(teams), bool))
    measures.values["cost_per_task"] = _ratio(measures.values["cost"], count - first)
    for name, group in records.scenario.predictors.items():
        own = np.array([one.group_name == name for one in teams])
        if own.all():
            reached = records.outcomes["started"] > 0
        else:
            reached = np.zeros(count, bool)
            reached[task[own[team]]] = True
        measures.groups[name] = Measures(_totals(accounts, own))
        measures.groups[name].count("reached", reached[first:])
        if group.from_label > 1:
            outcomes = records.outcomes
            waiting = (outcomes["reason"] == rules.UNFINISHED) & (outcomes["labels"] == group.from_label - 1)
            _add_backlog(measures.groups[name], records, np.flatnonzero(reached | waiting))


def _totals(accounts: Payroll, teams: np.ndarray) -> dict[str, float]:
    paid, busy = float(accounts.paid_hours[teams].sum()), float(accounts.busy_hours[teams].sum())
    cost, labels = float(accounts.pay[teams].sum()), int(accounts.labels[teams].sum())
    return {"labels": labels, "paid_hours": paid, "utilisation": _ratio(min(busy, paid), paid), "cost": cost}


def _percentile(ordered: np.ndarray, percent: int) -> float:
    """Linear interpolation, as in np.percentile, whose overhead would double the cost of a small run's measures."""
    if not len(ordered):
        return math.nan
    below, part = divmod((len(ordered) - 1) * percent, 100)
    return float(ordered[below] + (ordered[min(below + 1, len(ordered) - 1)] - ordered[below]) * (part / 100))


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
