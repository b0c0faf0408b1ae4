"""Weekly patterns of arrivals, from timestamps or from counts by weekday and hour."""

from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.recorded import Floats
from crowdsim.scenario.units import HOUR

_HOURS_A_WEEK = 168
_FIRST_HOUR = 72  # time is counted from a Thursday
_FEWEST_FOR_A_PATTERN = 48
_WEEKS_FOR_WEEKDAYS = 4
_TOO_MANY_TO_MISS = 5  # arrivals expected: none comes with a chance of exp(-5), under 1%


@dataclass(frozen=True)
class Weekly:
    """The mean rate over a week, and relative weights (which average 1) where the data can bear them."""

    per_hour: float
    by_hour: list[float] | None
    by_day: list[float] | None
    arrivals: float
    days: float


@dataclass(frozen=True)
class Demand:
    """A file of arriving tasks, as it was read."""

    file: str
    columns: list[str]
    weekly: Weekly
    warnings: list[str]


def hour_of_week(clock: Floats) -> np.ndarray:
    """From 0 on Monday at 00:00, for seconds since 1970."""
    return ((clock // HOUR + _FIRST_HOUR) % _HOURS_A_WEEK).astype(int)


def weekly_from_times(clock: Floats, counts: Floats | None = None) -> Weekly | None:
    """The record covers whole days, unless its first or last day is too empty at that end to be whole."""
    if not len(clock):
        return None
    arrived = np.bincount(hour_of_week(clock), counts, minlength=_HOURS_A_WEEK).reshape(7, 24)
    first, last = int(clock.min() // HOUR), int(clock.max() // HOUR)
    since, until = first // 24 * 24, (last // 24 + 1) * 24
    usual = arrived.sum(axis=0) / ((until - since) / 24)
    if usual[: first - since].sum() > _TOO_MANY_TO_MISS:
        since = first
    if usual[last % 24 + 1 :].sum() > _TOO_MANY_TO_MISS:
        until = last + 1
    weeks, rest = divmod(until - since, _HOURS_A_WEEK)
    observed = weeks + np.bincount(hour_of_week(HOUR * (since + np.arange(rest, dtype=float))), minlength=_HOURS_A_WEEK)
    return weekly(arrived.astype(float), observed.reshape(7, 24).astype(float))


def weekly(arrived: Floats, observed: Floats, *, typical: bool = False) -> Weekly:
    """From the arrivals in, and the hours observed of, each [weekday, hour]. A `typical` week is taken as it is."""
    with np.errstate(invalid="ignore"):
        hours = np.nan_to_num(arrived.sum(axis=0) / observed.sum(axis=0))
        exposure = observed @ (hours / hours.mean())  # in average hours, so that a day seen in part is not misjudged
        days = arrived.sum(axis=1) / exposure
    per_hour = float(np.average(np.nan_to_num(days), weights=np.minimum(exposure, 24)))
    enough = typical or arrived.sum() >= _FEWEST_FOR_A_PATTERN
    weeks = observed.mean()
    by_hour = hours / hours.mean() if enough and 7 * weeks >= 2 - 1e-9 else None
    # In a short record one holiday or one busy day would pass for a weekly habit, but days that are shut are plain.
    plain = typical or weeks >= _WEEKS_FOR_WEEKDAYS or days.min() < per_hour / 2
    by_day = days / per_hour if enough and plain and not np.isnan(days).any() else None
    return Weekly(
        per_hour,
        None if by_hour is None else by_hour.tolist(),
        None if by_day is None else by_day.tolist(),
        float(arrived.sum()),
        float(7 * weeks),
    )
