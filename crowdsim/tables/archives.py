"""Tables that come compressed: gzip, bzip2, xz, or a zip archive that holds one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import IO

from crowdsim.errors import InputError, Problem
from crowdsim.tables.table import a_few

ZIP = b"PK\x03\x04"
_PARTS_OF_A_WORKBOOK = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_NOTES = re.compile(r"__MACOSX/|(^|/)(\.|read_?me|licen[cs]e)|\.(md|pdf|html?|docx?|png|jpe?g)$", re.IGNORECASE)


def unpacked(data: bytes, file: str, most: int) -> bytes:
    """What a compressed file holds, cut off after `most` bytes. Any other file, a workbook too, is left as it is."""
    try:
        contents = _opened(data, file)
        if contents is None:
            return data
        with contents:
            return contents.read(most)
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
        if isinstance(error, InputError):
            raise
        cause = "This archive or workbook cannot be opened: it is damaged or has a password."
        raise InputError(Problem(cause, "Download it again, or open it and save the table as CSV.", file)) from None


def _opened(data: bytes, file: str) -> IO[bytes] | io.BufferedIOBase | None:
    if data.startswith(b"\x1f\x8b"):
        return gzip.open(io.BytesIO(data))
    if re.match(rb"BZh\d1AY&SY", data):
        return bz2.open(io.BytesIO(data))
    if data.startswith(b"\xfd7zXZ\0"):
        return lzma.open(io.BytesIO(data))
    if not data.startswith(ZIP):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    if _PARTS_OF_A_WORKBOOK & set(archive.namelist()):
        return None
    tables = [part.filename for part in archive.infolist() if not part.is_dir() and not _NOTES.search(part.filename)]
    if len(tables) != 1:
        cause = f"This archive holds several files: {a_few(tables)}." if tables else "This archive holds no table."
        raise InputError(Problem(cause, "Unzip it, and give the file that you mean.", file))
    return archive.open(tables[0])


def stem(file: str) -> str:
    """A file's name without its folder and endings: `calls` for `logs/calls.csv.gz`."""
    name = re.sub(r"\.(gz|bz2|xz|zip)$", "", file.replace("\\", "/"), flags=re.IGNORECASE)
    return PurePosixPath(name).stem
