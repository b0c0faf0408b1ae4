"""The keys of a stream of tasks or of walk-ins."""

import math
from typing import Annotated

from pydantic import AfterValidator

from crowdsim.errors import BadValue
from crowdsim.scenario.fields import (
    Amount,
    Section,
    Weight,
)
from crowdsim.scenario.units import LARGEST


def _weights(size: int, order: str) -> AfterValidator:
    def check(weights: tuple[float, ...]) -> tuple[float, ...]:
        if len(weights) != size:
            raise BadValue(f"Expected {size} weights, but found {len(weights)}.", f"Give one for each {order}.")
        if max(weights) < 1 / LARGEST:  # any less, and the products of weights vanish
            raise BadValue("Every weight is 0, so nothing would arrive.", "Make at least one above 0.")
        return weights

    return AfterValidator(check)


class Arrivals(Section):
    """A Poisson stream with a weekly pattern."""

    per_hour: Amount | None = None
    """The average over a whole week."""
    per_day: Amount | None = None
    """The average over a whole week, in place of per_hour."""
    by_hour: Annotated[tuple[Weight, ...], _weights(24, "hour, from midnight")] | None = None
    """24 relative weights, from midnight."""
    by_day: Annotated[tuple[Weight, ...], _weights(7, "day, from Monday")] | None = None
    """7 relative weights, from Monday."""

    @property
    def hourly(self) -> float:
        """The mean number an hour."""
        return self.per_hour if self.per_hour is not None else (self.per_day or 0) / 24

    @property
    def week(self) -> list[float]:
        """The number expected in each of the week's 168 hours, from Monday 00:00."""
        weights = [day * hour for day in self.by_day or (1,) * 7 for hour in self.by_hour or (1,) * 24]
        scale = self.hourly * 168 / math.fsum(weights)
        return [weight * scale for weight in weights]
