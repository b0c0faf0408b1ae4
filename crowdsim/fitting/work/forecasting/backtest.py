"""Fit on one part of a log, and forecast the waits of a later part."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from crowdsim.execution.compute import Compute
from crowdsim.fitting.work.draft import WorkDraft
from crowdsim.fitting.work.forecasting.calibration import calibrate, most_away
from crowdsim.fitting.work.forecasting.checks import Comparison, compare
from crowdsim.fitting.work.forecasting.erlang_a import ErlangA, erlang_a
from crowdsim.fitting.work.forecasting.waits import Figures, Waits, simulated_waits
from crowdsim.fitting.work.log import WorkLog
from crowdsim.fitting.work.measuring.presence import SLOT, SLOTS_A_DAY
from crowdsim.fitting.work.measuring.service import Service, measure_service
from crowdsim.week import DAY, HOUR

FEWEST_DAYS, FEWEST_IN_A_HALF = 12, 100


class Rivals(NamedTuple):
    """The simpler forecasts."""

    erlang_a: Figures
    same_as_before: Figures


@dataclass(frozen=True)
class WaitsBacktest:
    """The forecast of the later days' waits from the earlier days alone."""

    split: int  # the first of the later days, since 1970
    comparison: Comparison
    rivals: Rivals
    rivals_by_hour: dict[int, Rivals]
    hindsight: Figures  # the same forecast, but with the later days' real demand and shifts

    @property
    def verdict(self) -> str:
        """Met, missed or unclear: the worst of the four figures' verdicts."""
        return self.comparison.overall.verdict


def halves(log: WorkLog) -> tuple[WorkLog, WorkLog] | None:
    """Cut the log at the midnight nearest its middle, unless either half would be too small."""
    is_earlier = log.arrived < _middle(log.dates[0], log.dates[-1]) * DAY
    timed = log.ended > log.started
    if log.span < FEWEST_DAYS or min(np.sum(timed & is_earlier), np.sum(timed & ~is_earlier)) < FEWEST_IN_A_HALF:
        return None
    return log.take(is_earlier), log.take(~is_earlier)


def _middle(first: int, last: int) -> int:
    return int(first + last + 1) // 2


def backtest(earlier: WorkLog, later: WorkLog, within: float, compute: Compute) -> WaitsBacktest:
    before, real = Waits.of_log(earlier), Waits.of_log(later)
    draft, simulated = calibrate(WorkDraft(earlier, measure_service(earlier), within), before, compute)
    comparison = compare(real, simulated, later.classes, within)
    erlang = erlang_forecast(draft.service, before)
    hour_of_slot = np.arange(7 * SLOTS_A_DAY) * SLOT % DAY // HOUR
    informed = replace(draft, service=draft.service.with_demand_of(later).with_people_of(later))
    return WaitsBacktest(
        _middle(earlier.dates[0], later.dates[-1]),
        comparison,
        Rivals(erlang.figures(within), before.figures(within)),
        {
            hour: Rivals(erlang.figures(within, hour_of_slot == hour), before.in_hour(hour).figures(within))
            for hour in comparison.by_hour
        },
        simulated_waits(informed.scenario(), compute).recorded_as(real).figures(within),
    )


def erlang_forecast(service: Service, before: Waits) -> ErlangA:
    """Erlang A gets the same demand and posts, with all classes as one.

    To be fair to it, its time away is calibrated to the earlier mean wait too, wherever that can be done.
    """
    wait, leavers = float(np.nanmean(before.wait)), before.abandoned.mean()
    patience = max(wait / leavers, 1e-3) if leavers else math.inf
    rates = np.repeat(service.demand.rates, HOUR // SLOT) / HOUR

    def with_away(away: float) -> ErlangA:
        return erlang_a(rates, service.posts.ravel(), service.mean_service + away, patience)

    def excess(away: float) -> float:
        return min(with_away(away).figures(0).wait_mean, 10 * wait + 1) - wait

    if excess(0) < 0 < excess(most := most_away(service)):
        return with_away(brentq(excess, 0, most, xtol=0.001 * service.mean_service))
    return with_away(service.mean_away)
