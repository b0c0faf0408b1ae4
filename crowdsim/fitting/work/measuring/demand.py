"""When tasks arrive, and how much whole days differ."""

from dataclasses import replace

import numpy as np
from scipy.stats import chi2

from crowdsim.fitting.work.log import Flags, WorkLog
from crowdsim.tables.arrivals import Weekly, hour_of_week, weekly_from_times
from crowdsim.week import DAY, HOUR

_FEWEST_FOR_OWN_PATTERN = 500
_RECENT_DAYS = 28


def weekly_demand(log: WorkLog) -> Weekly:
    return _weekly(log, np.ones(len(log), bool))


def demand_of_class(log: WorkLog, task_class: int, whole: Weekly) -> Weekly:
    """A class with too few tasks to show a pattern of its own follows that of the whole."""
    own = log.task_class == task_class
    if own.sum() >= _FEWEST_FOR_OWN_PATTERN:
        return _weekly(log, own)
    return part_of(whole, max(float(own.sum()), 0.5) / len(log))  # a class may be new in the later half of a log


def part_of(whole: Weekly, share: float) -> Weekly:
    return replace(whole, per_hour=whole.per_hour * share, arrivals=whole.arrivals * share)


def day_to_day(log: WorkLog) -> float:
    """Give the standard deviation of a day's rate over its weekday's mean, beyond what Poisson arrivals would show.

    A count with mean m and such a deviation s has variance m + (s m)². It is 0 unless Pearson's test shows more.
    """
    dates = log.dates[1:-1]  # the first and the last may be cut short
    counts = np.bincount((log.arrived // DAY).astype(int) - log.dates[0])[dates - log.dates[0]]
    weekday = hour_of_week(dates.astype(float) * DAY) // 24
    weeks = np.bincount(weekday, minlength=7)[weekday]
    usual = np.bincount(weekday, counts, 7)[weekday] / weeks
    used = (weeks > 1) & (usual > 0)
    squares, usual, freedom = (counts - usual)[used] ** 2, usual[used], 1 - 1 / weeks[used]
    if not used.any() or np.sum(squares / usual) < chi2.ppf(0.95, freedom.sum()):
        return 0.0
    return float(np.sqrt(max(np.sum(squares - freedom * usual), 0) / np.sum(freedom * usual**2)))


def recent_change(log: WorkLog) -> float | None:
    """Give the demand of the last four weeks over that of the whole log, less 1, if the log has eight weeks."""
    if log.span < 2 * _RECENT_DAYS:
        return None
    recent = log.take(log.arrived >= (log.dates[-1] + 1 - _RECENT_DAYS) * DAY)
    return weekly_demand(recent).per_hour / weekly_demand(log).per_hour - 1


def _weekly(log: WorkLog, counted: Flags) -> Weekly:
    weekly = weekly_from_times(log.arrived, counted.astype(float), log.missing_dates)
    assert weekly is not None
    if weekly.by_hour:
        return weekly
    # The shifts of even a single day follow its hours, so its demand must too.
    hours = (log.arrived // HOUR).astype(int)
    covered = np.bincount(np.arange(hours[0], hours[-1] + 1) % 24, minlength=24)
    rates = np.bincount(hours[counted] % 24, minlength=24) / np.maximum(covered, 1)
    return replace(weekly, per_hour=float(rates.mean()), by_hour=(rates / rates.mean()).tolist())
