"""The tasks left open in one run, and how fast their number grows."""

import math

import numpy as np

from crowdsim.analysis.measuring.patrols import is_check
from crowdsim.dispatch import rules
from crowdsim.engines.records import Records
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.remembering import remembered
from crowdsim.scenario.values.units import DAY, WEEK, milliseconds
from crowdsim.world.clock import NEVER


def backlog_values(records: Records, tasks: slice | np.ndarray, lag: float | None) -> dict[str, float]:
    """Count these tasks' `backlog` at the end and, if there is a `lag`, its growth and the arrivals over that time."""
    scenario, arrived = records.scenario, records.tasks["arrived"][tasks]
    closed = np.where(records.outcomes["reason"][tasks] == rules.UNFINISHED, NEVER, records.outcomes["closed"][tasks])
    end = milliseconds(scenario.duration) if scenario.duration else records.end
    backlog = int(np.count_nonzero(closed > end))
    if lag is None:
        return {"backlog": backlog}
    if scenario.map:  # a site has one open check at most, so checks never pile up
        can_pile_up = ~is_check(records)[tasks]
        arrived, closed = arrived[can_pile_up], closed[can_pile_up]
    earlier = end - milliseconds(lag)
    before = int(np.searchsorted(arrived, earlier))
    growth = int(np.count_nonzero(closed > end) - np.count_nonzero(closed[:before] > earlier))
    return {"backlog": backlog, "backlog_growth": growth, "arrivals_between": len(arrived) - before}


def lag_after_opening_backlog(records: Records, lag: float | None) -> float | None:
    """Return the lag, or None if the opening backlog was still being cleared when that time began.

    Other work queues up behind it meanwhile, which is no sign of too few people. The load still shows a real overload.
    """
    opening = records.outcomes[: records.scenario.opening_backlog]
    if lag is None or not len(opening):
        return lag
    return lag if opening["closed"].max() <= milliseconds((records.scenario.duration or 0) - lag) else None


@remembered
def growth_lag(scenario: Scenario) -> float | None:
    """Choose the time over which a backlog's growth is measured: about half the measured span, in whole cycles.

    A service that keeps up still needs one cycle to fill with its usual backlog, so a run of under two has no lag.
    """
    if scenario.is_batch or scenario.duration is None:
        return None
    span, cycle = scenario.duration - scenario.warmup, cycle_of(scenario)
    if cycle is None:
        return span / 2
    cycles = min(max(1, round(span / 2 / cycle)), math.floor(scenario.duration / cycle) - 1)
    return cycles * cycle if cycles > 0 else None


def cycle_of(scenario: Scenario) -> float | None:
    """Find the time after which demand and staffing repeat. It is None if neither ever changes."""
    streams = [demand.arrivals for demand in scenario.tasks.demands]
    streams += [group.arrivals for group in scenario.predictors.values()]
    cycles = [demand.every for demand in scenario.tasks.demands if demand.every]
    for week in (stream.week for stream in streams if stream):
        if min(week) < max(week):
            cycles.append(DAY if week[24:] == week[:-24] else WEEK)
    cycles += [DAY if len(team.shift.days) == 7 else WEEK for team in scenario.teams if team.shift and team.can_come]
    return math.lcm(*map(milliseconds, cycles)) / 1000 if cycles else None
