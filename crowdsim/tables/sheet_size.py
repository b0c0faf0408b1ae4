"""Refusing a sheet that would exhaust memory: the reader allots every cell up to the farthest that holds something."""

import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import PurePosixPath
from xml.etree import ElementTree

from crowdsim.errors import InputError, Problem
from crowdsim.tables.files import check_size

_MAX_CELLS = 30_000_000
_MAX_EMPTY_CELLS = 2_000_000
_MOSTLY_EMPTY = 200  # cells for each that holds something
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


@dataclass(frozen=True)
class _Extent:
    last_row: int
    last_column: bytes
    filled: int

    @property
    def cells(self) -> int:
        return self.last_row * _column_number(self.last_column)


def refuse_oversized(data: bytes, file: str, sheet: str | None, sheet_option: str | None) -> None:
    """Look at the sheets of an .xlsx file that will be read: the one named, or else all that are not hidden."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(file, sum(part.file_size for part in archive.infolist()), "Unzipped, the file is")
        sheets = _sheets_by_part(archive)
        for part in archive.namelist():
            about = sheets.get(PurePosixPath(part).name, {})
            name = about.get("name", PurePosixPath(part).stem)
            is_visible = about.get("state", "visible") == "visible"
            is_read = name.strip().casefold() == sheet.strip().casefold() if sheet else is_visible
            if "worksheets/" not in part or (about and not is_read):
                continue
            extent = _extent(archive, part)
            if extent.cells > min(_MAX_CELLS, max(_MAX_EMPTY_CELLS, _MOSTLY_EMPTY * extent.filled)):
                cause = (
                    f'The sheet "{name}" reaches to cell {extent.last_column.decode()}{extent.last_row}, which makes '
                    f"{extent.cells:,} cells, with something in only {extent.filled:,}."
                )
                remedy = "Delete any stray cells far from the table, or save the table as CSV."
                if sheet_option and not sheet and len(sheets) > 1:
                    other = next(each["name"] for each in sheets.values() if each["name"] != name)
                    remedy += f' If the table is on another sheet, name that, as in {sheet_option} "{other}".'
                raise InputError(Problem(cause, remedy, file=file))


def _sheets_by_part(archive: zipfile.ZipFile) -> dict[str, dict[str, str]]:
    """The attributes of each sheet, such as its name, under the name of the file that holds its cells."""
    try:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        parts = {link.attrib["Id"]: PurePosixPath(link.attrib["Target"]).name for link in links}
        sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet[@name]")
        return {parts[link]: each.attrib for each in sheets for key, link in each.items() if key.endswith("}id")}
    except (KeyError, ElementTree.ParseError):
        return {}


def _extent(archive: zipfile.ZipFile, part: str) -> _Extent:
    last_row, last_column, filled = 0, b"A", 0
    with archive.open(part) as cells:
        while block := cells.read(1 << 22) + cells.readline(200):
            if places := _FILLED_CELL.findall(block):
                last_row = max(last_row, int(places[-1][1]))
                last_column = max({last_column, *(column for column, _ in places)}, key=_column_number)
                filled += len(places)
    return _Extent(last_row, last_column, filled)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
