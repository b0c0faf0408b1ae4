"""The charts of the week's screen: where each line and bar goes, as percentages of its box."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from crowdsim import Hours

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = 24 * 60  # minutes
_LEAST_TOP = 0.2  # of the scale of lateness, so that a trifle does not fill the chart


class Bar(NamedTuple):
    """The lateness of the tasks that arrive in one hour."""

    clock: str
    late: float | None
    height: float
    is_too_late: bool


class Lane(NamedTuple):
    """The lateness of one class against one time target."""

    title: str
    promise: str
    bars: list[Bar]
    allowed: float  # the height of the target's line


class Chart(NamedTuple):
    """Some hours of the week. All charts share their scales, so that days and classes can be compared."""

    span: range  # its hours, from Monday 00:00
    needed: str  # SVG paths in a box of 100 by 100
    present: str
    most_people: int
    lanes: list[Lane]

    @property
    def worst(self) -> list[Bar]:
        """Each hour's bar from the class that fares worst in it."""
        by_hour = zip(*(lane.bars for lane in self.lanes), strict=True)
        return [max(bars, key=lambda bar: (bar.is_too_late, bar.height)) for bars in by_hour]


def chart(hours: Hours, day: int | None = None) -> Chart:
    """Lay out one day, or the whole week."""
    span = range(7 * 24) if day is None else range(24 * day, 24 * day + 24)
    most_people = math.ceil(max((value or 0 for value in (*hours.needed, *hours.present)), default=0) + 0.01)

    def steps(values: list[float | None]) -> str:
        heights = [100 - 100 * (values[hour] or 0) / most_people for hour in span]
        return "".join(f"V{height:.1f}H{100 * n / len(span):.2f}" for n, height in enumerate(heights, 1))

    needed, present = f"M0 100{steps(hours.needed)}V100Z", "M0 " + steps(hours.present)[1:]
    return Chart(span, needed, present, most_people, list(_lanes(hours, span)))


def _lanes(hours: Hours, span: range) -> Iterator[Lane]:
    highest = [share or 0 for one in hours.lateness for share in (1.5 * one.allowed, *one.shares)]
    top = max([_LEAST_TOP, *highest])
    for one in hours.lateness:
        bars = []
        for hour in span:
            share = one.shares[hour] or 0
            bars.append(Bar(clock(60 * hour), one.shares[hour], 100 * share / top, share > one.allowed))
        title = f"Percentage {one.means} late" + (f", {one.task_class}" if one.task_class else "")
        yield Lane(title, one.promise, bars, 100 * one.allowed / top)


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"
