"""Write results so that a failure or an interrupt leaves earlier ones whole, and nobody else's file is lost."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from crowdsim.api.saving.staging import (
    clear_abandoned,
    keep_copy,
    move,
    refuse_if_open,
    stage,
    staging_in,
    uninterrupted,
)
from crowdsim.errors import InputError, Problem
from crowdsim.printable import printable
from crowdsim.tables.archives import stem

File = tuple[str, str | bytes]  # a path inside the folder, with forward slashes, and what the file holds
MANIFEST = ".crowdsim-files.json"  # what was written here, with checksums
LONGEST_NAME = 200  # bytes; file systems allow 255, and a name may get a suffix
_WINDOWS_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Entry(NamedTuple):
    """A file in the manifest."""

    checksum: str
    kind: str  # of the result that wrote it


def write_file(path: Path, text: str) -> Path:
    target = Path(os.path.realpath(path))
    if os.path.lexists(target) and not target.is_file():
        raise InputError(Problem("This is a folder or a device, not a file.", "Give a file's name.", str(path)))
    with staging_in(target.parent, path) as staging:
        stage(staging / "file", _encoded(text))
        move(staging / "file", target)
    return path


def write_folder(folder: Path, files: Iterable[File], kind: str) -> list[Path]:
    """Write all files or none. Returns the new names of foreign files that were in the way.

    What an earlier result of the same kind wrote, and this one does not, is removed. Another kind's files stay:
    the scenario that a fit wrote may be this run's input.
    """
    with staging_in(folder, folder) as staging:
        clear_abandoned(folder)
        written = {}
        for name, content in files:
            stage(staging / name, data := _encoded(content))
            written[name] = Entry(hashlib.sha256(data).hexdigest(), kind)
        ours = {name: entry for name, entry in _manifest(folder).items() if _checksum(folder / name) == entry.checksum}
        staying = {name: entry for name, entry in ours.items() if entry.kind != kind}
        stage(staging / MANIFEST, json.dumps({"format": 1, "files": staying | written}, indent=1).encode())
        foreign = {name for name in written.keys() - ours.keys() if _checksum(folder / name) != written[name].checksum}
        refuse_if_open(folder / name for name in written)
        with uninterrupted():
            kept = _move_in(staging, folder, [*written, MANIFEST], foreign)
            _remove_outdated(folder, ours.keys() - written.keys() - staying.keys(), written)
    return kept


def check_writable(folder: Path) -> None:
    """Fail before long work, not after it."""
    nearest = next((path for path in (folder, *folder.parents) if os.path.lexists(path)), folder)
    with staging_in(nearest, folder) as staging:
        stage(staging / "trial", b"\n")
    refuse_if_open(folder / name for name in _manifest(folder))


def folder_name(source: str) -> str:
    """Name the folder for the results of this input file."""
    return safe_name(stem(source))


def safe_name(name: str) -> str:
    """A user's text as one file name, on any system. It cannot lead out of its folder, and two texts get two names."""
    encoding = sys.getfilesystemencoding()
    short = printable(name).encode(encoding, "replace")[:LONGEST_NAME].decode(encoding, "ignore")
    safe = re.sub(r'[<>:"/\\|?*\t\n\ufffd]', "_", short).strip(". ")
    if safe and safe == name and not _WINDOWS_DEVICES.fullmatch(safe):
        return name
    return f"{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}-{safe}".removesuffix("-")


def _move_in(staging: Path, folder: Path, names: list[str], foreign: set[str]) -> list[Path]:
    """A step can fail, as on a file that a spreadsheet holds open. Those before it are then undone."""
    kept = []
    with ExitStack() as undo:
        for number, name in enumerate(names):
            path = folder / name
            in_the_way = path.parent if not path.parent.is_dir() else path if name in foreign else None
            if in_the_way and os.path.lexists(in_the_way):
                kept.append(_move_aside(in_the_way))
                undo.callback(kept[-1].rename, in_the_way)
            if not path.parent.is_dir():
                path.parent.mkdir()
                undo.callback(path.parent.rmdir)
            earlier = staging / f".earlier-{number}"
            if path.exists():
                keep_copy(path, earlier)
            move(staging / name, path)
            undo.callback(_restore, earlier, path)
        undo.pop_all()
    return kept


def _remove_outdated(folder: Path, outdated: Iterable[str], written: Iterable[str]) -> None:
    """Where names are blind to case, as on Windows and macOS, an outdated name can lead to a file just written."""
    new = {name.casefold(): folder / name for name in written}
    for name in outdated:
        path, namesake = folder / name, new.get(name.casefold())
        with suppress(OSError):
            if not (namesake and path.samefile(namesake)):
                path.unlink()
                path.parent.rmdir()  # only if that left it empty


def _restore(earlier: Path, path: Path) -> None:
    if earlier.exists():
        move(earlier, path)
    else:
        path.unlink()


def _move_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def _encoded(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", "replace")


def _checksum(path: Path) -> str | None:
    """Of a plain file. A link is never ours, and reading a pipe would wait for ever."""
    with suppress(OSError):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return None


def _manifest(folder: Path) -> dict[str, Entry]:
    try:
        listed, inside = json.loads((folder / MANIFEST).read_bytes())["files"].items(), folder.resolve()
        return {
            name: Entry(*entry) for name, entry in listed if entry[0] and inside in (folder / name).resolve().parents
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
