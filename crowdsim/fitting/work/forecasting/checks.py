"""A scenario's waits against real ones: overall, by hour of the day and by class."""

from collections.abc import Iterable
from dataclasses import dataclass

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.work.forecasting.waits import Figures, Waits

CLOSE_ENOUGH = 1.15
CLOSE_ENOUGH_IN_A_PART = 1.5
SHARES = ("started_on_time", "abandoned")
FEWEST_IN_A_PART = 100
_SHARE_TOO_SMALL_TO_MATTER = 0.01
_WAIT_TOO_SHORT_TO_MATTER = 0.05  # of the time allowed for a start


@dataclass(frozen=True)
class Check:
    """One figure, real and forecast."""

    measure: str
    real: Estimate
    forecast: float
    factor: float  # by which a forecast may be out and still be close
    trifle: float  # a gap that is close whatever its factor

    def is_close(self, forecast: float) -> bool:
        """A share is judged by whichever is smaller, itself or the rest: 90% in time is not close to 99%."""
        real = self.real.mean
        if self.measure in SHARES and real > 0.5:
            real, forecast = 1 - real, 1 - forecast
        return abs(forecast - real) <= self.trifle or real / self.factor <= forecast <= real * self.factor

    @property
    def verdict(self) -> str:
        """Met if it is close. Otherwise it is missed, unless chance could explain the gap."""
        assert self.real.low is not None and self.real.high is not None
        if self.is_close(self.forecast):
            return "met"
        return "unclear" if self.real.low <= self.forecast <= self.real.high else "missed"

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
        return worst(check.verdict for check in self.checks)

    @property
    def real(self) -> Figures:
        return Figures(*(check.real.mean for check in self.checks))

    @property
    def forecast(self) -> Figures:
        return Figures(*(check.forecast for check in self.checks))

    def is_close(self, forecast: Figures) -> bool:
        return all(check.is_close(value) for check, value in zip(self.checks, forecast, strict=True))


@dataclass(frozen=True)
class Comparison:
    """Hours and classes with too few real tasks to judge are left out."""

    overall: Part
    by_hour: dict[int, Part]
    by_class: dict[str, Part]


def worst(verdicts: Iterable[str]) -> str:
    return max(verdicts, key=("met", "unclear", "missed").index)


def compare(real: Waits, simulated: Waits, classes: list[str], within: float) -> Comparison:
    def check(measure: str, real: Estimate, forecast: float, factor: float) -> Check:
        if measure in SHARES:
            return Check(measure, real.within(0, 1), forecast, factor, _SHARE_TOO_SMALL_TO_MATTER)
        return Check(measure, real, forecast, factor, _WAIT_TOO_SHORT_TO_MATTER * within)

    def part(real: Waits, simulated: Waits, factor: float) -> Part:
        figures = zip(Figures._fields, real.estimates(within), simulated.figures(within), strict=True)
        return Part(len(real), [check(*figure, factor) for figure in figures])

    by_hour = {
        hour: part(own, simulated.in_hour(hour), CLOSE_ENOUGH_IN_A_PART)
        for hour in range(24)
        if len(own := real.in_hour(hour)) >= FEWEST_IN_A_PART
    }
    by_class = {
        name: part(own, simulated.of_class(number), CLOSE_ENOUGH_IN_A_PART)
        for number, name in enumerate(classes)
        if len(own := real.of_class(number)) >= FEWEST_IN_A_PART and len(classes) > 1
    }
    return Comparison(part(real, simulated, CLOSE_ENOUGH), by_hour, by_class)
