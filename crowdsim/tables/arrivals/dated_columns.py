"""Which columns of a dated record say when tasks arrived, how many did, and which rows are of one task."""

import re
from pathlib import Path

import numpy as np

from crowdsim.tables.arrivals.cells import COUNT, WEEKDAY
from crowdsim.tables.arrivals.demand import ArrivalHints
from crowdsim.tables.arrivals.weekly import Floats
from crowdsim.tables.columns import first_named, holds_timestamps, named, with_date, words_of
from crowdsim.tables.dates import timestamps
from crowdsim.tables.table import NO_COLUMN, Column, Table, a_few, is_missing
from crowdsim.week import MINUTE

ARRIVED = tuple(
    f"{word} {ending}"
    for word in ("arrived", "arrival", "received", "created", "opened", "requested", "ordered")
    for ending in ("", "at", "time", "datetime", "date time", "timestamp", "on", "date")
)
_KINDS = "task case ticket incident order accession request call job visit encounter exam study claim"
_TASK = tuple(
    f"{word} {ending}" for word in _KINDS.split() for ending in ("", "id", "no", "nr", "number", "ref", "concept name")
)
_ACTIVITY = ("activity", "event", "event type", "event name", "step", "action", "concept name")
_NOT_COUNTS = {"id", "no", "nr", "year", "yr", "month", "week", "weekday", "hour", "age", "code", "patient", "customer"}
_ALSO_OF_ONE_TASK = ("total", "items", "volume")
_WHOLE_NUMBER = re.compile(r"\d+(?:[., ]\d{3})*(?:[.,]0+)?")


def time_column(table: Table, hints: ArrivalHints) -> Column | None:
    """The column of arrival times. None means that the table has no dates."""
    if hints.time:
        return with_date(table, table.column(hints.time))
    found = [column for column in (with_date(table, column) for column in table.columns) if holds_timestamps(column)]
    # Bare numbers are more often identifiers or counts than Unix times.
    spelt = [column for column in found if any(set(value) & set(":-/ ") for value in column.values[:50])]
    with_clock = [column for column in spelt if any(":" in value for value in column.values[:50])]
    names = [column.name for column in named(table, (*ARRIVED, "timestamp"), noted=True)]
    by_name = sorted((column for column in found if column.name in names), key=lambda column: names.index(column.name))
    named_with_clock = [column for column in by_name if column in with_clock]
    joined = [column for column in with_clock if column not in table.columns]
    bare_numbers = [] if named(table, WEEKDAY) else found
    found = named_with_clock[:1] or joined or by_name[:1] or with_clock or spelt or bare_numbers
    if len(found) > 1:
        earliest = min(found, key=lambda column: np.nanmean(timestamps(table, column, hints.dates, "day-first").clock))
        raise table.error(
            f"Each of the columns {a_few(column.name for column in found)} holds times.",
            f'Name the one that says when a task arrived. The earliest would be --arrival-time "{earliest.name}".',
        )
    return found[0] if found else None


def count_column(table: Table, clock: Floats, hints: ArrivalHints, warnings: list[str]) -> Column | None:
    """The column that counts each row's arrivals. None means that a row is one arrival."""
    if hints.count:
        return _given(table, hints.count)
    clock = clock[~np.isnan(clock)]
    moments, rows_at_a_time = np.unique(clock, return_counts=True)
    every_few_minutes = len(moments) > 2 and np.median(np.diff(moments)) in (5 * MINUTE, 10 * MINUTE)
    at_round_times = not np.any(moments % ((5 if every_few_minutes else 15) * MINUTE))
    counted = first_named(table, COUNT)
    if counted is None and at_round_times and (empty := table.find(*COUNT)):
        remedy = f"Fill it in. If each row is one arrival, add --arrival-count {NO_COLUMN}."
        raise table.error(f'Column "{empty.name}" has no counts in it.', remedy)
    if counted and not at_round_times and counted in named(table, _ALSO_OF_ONE_TASK):
        warnings.append(
            f'Each row of {Path(table.file).name} was taken for one arrival. If column "{counted.name}" counts '
            f'arrivals, add --arrival-count "{counted.name}".'
        )
        return None
    # Rows at round times, equally many at each, are periods and not arrivals, if there is also a column of numbers.
    if counted is None and at_round_times and len(set(rows_at_a_time)) == 1:
        _refuse_unnamed_counts(table)
    return counted


def _refuse_unnamed_counts(table: Table) -> None:
    totals = {column.name: total for column in table.columns if (total := _total_if_counts(table, column))}
    if not totals:
        return
    # Where some columns are parts and one is their sum, the sum is the largest.
    likeliest = max(totals, key=totals.__getitem__)
    raise table.error(
        f"Each row looks like a period of time, and {a_few(totals)} could count the arrivals in it.",
        f'Name the column that does, as in --arrival-count "{likeliest}". If each row is one arrival, add '
        f"--arrival-count {NO_COLUMN}.",
    )


def _total_if_counts(table: Table, column: Column) -> int:
    """The sum of a column of whole numbers, or 0 if it names or numbers its rows."""
    words = set(words_of(column.name))
    values = [value for value in column.values if value]
    if (words & _NOT_COUNTS and "of" not in words) or column in named(table, _TASK) or holds_timestamps(column):
        return 0
    if not all(len(value) < 12 and _WHOLE_NUMBER.fullmatch(value) for value in values):
        return 0
    whole = [int(re.sub(r"[.,]0{1,2}$|\D", "", value) or 0) for value in column.values]
    amounts = np.array(whole)[column.codes]
    numbers_the_rows = len(amounts) > 2 and set(np.diff(amounts)) in ({1}, {-1})
    return 0 if numbers_the_rows else int(amounts.sum())


def task_column(table: Table, clock: Floats, hints: ArrivalHints, warnings: list[str]) -> Column | None:
    """The column that names the task, in a log that has a row for each step of a task."""
    if hints.id:
        return _given(table, hints.id)
    has_steps = first_named(table, _ACTIVITY) is not None
    candidates = named(table, _TASK) or named(table, ("id", "ref", "reference"))
    candidates = candidates or (named(table, ("patient", "patient id", "customer id")) if has_steps else [])
    task = max(candidates, key=lambda column: len(column.values), default=None)
    if task is None or first_rows(task, clock).all():
        return None
    # A kind of task, or a number that starts again each day, comes back all through the record. A task does not.
    timed = ~np.isnan(clock) & ~task.where(is_missing)
    since, until = np.full(len(task.values), np.inf), np.full(len(task.values), -np.inf)
    np.minimum.at(since, task.codes[timed], clock[timed])
    np.maximum.at(until, task.codes[timed], clock[timed])
    lifetime = np.median((until - since)[task.codes[timed]])
    if lifetime < np.ptp(clock[timed]) / 3 or (has_steps and len(task.values) > 2):
        return task
    warnings.append(
        f'Each row of {Path(table.file).name} was taken for one arrival, though column "{task.name}" repeats. If rows '
        f'that share it are one task, add --arrival-id "{task.name}".'
    )
    return None


def first_rows(task: Column, clock: Floats) -> np.ndarray:
    """Which rows are the earliest of their task. A row that names no task, or has no time, stands alone."""
    by_time = np.argsort(clock, kind="stable")
    first = task.where(is_missing) | np.isnan(clock)
    first[by_time[np.unique(task.codes[by_time], return_index=True)[1]]] = True
    return first


def _given(table: Table, name: str) -> Column | None:
    return table.find(name) if name.casefold() == NO_COLUMN else table.column(name)
