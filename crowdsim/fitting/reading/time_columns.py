"""Finding the columns that say when a label was given, or how long it took."""

import re

from crowdsim.scenario.values.units import HOUR, MINUTE
from crowdsim.tables import Column, Table, a_few
from crowdsim.tables.columns import first_value, holds_timestamps, named, varies_within, with_date, words_of


def _names(words: str) -> tuple[str, ...]:
    endings = ("", "at", "time", "on", "date", "datetime", "timestamp", "ts")
    return tuple(word + ending + zone for word in words.split() for ending in endings for zone in ("", "utc"))


_STARTED = _names("started start began begin accepted accept opened assigned")
_SUBMITTED = (
    *_names("submitted submit submission finished finish ended end completed completion answered labelled labeled"),
    *("timestamp", "datetime", *_names("created"), "time", "date"),
)
_UNITS = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minutes"), MINUTE),
}
_LENGTHS = {"duration", "time", "elapsed", "spent", "taken", "rt", "latency"}
# Any other word may make it the length of something else, as in "video duration".
_OF_WORK = {"in", "on", "task", "work", "read", "reading", "review", "response", "answer", "label", "service", "lead"}
_PLAIN_UNITS = {"seconds", "secs", "minutes", "mins", "milliseconds"}
_AMOUNT = re.compile(r"-?\d{1,8}(?:[.,]\d+)*", re.ASCII)  # more digits make it a Unix time
_STOPWATCH = re.compile(r"(\d{1,3}):([0-5]\d):([0-5]\d(?:\.\d+)?)", re.ASCII)


def time_columns(table: Table, task: Column, warnings: list[str]) -> tuple[Column | None, Column | None, Column | None]:
    """When each answer was started, when it was submitted, and how long it took."""
    started, submitted = (_moment(table, names, task, warnings) for names in (_STARTED, _SUBMITTED))
    lengths = [column for column in table.columns if _is_length(column)]
    taken = next((column for column in lengths if seconds_per_unit(column)), None)
    if lengths and not taken and not (started and submitted):
        warnings.append(
            f'Column "{lengths[0].name}" is not used, as it gives no unit. If it is the time that a label took, rename '
            'it "seconds", "minutes" or "milliseconds".'
        )
    if not (started or submitted) and (unnamed := [each.name for each in table.columns if _spells_times(each)]):
        warnings.append(
            f"The times in {a_few(unnamed)} are not used. If they say when the labels were given, rename the start "
            '"started" and the end "submitted".'
        )
    return started, submitted, taken


def seconds_per_unit(column: Column) -> float | None:
    """What 1 stands for in a column of lengths of time, if its name or its spelling says."""
    words = words_of(column.name)
    if words == ["lead", "time"] or _STOPWATCH.fullmatch(first_value(column)):  # Label Studio's is in seconds
        return 1.0
    return next((_UNITS[word] for word in words if word in _UNITS), None)


def without_stopwatch(cell: str) -> str:
    """0:01:30 is 90."""
    parts = _STOPWATCH.fullmatch(cell)
    return f"{int(parts[1]) * HOUR + int(parts[2]) * MINUTE + float(parts[3]):.4f}" if parts else cell


def _moment(table: Table, names: tuple[str, ...], task: Column, warnings: list[str]) -> Column | None:
    """Names such as `start` and `time` have other uses, so a column counts only if it mostly holds timestamps."""
    found = [with_date(table, column) for column in named(table, names, noted=True) if not _is_length(column)]
    # A time that all of a task's rows share is more likely the task's own than a label's, so it comes last.
    for column in sorted(found, key=lambda column: not varies_within(task, column)):
        if holds_timestamps(column):
            return column
        warnings.append(
            f'Column "{column.name}" is not used: {a_few([first_value(column)])} is not a date with a time.'
        )
    return None


def _is_length(column: Column) -> bool:
    words, first = set(words_of(column.name)), first_value(column)
    if not words <= {*_LENGTHS, *_OF_WORK, *_UNITS}:
        return False
    if words == {"time"}:  # which may as well be a time of day, or a spreadsheet's number for a date
        return bool(_AMOUNT.fullmatch(first)) and not holds_timestamps(column)
    if ":" in first:
        return not words.isdisjoint(_LENGTHS - {"time"}) and not holds_timestamps(column)
    return bool(_AMOUNT.fullmatch(first)) and not words.isdisjoint(_LENGTHS | _PLAIN_UNITS)


def _spells_times(column: Column) -> bool:
    return ":" in first_value(column) and holds_timestamps(column)
