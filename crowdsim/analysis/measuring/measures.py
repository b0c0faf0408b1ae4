"""The measures of one run. Times are in seconds, and a measure with nothing to average is NaN."""

import math
from dataclasses import dataclass, field

import numpy as np

from crowdsim.analysis.measuring.backlog import backlog_values, growth_lag, lag_after_opening_backlog
from crowdsim.analysis.measuring.columns import Columns
from crowdsim.analysis.measuring.decisions import (
    claimed_errors,
    confusion_of_decisions,
    count_decisions,
    count_named_decisions,
)
from crowdsim.analysis.measuring.learning import learning_values
from crowdsim.analysis.measuring.load import Work, work_done
from crowdsim.analysis.measuring.patrols import PATROL_MEASURES, patrol_counts, patrol_values
from crowdsim.analysis.measuring.pay import Payroll, payroll, team_of
from crowdsim.analysis.measuring.sites import SiteSums, site_sums
from crowdsim.analysis.measuring.steps import StepTotals, step_totals, ways_taken
from crowdsim.analysis.measuring.timeliness import TIME_TARGETS, Timeliness, below_quota, needs_no_person, timeliness
from crowdsim.analysis.measuring.waits import backlog_cleared, time_values
from crowdsim.analysis.measuring.week_profile import WeekProfile, week_profile
from crowdsim.dispatch import rules
from crowdsim.engines.records import NO_DECISION, Records
from crowdsim.scenario.model import Prices, Scenario
from crowdsim.scenario.values.units import HOUR, milliseconds
from crowdsim.world.tasks import rows_by_class

# What summary.json and replications.csv report: for the whole service; for each class; for each group.
# A new measure goes last, since the columns of a released file keep their places.
MEASURES = (
    *("error", "missed", "false_alarms", "claimed_error", "labels_per_task", "collision_rate", "never_labelled"),
    *("wait_mean", "turnaround_mean", "turnaround_p50", "turnaround_p90", "turnaround_p95"),
    *("on_time", "started_on_time", "cut_short", "unfinished", "backlog", "makespan"),
    *("utilisation", "cost", "cost_per_task", "round_makespan", "total_cost"),
    *("abandoned", "wait_p90", "backlog_cleared"),
    *("flagged", "detected", "work_hours", "turnaround_positive_mean", "machine_only"),
    *PATROL_MEASURES,
)
_OF_THE_WHOLE = ("utilisation", "cost", "cost_per_task", "total_cost", "work_hours", *PATROL_MEASURES)
TASK_MEASURES = tuple(one for one in MEASURES if one not in _OF_THE_WHOLE)
GROUP_MEASURES = ("reached", "labels", "paid_hours", "utilisation", "cost")
STEP_MEASURES = ("reached", "labels", "work_hours", "wait_mean", "on_time")
SHARE_MEASURES = ("labels", "work_hours")  # of one group on one class


@dataclass
class Measures:
    """Beside the reported measures, `values` holds what warnings, reports and plans need:

    `tasks` (those measured), `labels`, `paid_hours`; the shares `by_deadline`, `skipped`, `exhausted`, `below_quota`;
    `backlog_abandoned`, the share of the opening backlog that left unseen;
    with prices, `error_harm` and `late_harm`; and `backlog_growth` with `arrivals_between`, where the run is
    long enough to tell whether work piles up.
    """

    values: dict[str, float] = field(default_factory=dict)
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)  # hits and total, for each share of tasks
    classes: dict[str, "Measures"] = field(default_factory=dict)
    groups: dict[str, "Measures"] = field(default_factory=dict)
    steps: dict[str, "Measures"] = field(default_factory=dict)
    ways: dict[tuple[str, ...], int] = field(default_factory=dict)  # the tasks that went through each list of steps
    # For each time target that is set: its tasks by truth, whether on time, and hour of arrival from Monday 00:00.
    by_hour: dict[str, np.ndarray] = field(default_factory=dict)
    confusion: np.ndarray | None = None  # with named answers: the tasks by true answer and by decision
    work: Work | None = None  # of the whole service, unless it is a batch
    week: WeekProfile | None = None  # likewise, and only if it was asked for
    sites: SiteSums | None = None  # on a map

    def count(self, measure: str, hits: np.ndarray, total: int | None = None) -> None:
        self.counts[measure] = int(np.count_nonzero(hits)), len(hits) if total is None else int(total)
        self.values[measure] = _ratio(*self.counts[measure])


def first_measured(records: Records) -> int:
    """Return the number of the first task that arrives after the warm-up. The opening backlog is never measured."""
    after_warmup = int(records.tasks["arrived"].searchsorted(milliseconds(records.scenario.warmup)))
    return max(after_warmup, records.scenario.opening_backlog)


def _counted_labels(records: Records, assignments: Columns, first: int) -> np.ndarray:
    """Tell which labels count as work: those on measured tasks, and those begun on the backlog after the warm-up."""
    task, backlog = assignments["task"], records.scenario.opening_backlog
    counted = task >= first
    if backlog:
        counted |= (task < backlog) & (assignments["start"] >= milliseconds(records.scenario.warmup))
    return counted


def measure(records: Records, with_week: bool = False) -> Measures:
    scenario, assignments, first = records.scenario, Columns(records.assignments), first_measured(records)
    collided = assignments["task"].compress(assignments["collision"])
    collided = collided[collided >= first]
    lag, timely = lag_after_opening_backlog(records, growth_lag(scenario)), timeliness(records, first)
    measures = _of_tasks(records, slice(first, None), len(collided))
    measures.values |= backlog_values(records, slice(None), lag)
    _add_timeliness(measures, timely, slice(None))
    opening = scenario.opening_backlog
    measures.values |= _of_opening_backlog(records.outcomes[:opening])
    names = list(scenario.tasks.classes or ())
    collisions = np.bincount(records.tasks["task_class"][collided], minlength=len(names))
    for task_class, own in enumerate(rows_by_class(records.tasks, len(names)) if names else ()):
        of_class = _of_tasks(records, own[own >= first], int(collisions[task_class]))
        measures.classes[names[task_class]] = of_class
        of_class.values |= _of_opening_backlog(records.outcomes[own[own < opening]])
        of_class.values |= backlog_values(records, own, lag)
        _add_timeliness(of_class, timely, slice(task_class, task_class + 1))
    counted = _counted_labels(records, assignments, first)
    _add_work(measures, records, assignments, first, counted, lag)
    if scenario.has_steps:
        totals = step_totals(records, first, counted)
        measures.steps = {name: _of_step(one) for name, one in totals.items()}
        measures.ways = ways_taken(records, first) if with_week else {}
    if with_week and not scenario.is_batch:
        measures.week = week_profile(records, first)
    if scenario.map:
        measures.sites = site_sums(records, first)
    measures.values["total_cost"] = math.nan
    if scenario.prices:
        _add_harm(measures, scenario.prices, timely)
    return measures


def _of_opening_backlog(outcomes: np.ndarray) -> dict[str, float]:
    left = int(np.count_nonzero(outcomes["reason"] == rules.ABANDONED))
    return {"backlog_cleared": backlog_cleared(outcomes), "backlog_abandoned": _ratio(left, len(outcomes))}


def _of_tasks(records: Records, measured: slice | np.ndarray, collisions: int) -> Measures:
    times = time_values(records, measured)  # first, so that its columns are freed before the others are copied
    tasks, outcomes = Columns(records.tasks, measured), Columns(records.outcomes, measured)
    reason, labels = outcomes["reason"], int(outcomes["started"].sum())
    measures = Measures({"tasks": len(reason), "labels": labels} | times)
    taken_up = int(np.count_nonzero(reason != rules.SKIPPED))  # a skipped check must not pass for a saving
    measures.values.update(labels_per_task=_ratio(labels, taken_up), collision_rate=_ratio(collisions, labels))
    _add_decisions(measures, records.scenario, tasks, outcomes)
    abandoned, unseen = reason == rules.ABANDONED, outcomes["labels"] == 0
    unneeded = needs_no_person(outcomes)
    measures.count("never_labelled", unseen & (outcomes["decision"] != NO_DECISION) & ~unneeded)
    measures.count("abandoned", abandoned)
    measures.count("machine_only", unneeded if records.scenario.machine else unneeded[:0])
    measures.count("by_deadline", reason == rules.DEADLINE)
    measures.count("skipped", reason == rules.SKIPPED)
    measures.count("exhausted", reason == rules.EXHAUSTED)
    measures.count("below_quota", below_quota(outcomes, records.quotas[measured]))
    measures.count("cut_short", (reason == rules.DEADLINE) | (reason == rules.EXHAUSTED))
    measures.count("unfinished", reason == rules.UNFINISHED)
    return measures


def _of_step(totals: StepTotals) -> Measures:
    measures = Measures({"labels": totals.labels, "work_hours": totals.work_hours})
    measures.values["wait_mean"] = _ratio(totals.wait, totals.waited)
    measures.counts["reached"] = totals.reached, totals.tasks
    measures.counts["on_time"] = int(totals.by_hour[:, 1].sum()), int(totals.by_hour.sum())
    measures.values |= {name: _ratio(*counts) for name, counts in measures.counts.items()}
    measures.by_hour["on_time"] = totals.by_hour.astype(np.min_scalar_type(totals.by_hour.max()))
    return measures


def _add_decisions(measures: Measures, scenario: Scenario, tasks: Columns, outcomes: Columns) -> None:
    judged: slice | np.ndarray = slice(None if scenario.has_accuracy else 0)
    if scenario.trouble:
        judged = np.array([not one.is_plain for one in scenario.task_classes])[tasks["task_class"]]
    judged_outcomes = Columns(outcomes, judged)
    if scenario.answers:
        measures.confusion = confusion_of_decisions(len(scenario.answers), tasks, outcomes)
        counts = count_named_decisions(scenario.answers, measures.confusion)
    else:
        counts = count_decisions(Columns(tasks, judged), judged_outcomes)
    for name, (hits, total) in counts.items():
        measures.counts[name], measures.values[name] = (hits, total), _ratio(hits, total)
    claimed = claimed_errors(judged_outcomes, bool(scenario.answers))
    measures.values["claimed_error"] = _ratio(claimed, measures.counts["error"][1])


def _add_timeliness(measures: Measures, timely: dict[str, Timeliness], classes: slice) -> None:
    for name in TIME_TARGETS:
        hits = total = 0
        if name in timely:
            counts = timely[name].by_hour[classes].sum(axis=0)
            hits, total = int(counts[:, 1].sum()), int(counts.sum())
            measures.by_hour[name] = counts.astype(np.min_scalar_type(counts.max()))  # a plan keeps thousands
        measures.counts[name], measures.values[name] = (hits, total), _ratio(hits, total)


def _add_harm(measures: Measures, prices: Prices, timely: dict[str, Timeliness]) -> None:
    """Price the harm done. A task that is late by both time targets is paid for once."""
    late = int(np.count_nonzero(np.any([one.late for one in timely.values()], axis=0)))
    missed, false_alarms = measures.counts["missed"][0], measures.counts["false_alarms"][0]
    harm = {"error_harm": prices.missed * missed + prices.false_alarms * false_alarms, "late_harm": prices.late * late}
    measures.values |= harm | {"total_cost": measures.values["cost"] + sum(harm.values())}


def _add_work(
    measures: Measures, records: Records, assignments: Columns, first: int, counted: np.ndarray, lag: float | None
) -> None:
    teams, count = records.scenario.teams, len(records.tasks)
    task = assignments["task"]
    team = team_of(records, assignments["predictor"]) if len(teams) > 1 else np.zeros(len(task), np.int8)
    working = (assignments["end"] - assignments["start"]).compress(counted).sum(dtype=float)
    measures.values |= patrol_values(records, counted)
    for name, (hits, total) in patrol_counts(records, first).items():
        measures.counts[name], measures.values[name] = (hits, total), _ratio(hits, total)
    measures.values["work_hours"] = float(working) / (1000 * HOUR)
    if not records.scenario.is_batch:
        measures.work = work_done(records, assignments, team)
    accounts = payroll(records, assignments, _labels_by_class(records, team, counted))
    measures.values |= _totals(accounts, np.ones(len(teams), bool))
    if machine := records.scenario.machine:
        measures.values["cost"] += machine.cost.per_label * (count - first)
    from_backlog = records.outcomes["first_start"][: records.scenario.opening_backlog]
    paid_for = count - first + int(np.count_nonzero(from_backlog >= milliseconds(records.scenario.warmup)))
    measures.values["cost_per_task"] = _ratio(measures.values["cost"], paid_for)
    for name, group in records.scenario.predictors.items():
        own = np.array([one.group_name == name for one in teams])
        if own.all():
            reached = records.outcomes["started"] > 0
        else:
            reached = np.zeros(count, bool)
            reached.put(task.compress(own.take(team)), True)
        measures.groups[name] = Measures(_totals(accounts, own))
        measures.groups[name].count("reached", reached[first:])
        if records.scenario.beliefs_change:
            measures.groups[name].values |= learning_values(records, accounts, own)
        if records.scenario.tasks.classes and not own.all():
            measures.groups[name].classes = _by_class(records, own[team] & counted)
        if group.from_label > 1:
            outcomes = records.outcomes
            waiting = (outcomes["reason"] == rules.UNFINISHED) & (outcomes["labels"] == group.from_label - 1)
            measures.groups[name].values |= backlog_values(records, np.flatnonzero(reached | waiting), lag)


def _by_class(records: Records, chosen: np.ndarray) -> dict[str, Measures]:
    """Add up these labels, and the hours that they took, for each class."""
    names, labels = records.scenario.tasks.classes or {}, Columns(records.assignments, np.flatnonzero(chosen))
    task_class = records.tasks["task_class"][labels["task"]]
    counts = np.bincount(task_class, minlength=len(names)).tolist()
    hours = (np.bincount(task_class, labels["end"] - labels["start"], len(names)) / (1000 * HOUR)).tolist()
    return {name: Measures({"labels": counts[n], "work_hours": hours[n]}) for n, name in enumerate(names)}


def _labels_by_class(records: Records, team: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Return a row for each team, and a column for each class."""
    teams, classes = len(records.scenario.teams), len(records.scenario.tasks.classes or [None])
    if teams == classes == 1:
        return np.array([[np.count_nonzero(counted)]])
    cell = team if classes == 1 else team * np.int64(classes) + records.tasks["task_class"][records.assignments["task"]]
    return np.bincount(cell[counted], minlength=teams * classes).reshape(teams, classes)


def _totals(accounts: Payroll, teams: np.ndarray) -> dict[str, float]:
    paid, busy = float(accounts.paid_hours[teams].sum()), float(accounts.busy_hours[teams].sum())
    cost, labels = float(accounts.pay[teams].sum()), int(accounts.labels[teams].sum())
    return {"labels": labels, "paid_hours": paid, "utilisation": _ratio(min(busy, paid), paid), "cost": cost}


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else math.nan
