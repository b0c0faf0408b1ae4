"""The modules that go into the kernel. Importing them does not load numba."""

import hashlib
import sys
from contextlib import suppress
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
_COMPILER = ("jit.py", "program.py", "rows.py")


@cache
def fingerprint() -> str:
    """Return a checksum of the kernel's code, its constants from elsewhere, its arrays' layout and its machine."""
    digest = hashlib.sha256(f"{_machine()} {_described(layout(Run))}".encode())
    for module in (*SHARED, *COMPILED_ONLY):
        constants = {name: value for name, value in vars(module).items() if isinstance(value, int | float)}
        digest.update(Path(module.__file__ or "").read_bytes() + repr(constants).encode())
    for name in _COMPILER:
        digest.update(Path(__file__).with_name(name).read_bytes())
    return digest.hexdigest()[:16]


def _machine() -> str:
    """Describe the compiler and the processor, since machines of several kinds may share a home folder."""
    from llvmlite import binding

    parts = [metadata.version("numba"), sys.version, binding.get_process_triple(), binding.get_host_cpu_name()]
    with suppress(RuntimeError):  # some systems do not tell, and numba then uses none
        parts.append(binding.get_host_cpu_features().flatten())
    return " ".join(parts)


def _described(run: np.dtype) -> str:
    return repr([(name, run[name], row_of(run[name])) for name in run.names or ()])
