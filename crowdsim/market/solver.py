"""SciPy's MILP solver, kept off standard output."""

import ctypes
import os
import sys
import threading
from typing import Any

from scipy.optimize import OptimizeResult, milp

_STDOUT = 1
_C_LIBRARY = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)
_one_at_a_time = threading.Lock()


def quiet_milp(*args: Any, **kwargs: Any) -> OptimizeResult:
    """HiGHS now and then prints a debugging line from C, whatever its options say, which would corrupt `--json`."""
    with _one_at_a_time, open(os.devnull, "wb") as nowhere:  # noqa: PTH123 - not a path
        try:
            usual = os.dup(_STDOUT)
        except OSError:  # a program with no console
            return milp(*args, **kwargs)
        try:
            _send_output_to(nowhere.fileno())
            return milp(*args, **kwargs)
        finally:
            _send_output_to(usual)
            os.close(usual)


def _send_output_to(descriptor: int) -> None:
    _C_LIBRARY.fflush(None)  # C has a buffer of its own
    os.dup2(descriptor, _STDOUT)
