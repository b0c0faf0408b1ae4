"""The app's addresses."""

import json
import mimetypes
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from crowdsim import InputError, Problem
from crowdsim.app import downloads, screens, uploads
from crowdsim.app.actions import Call, Reply, perform
from crowdsim.app.advice import for_the_app
from crowdsim.app.desk import Desk
from crowdsim.app.jobs import problems_of

_LONGEST_WAIT = 1.5  # seconds that a screen waits for a change, before it looks at the disk and asks again
_LONGEST_ACTION = 3_000_000  # bytes: the largest scenario file, written as JSON


def application(desk: Desk) -> Starlette:
    """Return the app without its guard."""

    def route(path: str, handler: Callable[..., object], method: str = "GET") -> Route:
        return Route(path, partial(handler, desk), methods=[method])

    # Windows' registry may call these plain text, which a browser then refuses to use.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    return Starlette(
        routes=[
            route("/", _first_screen),
            route("/act", _act, "POST"),
            route("/upload", _upload, "PUT"),
            route("/get/{what}", _download),
            Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
            route("/{screen}", _screen),
        ]
    )


def _first_screen(desk: Desk, request: Request) -> Response:
    if desk.first_file:
        return _page(desk, "week", {"file": desk.first_file}, None)
    return _page(desk, "start", {}, None)


def _screen(desk: Desk, request: Request) -> Response:
    screen, query = request.path_params["screen"], dict(request.query_params)
    if screen not in screens.SCREENS or (screen not in ("start", "questions") and "file" not in query):
        return _refusal(desk, InputError(Problem("There is no such screen.", "Go back to the start.")), 404)
    return _page(desk, screen, query, request.headers.get("x-version"))


def _page(desk: Desk, screen: str, query: dict[str, str], shown: str | None) -> Response:
    """A tab that shows the present version is answered only once there is a newer one."""
    workshop = desk.workshop
    try:
        with workshop.lock:
            if screen in screens.MENU:
                desk.look_at_disk(query["file"])
                if shown is None:
                    desk.refresh_unedited(query["file"])
            if not workshop.lock.wait_for(lambda: str(workshop.version) != shown, _LONGEST_WAIT):
                return Response(status_code=204)
            return _html(screens.render(desk, screen, query))
    except Exception as error:
        time.sleep(_LONGEST_WAIT if shown else 0)  # or the tab would ask again without pause
        return _refusal(desk, error)


def _download(desk: Desk, request: Request) -> Response:
    try:
        return downloads.answer(desk, request.path_params["what"], request.query_params)
    except Exception as error:
        return _refusal(desk, error)


async def _act(desk: Desk, request: Request) -> Response:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LONGEST_ACTION:
            return _told(InputError(Problem("This is over the limit of 1 MB for a scenario.", "Shorten its lists.")))

    def act() -> Reply:
        with desk.workshop.lock:
            try:
                return perform(Call(desk, **json.loads(body)))
            finally:
                desk.workshop.announce()

    try:
        return JSONResponse(await run_in_threadpool(act))
    except Exception as error:
        return _told(error)


async def _upload(desk: Desk, request: Request) -> Response:
    try:
        return JSONResponse(await uploads.receive(desk, request))
    except Exception as error:
        return _told(error)


def _told(error: Exception) -> Response:
    sentences = (f"{f'Line {one.line}: ' if one.line else ''}{one.cause} {one.remedy}" for one in problems_of(error))
    return Response(json.dumps({"fault": for_the_app(" ".join(sentences))}), media_type="application/json")


def _refusal(desk: Desk, error: Exception, status: int = 400) -> Response:
    return _html(screens.render_refusal(desk, problems_of(error)), status)


def _html(text: str, status: int = 200) -> Response:
    return HTMLResponse(text.encode("utf-8", "replace"), status)
