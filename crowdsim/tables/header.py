"""Telling the header from the titles and notes above it."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import pairwise

from crowdsim.tables.table import Row, plain_name, tidy

SAMPLE_ROWS = 100
"""How many rows with something in them are looked at."""

_NUMBER = re.compile(r"[-+\u2212]?[\d.,]*\d[\d.,]*(?:e[-+]?\d+)? ?%?", re.IGNORECASE)


def is_blank(cells: Sequence[str]) -> bool:
    return not tidy("".join(cells))


def names_found(cells: Sequence[str], expected: Collection[str]) -> int:
    """How many of the expected column names the row has."""
    return len(_plain_names(tuple(expected)).intersection(map(plain_name, cells)))


@lru_cache(maxsize=8)
def _plain_names(names: tuple[str, ...]) -> frozenset[str]:
    return frozenset(map(plain_name, names)) - {""}


def find_header(sample: Sequence[Row], expected: Collection[str]) -> int:
    """The place of the header among the first rows that are not blank.

    It is the row with the most expected names, if that is two or more. Failing that it is the first row that is as
    wide as the table, unless the next such row heads the columns of numbers just as well: then that was a title.
    """
    rows = [[tidy(cell) for cell in cells] for _, cells in sample]
    found = [names_found(row, expected) for row in rows]
    if max(found) >= 2:
        return found.index(max(found))

    filled = [sum(map(bool, row)) for row in rows]
    width = sorted(filled)[len(filled) * 3 // 4]
    wide = [
        place
        for place, row in enumerate(rows)
        # One name may be missing, as in the corner above a column of row names.
        if filled[place] >= width or (filled[place] == width - 1 > 0 and any(row[width - 1 :]))
    ]
    # Numbers alone are no header: these are rows that stray separators have made wider than their header.
    if wide[0] > 0 and all(_NUMBER.fullmatch(cell) for cell in rows[wide[0]] if cell):
        return wide[0] - 1
    for place, following in pairwise(wide):
        if found[place] or not _heads_numbers(rows[following], rows[following + 1 :]):
            return place
    return wide[0]


def _heads_numbers(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the row is all words, and one of them stands above nothing but numbers."""
    if any(_NUMBER.fullmatch(cell) for cell in row):
        return False
    for place, name in enumerate(row):
        cells = [other[place] for other in below if place < len(other) and other[place]]
        if name and cells and all(_NUMBER.fullmatch(cell) for cell in cells):
            return True
    return False
