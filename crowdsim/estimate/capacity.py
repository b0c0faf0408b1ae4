"""The labels that each team could give if work were always waiting: an estimate from mean times, with no simulation."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from crowdsim.scenario.model import Group, Scenario, Shift, Team
from crowdsim.scenario.usage import Reader, require
from crowdsim.scenario.values import distributions as dist
from crowdsim.scenario.values.units import DAY, MINUTE, WEEK
from crowdsim.theory.accuracies import Floats
from crowdsim.theory.ideal import accuracies_of, pass_score
from crowdsim.theory.laws import continuous_law
from crowdsim.theory.population import pass_rate

_MINUTES = WEEK // MINUTE
_LONG_VISIT = 100_000  # labels; beyond it, neither rounding nor the tail of `capacity` matters


@dataclass(frozen=True, eq=False)
class Capacity:
    """One team's. It is infinite where labels take no time and nothing limits a visit."""

    team: Team
    by_minute: Floats  # labels in each minute of the week, from Monday 00:00
    lifetime: float  # `staff` with a `capacity` give this many labels, and then no more
    a_week: float

    def between(self, start: float, end: float) -> float:
        """The labels between two times, in seconds from a Monday 00:00."""
        minutes = _minutes_covered(start, end)
        return min(self.lifetime, float(self.by_minute[minutes > 0] @ minutes[minutes > 0]))


def capacities(scenario: Scenario, labels: Floats | None = None) -> list[Capacity]:
    """Return one for each of `scenario.teams`, on the mix of `labels` that its group gives at each stage.

    Without those, a group's mix is that of all the work that it may take.
    """
    require(scenario, Reader.CAPACITY, "what the people can do")
    stages, times, usual = scenario.stages, label_times(scenario), {}
    for row, name in enumerate(scenario.predictors):
        mix = np.array([(stage.task_class.share + 1e-12) * (name in stage.groups) for stage in stages]) + 1e-300
        if labels is not None and labels[row].any():
            mix = labels[row]
        usual[name] = float(np.clip(np.average(times[row], weights=mix), times[row].min(), times[row].max()))
    return [capacity_of(scenario, team, usual[team.group_name]) for team in scenario.teams]


def label_times(scenario: Scenario) -> Floats:
    """Give the mean seconds for a label and its other work, with a row for each group and a column for each stage."""
    stages, groups = scenario.stages, scenario.predictors.values()
    return np.array([[stage.service(group).mean + group.other_work.mean for stage in stages] for group in groups])


def group_shares(scenario: Scenario) -> dict[str, float]:
    """Each group's share of the capacity. Groups with no limit share all of it, by the people who come in a week."""
    teams = capacities(scenario)
    weights = dict.fromkeys(scenario.predictors, 0.0)
    unlimited = [one for one in teams if math.isinf(one.a_week)]
    for one in unlimited or teams:
        arrivals = one.team.group.arrivals
        people = one.team.headcount or (math.fsum(arrivals.week) if arrivals else 0.0)
        weights[one.team.group_name] += people if unlimited else one.a_week
    total = math.fsum(weights.values())
    return {name: weight / total if total else 0.0 for name, weight in weights.items()}


def on_duty(team: Team) -> np.ndarray:
    """Tell for each minute of the week whether the team's shift is on."""
    if (shift := team.shift) is None:
        return np.ones(_MINUTES, bool)
    return _working_minutes(shift.model_copy(update={"staff": 1, "breaks": ()})) > 0.5


def passing_share(group: Group) -> float:
    """The share of a group that its gold test lets in."""
    if group.gold is None or not group.gold.pass_mark:
        return 1.0
    return pass_rate(accuracies_of(group), group.gold.trials, pass_score(group.gold))


def labels_a_week(team: Team, label_time: float) -> float:
    """Work out the most labels that a team can give in a week, if each takes so many seconds with its other work."""
    return float(_by_minute(team, label_time).sum())


def capacity_of(scenario: Scenario, team: Team, label_time: float) -> Capacity:
    """Work out what a team can give, if each label takes so many seconds with its other work."""
    group, span = team.group, scenario.duration or WEEK
    by_minute = _by_minute(team, label_time)
    lifetime = math.inf
    if group.staff and by_minute.any():
        lifetime = team.headcount * passing_share(group) * _visit(group.capacity) * (1 - group.test_share)
    return Capacity(team, by_minute, lifetime, min(float(by_minute.sum()), lifetime * WEEK / span))


def _by_minute(team: Team, label_time: float) -> Floats:
    group, passing = team.group, passing_share(team.group)
    pace = MINUTE / label_time if label_time else math.inf  # one person's labels a minute
    if not team.can_come or not passing:
        by_minute = np.zeros(_MINUTES)
    elif team.shift:
        by_minute = _on_shift(team.shift, group, pace) * team.headcount * (1 - group.absence) * passing
    elif group.arrivals:
        visits = np.repeat(group.arrivals.week, 60) / 60
        by_minute = _scaled(visits, _visit(group.capacity)) * passing
        if group.pool:
            # Someone who stays as long as there is work is there at every hour, whenever they came.
            most = group.pool * passing * pace
            by_minute = np.minimum(by_minute, most) if group.capacity else np.full(_MINUTES, most)
    else:
        by_minute = np.full(_MINUTES, team.headcount * passing * pace)
    return by_minute * (1 - group.test_share)  # a hidden test takes a label's time, and its place in `capacity`


def _on_shift(shift: Shift, group: Group, pace: float) -> Floats:
    """One post's labels by minute of the week, spread evenly over the shift outside its breaks."""
    working = working_minutes(shift)
    minutes = working.sum() / len(shift.days)
    present = minutes - group.lateness.mean / MINUTE
    labels = _visit(group.capacity, max(1.0, present * pace)) if present > 0 else 0.0
    return _scaled(working, labels / minutes)


def working_time(shift: Shift, since: Floats, until: Floats) -> Floats:
    """Give the seconds that one post works between these times, which count from a Monday 00:00."""
    worked = MINUTE * np.concatenate(([0], np.cumsum(working_minutes(shift))))
    weeks, rest = np.divmod([since, until], WEEK)
    before, after = weeks * worked[-1] + np.interp(rest, MINUTE * np.arange(len(worked)), worked)
    return np.asarray(after - before)


def working_minutes(shift: Shift) -> Floats:
    """Give the part of each minute of the week in which one post is on duty and not on a break."""
    return _working_minutes(shift.model_copy(update={"staff": 1}))


@lru_cache(maxsize=256)  # a plan asks this thousands of times, of shifts that differ only in their posts
def _working_minutes(shift: Shift) -> Floats:
    working = np.zeros(_MINUTES)
    for day in shift.days:
        start = day * DAY + shift.start
        working += _minutes_covered(start, start + shift.length)
        for begin, end in shift.pauses:
            working -= _minutes_covered(start + begin, start + end)
    return np.where(working > 1e-9, working, 0.0)


@lru_cache(maxsize=256)  # a plan asks for the load of hundreds of rotas
def _visit(capacity: dist.Distribution | None, time_for: float = math.inf) -> float:
    """The mean labels in a visit that has time for so many: the sum over k of the chance of a k-th label."""
    if capacity is None:
        return time_for
    if capacity.mean > _LONG_VISIT / 100:
        return min(time_for, capacity.mean)
    positions = np.arange(2, math.ceil(min(time_for, _LONG_VISIT)) + 1).astype(np.float64)
    return 1 + float(_at_least(capacity, positions - 0.5) @ np.minimum(1, time_for - positions + 1))


def _at_least(value: dist.Distribution, points: Floats) -> Floats:
    """The chance that a value reaches each of `points`."""
    match value:
        case dist.Mixture(weights, parts):
            return np.array(weights) @ np.array([_at_least(part, points) for part in parts])
        case dist.Empirical(values):
            return 1 - np.searchsorted(sorted(values), points) / len(values)
        case dist.Geometric(mean):
            return (1 - 1 / mean) ** np.floor(points)
    law = continuous_law(value)
    return (points <= value.mean).astype(float) if law is None else law.sf(points)


def _minutes_covered(start: float, end: float) -> Floats:
    """How often the time from `start` to `end` passes through each minute of the week, parts of a minute included."""

    def until(time: float) -> Floats:
        weeks, rest = divmod(time, WEEK)
        return weeks + np.clip(rest / MINUTE - np.arange(_MINUTES), 0, 1)

    return until(end) - until(start)


def _scaled(values: Floats, factor: float) -> Floats:
    """Where a value is 0 it stays so, even if the factor is infinite."""
    return np.multiply(values, factor, out=np.zeros_like(values), where=values > 0)
