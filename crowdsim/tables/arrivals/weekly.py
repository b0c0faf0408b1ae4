"""Weekly patterns of arrivals, from timestamps or from counts by weekday and hour."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from crowdsim.week import HOUR

Floats = NDArray[np.float64]

TOO_MANY_TO_MISS = 5
"""Where so many arrivals are expected, none comes with a chance of exp(-5), which is under 1%."""

_HOURS_A_WEEK = 168
_FIRST_HOUR = 72  # time is counted from a Thursday
_FEWEST_FOR_A_PATTERN = 48
_WEEKS_FOR_WEEKDAYS = 4
_BEYOND_CHANCE = 3  # standard deviations


@dataclass(frozen=True)
class Weekly:
    """The mean rate over a week, and relative weights (which average 1) where the data can bear them.

    `by_week` has 24 weights for each day from Monday. It is there only where the days differ in their shape, and then
    stands in place of the other two.
    """

    per_hour: float
    by_hour: list[float] | None
    by_day: list[float] | None
    by_week: list[list[float]] | None
    arrivals: float
    days: float

    @property
    def rates(self) -> list[float]:
        """The arrivals expected in each of the week's 168 hours, from Monday 00:00."""
        weights = np.ravel(self.by_week or np.outer(self.by_day or [1.0] * 7, self.by_hour or [1.0] * 24))
        return (self.per_hour * weights / weights.mean()).tolist()


def hour_of_week(clock: Floats) -> np.ndarray:
    """From 0 on Monday at 00:00, for seconds since 1970."""
    return ((clock // HOUR + _FIRST_HOUR) % _HOURS_A_WEEK).astype(int)


def weekly_from_times(clock: Floats, counts: Floats | None = None, missing: ArrayLike = ()) -> Weekly | None:
    """The pattern of these arrivals, leaving out the `missing` dates, which are days since 1970.

    The record covers whole days, unless its first or last day is too empty at that end to be whole.
    """
    if not len(clock):
        return None
    hour = hour_of_week(clock)
    arrived = np.bincount(hour, counts, minlength=_HOURS_A_WEEK).reshape(7, 24).astype(float)
    first, last = int(clock.min() // HOUR), int(clock.max() // HOUR)
    since, until = first // 24 * 24, (last // 24 + 1) * 24
    days = (until - since) / 24 - np.size(missing)

    def is_cut_off(weekday: int, hours: slice) -> bool:
        # With a week or more on either side, that weekday's own hours are known.
        usual = arrived[weekday] / (days / 7) if days > 14 else arrived.sum(axis=0) / days
        return bool(usual[hours].sum() > TOO_MANY_TO_MISS)

    if is_cut_off(hour[np.argmin(clock)] // 24, slice(first - since)):
        since = first
    if is_cut_off(hour[np.argmax(clock)] // 24, slice(last % 24 + 1, None)):
        until = last + 1
    weeks, rest = divmod(until - since, _HOURS_A_WEEK)
    observed = weeks + np.bincount(hour_of_week(HOUR * (since + np.arange(rest, dtype=float))), minlength=_HOURS_A_WEEK)
    unseen = np.bincount(hour_of_week(24.0 * HOUR * np.asarray(missing)) // 24, minlength=7)
    return weekly(arrived, (observed.reshape(7, 24) - unseen[:, None]).astype(float))


def weekly(arrived: Floats, observed: Floats, *, typical: bool = False) -> Weekly:
    """From the arrivals in, and the hours observed of, each [weekday, hour]. A `typical` week is taken as it is."""
    with np.errstate(invalid="ignore"):
        hours = np.nan_to_num(arrived.sum(axis=0) / observed.sum(axis=0))
        shape = hours / hours.mean()
        exposure = observed @ shape  # in average hours, so that a day seen in part is not misjudged
        days = arrived.sum(axis=1) / exposure
    per_hour = float(np.average(np.nan_to_num(days), weights=np.minimum(exposure, 24)))
    enough = typical or arrived.sum() >= _FEWEST_FOR_A_PATTERN
    weeks = observed.mean()
    by_hour = shape if enough and 7 * weeks >= 2 - 1e-9 else None
    # In a short record one holiday or one busy day would pass for a weekly habit, but days that are shut are plain.
    plain = typical or np.median(observed) >= _WEEKS_FOR_WEEKDAYS or days.min() < per_hour / 2
    by_day = days / per_hour if enough and plain and not np.isnan(days).any() else None

    by_week = None
    if enough and observed.all():
        if_alike = observed * np.outer(days, shape)
        has_shut_hours = if_alike[arrived == 0].sum() > arrived.sum() / 20
        shapes_differ = not np.allclose(arrived, if_alike) if typical else _differ(arrived, if_alike)
        if shapes_differ and (plain or has_shut_hours):
            rates = arrived / observed
            per_hour = float(rates.mean())
            by_week = rates / per_hour
    return Weekly(
        per_hour,
        None if by_hour is None else by_hour.tolist(),
        None if by_day is None else by_day.tolist(),
        None if by_week is None else by_week.tolist(),
        float(arrived.sum()),
        float(7 * weeks),
    )


def _differ(arrived: Floats, expected: Floats) -> bool:
    """Whether the days differ in shape by more than chance. Otherwise, 168 separate rates would only add noise.

    It is Pearson's test. Each Poisson count adds 2 + 1 / expected to the statistic's variance, which matters where
    counts are small.
    """
    used = expected > 0
    freedom = (used.any(axis=1).sum() - 1) * (used.any(axis=0).sum() - 1)
    statistic = np.sum((arrived[used] - expected[used]) ** 2 / expected[used])
    return bool(statistic > freedom + _BEYOND_CHANCE * np.sqrt(2 * freedom + np.sum(1 / expected[used])))
