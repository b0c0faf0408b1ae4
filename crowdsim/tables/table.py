"""A table of text. Each column stores its distinct values once, so a million rows stay small and parse fast."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from crowdsim.errors import InputError, Problem, shown

Row = tuple[int, Sequence[str]]
"""The line that a row starts on, and its cells."""

NO_COLUMN = "none"
"""Given in place of a column's name, it says that no column has that role."""

_CELLS_AT_ONCE = 100_000
_WIDE_NUMBER = re.compile(r"[\s\d+,./:%\uff05\uff0b-\uff1a-]+")  # as East Asian keyboards type numbers and dates
_NOTHING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "-"}
_TOTALS = {"total", "totals", "grandtotal", "sum", "count", "mean", "average"}


def plain_name(name: str) -> str:
    """A name without its case, spaces and punctuation, so that `Worker ID` matches `worker_id`."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def is_missing(cell: str) -> bool:
    """Whether a cell for a number or a date says that there is none."""
    return cell.lower() in _NOTHING


def is_total(name: str) -> bool:
    """Whether a row of this name sums up the others."""
    return plain_name(name) in _TOTALS


def a_few(values: Iterable[str], most: int = 12) -> str:
    """The first few values in quotes, for a message."""
    values = list(values)
    first = ", ".join(map(shown, values[:most]))
    return first if len(values) <= most else f"{first} and {len(values) - most:,} more"


@dataclass(frozen=True, eq=False)
class Column:
    """Row `i` holds `values[codes[i]]`. A blank cell is the empty string."""

    name: str
    values: list[str]
    codes: NDArray[np.int32]

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> "Column":
        index: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(index.__getitem__, cells), np.int32)
        return cls(name, list(index), codes)

    @property
    def is_nameless(self) -> bool:
        """Whether its cell of the header is blank, so that it goes by its place."""
        return bool(re.fullmatch(r"column \d+", self.name))

    def text(self) -> list[str]:
        return [self.values[code] for code in self.codes]

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Which rows hold a value that passes the test."""
        return np.array([bool(test(value)) for value in self.values], bool)[self.codes]

    def map(self, change: Callable[[str], str]) -> "Column":
        """The column with each value changed; values that become equal are merged."""
        changed = Column.of(self.name, map(change, self.values))
        return Column(self.name, changed.values, changed.codes[self.codes])

    def take(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Column":
        """These rows alone, without the values that none of them holds."""
        used, codes = np.unique(self.codes[rows], return_inverse=True)
        return Column(self.name, [self.values[code] for code in used], codes.astype(np.int32))


@dataclass(frozen=True, eq=False)
class Table:
    """The rows below a header. `lines` are line numbers in a text file and row numbers in a workbook."""

    file: str
    header_line: int
    columns: tuple[Column, ...]
    lines: NDArray[np.int64]
    separator: str | None = None  # None in a workbook
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, *names: str) -> Column | None:
        """The column with the first of these names that the table has, whatever its case and punctuation."""
        for name in names:
            found = [column for column in self.columns if column.name == name.strip()] or [
                column for column in self.columns if plain_name(column.name) == plain_name(name) != ""
            ]
            if len(found) > 1:
                raise self.error(f'{len(found)} columns are named "{name}".', "Give each column its own name.")
            if found:
                return found[0]
        return None

    def column(self, name: str) -> Column:
        """As `find`, but a column that is not there is an error."""
        column = self.find(name)
        if column is None:
            raise self.error(f'There is no column "{name}".', f"Use one of {a_few(self.names, 40)}.")
        return column

    def take(self, rows: NDArray[np.bool_]) -> "Table":
        return replace(self, columns=tuple(column.take(rows) for column in self.columns), lines=self.lines[rows])

    def without_header(self) -> "Table":
        """For a bare list, whose first line is a row like the others."""
        columns = tuple(
            Column.of(f"column {place}", ["" if column.is_nameless else column.name, *column.text()])
            for place, column in enumerate(self.columns, start=1)
        )
        return replace(self, columns=columns, lines=np.append(self.header_line, self.lines))

    def error(self, cause: str, remedy: str, row: int | None = None) -> InputError:
        """An error placed at a row (counted from 0), or else at the header."""
        line = self.header_line if row is None else int(self.lines[row])
        return InputError(Problem(cause, remedy, file=self.file, line=line))

    def value_error(self, column: Column, value: str, cause: str, remedy: str) -> InputError:
        """An error placed at the first row where the column holds this value."""
        row = int(np.argmax(column.codes == column.values.index(value)))
        return self.error(f'{shown(value)} in column "{column.name}" {cause}.', remedy, row)


def build_table(file: str, header: Row, rows: Iterator[Row], separator: str | None, sheet: str | None = None) -> Table:
    """Gather the rows below a header, leaving out blank ones and repeats of the header (files joined end to end)."""
    header_line, names = header[0], [tidy(name) for name in header[1]]
    columns, lines = _gather(rows, len(names))
    named = max(place for place, name in enumerate(names) if name) + 1
    names += [""] * (len(columns) - len(names))

    blank, repeated = np.ones(len(lines), bool), np.ones(len(lines), bool)
    for name, column in zip(names, columns, strict=True):
        blank &= column.where("".__eq__)
        repeated &= column.where(name.__eq__)
    # If each name is a number or comes in other rows too, there is no header, and its repeats are data.
    pairs = zip(names, columns, strict=True)
    is_data = repeated.any() and all(
        name.isdigit() or np.any(column.where(name.__eq__) & ~repeated) for name, column in pairs
    )
    keep = ~blank if is_data else ~(blank | repeated)
    columns, lines = [column.take(keep) for column in columns], lines[keep]
    if not len(lines):
        problem = Problem("There are no rows below the header.", "Check that this is the file you meant.", file=file)
        raise InputError(problem)

    # In a text file, a cell beyond the header means that a stray separator has shifted its row.
    for column in columns[named:] if separator else []:
        if any(column.values):
            raise InputError(
                Problem(
                    f"This row has more cells than the {named} that the header on line {header_line} names.",
                    f"Put quotes around any cell that contains {separator!r}, or name the extra column.",
                    file=file,
                    line=int(lines[np.argmax(column.where(bool))]),
                )
            )
    kept = tuple(
        Column(name or f"column {place}", column.values, column.codes)
        for place, (name, column) in enumerate(zip(names, columns, strict=True), start=1)
        if name or any(column.values)
    )
    return Table(file, header_line, kept, lines, separator, sheet)


def _gather(rows: Iterator[Row], width: int) -> tuple[list[Column], NDArray[np.int64]]:
    indexes: list[dict[str, int]] = []
    parts: list[list[NDArray[np.int32]]] = []
    lines = np.zeros(0, np.int64)
    line_parts = [lines]
    while chunk := list(islice(rows, max(1, _CELLS_AT_ONCE // width))):
        cells = list(zip_longest(*(row for _, row in chunk), fillvalue=""))
        while len(indexes) < len(cells):
            indexes.append(defaultdict(count(1).__next__, {"": 0}))
            parts.append([np.zeros(sum(map(len, line_parts)), np.int32)])
        for index, part, column in zip_longest(indexes, parts, cells):
            part.append(np.fromiter(map(index.__getitem__, column or [""] * len(chunk)), np.int32))
        line_parts.append(np.array([line for line, _ in chunk], np.int64))
    lines = np.concatenate(line_parts)
    values = []
    for index in indexes:  # a million distinct values take much room, so the indexes go before tidying makes more
        values.append(list(index))
        index.clear()
    columns = [Column("", own, np.concatenate(part)).map(tidy) for own, part in zip(values, parts, strict=True)]
    return columns + [Column("", [""], np.zeros(len(lines), np.int32))] * (width - len(columns)), lines


def tidy(cell: str) -> str:
    """A cell without the spaces around it, invisible ones included, and with one spelling of each accent and number."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).replace("\ufeff", "").replace("\u200b", "")
        cell = cell.replace("\u00a0", " ")
        if _WIDE_NUMBER.fullmatch(cell):
            cell = unicodedata.normalize("NFKC", cell)
    return cell.strip().replace("\r\n", "\n")
