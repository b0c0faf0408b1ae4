"""Columns of numbers, with a decimal point or a decimal comma."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from crowdsim.tables.table import Column, Table

_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '\u2019\u00a0\u202f]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][-+]?\d+)?",
        re.ASCII,
    )
    for mark, thousands in ((".", ","), (",", "."))
}


def numbers(table: Table, column: Column) -> NDArray[np.float64]:
    """The column's numbers, with NaN for a blank cell. `12%` is 0.12.

    `1,234` can be read in two ways. The other numbers of the column settle it, or else those of the table; if none
    does, it is refused.
    """
    readings = {value: (_read(value, "."), _read(value, ",")) for value in column.values if value}
    for value, (with_point, with_comma) in readings.items():
        if with_point is None and with_comma is None:
            raise table.value_error(column, value, "is not a number", "Write a plain number, such as 12.5.")

    marks = _marks_shown(column)
    if len(marks) > 1:
        raise table.value_error(
            column, marks[","], f'has a decimal comma, and "{marks["."]}" a point', "Use one decimal mark throughout."
        )
    doubtful = [value for value, (with_point, with_comma) in readings.items() if with_point != with_comma]
    if doubtful and not marks:
        marks = {mark: value for other in table.columns for mark, value in _marks_shown(other).items()}
        # Programs that write decimal commas separate cells by semicolons, so elsewhere a point is a decimal point.
        if len(marks) != 1 and table.separator != ";" and not any("," in value for value in doubtful):
            marks = {".": ""}
        if len(marks) != 1:
            with_point, with_comma = readings[doubtful[0]]
            raise table.value_error(
                column,
                doubtful[0],
                f"could be {with_point:g} or {with_comma:g}",
                "Leave out thousands separators, or give decimals a fourth digit, as in 1.2340.",
            )
    chosen = int("," in marks)
    return np.array([readings[value][chosen] if value else math.nan for value in column.values], float)[column.codes]


def without_exponent(text: str) -> str:
    """NumPy saves 1 as 1.000000e+00, where an answer or an hour is meant."""
    is_scientific = re.fullmatch(r"[-+]?\d(\.\d+)?e[-+]\d\d", text, re.ASCII | re.IGNORECASE)
    return f"{float(text):.15g}" if is_scientific else text


def _marks_shown(column: Column) -> dict[str, str]:
    """Each decimal mark that some value of a column of numbers needs, with such a value."""
    marks: dict[str, str] = {}
    for value in filter(None, column.values):
        possible = [mark for mark in ".," if _read(value, mark) is not None]
        if not possible:
            return {}
        if len(possible) == 1:
            marks.setdefault(possible[0], value)
    return marks


def _read(text: str, mark: str) -> float | None:
    digits = text.replace("\u2212", "-").removesuffix("%").rstrip()
    if not _SPELLINGS[mark].fullmatch(digits):
        return None
    number = float(re.sub(rf"[^-+\deE{mark}]", "", digits).replace(",", "."))
    if not math.isfinite(number):
        return None
    return number / 100 if text.endswith("%") else number
