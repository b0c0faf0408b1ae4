"""Columns that say how long something took."""

import re

from crowdsim.fitting.work.log import Floats
from crowdsim.tables import Column, Table, is_missing, numbers
from crowdsim.tables.columns import first_value, words_of
from crowdsim.week import DAY, HOUR, MINUTE

_UNITS = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "seconds", "billsec"), 1.0),
    **dict.fromkeys(("min", "mins", "minutes"), MINUTE),
    **dict.fromkeys(("h", "hrs", "hours"), HOUR),
    **dict.fromkeys(("days",), DAY),
}
_OF_TIME = {"time", "duration", "wait", "talk", "delay", *_UNITS}
_AMOUNT = re.compile(r"-?\d{1,8}(?:[.,]\d+)*", re.ASCII)  # more digits make it a Unix time
_STOPWATCH = re.compile(r"(?:(\d{1,4}):)?(\d{1,4}):([0-5]\d(?:[.,]\d+)?)", re.ASCII)


def holds_lengths(column: Column) -> bool:
    """A bare "Queue" of numbers names queues, and an "Answer time" such as 09:15:02 is a time of day."""
    words, first = set(words_of(column.name)), first_value(column)
    if _STOPWATCH.fullmatch(first):
        return words.isdisjoint({"answer", "queued", "read"}) or not words.isdisjoint({"to", "speed"})
    is_spreadsheet_date = bool(re.fullmatch(r"[345]\d{4}[.,]\d+", first))
    return bool(_AMOUNT.fullmatch(first)) and not words.isdisjoint(_OF_TIME) and not is_spreadsheet_date


def seconds_in(table: Table, column: Column, guesses: list[str]) -> Floats:
    """Read lengths such as 0:01:30, or numbers in the unit that the column's name gives."""
    given = column.map(lambda value: "" if is_missing(value) else value)
    if watch := _STOPWATCH.fullmatch(first := first_value(column)):
        if watch[1] is None:
            guesses.append(
                f'In column "{column.name}", {first} was read as minutes and seconds. If it is hours and minutes, '
                f"write it as {first}:00."
            )
        return numbers(table, given.map(_without_stopwatch))
    unit = next((_UNITS[word] for word in words_of(column.name) if word in _UNITS), None)
    if unit is None:
        guesses.append(
            f'Column "{column.name}" gives no unit, and was read as seconds. If it is in minutes, rename it '
            f'"{column.name} (min)".'
        )
    return numbers(table, given) * (unit or 1)


def _without_stopwatch(cell: str) -> str:
    parts = _STOPWATCH.fullmatch(cell)
    if parts is None:
        return cell
    return f"{int(parts[1] or 0) * HOUR + int(parts[2]) * MINUTE + float(parts[3].replace(',', '.')):.4f}"
