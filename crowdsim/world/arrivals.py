"""Poisson arrivals with a weekly pattern."""

import math
from typing import Any

import numpy as np

from crowdsim.scenario.model import Arrivals
from crowdsim.scenario.values.units import DAY, HOUR, WEEK, YEAR
from crowdsim.world.streams import Stream

DAY_MS = DAY * 1000
LEAST_DAY = 1e-12  # as a share of the usual rate
MOST_DAY = 1e12


def expected_arrivals(arrivals: Arrivals, starts: int, seconds: float) -> float:
    """Return how many are expected between time zero, which is `starts` into the week, and so many seconds later."""
    return poisson_arrivals(arrivals, starts, Stream(()), days=None).expected(seconds * 1000)


def poisson_arrivals(arrivals: Arrivals, starts: int, stream: Stream, days: Stream | None) -> "PoissonArrivals":
    """Streams that share `days` have their busy days together. With None, every day is an average one."""
    if arrivals.growth or (arrivals.day_to_day and days):
        return VaryingArrivals(arrivals, starts, stream, days)
    return PoissonArrivals(arrivals, starts, stream)


class PoissonArrivals:
    """A process of rate 1, stretched to the pattern. So more demand means the same arrivals, sooner."""

    def __init__(self, arrivals: Arrivals, starts: int, stream: Stream) -> None:
        self.stream = stream
        self.offset = starts * 1000
        self.steady = not arrivals.has_pattern
        self.per_ms = arrivals.hourly / (HOUR * 1000)
        if not self.steady:
            self.by_hour = np.array(arrivals.week)
            self.by_end_of_hour = np.concatenate(([0], np.cumsum(self.by_hour)))
        self.reached = 0.0
        self.ahead = np.empty(0)

    def expected(self, time: Any) -> Any:
        return self.per_ms * time if self.steady else self._since_monday(self.offset + time) - self._at_time_zero

    def until(self, time: int) -> np.ndarray:
        """The times, in milliseconds, of those not yet given out that come before this one."""
        bound = self.expected(time)
        while self.reached < bound:
            points = self._more_points(bound)
            times = np.floor(self._stretch(points), out=points)
            self.ahead = np.concatenate((self.ahead, times)) if len(self.ahead) else times
        due = np.searchsorted(self.ahead, time)
        times, self.ahead = self.ahead[:due], self.ahead[due:].copy()  # a view would keep them all
        return times.astype(np.int64)

    def _more_points(self, bound: float) -> np.ndarray:
        missing = bound - self.reached
        points = self.stream.generator.standard_exponential(int(missing + 4 * math.sqrt(missing)) + 8)
        points[0] += self.reached
        np.cumsum(points, out=points)
        self.reached = float(points[-1])
        return points

    @property
    def _at_time_zero(self) -> float:
        return self._since_monday(self.offset)

    def _since_monday(self, time: Any) -> Any:
        """This takes one time, or an array of them."""
        weeks, rest = divmod(time, WEEK * 1000)
        hour, part = divmod(rest / (HOUR * 1000), 1)
        hour = np.int64(hour)
        return weeks * self.by_end_of_hour[-1] + self.by_end_of_hour[hour] + part * self.by_hour[hour]

    def _stretch(self, points: np.ndarray) -> np.ndarray:
        if self.steady:
            return points / self.per_ms
        weeks, rest = np.divmod(points + self._at_time_zero, self.by_end_of_hour[-1])
        hour = np.searchsorted(self.by_end_of_hour, rest, side="right") - 1  # never an hour of weight 0
        into_hour = np.minimum((rest - self.by_end_of_hour[hour]) / self.by_hour[hour] * HOUR * 1000, HOUR * 1000 - 1)
        return np.maximum((weeks * 168 + hour) * HOUR * 1000 + np.floor(into_hour) - self.offset, 0)


class VaryingArrivals(PoissonArrivals):
    """The same, with each calendar day's rate multiplied by its growth and by a draw of how busy it is."""

    def __init__(self, arrivals: Arrivals, starts: int, stream: Stream, days: Stream | None) -> None:
        super().__init__(arrivals, starts, stream)
        self.arrivals, self.days = arrivals, days
        self.midnights = np.zeros(1)

    def expected(self, time: Any) -> Any:
        if time >= self.midnights[-1]:
            self._tabulate(int(time // DAY_MS) + 2)
        day = np.searchsorted(self.midnights, time, side="right") - 1
        return self.actual_by[day] + (super().expected(time) - self.usual_by[day]) * self.factors[day]

    def until(self, time: int) -> np.ndarray:
        """The points ahead are kept unstretched, since the days that they fall on may not have been drawn."""
        bound = self.expected(time)
        while self.reached < bound:
            self.ahead = np.concatenate((self.ahead, self._more_points(bound)))
        due = np.searchsorted(self.ahead, bound)
        points, self.ahead = self.ahead[:due], self.ahead[due:]
        day = np.searchsorted(self.actual_by, points, side="right") - 1
        usual = self.usual_by[day] + (points - self.actual_by[day]) / self.factors[day]
        times = np.clip(np.floor(self._stretch(usual)), self.midnights[day], self.midnights[day + 1] - 1)
        return np.minimum(times, time - 1).astype(np.int64)

    def _tabulate(self, days: int) -> None:
        """Work out the arrivals expected by each midnight, on usual days and on these. The first day may be short."""
        self.midnights = np.maximum(np.arange(days + 1) * float(DAY_MS) - self.offset % DAY_MS, 0)
        middles = (self.midnights[:-1] + self.midnights[1:]) / 2
        factors = (1 + (self.arrivals.growth or 0)) ** (middles / (YEAR * 1000))
        if self.arrivals.day_to_day and self.days:
            from scipy.special import gammaincinv  # slow to import, and seldom needed

            shape = max(self.arrivals.day_to_day, 1e-6) ** -2
            quantiles = Stream(self.days.name).generator.random(days)  # afresh, so that all who share it agree
            factors *= gammaincinv(shape, quantiles) / shape
        self.factors = np.clip(factors, LEAST_DAY, MOST_DAY)
        self.usual_by = super().expected(self.midnights)
        self.actual_by = np.concatenate(([0], np.cumsum(np.diff(self.usual_by) * self.factors)))
