"""Columns of dates and times. General date parsers guess at day or month first, value by value; this one never does."""

import calendar
import math
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from crowdsim.tables.table import Column, Table, is_missing

DateOrder = Literal["day-first", "month-first"]

_DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_EXCEL_DAY_OF_EPOCH = 25_569
_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_WEEKDAY = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b")
# Hours east of Greenwich. Where an abbreviation is shared (CST, IST), differences within one file still come out right.
_ZONES = {
    **dict.fromkeys(("z", "utc", "gmt", "wet"), 0.0),
    **{"bst": 1, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "ist": 5.5, "jst": 9, "aest": 10, "aedt": 11},
    **{"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
}
_CLOCK = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))(?P<hour>\d{1,2}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?(?![\d:])"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?"
    rf"\s*(?P<zone>(?:{'|'.join(_ZONES)})\b)?"
    r"\s*(?:(?P<sign>[-+])(?P<east>[01]?\d)(?::?(?P<east_minutes>[0-5]\d))?\b)?",
    re.ASCII,
)


@dataclass(frozen=True)
class Timestamps:
    """Seconds since 1970 for each row, NaN where blank."""

    instant: NDArray[np.float64]  # for the time between two rows: zones are taken into account
    clock: NDArray[np.float64]  # for the weekday and hour, as written

    @property
    def has_time_of_day(self) -> bool:
        return bool(np.any(self.clock % _DAY > 0))


def timestamps(
    table: Table, column: Column, order: DateOrder | None = None, usual: DateOrder | None = None
) -> Timestamps:
    """Read a column of timestamps.

    `order` is the user's word on dates such as 03/04/2024. Without it, a date in the column that can be read only one
    way decides, and then `usual`, the habit of the program that wrote the file.
    """
    read = np.empty((len(column.values), 3))
    for code, value in enumerate(column.values):
        read[code] = _read(value)
    given = np.array([not is_missing(value) for value in column.values])

    def refuse(faulty: NDArray[np.bool_], cause: str, remedy: str) -> None:
        if faulty.any():
            raise table.value_error(column, column.values[int(np.argmax(faulty))], cause, remedy)

    day_first, month_first, east = read.T
    not_day_first, not_month_first = given & np.isnan(day_first), given & np.isnan(month_first)
    spell_it_out = "Write dates as 2024-03-31 14:05:00."
    refuse(not_day_first & not_month_first, "is not a date and time that can be read", spell_it_out)
    if order is None and not_day_first.any() != not_month_first.any():
        order = "month-first" if not_day_first.any() else "day-first"
    if order is None:
        refuse(not_day_first, "has the month first, and other dates there have the day first", spell_it_out)
        order = usual
    if order is None:
        doubtful = given & (day_first != month_first)
        refuse(doubtful, "could have the day or the month first", "Add --dates day-first or --dates month-first.")
    clock = month_first if order == "month-first" else day_first
    refuse(given & np.isnan(clock), f"is not a {order} date", "Check --dates, or correct the date.")
    return Timestamps((clock - east)[column.codes], clock[column.codes])


def is_timestamp(text: str) -> bool:
    day_first, month_first, _ = _read(text)
    return not (math.isnan(day_first) and math.isnan(month_first))


def date_alone(text: str) -> str:
    """A date in a form that a clock time can follow: without its midnight, and not as a spreadsheet's day number."""
    if re.fullmatch(r"\d{5}(\.0+)?", text, re.ASCII) and is_timestamp(text):
        return (_EPOCH + timedelta(days=float(text) - _EXCEL_DAY_OF_EPOCH)).date().isoformat()
    return re.sub(r"[T ]00:00(:00)?$", "", text)


def _read(text: str) -> tuple[float, float, float]:
    """Clock seconds if the day is first, the same if the month is, and seconds east of UTC. NaN where impossible."""
    number = re.fullmatch(r"(\d+)(?:[.,]\d+)?", text, re.ASCII)
    if number and len(number[1]) not in (8, 14):  # which are 20240331 and 20240331140500
        seconds = _from_number(float(text.replace(",", ".")))
        return seconds, seconds, 0
    try:
        moment = datetime.fromisoformat(re.sub(r"^(\d{8})(\d{6})$", r"\1T\2", text) if text.isdigit() else text)
    except ValueError:
        return _from_words(text.lower().replace("\u202f", " ").replace("\u00a0", " "))
    seconds = (moment.replace(tzinfo=None) - _EPOCH).total_seconds()
    offset = moment.utcoffset()
    return seconds, seconds, offset.total_seconds() if offset else 0


def _from_number(number: float) -> float:
    """Unix seconds, Unix milliseconds and Excel's day numbers do not overlap in the years 1990 to 2070."""
    for seconds in (number, number / 1000, round((number - _EXCEL_DAY_OF_EPOCH) * _DAY, 0)):
        if 20 * 365 * _DAY < seconds < 100 * 365 * _DAY:
            return seconds
    return math.nan


def _from_words(text: str) -> tuple[float, float, float]:
    seconds, east = 0.0, 0.0
    if clock := _CLOCK.search(text):
        hour = int(clock["hour"])
        if hour > (12 if clock["half"] else 24):
            return math.nan, math.nan, 0
        if clock["half"]:
            hour = hour % 12 + 12 * (clock["half"] == "p")
        seconds = hour * 3600 + int(clock["minute"]) * 60 + float((clock["second"] or "0").replace(",", "."))
        east = _ZONES.get(clock["zone"], 0) * 3600
        if clock["sign"]:
            east = int(clock["sign"] + "1") * (int(clock["east"]) * 3600 + int(clock["east_minutes"] or 0) * 60)
        text = f"{text[: clock.start()]} {text[clock.end() :]}"
    day_first, month_first = _midnights(text)
    return day_first + seconds, month_first + seconds, east


@lru_cache(maxsize=4096)
def _midnights(text: str) -> tuple[float, float]:
    """The start of a date's day if the day is first, and if the month is."""
    text = re.sub(r"\([^()]*\)|\bat\b|\bof\b|(?<=\d)(?:st|nd|rd|th)\b", " ", _WEEKDAY.sub(" ", text)).strip(" ,")
    parts = re.findall(r"[a-z]+|[0-9]+", text)
    if len(parts) != 3 or not re.fullmatch(r"[a-z0-9 ,./-]{6,40}", text):
        return math.nan, math.nan
    first, second, third = parts
    if first.isdigit() and len(first) == 4:
        return (_midnight(first, second, third),) * 2
    if first.isalpha():
        return (_midnight(third, first, second),) * 2
    # Nobody writes the month first with dots, though 31.03.2024 is common.
    if second.isalpha() or "." in text:
        return (_midnight(third, second, first),) * 2
    return _midnight(third, second, first), _midnight(third, first, second)


def _midnight(year: str, month: str, day: str) -> float:
    named = [number for number, name in enumerate(_MONTHS, start=1) if len(month) >= 3 and name.startswith(month)]
    try:
        century = {2: 2000 if int(year) < 70 else 1900, 4: 0}[len(year)]
        return calendar.timegm(date(century + int(year), named[0] if named else int(month), int(day)).timetuple())
    except (KeyError, ValueError, OverflowError):
        return math.nan
