"""Compile the kernel in a process of its own. Ctrl-C in the middle of LLVM's work could crash this one."""

import subprocess
import sys
from contextlib import suppress
from functools import cache as once
from pathlib import Path
from typing import Any

from crowdsim.engines.compiled import cache

_APART: dict[str, Any] = {
    "stdin": subprocess.DEVNULL,
    "start_new_session": True,
    # Windows' form of a new session. Under DETACHED_PROCESS, a virtual environment's Python would open a window.
    "creationflags": getattr(subprocess, "CREATE_NO_WINDOW", 0),
}


def compile_and_wait() -> bytes:
    """Return the machine code. If the wait is interrupted, the other process is killed."""
    try:
        ended = subprocess.run(_python("print_code"), capture_output=True, check=False, **_APART)
    except OSError:  # no process can be started
        return _compile_here()
    if ended.returncode:
        raise RuntimeError(f"The engine could not be compiled:\n{ended.stderr.decode(errors='replace')}")
    return bytes.fromhex(ended.stdout.split()[-1].decode())


@once
def fill_in_background() -> bool:
    """Start a process that compiles and may outlive this one. Return whether the cache is being filled."""
    try:
        with cache.lock().acquire(blocking=False):
            pass
    except OSError as error:
        return isinstance(error, TimeoutError)  # another process is at it
    quiet = subprocess.DEVNULL
    try:
        # It leaves the working folder free to be removed.
        process = subprocess.Popen(_python("fill_cache"), stdout=quiet, stderr=quiet, cwd=cache.file().parent, **_APART)
    except OSError:
        return False
    process.returncode = 0  # nobody will wait for it, and Popen should not warn of that
    return True


def print_code() -> None:
    """This is the job of a process that is waited for. The code comes last, after whatever else Python prints."""
    print("", _compile_here().hex())


def fill_cache() -> None:
    """This is the background process's job. Of several that start at once, one does it."""
    with suppress(OSError), cache.lock().acquire(blocking=False):
        if cache.read() is None:
            cache.write(_compile_here())


def _compile_here() -> bytes:
    from crowdsim.engines.compiled.jit import compile_kernel

    return compile_kernel()


def _python(job: str) -> list[str]:
    """Give the command that calls this function of this very module."""
    path = [str(Path(entry).resolve()) for entry in sys.path]
    return [sys.executable, "-c", f"import sys; sys.path[:] = {path!r}; from {__name__} import {job}; {job}()"]
