"""The loop as machine code, compiled once and kept on disk."""

import threading
from collections.abc import Callable
from contextlib import suppress

from crowdsim.engines.compiled import cache, compiling

_loading = threading.Lock()
_loaded: list[Callable[[int], int]] = []


def is_loaded() -> bool:
    return bool(_loaded)


def is_compiled() -> bool:
    """Return whether the machine code is at hand, in memory or on disk."""
    return is_loaded() or cache.read() is not None


def load() -> Callable[[int], int]:
    """Return `loop.advance`, which takes the address of a Run. If another process is compiling it, wait for that."""
    with _loading:
        if not _loaded:
            from crowdsim.engines.compiled.program import as_function

            _loaded.append(as_function(cache.read() or _compile_in_turn()))
            cache.note_use()
    return _loaded[0]


def _compile_in_turn() -> bytes:
    try:
        with cache.lock():
            return cache.read() or _compile()
    except OSError:  # there is nowhere to put the lock
        return _compile()


def _compile() -> bytes:
    code = compiling.compile_and_wait()
    with suppress(OSError):  # there is nowhere to write, or no room
        cache.write(code)
    return code
