"""Take in a file that was dropped on the first screen, or chosen for a scenario to name."""

import re
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request

from crowdsim import Draft, InputError, Problem
from crowdsim.app import dropped
from crowdsim.app.actions import Reply, address
from crowdsim.app.desk import Desk

_LONGEST_NAME = 50  # letters


async def receive(desk: Desk, request: Request) -> Reply:
    """Write the request's body aside, and move it in.

    The reply has the screen that shows it, or, for a file that goes `beside` the scenarios, the name that it got.
    """
    name = re.sub(r"[^\w .,()+-]", "_", request.query_params.get("name", ""))[-_LONGEST_NAME:].strip(". ") or "file"
    partial, is_beside = desk.folder.own_file("dropped", f".{id(request)}.partial"), "beside" in request.query_params
    _refuse_if_too_large(int(request.headers.get("content-length", 0)))
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        with partial.open("wb") as stream:
            async for chunk in request.stream():
                _refuse_if_too_large(stream.tell() + len(chunk))
                stream.write(chunk)
        file = desk.folder.unused(name) if is_beside else desk.folder.own_file("dropped", name)
        partial.replace(file)
    except ClientDisconnect:
        raise InputError(Problem("The file did not arrive whole.", "Drop it again.")) from None
    finally:
        partial.unlink(missing_ok=True)
    return {"name": file.name} if is_beside else {"go": await run_in_threadpool(_open, desk, file)}


def _open(desk: Desk, file: Path) -> str:
    with desk.workshop.lock:
        if file.suffix.lower() in (".yaml", ".yml"):
            return address("week", desk.create(Draft.read(file).text, file.stem))
        if (earlier := desk.dropped.pop(file.name, None)) and earlier.job:
            earlier.job.cancel()
        return address("dropped", file.name)


def _refuse_if_too_large(size: int) -> None:
    if size > dropped.MOST_BYTES:
        cause = f"The file is over the app's limit of {dropped.MOST_BYTES / 1e6:g} MB."
        raise InputError(Problem(cause, "Zip it, or keep only the months and the columns that you need."))
