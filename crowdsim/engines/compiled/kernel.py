"""The loop as machine code, compiled once and kept on disk."""

import shutil
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from crowdsim.engines.compiled import cache

ENTRY = Path(__file__).with_name("entry.py")
SIGNATURE = "int64(int64)"

_loading = threading.Lock()
_loaded: list[Callable[[int], int]] = []


def is_loaded() -> bool:
    return bool(_loaded)


def is_compiled() -> bool:
    """Return whether the machine code is at hand, in memory or on disk."""
    return is_loaded() or cache.is_filled()


def load() -> Callable[[int], int]:
    """Return `loop.advance`, which takes the address of a Run. If another process is compiling it, wait for that."""
    with _loading:
        if not _loaded:
            try:
                _loaded.append(_through_cache())
            except OSError:  # there is nowhere to write, or no room
                from crowdsim.engines.compiled import entry

                _loaded.append(_compile(entry.advance, cache=False))
    return _loaded[0]


def fill_cache() -> None:
    """This is the background process's job. Of several that start at once, one does it."""
    with suppress(OSError), cache.lock().acquire(blocking=False):
        if not cache.is_filled():
            _rebuild()


def _through_cache() -> Callable[[int], int]:
    if cache.is_filled():
        cache.note_use()
        function = _from_folder()
        if not function.stats.cache_hits:  # a home folder that another kind of processor shares
            cache.seal()
        return function
    with cache.lock():
        return _from_folder() if cache.is_filled() else _rebuild()


def _rebuild() -> Callable[[int], int]:
    shutil.rmtree(cache.folder(), ignore_errors=True)
    cache.folder().mkdir(parents=True, exist_ok=True)
    shutil.copyfile(ENTRY, cache.folder() / ENTRY.name)
    function = _from_folder()
    cache.seal()
    return function


def _from_folder() -> Any:
    from numba import config

    spec = spec_from_file_location("crowdsim_kernel", cache.folder() / ENTRY.name)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    settings: Any = config
    usual, settings.CACHE_DIR = settings.CACHE_DIR, ""  # which means beside the source
    try:
        return _compile(module.advance, cache=True)
    finally:
        settings.CACHE_DIR = usual


def _compile(function: Callable[[int], int], cache: bool) -> Any:
    import numba

    from crowdsim.engines.compiled.program import OPTIONS

    return numba.njit(SIGNATURE, cache=cache, nogil=True, **OPTIONS)(function)
