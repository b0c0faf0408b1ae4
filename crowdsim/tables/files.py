"""Opening a data file, and the limits on its size."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from crowdsim.errors import InputError, Problem
from crowdsim.tables.archives import unpacked

MAX_BYTES = 10**9
MAX_ROWS = 5_000_000

_USE_A_SAMPLE = "Keep a random sample of the tasks, each with all its rows, and only the columns that you need."


_only_inside: ContextVar[Path | None] = ContextVar("only_inside", default=None)


@contextmanager
def reading_only_inside(folder: Path | None) -> Iterator[None]:
    """Have this thread refuse every data file that lies outside the folder, or that a link leads out of it to."""
    token = _only_inside.set(folder)
    try:
        yield
    finally:
        _only_inside.reset(token)


def read_bytes(path: Path) -> bytes:
    """The file's contents, unpacked if it is compressed. A file over the limit is refused before it is read."""
    folder = _only_inside.get()
    if folder and ("\0" in str(path) or not Path(os.path.realpath(path)).is_relative_to(folder.resolve())):
        raise InputError(Problem("This lies outside the working folder.", "Copy it into the folder.", file=str(path)))
    try:
        if path.is_file():
            check_size(str(path), path.stat().st_size, "The file is")
            data = unpacked(path.read_bytes(), str(path), MAX_BYTES + 1)
            check_size(str(path), len(data), "Unpacked, the file is over")
            return data
        cause = "This is not a file." if path.exists() else "There is no such file."
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
    raise InputError(Problem(cause, "Check its name and folder, and close it in any other program.", file=str(path)))


def check_size(file: str, size: int, subject: str) -> None:
    if size > MAX_BYTES:
        cause = f"{subject} {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB."
        raise InputError(Problem(cause, _USE_A_SAMPLE, file=file))


def too_many_rows(file: str, things: str = "rows") -> InputError:
    return InputError(Problem(f"The file has more than the limit of {MAX_ROWS:,} {things}.", _USE_A_SAMPLE, file=file))
