"""Excel workbooks, with each cell turned into the text that a CSV file would hold."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from crowdsim.errors import InputError, Problem
from crowdsim.tables.archives import ZIP
from crowdsim.tables.header import SAMPLE_ROWS, find_header, is_blank, names_found
from crowdsim.tables.sheet_size import refuse_oversized
from crowdsim.tables.table import Row, Table, a_few, build_table

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_EXCEL))


def read_workbook(
    data: bytes, file: str, expected: Collection[str], sheet: str | None, sheet_option: str | None
) -> Table:
    try:
        if data.startswith(ZIP):
            refuse_oversized(data, file, sheet, sheet_option)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        name = _named_sheet(book, file, sheet) if sheet else _only_table(book, file, expected, sheet_option)
        cells = book.get_sheet_by_name(name)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(
            Problem(
                "This is not a workbook that can be opened: it is damaged, has a password or is some other archive.",
                "Open it in your spreadsheet program and save it again as .xlsx or CSV.",
                file=file,
            )
        ) from None
    rows = _rows(cells)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError(Problem(f'The sheet "{name}" is empty.', "Check that this is the one you meant.", file=file))
    place = find_header(sample, expected)
    return build_table(file, sample[place], islice(_rows(cells), place + 1, None), None, name)


def _named_sheet(book: CalamineWorkbook, file: str, sheet: str) -> str:
    for name in book.sheet_names:
        if name.strip().casefold() == sheet.strip().casefold():
            return name
    raise InputError(Problem(f'There is no sheet "{sheet}".', f"Use one of {a_few(book.sheet_names)}.", file=file))


def _only_table(book: CalamineWorkbook, file: str, expected: Collection[str], sheet_option: str | None) -> str:
    """The one sheet that looks most like the table wanted. Sheets of notes have a single column."""
    ranks = {}
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
            sample = [cells for _, cells in islice(_rows(book.get_sheet_by_name(about.name)), SAMPLE_ROWS)]
            if sample:
                is_table = sum(sum(map(bool, cells)) > 1 for cells in sample) > 1
                ranks[about.name] = (min(2, max(names_found(cells, expected) for cells in sample)), is_table)
    if not ranks:
        raise InputError(Problem("The workbook is empty.", "Check that this is the file you meant.", file=file))
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise InputError(
            Problem(
                f"The sheets {a_few(best)} each hold a table.",
                f'Name the one that you mean, as in {sheet_option} "{best[0]}".'
                if sheet_option
                else "Save the one that you mean as a file of its own.",
                file=file,
            )
        )
    return best[0]


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """The rows that are not blank. A cell merged downwards counts for each row that it spans."""
    if sheet.start is None:
        return
    merged = {
        (row, left - sheet.start[1])
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or []
        for row in range(top + 1, min(bottom, sheet.start[0] + sheet.height) + 1)
    }
    above: list[str] = []
    for row, values in enumerate(sheet.iter_rows()):
        cells = list(map(_text, values))
        if merged and above:
            cells = [above[place] if (row, place) in merged else cell for place, cell in enumerate(cells)]
        above = cells
        if not is_blank(cells):
            yield row + 1, cells


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    return str(value)
