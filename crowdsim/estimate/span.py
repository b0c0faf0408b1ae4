"""Whether the measured part of a run is a fair sample of the week, for which costs and counts are quoted."""

import math

from crowdsim.scenario.model import Arrivals, Demand, Scenario, Shift
from crowdsim.scenario.values.units import DAY, HOUR, WEEK, milliseconds
from crowdsim.world.arrivals import expected_arrivals


def periods(scenario: Scenario) -> float:
    """Costs and counts are quoted for a week, or for a batch: this is how many of them a run measures."""
    return 1.0 if scenario.is_batch else ((scenario.duration or 0) - scenario.warmup) / WEEK


def tasks_bias(scenario: Scenario) -> float:
    """The measured tasks, scaled to a week, over those of a true week, less 1: 0.4 is 40% too many.

    Of several sources of tasks, it is that of the one which is furthest out.
    """
    return max((_bias(scenario, demand) for demand in scenario.tasks.demands), key=abs, default=0.0)


def _bias(scenario: Scenario, demand: Demand) -> float:
    duration = scenario.duration or 0
    if demand.arrivals:
        return _measured(scenario, demand.arrivals) / periods(scenario) / (168 * demand.arrivals.hourly) - 1
    if not demand.every:
        return 0.0
    intervals = [demand.every]
    if demand.checks_sites and scenario.map:
        intervals = [one.every for one in scenario.map.checks(demand.every)]
    before, in_all = (
        sum(math.ceil(milliseconds(end) / milliseconds(every)) for every in intervals)
        for end in (scenario.warmup, duration)
    )
    return (in_all - before) / math.fsum((duration - scenario.warmup) / every for every in intervals) - 1


def presence_bias(scenario: Scenario, name: str) -> float:
    """Likewise a group's rostered hours, or its walk-ins."""
    group = scenario.predictors[name]
    if group.arrivals:
        measured, a_week = _measured(scenario, group.arrivals), 168 * group.arrivals.hourly
    else:
        shifts = (group.shifts or {}).values()
        since, until = scenario.starts + scenario.warmup, scenario.starts + (scenario.duration or 0)
        measured = sum(one.staff * (_hours_until(one, until) - _hours_until(one, since)) for one in shifts)
        a_week = sum(one.staff * one.hours_a_week for one in shifts)
    return measured / periods(scenario) / a_week - 1 if a_week and not scenario.is_batch else 0.0


def _measured(scenario: Scenario, arrivals: Arrivals) -> float:
    """Count the arrivals in the measured span. Growth is meant, and so is no bias."""
    steady = arrivals.model_copy(update={"growth": None})
    before, in_all = (
        expected_arrivals(steady, scenario.starts, time) for time in (scenario.warmup, scenario.duration or 0)
    )
    return in_all - before


def _hours_until(shift: Shift, time: float) -> float:
    """Of one post, since the first shift of the week before."""
    spans = (divmod(time + WEEK - day * DAY - shift.start, WEEK) for day in shift.days)
    return sum(weeks * shift.length + min(rest, shift.length) for weeks, rest in spans) / HOUR
