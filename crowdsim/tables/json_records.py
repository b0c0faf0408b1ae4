"""JSON that is a table: a list of records, or a record on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from crowdsim.errors import InputError, Problem
from crowdsim.tables import files
from crowdsim.tables.table import Column, Table, tidy

Record = dict[str, Any]

_MOST_KEYS = 1000
_EXPORT_AGAIN = "Export it again, as JSON or as CSV."
_SPACE = re.compile(r"\s*")


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*[{\]]|\{\s*")', text))


def read_records(text: str, file: str) -> list[tuple[int, Record]]:
    """Each record, with the line that it starts on. Those of a list have no line of their own, and get 0."""
    records: list[tuple[int, Any]] = []
    for line, value in _values(text, file):
        records += [(0, each) for each in value] if isinstance(value, list) else [(line, value)]
        if len(records) > files.MAX_ROWS:
            raise files.too_many_rows(file, "records")
    if not records or not all(isinstance(record, dict) for _, record in records):
        raise InputError(Problem("This JSON is not a list of records.", _EXPORT_AGAIN, file))
    return records


def _values(text: str, file: str) -> Iterator[tuple[int, Any]]:
    decoder, start, end, line = json.JSONDecoder(), 0, 0, 1
    while (gap := _SPACE.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"This is not valid JSON ({error.msg})."
            raise InputError(Problem(cause, _EXPORT_AGAIN, file, error.lineno)) from None
        except (RecursionError, ValueError):
            raise InputError(Problem("This JSON cannot be read.", _EXPORT_AGAIN, file)) from None
        yield line, value


def records_table(records: list[tuple[int, Record]], file: str) -> Table:
    """A column for each key. The keys of an inner record follow a dot, as in `meta.id`."""
    rows = [dict(_flattened(record)) for _, record in records]
    names = list(dict.fromkeys(name for row in rows for name in row))
    if not 0 < len(names) <= _MOST_KEYS:
        cause = f"The records of this JSON have {len(names):,} different keys, and a table has 1 to {_MOST_KEYS:,}."
        raise InputError(Problem(cause, "Give a record for each row, with the same keys in each.", file))
    columns = tuple(Column.of(name, (row.get(name, "") for row in rows)) for name in names)
    return Table(file, 0, columns, np.array([line for line, _ in records], np.int64))


def _flattened(record: Record) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        inner = {f"{key}.{name}": each for name, each in value.items()} if isinstance(value, dict) else {key: value}
        for name, each in inner.items():
            yield cell_text(name), cell_text(each)


def cell_text(value: object) -> str:
    """A JSON value as a cell. A list of plain values has one on each line."""
    if isinstance(value, list) and not any(isinstance(each, list | dict) for each in value):
        return "\n".join(map(cell_text, value))
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which no file or terminal can take.
    return tidy(text.encode(errors="replace").decode())
