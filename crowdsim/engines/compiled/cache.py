"""The folder that keeps the kernel's machine code. Nothing here loads numba."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from crowdsim.engines.compiled.sources import fingerprint
from crowdsim.scenario.values.units import DAY

SEAL = "checksum"
KEEP_UNUSED = 30 * DAY


def folder() -> Path:
    """It is named after the code, so an edited rule is never served stale, and equal installs share it."""
    chosen = os.environ.get("NUMBA_CACHE_DIR")
    root = Path(chosen, "crowdsim") if chosen else user_cache_path("crowdsim", appauthor=False)
    return root / f"kernel-{fingerprint()}"


def lock() -> FileLock:
    """Whoever holds it is compiling. Taking it raises OSError where nothing can be written."""
    return FileLock(folder().with_suffix(".lock"))


def is_filled() -> bool:
    """Damaged files count as none: running them could crash the process."""
    try:
        return (folder() / SEAL).read_bytes() == _checksum()
    except OSError:
        return False


def seal() -> None:
    """Mark the folder as whole, and clear away those of other versions that have not been used for long."""
    (folder() / SEAL).write_bytes(_checksum())
    for other in folder().parent.glob(f"kernel-*/{SEAL}"):
        with suppress(OSError):
            if time.time() - other.stat().st_mtime > KEEP_UNUSED:
                shutil.rmtree(other.parent)


def note_use() -> None:
    with suppress(OSError):
        (folder() / SEAL).touch()


@cache
def fill_in_background() -> bool:
    """Start a process that compiles and may outlive this one. Return whether the cache is being filled."""
    try:
        with lock().acquire(blocking=False):
            pass
    except OSError as error:
        return isinstance(error, TimeoutError)  # another process is at it
    # It must find this very package, though it leaves the working folder free to be removed.
    path = [str(Path(entry).resolve()) for entry in sys.path]
    script = f"import sys; sys.path[:] = {path!r}; from {__package__} import kernel; kernel.fill_cache()"
    quiet = subprocess.DEVNULL
    # Windows' form of a new session. Under DETACHED_PROCESS, a virtual environment's Python would open a window.
    apart = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    try:
        subprocess.Popen(
            [sys.executable, "-c", script],
            stdin=quiet,
            stdout=quiet,
            stderr=quiet,
            cwd=folder().parent,
            start_new_session=True,
            creationflags=apart,
        ).returncode = 0  # nobody will wait for it, and Popen should not warn of that
    except OSError:
        return False
    return True


def _checksum() -> bytes:
    digest = hashlib.sha256()
    for file in sorted([*folder().rglob("*.nb[ic]"), *folder().glob("*.py")]):
        digest.update(file.read_bytes())
    return digest.hexdigest().encode()
