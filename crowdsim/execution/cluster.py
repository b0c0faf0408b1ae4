"""Share chunks among the workers of a Dask cluster."""

import asyncio
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any

from crowdsim.errors import InputError, Problem
from crowdsim.execution.chunks import Chunk, Measured, measure_chunk
from crowdsim.execution.versions import versions
from crowdsim.progress import Cancelled, pulse

PATIENCE = 10  # seconds, for the scheduler to answer and for a worker to turn up
CHUNKS_AHEAD = 2000
MUST_MATCH = ("crowdsim", "numpy", "scipy")  # another version of these may draw other numbers
SAME_EVERYWHERE = "Install the same versions as here on the scheduler and on every worker."


def measure_on_cluster(chunks: Sequence[Chunk], address: str) -> Iterator[Measured]:
    """In order. Dask gives the chunks of a worker that dies to the others."""
    with _connect(address) as client:
        try:
            _wait_for_a_worker(client, address)
            for found in client.run(versions, on_error="return", callback_timeout=PATIENCE).values():
                _refuse_other_versions(found, versions(), address)
            sent = (client.submit(_measure_there, chunk, versions(), address, pure=False) for chunk in chunks)
            pending = deque(islice(sent, CHUNKS_AHEAD))
            while pending:
                yield _result(pending.popleft(), client, address)
                pending.extend(islice(sent, 1))
        except (InputError, Cancelled):
            raise
        except Exception as error:  # whatever went wrong on another machine, or on the way there
            cause = f"could not do the work ({type(error).__name__}: {str(error).strip()[:200]})."
            raise _refusal(address, cause, f"Check that it is still running. {SAME_EVERYWHERE}") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        remedy = "Install the `cluster` extra: pip install 'crowdsim[cluster]'."
        raise InputError(Problem("A cluster needs Dask, which is not installed.", remedy, key="cluster")) from None
    try:
        with ThreadPoolExecutor(1) as thread:  # a notebook's own thread has an event loop already
            thread.submit(asyncio.run, _knock(address)).result()
        with warnings.catch_warnings(action="ignore"):  # of versions, which are checked below
            return Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError):
        remedy = "Start it with `dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
        raise _refusal(address, "does not answer.", remedy) from None


async def _knock(address: str) -> None:
    """A client would wait for ever on a port that is open but silent."""
    from distributed.comm import connect

    async with asyncio.timeout(PATIENCE):
        comm = await connect(address)
    await comm.close()


def _wait_for_a_worker(client: Any, address: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not client.sync(client.scheduler.ncores, callback_timeout=PATIENCE):
        if time.monotonic() > deadline:
            raise _refusal(address, "has no workers.", f"Start some with `dask worker {address}`.")
        pulse()
        time.sleep(0.2)


def _result(future: Any, client: Any, address: str) -> Measured:
    while True:
        try:
            return future.result(timeout=0.5)
        except TimeoutError:
            pulse()
            _wait_for_a_worker(client, address)


def _measure_there(chunk: Chunk, wanted: dict[str, str], address: str) -> Measured:
    _refuse_other_versions(versions(), wanted, address)  # this worker may have joined since the first check
    return measure_chunk(chunk)


def _refuse_other_versions(found: object, wanted: dict[str, str], address: str) -> None:
    if not isinstance(found, dict):
        raise _refusal(address, "has a worker without crowdsim.", SAME_EVERYWHERE)
    for name in MUST_MATCH:
        if found.get(name) != wanted[name]:
            cause = f"has a worker with {name} {found.get(name)}, but this is {name} {wanted[name]}."
            raise _refusal(address, cause, SAME_EVERYWHERE)


def _refusal(address: str, cause: str, remedy: str) -> InputError:
    return InputError(Problem(f"The cluster at {address} {cause}", remedy, key="cluster"))
