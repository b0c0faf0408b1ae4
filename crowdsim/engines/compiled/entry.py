"""The kernel's way in. It is copied into the cache's folder, since numba keeps machine code by its source file."""

from crowdsim.engines.compiled import loop
from crowdsim.engines.compiled.jit import run_at


def advance(address: int) -> int:
    return loop.advance(run_at(address))
