"""Share work among this machine's cores."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import TypeVar

from joblib import Parallel, delayed

from crowdsim.errors import InputError, Problem

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def map_in_workers(work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    """In order. The workers stay for the next call, and are killed if this one is abandoned."""
    parallel = Parallel(jobs, return_as="generator", max_nbytes=None)
    with _deaf_to_interrupts():
        results = parallel(delayed(work)(piece) for piece in pieces)
    try:
        for result in results:  # noqa: UP028, as `yield from` would close it before its warning is silenced
            yield result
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
