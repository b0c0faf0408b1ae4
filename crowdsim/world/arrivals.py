"""Poisson arrivals with a weekly pattern."""

import math

import numpy as np

from crowdsim.scenario.model import Arrivals
from crowdsim.scenario.units import HOUR, WEEK
from crowdsim.world.streams import Stream


def expected_arrivals(arrivals: Arrivals, starts: int, seconds: float) -> float:
    """How many are expected between time zero, which is `starts` into the week, and so many seconds later."""
    return PoissonArrivals(arrivals, starts, Stream(())).expected(seconds * 1000)


class PoissonArrivals:
    """A process of rate 1, stretched to the pattern. So more demand means the same arrivals, sooner."""

    def __init__(self, arrivals: Arrivals, starts: int, stream: Stream) -> None:
        self.stream = stream
        self.offset = starts * 1000
        self.steady = arrivals.by_hour is None and arrivals.by_day is None
        self.per_ms = arrivals.hourly / (HOUR * 1000)
        if not self.steady:
            self.by_hour = np.array(arrivals.week)
            self.by_end_of_hour = np.concatenate(([0], np.cumsum(self.by_hour)))
        self.reached = 0.0
        self.ahead = np.empty(0)

    def expected(self, time: float) -> float:
        return self.per_ms * time if self.steady else self._since_monday(self.offset + time) - self._at_time_zero

    def until(self, time: int) -> np.ndarray:
        """The times, in milliseconds, of those not yet given out that come before this one."""
        bound = self.expected(time)
        while self.reached < bound:
            missing = bound - self.reached
            points = self.stream.generator.standard_exponential(int(missing + 4 * math.sqrt(missing)) + 8)
            points[0] += self.reached
            np.cumsum(points, out=points)
            self.reached = float(points[-1])
            times = np.floor(self._stretch(points), out=points)
            self.ahead = np.concatenate((self.ahead, times)) if len(self.ahead) else times
        due = np.searchsorted(self.ahead, time)
        times, self.ahead = self.ahead[:due], self.ahead[due:]
        return times.astype(np.int64)

    @property
    def _at_time_zero(self) -> float:
        return self._since_monday(self.offset)

    def _since_monday(self, time: float) -> float:
        weeks, rest = divmod(time, WEEK * 1000)
        hour, part = divmod(rest / (HOUR * 1000), 1)
        return float(weeks * self.by_end_of_hour[-1] + self.by_end_of_hour[int(hour)] + part * self.by_hour[int(hour)])

    def _stretch(self, points: np.ndarray) -> np.ndarray:
        if self.steady:
            return points / self.per_ms
        weeks, rest = np.divmod(points + self._at_time_zero, self.by_end_of_hour[-1])
        hour = np.searchsorted(self.by_end_of_hour, rest, side="right") - 1  # never an hour of weight 0
        into_hour = np.minimum((rest - self.by_end_of_hour[hour]) / self.by_hour[hour] * HOUR * 1000, HOUR * 1000 - 1)
        return np.maximum((weeks * 168 + hour) * HOUR * 1000 + np.floor(into_hour) - self.offset, 0)
