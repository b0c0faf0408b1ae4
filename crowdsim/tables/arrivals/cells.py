"""The hours, weekdays and counts in a file of demand, and the names that their columns go by."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from crowdsim.errors import BadValue, InputError
from crowdsim.tables.numbers import numbers, without_exponent
from crowdsim.tables.table import Column, Table
from crowdsim.week import DAY, HOUR, parse_clock

WEEKDAY = ("weekday", "day_of_week", "dow", "day")
HOUR_OF_DAY = ("hour", "hour_of_day", "hr", "time")
_THINGS = ("arrivals", "tasks", "cases", "calls", "patients", "tickets", "visits", "attendances", "requests")
COUNT = (
    *("count", "cnt", "n", "calls offered", "offered", *_THINGS),
    *(form.format(things) for things in _THINGS for form in ("number of {}", "num {}", "n {}", "total {}")),
    *(f"{things[:-1]} count" for things in _THINGS),
    *("total", "items", "volume"),
)


def nothing_arrives(table: Table) -> InputError:
    return table.error("Nothing arrives in this file.", "Check that this is the file you meant.")


def parse_hour(text: str) -> int:
    """8, 08:00, 8am and 08:00-09:00 are all the hour from eight."""
    start = without_exponent(text).partition("-")[0].strip().removesuffix(".0").removesuffix(",0")
    seconds = parse_clock(f"{start}:00" if start.isdigit() else start)
    if seconds % HOUR or seconds == DAY:
        raise BadValue("", "")
    return seconds // HOUR


def tried(parse: Callable[[str], int], text: str) -> int | None:
    try:
        return parse(text)
    except BadValue:
        return None


def parsed(table: Table, column: Column, parse: Callable[[str], int]) -> NDArray[np.intp]:
    values = [tried(parse, value) for value in column.values]
    if None in values:
        cause, remedy = (
            ("is not a whole hour of the day", "Number the hours from 0 to 23.")
            if parse is parse_hour
            else ("is not the name of a weekday", "Write Mon, Tue and so on: numbers could start on Sunday or Monday.")
        )
        raise table.value_error(column, column.values[values.index(None)], cause, remedy)
    return np.array(values, np.intp)[column.codes]


def amounts_of(table: Table, column: Column, blank: float = np.nan) -> NDArray[np.float64]:
    amounts = np.nan_to_num(numbers(table, column), nan=blank)
    if len(faulty := np.flatnonzero(~((amounts >= 0) & (amounts < 1e12)))):
        cause = f'Column "{column.name}" is blank, negative or far too large here.'
        raise table.error(cause, "Write a count of 0 or more.", int(faulty[0]))
    return amounts
