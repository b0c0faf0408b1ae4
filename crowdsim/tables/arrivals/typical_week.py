"""Counts or averages by weekday and hour, as a list or as a grid."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crowdsim.tables.arrivals.cells import (
    COUNT,
    HOUR_OF_DAY,
    WEEKDAY,
    amounts_of,
    nothing_arrives,
    parse_hour,
    parsed,
    tried,
)
from crowdsim.tables.arrivals.demand import ArrivalHints, Demand
from crowdsim.tables.arrivals.weekly import weekly
from crowdsim.tables.columns import first_named, inventory, named, words_of
from crowdsim.tables.table import Column, Table, a_few
from crowdsim.week import parse_weekday

RATE = ("mean_per_hour", "per_hour", "arrivals_per_hour", "mean", "average", "rate")
OBSERVED = ("hours_observed", "weeks_observed", "weeks")


@dataclass(frozen=True, eq=False)
class _Cells:
    hour_of_week: NDArray[np.intp]
    amount: NDArray[np.float64]
    is_rate: bool  # or else a total over the weeks observed
    columns: list[str]


def read_typical_week(table: Table, hints: ArrivalHints) -> Demand:
    observed_in = first_named(table, OBSERVED)
    cells = _from_list(table, observed_in, hints) or _from_grid(table)
    cell, amount, is_rate, used = cells.hour_of_week, cells.amount, cells.is_rate, cells.columns
    if len(np.unique(cell)) < len(cell):
        again = np.setdiff1d(np.arange(len(cell)), np.unique(cell, return_index=True)[1])[0]
        cause = "This weekday and hour has come before."
        raise table.error(cause, "Give each once, or give a date on each row.", int(again % len(table)))
    weeks = np.resize(amounts_of(table, observed_in), len(cell)) if observed_in else np.ones(len(cell))
    arrived, observed = np.zeros(168), np.full(168, np.median(weeks))
    arrived[cell], observed[cell] = amount * weeks if is_rate else amount, weeks
    if not arrived.any() or not observed.any():
        raise nothing_arrives(table)
    pattern = weekly(arrived.reshape(7, 24), observed.reshape(7, 24), typical=observed_in is None)

    warnings, name = [], Path(table.file).name
    if len(cell) < 168:
        warnings.append(f"{name} leaves out {168 - len(cell)} of the week's 168 hours. Nothing arrives in those.")
    if blank := [column.name for column in table.columns if column.name in used and not any(column.values)]:
        warnings.append(f"In {name}, {a_few(blank)} is blank throughout. Nothing arrives then.")
    if not is_rate and observed_in is None:
        warnings.append(
            f"The counts of {name} were taken for one week, which makes {24 * pattern.per_hour:,.1f} a day. If they "
            'are totals over several weeks, add a column "weeks" that says how many.'
        )
    return Demand(table.file, used, pattern, warnings)


def _from_list(table: Table, observed: Column | None, hints: ArrivalHints) -> _Cells | None:
    day, hour = first_named(table, WEEKDAY), first_named(table, HOUR_OF_DAY)
    if not (day and hour):
        return None
    others = [column for column in table.columns if column not in (day, hour, observed)]
    amounts = table.column(hints.count) if hints.count else first_named(table, (*RATE, *COUNT))
    if amounts is None and len(others) != 1:
        raise table.error("No column of counts was found.", f"Name it with --arrival-count. {inventory(table)}")
    amounts = amounts or others[0]
    return _Cells(
        24 * parsed(table, day, parse_weekday) + parsed(table, hour, parse_hour),
        amounts_of(table, amounts),
        is_rate=amounts in named(table, RATE) or bool({"mean", "average", "avg"} & set(words_of(amounts.name))),
        columns=[column.name for column in (day, hour, amounts, observed) if column],
    )


def _from_grid(table: Table) -> _Cells:
    named_side = first_named(table, (*WEEKDAY, *HOUR_OF_DAY))
    for across, down in ((parse_weekday, parse_hour), (parse_hour, parse_weekday)):
        grid = {column: place for column in table.columns if (place := tried(across, column.name)) is not None}
        side = named_side or next((column for column in table.columns if column not in grid), None)
        if len(grid) >= 2 and side:
            rows = np.tile(parsed(table, side, down), len(grid))
            places = np.repeat(list(grid.values()), len(table))
            days, hours = (places, rows) if across is parse_weekday else (rows, places)
            amount = np.concatenate([amounts_of(table, column, blank=0) for column in grid])
            return _Cells(24 * days + hours, amount, False, [side.name, *(column.name for column in grid)])
    raise table.error(
        f"The file holds neither timestamps nor counts by weekday and hour. {inventory(table)}",
        'Give a row for each arrival with its date and time, or the columns "weekday", "hour" and "count".',
    )
