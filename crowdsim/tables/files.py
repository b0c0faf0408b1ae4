"""Opening a data file, and the limits on its size."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from crowdsim.errors import InputError, Problem
from crowdsim.tables.archives import unpacked

MAX_BYTES = 10**9
MAX_ROWS = 5_000_000

# A sample of a work log or of arrivals would pass for a quieter service.
_SHORTEN = (
    "Keep only the columns that you need. Of a work log or arrivals, keep every row of a shorter period. Of labels, "
    "keep a random sample of the tasks, each with all its rows."
)


class SizeLimit(NamedTuple):
    """For a kind of file that must be smaller than a table."""

    most: int  # bytes
    remedy: str


_only_inside: ContextVar[Path | None] = ContextVar("only_inside", default=None)


@contextmanager
def reading_only_inside(folder: Path | None) -> Iterator[None]:
    """Have this thread refuse every data file that lies outside the folder, or that a link leads out of it to."""
    token = _only_inside.set(folder)
    try:
        yield
    finally:
        _only_inside.reset(token)


def read_bytes(path: Path, limit: SizeLimit | None = None) -> bytes:
    """The file's contents, unpacked if it is compressed. A file over the limit is refused before it is read."""
    folder = _only_inside.get()
    if folder and ("\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(folder.resolve())):
        raise InputError(Problem("This lies outside the working folder.", "Copy it into the folder.", file=str(path)))
    try:
        if path.is_file():
            check_size(str(path), path.stat().st_size, "The file is", limit)
            data = unpacked(path.read_bytes(), str(path), (limit.most if limit else MAX_BYTES) + 1)
            check_size(str(path), len(data), "Unpacked, the file is over", limit)
            return data
        cause = "This is not a file." if path.exists() else "There is no such file."
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
    raise InputError(Problem(cause, "Check its name and folder, and close it in any other program.", file=str(path)))


def check_size(file: str, size: int, subject: str, limit: SizeLimit | None = None) -> None:
    most, remedy = limit or (MAX_BYTES, _SHORTEN)
    if size > most:
        cause = f"{subject} {size / 1e6:,.0f} MB, and the limit is {most / 1e6:,.0f} MB."
        raise InputError(Problem(cause, remedy, file=file))


def too_many_rows(file: str, things: str = "rows") -> InputError:
    return InputError(Problem(f"The file has more than the limit of {MAX_ROWS:,} {things}.", _SHORTEN, file=file))
