"""Share work among this machine's cores."""

import multiprocessing
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from joblib.externals.loky import ProcessPoolExecutor

from crowdsim.errors import InputError, Problem
from crowdsim.progress import pulse

Piece = TypeVar("Piece")
Result = TypeVar("Result")

PIECES_AHEAD = 2  # for each worker, which is as many as loky's queue holds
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
    pending: deque[Future[Result]] = deque()
    with _workers(jobs, pending) as workers:
        sent = (workers.submit(work, piece) for piece in pieces)
        with _deaf_to_interrupts():
            pending.extend(islice(sent, PIECES_AHEAD * jobs))
        while pending:
            if not pending[0].done():
                wait(_unfinished(pending), PULSE_SECONDS, FIRST_COMPLETED)
                pulse()
            oldest = pending.popleft() if pending[0].done() else None
            pending.extend(islice(sent, PIECES_AHEAD * jobs - len(_unfinished(pending))))
            if oldest:
                yield oldest.result()


def _unfinished(futures: Iterable[Future[Result]]) -> list[Future[Result]]:
    return [future for future in futures if not future.done()]


@contextmanager
def _workers(jobs: int, pending: Collection[Future[Result]]) -> Iterator[ProcessPoolExecutor]:
    """Lend workers to one call alone, so that killing them when it is abandoned stops no other thread's work."""
    workers = _spare.pop(jobs, None) or _new_workers(jobs)
    try:
        yield workers
    except BaseException as error:
        _kill(workers, pending)
        if not isinstance(error, BrokenExecutor):
            raise
        cause = "A worker process was killed, most likely for lack of memory."
        raise InputError(Problem(cause, "Use fewer --jobs, or simulate less at a time.", key="jobs")) from None
    if _spare.setdefault(jobs, workers) is not workers:
        workers.shutdown()


def _new_workers(jobs: int) -> ProcessPoolExecutor:
    """Each worker ignores Ctrl-C for itself, since on Windows it does not inherit that from `_deaf_to_interrupts`."""
    deaf = (signal.SIGINT, signal.SIG_IGN)
    return ProcessPoolExecutor(jobs, timeout=IDLE_SECONDS, initializer=signal.signal, initargs=deaf, env=_ONE_THREAD)


def _kill(workers: ProcessPoolExecutor, pending: Collection[Future[Result]]) -> None:
    """Let loky queue the last pieces first, as its thread prints a traceback if it is stopped before that."""
    deadline = time.monotonic() + 1
    while time.monotonic() < deadline and not all(future.running() or future.done() for future in pending):
        time.sleep(0.005)
    workers.shutdown(kill_workers=True)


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
