"""Sheets to the bytes of an Excel workbook. The same sheets always give the same bytes."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from textwrap import wrap
from typing import Any, NamedTuple

from crowdsim.printable import printable

_CREATED = datetime(2000, 1, 1)  # the true time would make each run's file differ
_WIDEST = 48  # characters in a column, beyond which its text wraps
_PARAGRAPH = 90  # characters in a line
_WIDEST_UPRIGHT = 120  # characters across a page, beyond which it is printed on its side
_LINE_HEIGHT = 15  # points
_HEADING = {"bold": True, "bg_color": "#e1e5ea", "bottom": 1, "text_wrap": True, "valign": "bottom"}


class Cell(NamedTuple):
    """A number stays a number and text stays text, whatever it looks like."""

    value: str | float | None
    number_format: str = "General"
    fill: str | None = None
    is_bold: bool = False


Row = Sequence[Cell | str | float | None]


@dataclass(frozen=True)
class Sheet:
    name: str
    head: Sequence[str]
    rows: Sequence[Row]  # one with a single cell is a paragraph across the sheet


def workbook_bytes(sheets: Sequence[Sheet]) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        styles = _Styles(book)
        for sheet in sheets:
            _write_sheet(book.add_worksheet(sheet.name), sheet, styles)
    return file.getvalue()


class _Styles:
    """Each format is added to the workbook once."""

    def __init__(self, book: Any) -> None:
        self._book = book
        self._known: dict[tuple[Any, ...], Any] = {}

    def of(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._known:
            self._known[key] = self._book.add_format({name: value for name, value in key if value})
        return self._known[key]

    def of_cell(self, cell: Cell) -> Any:
        is_text = isinstance(cell.value, str)
        number_format = "@" if is_text and len(str(cell.value)) < 256 else cell.number_format  # Excel shows no more
        return self.of(
            num_format=number_format, bg_color=cell.fill, bold=cell.is_bold, text_wrap=is_text, valign="vcenter"
        )


def _write_sheet(page: Any, sheet: Sheet, styles: _Styles) -> None:
    rows = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in row] for row in sheet.rows]
    columns = [[row[place] for row in rows if len(row) > 1] for place in range(len(sheet.head))]
    widths = [_width(name, cells) for name, cells in zip(sheet.head, columns, strict=True)]
    if any(len(row) == 1 for row in rows):
        widths[0] = max(widths[0], _PARAGRAPH - sum(widths[1:]))
    for place, (name, cells) in enumerate(zip(sheet.head, columns, strict=True)):
        holds_numbers = any(isinstance(cell.value, int | float) for cell in cells)
        page.set_column(place, place, widths[place])
        style = styles.of(**_HEADING, align="right" if holds_numbers else "left")
        _write_cell(page, 0, place, Cell(name), style)
    page.set_row(0, _height([Cell(name) for name in sheet.head], widths))
    for number, row in enumerate(rows, 1):
        if len(row) == 1:
            page.merge_range(number, 0, number, len(widths) - 1, "", styles.of_cell(row[0]))
        for place, cell in enumerate(row):
            _write_cell(page, number, place, cell, styles.of_cell(cell))
        page.set_row(number, _height(row, [sum(widths)] if len(row) == 1 else widths))
    page.freeze_panes(1, 0)
    page.repeat_rows(0)
    page.fit_to_pages(1, 0)
    page.set_paper(9)  # A4
    page.set_footer("&L&A&RPage &P of &N")
    page.hide_gridlines(0)
    if sum(widths) > _WIDEST_UPRIGHT:
        page.set_landscape()


def _write_cell(page: Any, row: int, column: int, cell: Cell, style: Any) -> None:
    if isinstance(cell.value, str):
        text = printable(cell.value)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy it into the file as markup
            page.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            page.write_string(row, column, text, style)
    elif cell.value is not None and math.isfinite(cell.value):
        page.write_number(row, column, cell.value, style)
    else:
        page.write_blank(row, column, None, style)


def _width(heading: str, cells: list[Cell]) -> int:
    """In characters. A heading wraps between its words."""
    texts = [cell.value if isinstance(cell.value, str) else f"{cell.value or 0:,.1f}" for cell in cells]
    return min(max(len(heading) // 2, *map(len, [*heading.split(), *texts])) + 5, _WIDEST)


def _height(row: list[Cell], widths: list[int]) -> int:
    """Spreadsheet programs do not fit a row to the text of merged cells, so it is reckoned here."""
    texts = [(cell.value, width) for cell, width in zip(row, widths, strict=True) if isinstance(cell.value, str)]
    lines = max((len(wrap(text, width - 3)) for text, width in texts), default=1)
    return _LINE_HEIGHT * max(lines, 1) + 3
