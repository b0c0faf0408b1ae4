"""From a file of any supported kind to a table."""

from collections.abc import Collection
from pathlib import Path

from crowdsim.errors import InputError, Problem
from crowdsim.tables.delimited import read_delimited
from crowdsim.tables.files import read_bytes
from crowdsim.tables.json_records import is_json, read_records, records_table
from crowdsim.tables.table import Table
from crowdsim.tables.text import decode
from crowdsim.tables.workbook import is_workbook, read_workbook


def read_table(
    path: str | Path, expected: Collection[str] = (), sheet: str | None = None, sheet_option: str | None = None
) -> Table:
    """Read a CSV, TSV, JSON or Excel file, compressed or not, going by its contents and not by its name.

    `expected` are column names that the caller hopes for. They help to tell the header from a title, and the table
    from a workbook's other sheets. None of them has to be there. `sheet_option` is the option by which the user names
    a sheet, for messages, if there is one.
    """
    data = read_bytes(Path(path))
    if is_workbook(data):
        return read_workbook(data, str(path), expected, sheet, sheet_option)
    if sheet:
        remedy = f"Leave out {sheet_option or 'the sheet'}."
        raise InputError(Problem("This is a text file, which has no sheets.", remedy, file=str(path)))
    text = decode(data, str(path))
    del data
    if is_json(text):
        return records_table(read_records(text, str(path)), str(path))
    return read_delimited(text, str(path), expected)
