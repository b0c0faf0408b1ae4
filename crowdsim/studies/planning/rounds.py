"""Rounds on a map: the intervals that a plan tries, and the checks that no number of posts can save."""

import numpy as np

from crowdsim.estimate.capacity import on_duty
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.units import DAY, HOUR, MINUTE, WEEK, format_duration

# Each divides a week, so that a rota can repeat.
_INTERVALS = (*(minutes * MINUTE for minutes in (5, 10, 15, 30)), *(hours * HOUR for hours in (1, 2, 3, 4, 6, 8, 12)))
_INTERVALS += (DAY, 42 * HOUR, 56 * HOUR, 84 * HOUR, WEEK)
_MOST_CHECKS = 8  # of a site, within the time that trouble may take to find


def interval_values(scenario: Scenario) -> dict[str, list[str]]:
    """Give the key of the time between checks and the values to try, if `found` limits it.

    With no such target, the cheapest plan would be never to look. A site's own `every` stays as it is.
    """
    target, places = scenario.targets.found, scenario.map
    if not (target and places) or all(site.every for site in places.sites.values() if site.weight):
        return {}
    name = next(one.name for one in scenario.task_classes if one.checks_sites)
    key = "tasks.every" if scenario.tasks.checks_sites else f"tasks.classes.{name}.every"
    fitting = [every for every in _INTERVALS if every <= min(target.within, (scenario.duration or 0) / 4)]
    return {key: [format_duration(every) for every in fitting if every * _MOST_CHECKS >= fitting[-1]]}


def skipped_while_closed(today: Scenario, plan: Scenario) -> float:
    """Work out the share of the plan's checks that follow a whole interval in which nobody is on duty today."""
    checks = [one.name for one in today.task_classes if one.checks_sites]
    teams = [team for team in today.teams if team.can_come and any(team.group.skill(name) for name in checks)]
    is_open = np.any([on_duty(team) for team in teams], axis=0) if teams else np.ones(WEEK // MINUTE, bool)
    open_so_far = np.concatenate(([0], np.cumsum(is_open)))
    skipped = due = 0
    for every, sites in zip(*np.unique(list(plan.check_intervals.values()), return_counts=True), strict=True):
        times = np.arange(0, plan.duration or 0, every)
        weeks, into_week = np.divmod((plan.starts + times) / MINUTE, len(is_open))
        open_minutes = weeks * open_so_far[-1] + np.interp(into_week, range(len(open_so_far)), open_so_far)
        is_measured = times[1:] >= plan.warmup
        skipped += sites * np.count_nonzero((np.diff(open_minutes) == 0) & is_measured)
        due += sites * np.count_nonzero(times >= plan.warmup)
    return float(skipped / due) if due else 0.0
