"""Finding a table's column for some role, by its name or by what it holds."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from crowdsim.tables.dates import date_alone, is_timestamp
from crowdsim.tables.table import Column, Table, a_few, is_missing, plain_name

_LENGTHS_OF_TIME = {
    *("duration", "length", "elapsed", "spent", "taken", "total", "average", "avg", "aht"),
    *("talk", "hold", "wait", "handl", "wrap", "ringtime", "delay", "turnaround"),
}
_MOMENTS = {"start", "started", "end", "ended", "at", "entry", "exit"}


def named(table: Table, names: Iterable[str], *, noted: bool = False) -> list[Column]:
    """The columns that have any of these names and are not empty, in the order of the names.

    If `noted`, a note in brackets may follow, as in "Start (UTC)". "Reader (1)" shows why that is not always so.
    """
    rank = {name: place for place, name in enumerate(map(plain_name, names))}
    plain = {
        column: plain_name(re.split(r"[(\[]", column.name)[0] if noted else column.name) for column in table.columns
    }
    found = [column for column in table.columns if plain[column] in rank and any(column.values)]
    return sorted(found, key=lambda column: rank[plain[column]])


def first_named(table: Table, names: Iterable[str]) -> Column | None:
    return next(iter(named(table, names)), None)


def words_of(name: str) -> list[str]:
    """`timeTaken_ms` has three."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def choose(table: Table, given: str | None, candidates: Sequence[Column], flag: str, role: str) -> Column | None:
    """The column that the user named, or else the only candidate."""
    if given:
        return table.column(given)
    if len(candidates) > 1:
        raise table.error(
            f"Each of the columns {a_few(column.name for column in candidates)} could hold {role}.",
            f'Name the one that you mean, as in {flag} "{candidates[0].name}".',
        )
    return candidates[0] if candidates else None


def required(table: Table, column: Column | None, flag: str, role: str) -> Column:
    if column is None:
        raise table.error(
            f"No column was found that holds {role}.",
            f"Name it with {flag}. {inventory(table)}",
        )
    return column


def inventory(table: Table) -> str:
    """The columns, for a message about one that was not found. It may be there, with nothing in it."""
    empty = [column.name for column in table.columns if not any(column.values)]
    return f"The columns are {a_few(table.names, 40)}." + (f" Nothing is in {a_few(empty)}." if empty else "")


def varies_within(group: Column, column: Column) -> bool:
    """Whether two rows of one group ever differ in this column. Answers do; facts about a task do not."""
    rows = column.where(bool) & group.where(bool)
    last = np.zeros(len(group.values), np.int32)
    last[group.codes[rows]] = column.codes[rows]
    return bool(np.any(last[group.codes[rows]] != column.codes[rows]))


def first_value(column: Column) -> str:
    return next((value for value in column.values if not is_missing(value)), "")


def holds_timestamps(column: Column) -> bool:
    sample = [value for value in column.values[:50] if not is_missing(value)]
    return 2 * sum(map(is_timestamp, sample)) > len(sample)


def with_date(table: Table, column: Column) -> Column:
    """Clock times joined to the table's dates, if they have none of their own. A length of time is left as it is."""
    first, name = first_value(column), plain_name(column.name)
    is_length = any(word in name for word in _LENGTHS_OF_TIME) and _MOMENTS.isdisjoint(words_of(column.name))
    if is_length or is_timestamp(first) or ":" not in first:
        return column
    dates = _dates_for(table, column)
    if dates is None:
        return column
    days = dates.map(date_alone).text()
    joined = ("" if is_missing(time) else f"{day} {time}" for day, time in zip(days, column.text(), strict=True))
    return Column.of(column.name, joined)


def _dates_for(table: Table, clock: Column) -> Column | None:
    """`Arrival date` goes with `Arrival time`. Failing such a pair it is `date`, or the only date but a birthday."""
    dated = [
        column
        for column in table.columns
        if "date" in words_of(column.name) and "birth" not in words_of(column.name) and holds_timestamps(column)
    ]
    names = (plain_name(clock.name).replace("time", "date"), "date", "day")
    found = [column for column in named(table, names) if column.name != clock.name and holds_timestamps(column)]
    return next(iter(found), dated[0] if len(dated) == 1 else None)
