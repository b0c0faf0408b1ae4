"""The keys of a stream of tasks or of walk-ins."""

import math
from typing import Annotated

from pydantic import AfterValidator, PlainSerializer, PlainValidator, WithJsonSchema

from crowdsim.errors import BadValue, shown
from crowdsim.scenario.remembering import remembered
from crowdsim.scenario.values.fields import (
    Amount,
    Section,
    Share,
    Text,
    Weight,
)
from crowdsim.scenario.values.units import LARGEST, parse_number, typed
from crowdsim.week import DAY_NAMES


def _weights(size: int, order: str) -> AfterValidator:
    def check(weights: tuple[float, ...]) -> tuple[float, ...]:
        if len(weights) != size:
            raise BadValue(f"Expected {size} weights, but found {len(weights)}.", f"Give one for each {order}.")
        _refuse_if_all_zero(max(weights))
        return weights

    return AfterValidator(check)


def _check_week(days: tuple[tuple[float, ...], ...]) -> tuple[tuple[float, ...], ...]:
    remedy = "Give seven lists, from Monday, each with 24 weights from midnight."
    if len(days) != 7:
        raise BadValue(f"Expected 7 lists of weights, but found {len(days)}.", remedy)
    for name, hours in zip(DAY_NAMES, days, strict=True):
        if len(hours) != 24:
            raise BadValue(f"Expected 24 weights for {name}, but found {len(hours)}.", remedy)
    _refuse_if_all_zero(max(map(max, days)))
    return days


def _refuse_if_all_zero(highest: float) -> None:
    if highest < 1 / LARGEST:  # any less, and the products of weights vanish
        raise BadValue("Every weight is 0, so nothing would arrive.", "Make at least one above 0.")


def _parse_growth(value: object) -> float:
    """Unlike a share, it may be negative, and as a percentage it may pass 100."""
    text = typed(str(value)).replace("−", "-")
    if text.endswith("%"):
        growth = round(parse_number(text[:-1].strip()) / 100, 12)
    elif abs(growth := parse_number(text)) > 1:
        raise BadValue(f"A growth of {growth:g} would be {growth:.0%} a year.", "Write it with a sign, such as 8%.")
    if not -1 < growth <= 10:
        raise BadValue(f"Growth lies above -100% and up to 1000%, not at {shown(value)}.", "Write one such as 8%.")
    return growth


def _write_growth(growth: float) -> float | str:
    return growth if growth <= 1 else f"{100 * growth:.12g}%"


_Growth = Annotated[
    float, PlainValidator(_parse_growth), PlainSerializer(_write_growth), WithJsonSchema({"type": ["number", "string"]})
]


class Arrivals(Section):
    """A Poisson stream with a weekly pattern."""

    per_hour: Amount | None = None
    """The average over a whole week, closed hours included."""
    per_day: Amount | None = None
    """The average over all seven days, closed ones included."""
    by_hour: Annotated[tuple[Weight, ...], _weights(24, "hour, from midnight")] | None = None
    """24 relative weights, from midnight."""
    by_day: Annotated[tuple[Weight, ...], _weights(7, "day, from Monday")] | None = None
    """7 relative weights, from Monday."""
    by_week: Annotated[tuple[tuple[Weight, ...], ...], AfterValidator(_check_week)] | None = None
    """In place of those two: seven lists of 24 relative weights, from Monday."""
    file: Text | None = None
    """A table of real arrivals beside the scenario. It gives the pattern, and the rate unless one is stated."""
    day_to_day: Share | None = None
    """How much a whole day's rate varies, as a standard deviation."""
    growth: _Growth | None = None
    """How much the rate grows in a year."""

    @property
    def hourly(self) -> float:
        """The mean number an hour."""
        return self.per_hour if self.per_hour is not None else (self.per_day or 0) / 24

    @property
    def has_pattern(self) -> bool:
        return bool(self.by_hour or self.by_day or self.by_week)

    @property
    @remembered
    def week(self) -> list[float]:
        """The number expected in each of the week's 168 hours, from Monday 00:00, before any growth."""
        if self.by_week:
            weights = [hour for day in self.by_week for hour in day]
        else:
            weights = [day * hour for day in self.by_day or (1,) * 7 for hour in self.by_hour or (1,) * 24]
        scale = self.hourly * 168 / math.fsum(weights)
        return [weight * scale for weight in weights]
