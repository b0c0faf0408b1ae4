"""The file that keeps the kernel's machine code. Nothing here loads numba."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from crowdsim.engines.compiled.sources import fingerprint
from crowdsim.scenario.values.units import DAY

KEEP_UNUSED = 30 * DAY
_CHECKSUM = hashlib.sha256().digest_size  # bytes, at the start of the file


def file() -> Path:
    """It is named after the code, so an edited rule is never served stale, and equal installs share it."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    folder = Path(chosen, "crowdsim") if chosen else user_cache_path("crowdsim", appauthor=False)
    return folder / f"kernel-{fingerprint()}.code"


def lock() -> FileLock:
    """Whoever holds it is compiling. Taking it raises OSError where nothing can be written."""
    return FileLock(file().with_suffix(".lock"))


def read() -> bytes | None:
    """A damaged or half-written file counts as none: running it could crash the process."""
    try:
        content = file().read_bytes()
    except OSError:
        return None
    checksum, code = content[:_CHECKSUM], content[_CHECKSUM:]
    return code if hashlib.sha256(code).digest() == checksum else None


def write(code: bytes) -> None:
    """Keep this code, and clear away that of other versions which has not been used for long."""
    file().write_bytes(hashlib.sha256(code).digest() + code)
    for other in file().parent.glob("kernel-*.code"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > KEEP_UNUSED:
                other.unlink()


def note_use() -> None:
    with suppress(OSError):
        os.utime(file())
