"""Each shift as a row of the week's screen, with its bar in percentages of the day."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdsim import Scenario
from crowdsim.app.week import DAY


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


def shift_rows(scenario: Scenario, day: int) -> dict[str, list[Row]]:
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
