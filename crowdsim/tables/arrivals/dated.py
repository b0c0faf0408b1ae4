"""A dated record of demand: a row for each arrival, for each step of a task, or for each period with its count."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from crowdsim.tables.arrivals.cells import HOUR_OF_DAY, amounts_of, nothing_arrives, parse_hour, parsed
from crowdsim.tables.arrivals.dated_columns import count_column, first_rows, task_column
from crowdsim.tables.arrivals.demand import ArrivalHints, Demand
from crowdsim.tables.arrivals.missing_dates import date_ranges, missing_dates
from crowdsim.tables.arrivals.weekly import Floats, Weekly, weekly_from_times
from crowdsim.tables.columns import first_named
from crowdsim.tables.dates import timestamps
from crowdsim.tables.table import NO_COLUMN, Column, Table
from crowdsim.week import DAY, HOUR

_STRAY_SHARE = 0.05


def read_dated(table: Table, stamps: Column, hints: ArrivalHints) -> Demand:
    name, warnings = Path(table.file).name, list[str]()
    read = timestamps(table, stamps, hints.dates)
    hour = None if read.has_time_of_day else first_named(table, HOUR_OF_DAY)
    clock = read.clock + HOUR * parsed(table, hour, parse_hour) if hour else read.clock
    has_hours = read.has_time_of_day or hour is not None

    timed = ~np.isnan(clock)
    if not timed.all():
        warnings.append(f"Rows of {name} that have no time, and are left out: {np.sum(~timed):,}.")
    others = replace(table, columns=tuple(each for each in table.columns if each.name != stamps.name and each != hour))
    counted = count_column(others, clock, hints, warnings)
    counts = amounts_of(table, counted) if counted else np.ones(len(table))
    if not counts[timed].sum():
        raise nothing_arrives(table)
    task = None if counted else task_column(others, clock, hints, warnings)
    if task and not (first := first_rows(task, clock)).all():
        timed &= first
        warnings.append(
            f'Column "{task.name}" of {name} repeats, so its {len(table):,} rows were taken for {timed.sum():,} tasks, '
            f"each arriving with its earliest row. If every row is a task, add --arrival-id {NO_COLUMN}."
        )
    refuse_stray_date(table, clock, timed)

    clock, counts = clock[timed], counts[timed]
    if counted and not has_hours and (days := _days_to_a_row(clock)) >= 7:
        warnings.append(f"Each row of {name} was taken for the total of about {days:.0f} days, spread evenly.")
        span = np.ptp(clock) / DAY + days
        pattern = Weekly(counts.sum() / span / 24, None, [1.0] * 7, None, float(counts.sum()), span)
    else:
        if counted and has_hours:
            clock, counts = _spread_over_periods(clock, counts, name, warnings)
        pattern = _without_missing_dates(clock, counts, name, warnings)
    if not has_hours:
        pattern = replace(pattern, by_hour=None, by_week=None)
    return Demand(table.file, [column.name for column in (stamps, hour, counted, task) if column], pattern, warnings)


def refuse_stray_date(table: Table, clock: Floats, timed: np.ndarray) -> None:
    """A few rows far from all the others have a mistyped date."""
    rows = np.flatnonzero(timed)[np.argsort(clock[timed])]
    gaps = np.diff(clock[rows]) / DAY
    if gaps.max(initial=0) <= max(7, gaps.sum() / 3):
        return
    fewer = min(np.split(rows, [np.argmax(gaps) + 1])[::-1], key=len)
    is_regular = len(gaps) > 1 and gaps.max() < 2 * np.median(gaps)
    if not is_regular and (len(fewer) < _STRAY_SHARE * len(rows) or np.ptp(clock[fewer]) < DAY):
        cause = f"Nothing arrives for {gaps.max():,.0f} days between this row and most of the others."
        raise table.error(cause, "Correct any mistyped date, or keep one unbroken period.", int(fewer[0]))


def _days_to_a_row(clock: Floats) -> float:
    gaps = np.diff(np.unique(clock // DAY))
    return float(np.median(gaps)) if len(gaps) else 1.0


def _spread_over_periods(clock: Floats, counts: Floats, name: str, warnings: list[str]) -> tuple[Floats, Floats]:
    """Counts for each four hours, say, do not all arrive in the first of the four."""
    hours = np.unique(clock % DAY / HOUR)
    lengths = set(np.diff(hours, append=hours[0] + 24))
    length = lengths.pop()
    if lengths or length < 2 or length % 1:
        return clock, counts
    if length == 24:
        warnings.append(
            f"Every row of {name} has the same time of day, so in the scenario a whole day's tasks arrive in the hour "
            f"from {int(hours[0]):02}:00. If they come through the day, give their real hours."
        )
        return clock, counts
    warnings.append(f"Each count of {name} was spread evenly over the {length:.0f} hours from its time.")
    return (clock[:, None] + HOUR * np.arange(length)).ravel(), np.repeat(counts / length, int(length))


def _without_missing_dates(clock: Floats, counts: Floats, name: str, warnings: list[str]) -> Weekly:
    missing = missing_dates(clock, counts)
    pattern, as_closed = weekly_from_times(clock, counts, missing), weekly_from_times(clock, counts)
    assert pattern is not None and as_closed is not None
    if len(missing):
        warnings.append(
            f"{name} has no rows for {date_ranges(missing)}, though it has for the same weekdays in other weeks. Those "
            f"dates were taken to be missing from the record, which gives {24 * pattern.per_hour:,.1f} arrivals a day. "
            f"If nothing arrived on them, the average was {24 * as_closed.per_hour:,.1f}."
        )
    return pattern
