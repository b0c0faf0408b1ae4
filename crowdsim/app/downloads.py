"""The pages and the workbook that the library draws, which the app only passes on."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from starlette.responses import FileResponse, HTMLResponse, Response

from crowdsim import InputError, Problem, Result, folder_name, run, simulate
from crowdsim.app import comparing, dropped, rostering
from crowdsim.app.desk import Desk
from crowdsim.app.planning import WORKBOOK

# Such a page has its own scripts, so it may reach nothing, this app included.
_BY_ITSELF = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'self'; sandbox allow-scripts allow-modals"
}
_OF_A_PLAN = {  # where each file is, and what it is called once downloaded
    "plan": ("report.html", "plan.html"),
    "workbook": (WORKBOOK, "rota.xlsx"),
}
_NOT_READY = Problem("This is not ready.", "Go back, and wait for the result.")


def answer(desk: Desk, what: str, query: Mapping[str, str]) -> Response:
    """Give a page or the workbook. The slow work is done without the desk's lock."""
    name = query.get("file", "")
    if what in _OF_A_PLAN:
        return _of_the_plan(desk, name, what)
    if what == "roster":
        return _roster_workbook(desk, name)
    with desk.workshop.lock:
        draw = _drawing(desk, what, name, query)
    return HTMLResponse(draw().encode("utf-8", "replace"), headers=_BY_ITSELF)


def _drawing(desk: Desk, what: str, name: str, query: Mapping[str, str]) -> Callable[[], str]:
    if what == "fit":
        reading = dropped.named(desk, name).reading
        return _ready(reading and reading.result).to_html
    if what == "compare":
        job = comparing.comparison(desk, name)
        return _ready(job.found if job else None).to_html
    workspace = desk.open(name).workspace
    scenario = workspace.loaded(workspace.draft)
    if what == "player":
        day = query.get("day", "")
        play = partial(simulate, scenario, query.get("policy", scenario.policies[0]))
        return lambda: play().player(int(day) if day.isdecimal() else None)
    return lambda: run(scenario, jobs=1).to_html()


def _ready(result: Result | None) -> Result:
    if result is None:
        raise InputError(_NOT_READY)
    return result


def _roster_workbook(desk: Desk, name: str) -> Response:
    """Save the roster's files where the command would, and give the workbook."""
    with desk.workshop.lock:
        job = rostering.roster_job(desk, name)
        result = _ready(job.found if job else None)
    folder = f"{folder_name(name)}-roster"
    result.save(desk.folder.path("reports", folder))
    return _attachment(desk.folder.path("reports", folder, WORKBOOK), name, "roster.xlsx")


def _of_the_plan(desk: Desk, name: str, what: str) -> Response:
    with desk.workshop.lock:
        job = desk.open(name).plan
    if not job or not job.found:
        raise InputError(_NOT_READY)
    place, called = _OF_A_PLAN[what]
    return _attachment(desk.folder.path(*job.found.folder.relative_to(desk.folder.root).parts, place), name, called)


def _attachment(file: Path, name: str, called: str) -> Response:
    if not file.is_file():
        raise InputError(_NOT_READY)
    return FileResponse(file, filename=f"{Path(name).stem} {called}")
