"""Dataclasses laid out as rows of arrays, so that the kernel can use the fields that Python's objects have."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from operator import attrgetter
from typing import Annotated, Any, NamedTuple, get_args, get_origin

import numpy as np

WORD = 8  # bytes
_SCALARS = {int: "i8", float: "f8", bool: "?"}
_TABLE = np.dtype([("address", "u8"), ("rows", "i8")], align=True)


@cache
def layout(kind: Any) -> np.dtype:
    """A dataclass is a row, and a sequence is the address and length of a table, with its rows' type as metadata.

    `Annotated[..., dtype]` gives the layout outright.
    """
    if get_origin(kind) is Annotated:
        return np.dtype(get_args(kind)[1])
    if get_origin(kind) is not None:
        return np.dtype(_TABLE, metadata={"row": layout(get_args(kind)[0])})
    if not is_dataclass(kind):
        return np.dtype(_SCALARS[kind])
    declared: dict[str, Any] = {field.name: field.type for field in fields(kind)}
    columns = [(name, layout(inner)) for name, inner in declared.items()]
    columns.sort(key=lambda column: -column[1].alignment)  # leaves no gaps
    return np.dtype(columns, align=True)


def row_of(table: np.dtype) -> np.dtype | None:
    """Return the type of a table's rows, or None if this is not a table."""
    return table.metadata["row"] if table.metadata else None


def as_array(items: Sequence[Any], row: np.dtype) -> np.ndarray:
    if row.names is None:
        return np.array(items, row)
    array = np.zeros(len(items), row)
    for name in row.names:
        array[name] = as_array(list(map(attrgetter(name), items)), row[name])
    return array


class Memory:
    """One row of a dataclass, and the arrays that its tables point to, which this keeps alive."""

    def __init__(self, kind: Any) -> None:
        self._kind, self._slots = kind, _slots(kind)
        self._words = np.zeros(layout(kind).itemsize // WORD, np.uint64)
        self.fields = self._words.view(layout(kind))[0]
        self.address = self._words.ctypes.data
        self.tables: dict[str, np.ndarray] = {}

    def copy(self) -> "Memory":
        """Return another row like this one, which points to the same arrays."""
        other = Memory(self._kind)
        other._words[:] = self._words
        other.tables = dict(self.tables)
        return other

    def attach(self, name: str, table: np.ndarray) -> None:
        slot = self._slots[name]
        # The kernel checks nothing, so a wrong array would be read as garbage.
        assert table.dtype == slot.row and table.flags.c_contiguous, name
        self.tables[name] = table
        self._words[slot.word] = table.ctypes.data
        self._words[slot.word + 1] = len(table)

    def resize(self, name: str, rows: int) -> np.ndarray:
        """Lengthen a table with zeros, or make it. A spare row comes before it, which the kernel may use as row -1."""
        whole = np.zeros(rows + 1, self._slots[name].row)
        if (old := self.tables.get(name)) is not None:
            # NumPy would copy rows field by field, ten times slower.
            whole[1:].view(np.uint8)[: old.nbytes] = old.view(np.uint8)
        self.attach(name, whole[1:])
        return whole


class _Slot(NamedTuple):
    """Where a row keeps the address and length of one of its tables."""

    word: int
    row: Any  # the type of that table's rows


@cache
def _slots(kind: Any) -> dict[str, _Slot]:
    places = dict(layout(kind).fields or {})
    return {name: _Slot(place[1] // WORD, row_of(place[0])) for name, place in places.items()}


@cache
def keep_freed_memory() -> None:
    """Have the C library keep one run's arrays for the next, as fetching fresh pages takes a fifth of a run's time.

    glibc hands memory back only beyond twice the largest block that has been freed, up to 32 MB (see mallopt(3)).
    The block is never touched, so it costs nothing here or on other systems.
    """
    np.empty(30 * 2**20, np.uint8)
