"""A scenario's waits against real ones: overall, by hour of the day and by class."""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.work.forecasting.waits import Figures, Waits

CLOSE_ENOUGH = 1.15
CLOSE_ENOUGH_IN_A_PART = 1.5
SHARES = ("started_on_time", "abandoned")
FEWEST_IN_A_PART = 100
_SHARE_TOO_SMALL_TO_MATTER = 0.01
_WAIT_TOO_SHORT_TO_MATTER = 0.05  # of the time allowed for a start


class _Leeway(NamedTuple):
    factor: float
    intervals: float  # half widths of the real figure's


# A forecast carries the chance of the days that it was fitted on, about as much again as that of the real figure.
_OVERALL = _Leeway(CLOSE_ENOUGH, math.sqrt(2))
# Among many hours and classes, some would be outside that by chance alone.
_IN_A_PART = _Leeway(CLOSE_ENOUGH_IN_A_PART, 2)


@dataclass(frozen=True)
class Check:
    """One figure, real and forecast."""

    measure: str
    real: Estimate
    forecast: float
    factor: float  # by which a forecast may be out and still be close
    trifle: float  # a gap that is close whatever its factor
    chance: float  # a gap that chance could explain

    def is_close(self, forecast: float) -> bool:
        """A share is judged by whichever is smaller, itself or the rest: 90% in time is not close to 99%."""
        real = self.real.mean
        if self.measure in SHARES and real > 0.5:
            real, forecast = 1 - real, 1 - forecast
        return abs(forecast - real) <= self.trifle or real / self.factor <= forecast <= real * self.factor

    @property
    def verdict(self) -> str:
        """Met if it is close. Otherwise it is missed, unless chance could explain the gap."""
        if self.is_close(self.forecast):
            return "met"
        return "unclear" if abs(self.forecast - self.real.mean) <= self.chance else "missed"

    @property
    def is_hopeful(self) -> bool:
        return (self.forecast > self.real.mean) == (self.measure == "started_on_time")


@dataclass(frozen=True)
class Part:
    """The four figures of some tasks."""

    tasks: int
    checks: list[Check]

    @property
    def verdict(self) -> str:
        return max((check.verdict for check in self.checks), key=("met", "unclear", "missed").index)

    @property
    def real(self) -> Figures:
        return Figures(*(check.real.mean for check in self.checks))

    @property
    def forecast(self) -> Figures:
        return Figures(*(check.forecast for check in self.checks))

    def is_close(self, forecast: Figures) -> bool:
        return all(check.is_close(value) for check, value in zip(self.checks, forecast, strict=True))

    def misses_shared_with(self, forecast: Figures) -> list[Check]:
        """Give the figures that are missed, and that this other forecast misses too, on the same side."""
        pairs = [(check, replace(check, forecast=value)) for check, value in zip(self.checks, forecast, strict=True)]
        missed = [(own, other) for own, other in pairs if own.verdict == other.verdict == "missed"]
        return [own for own, other in missed if own.is_hopeful == other.is_hopeful]


@dataclass(frozen=True)
class Comparison:
    """Hours and classes with too few real tasks to judge are left out."""

    overall: Part
    by_hour: dict[int, Part]
    by_class: dict[str, Part]


def compare(real: Waits, simulated: Waits, classes: list[str], within: float) -> Comparison:
    def part(real: Waits, simulated: Waits, leeway: _Leeway) -> Part:
        figures = zip(Figures._fields, real.estimates(within), simulated.figures(within), strict=True)
        return Part(len(real), [_check(*figure, leeway, within) for figure in figures])

    by_hour = {
        hour: part(own, simulated.in_hour(hour), _IN_A_PART)
        for hour in range(24)
        if len(own := real.in_hour(hour)) >= FEWEST_IN_A_PART
    }
    by_class = {
        name: part(own, simulated.of_class(number), _IN_A_PART)
        for number, name in enumerate(classes)
        if len(own := real.of_class(number)) >= FEWEST_IN_A_PART and len(classes) > 1
    }
    return Comparison(part(real, simulated, _OVERALL), by_hour, by_class)


def _check(measure: str, real: Estimate, forecast: float, leeway: _Leeway, within: float) -> Check:
    assert real.high is not None
    chance = leeway.intervals * (real.high - real.mean)
    if measure in SHARES:
        return Check(measure, real.within(0, 1), forecast, leeway.factor, _SHARE_TOO_SMALL_TO_MATTER, chance)
    return Check(measure, real, forecast, leeway.factor, _WAIT_TOO_SHORT_TO_MATTER * within, chance)
