"""The modules that go into the kernel. Importing them does not load numba."""

import hashlib
import sys
from functools import cache
from importlib import metadata
from pathlib import Path

import numpy as np

from crowdsim.dispatch import (
    answers,
    decisions,
    dispatcher,
    evidence,
    gain,
    learning,
    line,
    requests,
    rules,
    state,
    steps,
    supply,
    travel,
    weighing,
)
from crowdsim.engines import introduction, trouble
from crowdsim.engines.compiled import containers, labellers, lane, loop, predictor, timers, treap
from crowdsim.engines.compiled.memory import layout, row_of
from crowdsim.engines.compiled.state import Run
from crowdsim.world import clock, draws, labels

SHARED = (
    *(clock, draws, labels, introduction, trouble),
    *(answers, decisions, dispatcher, evidence, gain, learning, line, requests),
    *(rules, state, steps, supply, travel, weighing),
)
COMPILED_ONLY = (containers, labellers, lane, loop, predictor, timers, treap)
_COMPILER = ("entry.py", "jit.py", "program.py", "rows.py")


@cache
def fingerprint() -> str:
    """Return a checksum of the kernel's code, the constants that it takes from elsewhere, and its arrays' layout."""
    digest = hashlib.sha256(f"{metadata.version('numba')} {sys.version} {_described(layout(Run))}".encode())
    for module in (*SHARED, *COMPILED_ONLY):
        constants = {name: value for name, value in vars(module).items() if isinstance(value, int | float)}
        digest.update(Path(module.__file__ or "").read_bytes() + repr(constants).encode())
    for name in _COMPILER:
        digest.update(Path(__file__).with_name(name).read_bytes())
    return digest.hexdigest()[:16]


def _described(run: np.dtype) -> str:
    return repr([(name, run[name], row_of(run[name])) for name in run.names or ()])
