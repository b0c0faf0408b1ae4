"""A file of demand: a timestamp for each arrival, or counts by weekday and hour."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from crowdsim.errors import BadValue
from crowdsim.fitting.demand import Demand, weekly, weekly_from_times
from crowdsim.fitting.reading.columns import TASK, first_named, inventory, named
from crowdsim.fitting.reading.time_columns import holds_timestamps, with_date
from crowdsim.fitting.recorded import Floats, Indices
from crowdsim.scenario.units import DAY, HOUR, MINUTE, parse_clock, parse_weekday
from crowdsim.tables import Column, DateOrder, Table, is_timestamp, is_total, listed, numbers, read_table, timestamps

_WEEKDAY = ("weekday", "day_of_week", "dow", "day")
_HOUR = ("hour", "hour_of_day", "hr", "time")
_RATE = ("mean_per_hour", "per_hour", "arrivals_per_hour", "mean", "average", "rate")
_COUNT = ("count", "arrivals", "n", "total", "tasks", "cases", "calls", "items", "patients", "volume")
_OBSERVED = ("hours_observed", "weeks_observed", "weeks")
_ARRIVED = ("arrived", "arrived_at", "arrival", "arrival_time", "received", "received_at", "timestamp")
_NUMBER = re.compile(r"\d[\d., ]*")
_FEW_WEEKS = "That is too short to tell one weekday from another, so all days are alike in the scenario."


def read_arrivals(path: str | Path, dates: DateOrder | None) -> Demand:
    table = read_table(path, (*_WEEKDAY, *_HOUR, *_RATE, *_COUNT, *_OBSERVED, *_ARRIVED, "date"))
    totals = np.any([column.where(is_total) for column in table.columns[:2]], axis=0)
    table = table if totals.all() else table.take(~totals)
    stamps = _timestamp_column(table)
    demand = _from_timestamps(table, stamps, dates) if stamps else _from_week(table)
    pattern, name = demand.weekly, Path(path).name
    if pattern.by_hour is None:
        demand.warnings.append(f"{name} cannot show how demand varies through the day, so it is even in the scenario.")
    if pattern.by_day is None:
        demand.warnings.append(f"{name} has {pattern.arrivals:,.0f} arrivals on {pattern.days:.0f} days. {_FEW_WEEKS}")
    return demand


def _timestamp_column(table: Table) -> Column | None:
    found = [column for column in (with_date(table, column) for column in table.columns) if holds_timestamps(column)]
    by_name = [column for column in found if column.name in {arrived.name for arrived in named(table, _ARRIVED)}]
    # Bare numbers are more often identifiers or counts than Unix times.
    spelt = [column for column in found if any(set(value) & set(":-/ ") for value in column.values[:50])]
    with_clock = [column for column in spelt if any(":" in value for value in column.values[:50])]
    found = by_name or with_clock or spelt or (found if not named(table, _WEEKDAY) else [])
    if len(found) > 1:
        cause = f"Each of the columns {listed(column.name for column in found)} holds times."
        raise table.error(cause, 'Rename the one that says when a task arrived to "arrived".')
    return found[0] if found else None


def _from_timestamps(table: Table, stamps: Column, dates: DateOrder | None) -> Demand:
    warnings = []
    if len(table.columns) == 1 and is_timestamp(stamps.name):  # a bare list: its first line is no header
        table = table.without_header()
        stamps = table.columns[0]
    read = timestamps(table, stamps, dates)
    clock, used = read.clock, [stamps.name]
    hour = None if read.has_time_of_day else first_named(table, _HOUR)
    if hour:
        clock, used = clock + HOUR * _parsed(table, hour, _hour), [*used, hour.name]
    counted = first_named(table, _COUNT)
    if counted is None:
        _refuse_unnamed_counts(table, clock, used)
    counts = _amounts(table, counted) if counted else np.ones(len(table))
    timed = ~np.isnan(clock)
    if not timed.all():
        warnings.append(f"Rows of {Path(table.file).name} that have no time, and are left out: {np.sum(~timed):,}.")
    if not counts[timed].sum():
        raise table.error("Nothing arrives in this file.", "Check that this is the file you meant.")
    pattern = weekly_from_times(clock[timed], counts[timed])
    assert pattern is not None
    gap = np.diff(np.unique(clock[timed])).max(initial=0) / DAY
    if gap > max(7, pattern.days / 3):
        cause = f"Nothing arrives for {gap:,.0f} days in a row, which would water down the rate."
        raise table.error(cause, "Correct any mistyped date, or keep one unbroken period.")
    if not hour and not read.has_time_of_day:
        pattern = replace(pattern, by_hour=None)
    return Demand(table.file, [*used, counted.name] if counted else used, pattern, warnings)


def _refuse_unnamed_counts(table: Table, clock: Floats, used: list[str]) -> None:
    """Rows at round times, no two alike, are periods and not arrivals, if there is also a column of numbers."""
    clock = clock[~np.isnan(clock)]
    if np.any(clock % (15 * MINUTE)) or len(np.unique(clock)) < len(clock):
        return
    identifiers = named(table, (*TASK, "id"))
    for column in table.columns:
        values = [value for value in column.values if value]
        if values and column.name not in used and column not in identifiers and all(map(_NUMBER.fullmatch, values)):
            raise table.error(
                f'Each row looks like a period of time, and column "{column.name}" could count the arrivals in it.',
                'If so, rename that column "count". If each row is one arrival, delete it.',
            )


def _from_week(table: Table) -> Demand:
    observed_in = first_named(table, _OBSERVED)
    day, hour, amount, amounts_in, used = _cells_of_week(table, observed_in)
    is_rate = amounts_in in named(table, _RATE)
    cell = 24 * day + hour
    if len(np.unique(cell)) < len(cell):
        again = np.setdiff1d(np.arange(len(cell)), np.unique(cell, return_index=True)[1])[0]
        cause = "This weekday and hour has come before."
        raise table.error(cause, "Give each once, or give a date on each row.", int(again % len(table)))
    weeks = np.resize(_amounts(table, observed_in), len(cell)) if observed_in else np.ones(len(cell))
    arrived, observed = np.zeros(168), np.full(168, np.median(weeks))
    arrived[cell], observed[cell] = amount * weeks if is_rate else amount, weeks
    if not arrived.any() or not observed.any():
        raise table.error("Nothing arrives in this file.", "Check that this is the file you meant.")
    pattern = weekly(arrived.reshape(7, 24), observed.reshape(7, 24), typical=observed_in is None)

    warnings, name = [], Path(table.file).name
    if len(cell) < 168:
        warnings.append(f"{name} leaves out {168 - len(cell)} of the week's 168 hours. Nothing arrives in those.")
    if blank := [column.name for column in table.columns if column.name in used and not any(column.values)]:
        warnings.append(f"In {name}, {listed(blank)} is blank throughout. Nothing arrives then.")
    if not is_rate and observed_in is None:
        warnings.append(
            f"The counts of {name} were taken for one week, which makes {24 * pattern.per_hour:,.1f} a day. If they "
            'are totals over several weeks, add a column "weeks" that says how many.'
        )
    return Demand(table.file, used, pattern, warnings)


def _cells_of_week(table: Table, observed: Column | None) -> tuple[Indices, Indices, Floats, Column | None, list[str]]:
    """Each cell's weekday, hour and amount; the one column of amounts, if there is one; and the columns used."""
    day, hour = first_named(table, _WEEKDAY), first_named(table, _HOUR)
    if day and hour:
        others = [column for column in table.columns if column not in (day, hour, observed)]
        amounts = first_named(table, (*_RATE, *_COUNT)) or (others[0] if len(others) == 1 else None)
        if amounts is None:
            raise table.error("No column of counts was found.", 'Name it "count", or "mean_per_hour" for averages.')
        used = [column.name for column in (day, hour, amounts, observed) if column]
        return _parsed(table, day, parse_weekday), _parsed(table, hour, _hour), _amounts(table, amounts), amounts, used

    for across, down in ((parse_weekday, _hour), (_hour, parse_weekday)):
        grid = {column: place for column in table.columns if (place := _tried(across, column.name)) is not None}
        side = day or hour or next((column for column in table.columns if column not in grid), None)
        if len(grid) >= 2 and side:
            rows = np.tile(_parsed(table, side, down), len(grid))
            places = np.repeat(list(grid.values()), len(table))
            days, hours = (places, rows) if across is parse_weekday else (rows, places)
            amount = np.concatenate([_amounts(table, column, blank=0) for column in grid])
            return days, hours, amount, None, [side.name, *(column.name for column in grid)]
    raise table.error(
        f"The file holds neither timestamps nor counts by weekday and hour. {inventory(table)}",
        'Give a row for each arrival with its date and time, or the columns "weekday", "hour" and "count".',
    )


def _hour(text: str) -> int:
    """8, 08:00, 8am and 08:00-09:00 are all the hour from eight."""
    start = text.partition("-")[0].strip().removesuffix(".0").removesuffix(",0")
    seconds = parse_clock(f"{start}:00" if start.isdigit() else start)
    if seconds % HOUR or seconds == DAY:
        raise BadValue("", "")
    return seconds // HOUR


def _tried(parse: Callable[[str], int], text: str) -> int | None:
    try:
        return parse(text)
    except BadValue:
        return None


def _parsed(table: Table, column: Column, parse: Callable[[str], int]) -> Indices:
    values = [_tried(parse, value) for value in column.values]
    if None in values:
        cause, remedy = (
            ("is not a whole hour of the day", "Number the hours from 0 to 23.")
            if parse is _hour
            else ("is not the name of a weekday", "Write Mon, Tue and so on: numbers could start on Sunday or Monday.")
        )
        raise table.value_error(column, column.values[values.index(None)], cause, remedy)
    return np.array(values, np.intp)[column.codes]


def _amounts(table: Table, column: Column, blank: float = np.nan) -> Floats:
    amounts = np.nan_to_num(numbers(table, column), nan=blank)
    if len(faulty := np.flatnonzero(~((amounts >= 0) & (amounts < 1e12)))):
        cause = f'Column "{column.name}" is blank, negative or far too large here.'
        raise table.error(cause, "Write a count of 0 or more.", int(faulty[0]))
    return amounts
