"""Share lots among this machine's cores."""

import signal
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from joblib import Parallel, delayed

from crowdsim.scenario.problems import InputError, Problem
from crowdsim.studies.engines import Lot, Measured, measure_lot


def measure_in_workers(lots: Sequence[Lot], jobs: int) -> Iterator[Measured]:
    """In order. The workers stay for the next call, and are killed if this one is abandoned."""
    parallel = Parallel(jobs, return_as="generator", max_nbytes=None)
    with _deaf_to_interrupts():
        results = parallel(delayed(measure_lot)(lot) for lot in lots)
    try:
        for measured in results:  # noqa: UP028, as `yield from` would close it before its warning is silenced
            yield measured
    except BrokenExecutor:
        cause = "A worker process was killed, most likely for lack of memory."
        raise InputError(Problem(cause, "Use fewer --jobs, or simulate less at a time.", key="jobs")) from None
    finally:
        with warnings.catch_warnings(action="ignore"):
            results.close()


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Processes started meanwhile stay so. Ctrl-C then reaches only this one, which stops them without tracebacks."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
