"""Write results so that a failure or an interrupt leaves earlier ones whole, and nobody else's file is lost."""

import hashlib
import json
import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from crowdsim.scenario.problems import InputError, Problem

File = tuple[str, str]  # a path inside the folder, with forward slashes, and its text
MANIFEST = ".crowdsim-files.json"  # what was written here, with checksums
STAGING = ".crowdsim-partial-"
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


def write_file(path: Path, text: str) -> Path:
    with _as_message(path), _staging(path.parent) as staging:
        _stage(staging / "file", text)
        (staging / "file").replace(path)
    return path


def write_folder(folder: Path, files: Iterable[File]) -> list[Path]:
    """Write all files aside, then move them in. Returns the new names of foreign files that were in the way."""
    with _as_message(folder), _staging(folder) as staging:
        written = {name: _stage(staging / name, text) for name, text in files}
        earlier = _read_manifest(folder)
        ours = {name for name, checksum in earlier.items() if _checksum(folder / name) == checksum}
        _stage(staging / MANIFEST, json.dumps(written, indent=1))
        with _uninterrupted():
            parents = {(folder / name).parent for name in written} - {folder}
            foreign = [parent for parent in parents if not parent.is_dir()]
            foreign += [
                folder / name for name in written if name not in ours and _checksum(folder / name) != written[name]
            ]
            kept = [_move_aside(path) for path in foreign if os.path.lexists(path)]
            for parent in parents:
                parent.mkdir(exist_ok=True)
            for name in (*written, MANIFEST):
                (staging / name).replace(folder / name)
            for name in ours - written.keys():
                (folder / name).unlink()
                with suppress(OSError):
                    (folder / name).parent.rmdir()  # only if that left it empty
    return kept


def check_writable(folder: Path) -> None:
    """Fail before long work, not after it."""
    with _as_message(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        with _staging(nearest):
            pass


def safe_name(name: str) -> str:
    """A user's text as one file name, which cannot lead out of its folder."""
    safe = re.sub(r"[^\w.+ -]", "_", name).strip(". ")[:100] or "unnamed"
    return f"_{safe}" if _WINDOWS_DEVICES.fullmatch(safe) else safe


@contextmanager
def _as_message(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror or error
        remedy = "Free some space or choose another place, with --out. Earlier results are as they were."
        raise InputError(Problem(f"Nothing could be written here ({cause}).", remedy, file=str(path))) from None


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Inside the folder, so that moving a file in is one step on one disk."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=STAGING, dir=folder))
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _stage(path: Path, text: str) -> str:
    data = text.encode("utf-8", "replace")
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    return hashlib.sha256(data).hexdigest()


def _checksum(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def _read_manifest(folder: Path) -> dict[str, str]:
    try:
        listed = json.loads((folder / MANIFEST).read_bytes()).items()
        inside = folder.resolve()
        return {name: mark for name, mark in listed if mark and inside in (folder / name).resolve().parents}
    except (OSError, ValueError, AttributeError):
        return {}


def _move_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold Ctrl-C back for a moment."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held:
        raise KeyboardInterrupt
