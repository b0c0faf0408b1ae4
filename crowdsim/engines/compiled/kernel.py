"""The loop as machine code, compiled once and kept on disk."""

import hashlib
import inspect
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numba

from crowdsim.engines.compiled import loop
from crowdsim.engines.compiled.jit import OPTIONS, SHARED
from crowdsim.engines.compiled.state import Run


def _fingerprint() -> str:
    """Of all the code that goes into the kernel, and of the constants that it takes from elsewhere."""
    digest = hashlib.sha256(f"{numba.__version__} {sys.version}".encode())
    own = [import_module(f"{__package__}.{path.stem}") for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))]
    for module in (*SHARED, *own):
        constants = {name: value for name, value in vars(module).items() if isinstance(value, int | float)}
        digest.update((inspect.getsource(module) + repr(constants)).encode())
    return digest.hexdigest()[:16]


@cache
def _function() -> Any:
    # numba's cache notices a change only in the file of the function itself, but names its files after the function.
    loop.advance.__qualname__ = f"advance_{_fingerprint()}"
    try:
        return numba.njit(loop.advance, cache=True, nogil=True, **OPTIONS)
    except RuntimeError:  # there is nowhere to write a cache
        return numba.njit(loop.advance, nogil=True, **OPTIONS)


def is_compiled() -> bool:
    """Whether the machine code is at hand, in memory or on disk."""
    function = _function()
    folder = function.stats.cache_path
    return bool(function.signatures or (folder and any(Path(folder).glob(f"*{loop.advance.__qualname__}*.nbc"))))


def advance(run: Run) -> int:
    function = _function()
    if not function.signatures:
        with suppress(OSError):  # a full disk loses only the cache
            function.compile((numba.typeof(run),))
    return function(run)
