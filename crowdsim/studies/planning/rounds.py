"""Rounds on a map: the intervals that a plan tries, and the limits that keep it from neglecting sites."""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.cohorts import LEEWAY
from crowdsim.analysis.estimates import Estimate, share_of_tasks
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Target
from crowdsim.estimate.capacity import on_duty
from crowdsim.scenario.model import Scenario, TimeTarget
from crowdsim.scenario.values.units import DAY, HOUR, MINUTE, WEEK, format_duration
from crowdsim.studies.findings.by_site import MANY_SKIPPED, found_at

# Each divides a week, so that a rota can repeat.
_INTERVALS = (*(minutes * MINUTE for minutes in (5, 10, 15, 30)), *(hours * HOUR for hours in (1, 2, 3, 4, 6, 8, 12)))
_INTERVALS += (DAY, 42 * HOUR, 56 * HOUR, 84 * HOUR, WEEK)


class Limited(NamedTuple):
    limit: Target
    estimate: Estimate | None


def interval_values(scenario: Scenario) -> dict[str, list[str]]:
    """Give the key of the time between checks and the values to try, if `found` limits it.

    With no such target, the cheapest plan would be never to look. A site's own `every` stays as it is.
    """
    target, places = scenario.targets.found, scenario.map
    if not (target and places) or all(site.every for site in places.sites.values() if site.weight):
        return {}
    name = next(one.name for one in scenario.task_classes if one.checks_sites)
    key = "tasks.every" if scenario.tasks.checks_sites else f"tasks.classes.{name}.every"
    longest = min(target.within, (scenario.duration or 0) / 4)
    shortest = min(_ample_interval(scenario, target), longest / 2)
    first = max(bisect_right(_INTERVALS, shortest) - 1, 0)
    return {key: [format_duration(every) for every in _INTERVALS[first:] if every <= longest]}


def _ample_interval(scenario: Scenario, target: TimeTarget) -> float:
    """Reckon an interval that gives the weakest group twice the checks that the target needs."""
    rates = [law.mean for group in scenario.predictors.values() if (law := group.sensitivity or group.accuracy)]
    sensitivity, may_escape = min(max(min(rates, default=1.0), 0.1), 0.9), max(1 - target.share, 0.001)
    checks = max(math.log(may_escape) / math.log(1 - sensitivity), 1)
    lasts = scenario.trouble.lasts.mean if scenario.trouble and scenario.trouble.lasts else math.inf
    # Trouble waits about an interval over the sensitivity, and may be over by itself meanwhile.
    return min(target.within / checks, lasts * may_escape * sensitivity) / 2


def skipped_while_closed(today: Scenario, plan: Scenario) -> dict[float, float]:
    """For each of the plan's intervals, give the share of checks that follow one in which nobody is on duty today."""
    checks = [one.name for one in today.task_classes if one.checks_sites]
    teams = [team for team in today.teams if team.can_come and any(team.group.skill(name) for name in checks)]
    is_open = np.any([on_duty(team) for team in teams], axis=0) if teams else np.ones(WEEK // MINUTE, bool)
    open_so_far = np.concatenate(([0], np.cumsum(is_open)))
    shares = {}
    for every in set(plan.check_intervals.values()):
        times = np.arange(0, plan.duration or 0, every)
        weeks, into_week = np.divmod((plan.starts + times) / MINUTE, len(is_open))
        open_minutes = weeks * open_so_far[-1] + np.interp(into_week, range(len(open_so_far)), open_so_far)
        is_lost = np.diff(open_minutes, prepend=-1) == 0
        is_measured = times >= plan.warmup
        shares[every] = float(is_lost[is_measured].mean()) if is_measured.any() else 0.0
    return shares


def skip_limits(today: Scenario, plan: Scenario, sample: Sample, may_drop: float) -> tuple[float, Limited]:
    """Return the share of all checks that may be skipped, and the site that is furthest over its own limit."""
    closed, runs = skipped_while_closed(today, plan), sample.by_site
    sites = list(plan.check_intervals)
    lost = np.array([closed[every] for every in plan.check_intervals.values()])
    due = np.maximum(runs.checks[:, sites].sum(axis=0), 1e-9)
    worst = int(np.argmax(runs.skipped[:, sites].sum(axis=0) / due - lost))
    at_worst = share_of_tasks(runs.skipped[:, sites[worst]], runs.checks[:, sites[worst]])
    limit = Target("rounds_skipped", MANY_SKIPPED + float(lost[worst]))
    return may_drop + float(np.average(lost, weights=due)), Limited(limit, at_worst)


def found_at_usual_sites(plan: Scenario, sample: Sample) -> Limited | None:
    """Hot sites with short intervals of their own could carry the average, while the rest are hardly checked."""
    target, sites = plan.targets.found, list(plan.map.sites.values()) if plan.map else []
    usual = [site for site in plan.check_intervals if sites[site].every is None]
    if target is None or len(usual) in (0, len(plan.check_intervals)):
        return None
    floor = Target("found", round(max(target.share - LEEWAY, 0), 9), target.within)
    return Limited(floor, found_at(sample.by_site, usual))
