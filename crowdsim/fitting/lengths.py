"""Columns that say how long something took, in a label file or a work log."""

import re

from crowdsim.fitting.recorded import Floats
from crowdsim.tables import Column, Table, is_missing, numbers
from crowdsim.tables.columns import first_value, words_of
from crowdsim.week import DAY, HOUR, MINUTE

UNITS = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "seconds", "billsec"), 1.0),
    **dict.fromkeys(("min", "mins", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hrs", "hours"), HOUR),
    "days": DAY,
}
# More digits make it a Unix time. One with a unit after it is not read, but still shows what its column is for.
AMOUNT = re.compile(r"-?\d{1,8}(?:[.,]\d+)*(?:e-\d+|e\+?0?[0-6])?(?: ?[a-z]+)?", re.ASCII | re.IGNORECASE)
STOPWATCH = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)", re.ASCII)
_CELLS_LOOKED_AT = 5


def typical_value(column: Column) -> str:
    """The first cell that could be a length, or else the first. One faulty cell at the top must not hide a column."""
    first = first_value(column)
    cells = [first, *column.values[:_CELLS_LOOKED_AT]]
    return next((cell for cell in cells if AMOUNT.fullmatch(cell) or STOPWATCH.fullmatch(cell)), first)


def seconds_per_unit(column: Column) -> float | None:
    """What 1 stands for, if the column's spelling or its name says."""
    if STOPWATCH.fullmatch(typical_value(column)):
        return 1.0
    return next((UNITS[word] for word in words_of(column.name) if word in UNITS), None)


def read_lengths(table: Table, column: Column, unit: float, guesses: list[str]) -> Floats:
    """Give seconds, from lengths such as 0:01:30, or from numbers that each stand for `unit` seconds."""
    given = column.map(lambda cell: "" if is_missing(cell) else cell)
    if (watch := STOPWATCH.fullmatch(first := typical_value(column))) and watch[1] is None:
        guesses.append(
            f'In column "{column.name}", {first} was read as minutes and seconds. If it is hours and minutes, '
            f"write it as {first}:00."
        )
    return numbers(table, given.map(_without_stopwatch)) if unit == 1 else unit * numbers(table, given)


def _without_stopwatch(cell: str) -> str:
    parts = STOPWATCH.fullmatch(cell)
    if parts is None:
        return cell
    return f"{int(parts[1] or 0) * HOUR + int(parts[2]) * MINUTE + float(parts[3].replace(',', '.')):.4f}"
