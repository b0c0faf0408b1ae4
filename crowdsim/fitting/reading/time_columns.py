"""Finding the columns that say when a label was given, or how long it took."""

from crowdsim.fitting.lengths import AMOUNT, UNITS, seconds_per_unit, typical_value
from crowdsim.tables import Column, Table, a_few
from crowdsim.tables.columns import first_value, holds_timestamps, named, varies_within, with_date, words_of
from crowdsim.week import MINUTE


def _names(words: str) -> tuple[str, ...]:
    endings = ("", "at", "time", "on", "date", "datetime", "timestamp", "ts")
    return tuple(word + ending + zone for word in words.split() for ending in endings for zone in ("", "utc"))


_STARTED = _names("started start began begin accepted accept opened assigned")
_SUBMITTED = (
    *_names("submitted submit submission finished finish ended end completed completion answered labelled labeled"),
    *("timestamp", "datetime", *_names("created"), "time", "date"),
)
_LENGTHS = {"duration", "time", "elapsed", "spent", "taken", "rt", "latency"}
# Any other word may make it the length of something else, as in "video duration".
_OF_WORK = {"in", "on", "task", "work", "read", "reading", "review", "response", "answer", "label", "service", "lead"}
_SHORT_UNITS = {word for word, seconds in UNITS.items() if seconds <= MINUTE}  # "duration (days)" is of something else
_PLAIN_UNITS = {"seconds", "secs", "minutes", "mins", "milliseconds"}


def time_columns(table: Table, task: Column, warnings: list[str]) -> tuple[Column | None, Column | None, Column | None]:
    """When each answer was started, when it was submitted, and how long it took."""
    started, submitted = (_moment(table, names, task, warnings) for names in (_STARTED, _SUBMITTED))
    lengths = [column for column in table.columns if _is_length(column)]
    taken = next((column for column in lengths if unit_of(column)), None)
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


def unit_of(column: Column) -> float | None:
    """In seconds. Label Studio's `lead_time` does not name its unit."""
    return 1.0 if words_of(column.name) == ["lead", "time"] else seconds_per_unit(column)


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
    words, first = set(words_of(column.name)), typical_value(column)
    if not words <= {*_LENGTHS, *_OF_WORK, *_SHORT_UNITS}:
        return False
    if words == {"time"}:  # which may as well be a time of day, or a spreadsheet's number for a date
        return bool(AMOUNT.fullmatch(first)) and not holds_timestamps(column)
    if ":" in first:
        return not words.isdisjoint(_LENGTHS - {"time"}) and not holds_timestamps(column)
    return bool(AMOUNT.fullmatch(first)) and not words.isdisjoint(_LENGTHS | _PLAIN_UNITS)


def _spells_times(column: Column) -> bool:
    return ":" in first_value(column) and holds_timestamps(column)
