"""The pages and the workbook that the library draws, which the app only passes on."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from starlette.responses import FileResponse, HTMLResponse, Response

from crowdsim import InputError, Problem, Result, folder_name, run, simulate
from crowdsim.app import comparing, dropped, rostering
from crowdsim.app.advice import page_for_the_app
from crowdsim.app.desk import Desk
from crowdsim.app.planning import WORKBOOK

# Such a page has its own scripts, so it may reach nothing, this app included.
_BY_ITSELF = {
    "Content-Security-Policy": "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; frame-ancestors 'self'; sandbox allow-scripts allow-modals"
}
_NOT_READY = Problem("This is not ready.", "Go back, and wait for the result.")


def answer(desk: Desk, what: str, query: Mapping[str, str]) -> Response:
    """Give a page or a workbook. The slow work is done without the desk's lock."""
    name = query.get("file", "")
    if what == "workbook":
        return _workbook(_of_the_plan(desk, name, WORKBOOK), name, "rota")
    if what == "roster":
        return _workbook(_saved_roster(desk, name), name, "roster")
    with desk.workshop.lock:
        draw = _drawing(desk, what, name, query)
    return HTMLResponse(page_for_the_app(draw()).encode("utf-8", "replace"), headers=_BY_ITSELF)


def _drawing(desk: Desk, what: str, name: str, query: Mapping[str, str]) -> Callable[[], str]:
    if what == "fit":
        reading = dropped.named(desk, name).reading
        return _ready(reading and reading.result).to_html
    if what == "plan":
        return partial(_of_the_plan(desk, name, "report.html").read_text, encoding="utf-8")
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


def _saved_roster(desk: Desk, name: str) -> Path:
    """Save the roster's files where the command would, and give its workbook."""
    with desk.workshop.lock:
        job = rostering.roster_job(desk, name)
        result = _ready(job.found if job else None)
    folder = f"{folder_name(name)}-roster"
    result.save(desk.folder.path("reports", folder))
    return _written(desk.folder.path("reports", folder, WORKBOOK))


def _of_the_plan(desk: Desk, name: str, file: str) -> Path:
    with desk.workshop.lock:
        job = desk.open(name).plan
    if not job or not job.found:
        raise InputError(_NOT_READY)
    return _written(desk.folder.path(*job.found.folder.relative_to(desk.folder.root).parts, file))


def _written(file: Path) -> Path:
    if not file.is_file():
        raise InputError(_NOT_READY)
    return file


def _workbook(file: Path, name: str, kind: str) -> Response:
    return FileResponse(file, filename=f"{Path(name).stem} {kind}.xlsx")
