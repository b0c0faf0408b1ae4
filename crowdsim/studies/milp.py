"""SciPy's MILP solver, kept off standard output."""

import ctypes
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scipy.optimize import OptimizeResult, milp

_STDOUT = 1
_C_LIBRARY = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
_one_at_a_time = threading.Lock()


def quiet_milp(*args: Any, **kwargs: Any) -> OptimizeResult:
    with _one_at_a_time, _output_discarded(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unrecognized options")
        return milp(*args, **kwargs)


@contextmanager
def _output_discarded() -> Iterator[None]:
    """HiGHS now and then prints a debugging line from C, whatever its options say, which would corrupt `--json`."""
    try:
        usual = os.dup(_STDOUT)
    except OSError:  # a program with no console
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123 - not a path
            _send_output_to(nowhere.fileno())
        yield
    finally:
        _send_output_to(usual)
        os.close(usual)


def _send_output_to(descriptor: int) -> None:
    _C_LIBRARY.fflush(None)  # C has a buffer of its own
    os.dup2(descriptor, _STDOUT)
