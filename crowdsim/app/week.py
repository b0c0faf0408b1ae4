"""The charts of the week's screen: where each line and bar goes, as percentages of its box."""

import math
from typing import NamedTuple

from crowdsim import Hours

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = 24 * 60  # minutes
_LEAST_TOP = 0.2  # of the scale of lateness, so that a trifle does not fill the chart


class Hour(NamedTuple):
    """One hour of the week, for a bar and for a row of the table."""

    clock: str
    needed: float | None
    present: float | None
    late: float | None
    height: float
    is_too_late: bool


class Chart(NamedTuple):
    """Some hours of the week. All charts share their scales, so that days can be compared."""

    needed: str  # SVG paths in a box of 100 by 100
    present: str
    most_people: int
    hours: list[Hour]
    allowed: float | None  # the height of the target's line


def chart(hours: Hours, day: int | None = None) -> Chart:
    """Lay out one day, or the whole week."""
    span = range(7 * 24) if day is None else range(24 * day, 24 * day + 24)
    most_people = math.ceil(max((value or 0 for value in (*hours.needed, *hours.present)), default=0) + 0.01)
    late = hours.late or [None] * len(hours.needed)
    allowed = hours.allowed_late
    top = max(_LEAST_TOP, 1.5 * (allowed or 0), *(share or 0 for share in late))

    def steps(values: list[float | None]) -> str:
        heights = [100 - 100 * (values[hour] or 0) / most_people for hour in span]
        return "".join(f"V{height:.1f}H{100 * n / len(span):.2f}" for n, height in enumerate(heights, 1))

    def one(hour: int) -> Hour:
        share = late[hour] or 0
        is_too_late = allowed is not None and share > allowed
        figures = hours.needed[hour], hours.present[hour], late[hour]
        return Hour(clock(60 * hour), *figures, 100 * share / top, is_too_late)

    needed, present = f"M0 100{steps(hours.needed)}V100Z", "M0 " + steps(hours.present)[1:]
    return Chart(needed, present, most_people, list(map(one, span)), allowed and 100 * allowed / top)


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"
