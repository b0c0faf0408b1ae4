"""The shapes of the week's screen: where each line and bar goes, as percentages of its box."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from crowdsim import Hours, Scenario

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


class Piece(NamedTuple):
    """The part of a shift that falls in one day."""

    left: float
    width: float
    is_worked: bool  # on this day
    has_start: bool
    has_end: bool


class Row(NamedTuple):
    """One shift, or the people of a group who are always present."""

    name: str
    path: tuple[str, ...]
    staff: int
    start: int | None = None  # minutes from midnight
    length: int = DAY
    days: Sequence[int] = ()
    pieces: Sequence[Piece] = (Piece(0, 100, True, False, False),)
    breaks: Sequence[Sequence[int]] = ()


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


def rows(scenario: Scenario, day: int) -> dict[str, list[Row]]:
    """List each group's rows. People who drop in have none."""
    found: dict[str, list[Row]] = {}
    for name, group in scenario.predictors.items():
        path = ("predictors", name)
        found[name] = [] if group.staff is None else [Row("always present", path, group.staff)]
        for shift_name, shift in (group.shifts or {}).items():
            start, length = shift.start // 60 % DAY, shift.length // 60
            pieces = _pieces(start, start + length, day in shift.days, (day - 1) % 7 in shift.days)
            own, breaks = (*path, "shifts", shift_name), [[time // 60 for time in pair] for pair in shift.breaks]
            found[name].append(Row(shift_name, own, shift.staff, start, length, shift.days, pieces, breaks))
    return found


def _pieces(start: int, end: int, starts_today: bool, started_yesterday: bool) -> list[Piece]:
    first = Piece(100 * start / DAY, 100 * (min(end, DAY) - start) / DAY, starts_today, True, end <= DAY)
    return [first] if end <= DAY else [first, Piece(0, 100 * (end - DAY) / DAY, started_yesterday, False, True)]


def clock(minutes: int) -> str:
    return f"{minutes // 60 % 24:02}:{minutes % 60:02}"
