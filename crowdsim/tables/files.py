"""Opening a data file, and the limits on its size."""

from pathlib import Path

from crowdsim.errors import InputError, Problem
from crowdsim.tables.archives import unpacked

MAX_BYTES = 10**9
MAX_ROWS = 5_000_000

_USE_A_SAMPLE = "Keep a random sample of the tasks, each with all its rows, and only the columns that you need."


def read_bytes(path: Path) -> bytes:
    """The file's contents, unpacked if it is compressed. A file over the limit is refused before it is read."""
    try:
        if path.is_file():
            check_size(str(path), path.stat().st_size, "The file is")
            data = unpacked(path.read_bytes(), str(path), MAX_BYTES + 1)
            check_size(str(path), len(data), "Unpacked, the file is over")
            return data
        cause = "This is not a file." if path.exists() else "There is no such file."
    except OSError as error:
        cause = f"The file cannot be read ({error.strerror})."
    raise InputError(Problem(cause, "Check its name and folder, and that you may open it.", file=str(path)))


def check_size(file: str, size: int, subject: str) -> None:
    if size > MAX_BYTES:
        cause = f"{subject} {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:,.0f} MB."
        raise InputError(Problem(cause, _USE_A_SAMPLE, file=file))


def too_many_rows(file: str, things: str = "rows") -> InputError:
    return InputError(Problem(f"The file has more than the limit of {MAX_ROWS:,} {things}.", _USE_A_SAMPLE, file=file))
