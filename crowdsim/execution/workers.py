"""Share work among this machine's cores."""

import multiprocessing
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from crowdsim.errors import InputError, Problem
from crowdsim.progress import pulse

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PIECES_AHEAD = 4  # for each worker
IDLE_SECONDS = 300  # after which a worker ends, until it is needed again
PULSE_SECONDS = 0.1
# Each worker has one core, so its libraries must not start a thread for every core.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_spare: dict[int, ProcessPoolExecutor] = {}  # by the number of workers


def map_in_workers(work: Callable[[Piece], Result], pieces: Iterable[Piece], jobs: int) -> Iterator[Result]:
    """Yield the result of each piece, in order."""
    if jobs == 1 or multiprocessing.current_process().daemon:  # a daemon may start no processes
        yield from map(work, pieces)
        return
    with _workers(jobs) as workers:
        sent = (workers.submit(work, piece) for piece in pieces)
        with _deaf_to_interrupts():
            pending = deque(islice(sent, PIECES_AHEAD * jobs))
        while pending:
            result = _result(pending.popleft())
            pending.extend(islice(sent, 1))
            yield result


@contextmanager
def _workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Lend workers to one call alone, so that killing them when it is abandoned stops no other thread's work."""
    workers = _spare.pop(jobs, None) or ProcessPoolExecutor(jobs, timeout=IDLE_SECONDS, env=_ONE_THREAD)
    try:
        yield workers
    except BaseException as error:
        workers.shutdown(kill_workers=True)
        if not isinstance(error, BrokenExecutor):
            raise
        cause = "A worker process was killed, most likely for lack of memory."
        raise InputError(Problem(cause, "Use fewer --jobs, or simulate less at a time.", key="jobs")) from None
    if _spare.setdefault(jobs, workers) is not workers:
        workers.shutdown()


def _result(future: Future[Result]) -> Result:
    while not wait([future], PULSE_SECONDS).done:
        pulse()
    return future.result()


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
