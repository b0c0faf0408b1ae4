"""CSV, TSV and Excel files as people save them, read into columns of text with their line numbers."""

from crowdsim.tables.dates import DateOrder, Timestamps, is_timestamp, timestamps
from crowdsim.tables.files import MAX_ROWS, read_bytes, too_many_rows
from crowdsim.tables.numbers import numbers
from crowdsim.tables.reading import read_table
from crowdsim.tables.table import NO_COLUMN, Column, Table, a_few, is_missing, is_total, plain_name

__all__ = [
    "MAX_ROWS",
    "NO_COLUMN",
    "Column",
    "DateOrder",
    "Table",
    "Timestamps",
    "a_few",
    "is_missing",
    "is_timestamp",
    "is_total",
    "numbers",
    "plain_name",
    "read_bytes",
    "read_table",
    "timestamps",
    "too_many_rows",
]
