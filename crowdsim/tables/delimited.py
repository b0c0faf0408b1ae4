"""Text files whose cells are separated by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from crowdsim.errors import InputError, Problem
from crowdsim.tables import files
from crowdsim.tables.header import SAMPLE_ROWS, find_header, is_blank, names_found
from crowdsim.tables.table import Row, Table, build_table

# A comma is last, so that it loses a tie: it may be a decimal mark.
_SEPARATORS = "\t;|,"
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def read_delimited(text: str, file: str, expected: Collection[str]) -> Table:
    # The default of 128 kB is less than a long document in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), files.MAX_BYTES))
    text = text.rstrip("\x1a")
    samples = {separator: _sample(text, separator) for separator in _SEPARATORS}
    separator = max(samples, key=lambda separator: _fitness(samples[separator], expected))
    sample = samples[separator]
    if not sample:
        raise InputError(Problem("The file is empty.", "Check that this is the file you meant.", file=file))
    header = sample[find_header(sample, expected)]

    # Spaces after a closing quote are harmless, and the strict reader would stop at them.
    text = re.sub(rf'" +(?=[{separator}\r\n]|\Z)', '"', text)
    if max(text.count("\n"), text.count("\r")) > files.MAX_ROWS:
        rows = filter(any, csv.reader(_lines(text, header[0]), delimiter=separator))
        if next(islice(rows, files.MAX_ROWS, None), None):
            raise files.too_many_rows(file)
    try:
        return build_table(file, header, _rows_below(header[0], text, separator, file), separator)
    except InputError:
        # Many programs write tab-separated files with no quoting, so a quote there can be an ordinary character.
        if separator != "\t" or len({line.count("\t") for line in _lines(text, header[0] - 1) if line.strip()}) > 1:
            raise
        unquoted = (line.split("\t") for line in _lines(text, header[0]))
        return build_table(file, header, enumerate(unquoted, start=header[0] + 1), separator)


def _lines(text: str, skip: int = 0) -> Iterator[str]:
    # io.StringIO would copy the text at four bytes a character.
    return map(re.Match.group, islice(_LINE.finditer(text), skip, None))


def _sample(text: str, separator: str) -> list[Row]:
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    sample: list[Row] = []
    line = 1
    for cells in reader:
        is_excel_hint = line == 1 and separator.join(cells).lower().startswith("sep=")
        if not is_blank(cells) and not is_excel_hint:
            sample.append((line, cells))
        line = reader.line_num + 1
        if len(sample) == SAMPLE_ROWS:
            break
    return sample


def _fitness(sample: list[Row], expected: Collection[str]) -> tuple[int, float, int]:
    """How well a separator suits: the expected names it brings out, then how many rows it splits alike."""
    widths = Counter(len(cells) for _, cells in sample if len(cells) > 1)
    alike = max(widths.values(), default=0)
    found = max((names_found(cells, expected) for _, cells in sample), default=0)
    # When nothing splits the rows, the file has one column, and any separator that is absent will do.
    return found if found > 1 else 0, alike if 2 * alike >= len(sample) else 0, -sum(widths.values()) + alike


def _rows_below(header_line: int, text: str, separator: str, file: str) -> Iterator[Row]:
    reader = csv.reader(_lines(text, header_line - 1), delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line
    try:
        for cells in reader:
            if cells and line > header_line:
                yield line, cells
            line = header_line + reader.line_num
    except csv.Error:
        raise InputError(
            Problem(
                "A quote opens a cell in this row and does not close at the end of that cell.",
                'Remove the stray quote, or write it twice ("") inside a quoted cell.',
                file=file,
                line=line,
            )
        ) from None
