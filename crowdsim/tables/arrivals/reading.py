"""Telling a dated record of arrivals from a table of one week."""

from pathlib import Path

import numpy as np

from crowdsim.tables.arrivals import cells
from crowdsim.tables.arrivals.dated import read_dated
from crowdsim.tables.arrivals.dated_columns import ARRIVED, time_column
from crowdsim.tables.arrivals.demand import ArrivalHints, Demand
from crowdsim.tables.arrivals.typical_week import OBSERVED, RATE, read_typical_week
from crowdsim.tables.columns import holds_timestamps
from crowdsim.tables.dates import is_timestamp
from crowdsim.tables.reading import read_table
from crowdsim.tables.table import is_total

_EXPECTED = (*cells.WEEKDAY, *cells.HOUR_OF_DAY, *cells.COUNT, *RATE, *OBSERVED, *ARRIVED, "date")
_FEW_WEEKS = "That is too short to tell one weekday from another, so all days are alike in the scenario."


def read_arrivals(path: str | Path, hints: ArrivalHints | None = None) -> Demand:
    """Read a file with a row for each arrival, counts by date, or counts by weekday and hour.

    A file that cannot be read, or can be read in two ways, raises InputError.
    """
    hints = hints or ArrivalHints()
    given = [name for name in (hints.time, hints.count, hints.id) if name]
    table = read_table(path, (*_EXPECTED, *given), hints.sheet, sheet_option="--arrival-sheet")
    if any(is_timestamp(column.name) and holds_timestamps(column) for column in table.columns):  # there is no header
        table = table.without_header()
    totals = np.any([column.where(is_total) for column in table.columns[:2]], axis=0)
    table = table if totals.all() else table.take(~totals)
    stamps = time_column(table, hints)
    demand = read_dated(table, stamps, hints) if stamps else read_typical_week(table, hints)
    pattern, name = demand.weekly, Path(path).name
    if pattern.by_hour is None:
        demand.warnings.append(f"{name} cannot show how demand varies through the day, so it is even in the scenario.")
    if pattern.by_day is None and pattern.by_week is None:
        demand.warnings.append(f"{name} has {pattern.arrivals:,.0f} arrivals on {pattern.days:.0f} days. {_FEW_WEEKS}")
    return demand
