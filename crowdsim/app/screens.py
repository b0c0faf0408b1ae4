"""The values that each screen shows."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import Any

from crowdsim import NOUNS, Draft, InputError, Nouns, Problem, plan_choices
from crowdsim.app import comparing, dropped, forms, planning, rostering, week
from crowdsim.app.actions import address
from crowdsim.app.desk import Desk
from crowdsim.app.form_layout import TABS, tab_of
from crowdsim.app.key_names import key_names, name_the_guesses, place_of
from crowdsim.app.rendering import page
from crowdsim.app.shift_rows import shift_rows

Values = dict[str, Any]
Query = Mapping[str, str]

MENU = {
    "week": "The week",
    "edit": "Edit",
    "compare": "Compare",
    "plan": "Find a plan",
    "roster": "Whom to employ",
    "watch": "Watch a day",
}


def render(desk: Desk, screen: str, query: Query) -> str:
    """Return a screen's whole page. Hold the desk's lock."""
    values = _of_a_file(desk, query["file"]) if screen in MENU else {}
    values |= SCREENS[screen](desk, query, values)
    return page(screen, desk.workshop.version, values)


def render_refusal(desk: Desk, problems: tuple[Problem, ...]) -> str:
    return page("refusal", desk.workshop.version, {"problems": problems})


def _of_a_file(desk: Desk, name: str) -> Values:
    """Gather what all screens about one scenario share."""
    opened, today, figures = desk.open(name), desk.today_of(name), desk.figures_of(name)
    workspace = opened.workspace
    scenario, draft = workspace.scenario, workspace.draft
    nouns = scenario.nouns if scenario else NOUNS["crowd"]
    problems = (*workspace.problems, *figures.problems)
    return {
        "file": name,
        "opened": opened,
        "workspace": workspace,
        "title": scenario.name if scenario else name,
        "nouns": nouns,
        "menu": MENU,
        "today": today.name,
        "versions": {own: desk.folder.title_of(own) for own in (today.name, *desk.folder.proposals_for(today.name))},
        "forecast": figures.forecast,
        "state": figures.state,
        "problems": problems,
        "faults": [_fault(name, draft, problem, nouns) for problem in problems[:5]],
    }


def _fault(name: str, draft: Draft, problem: Problem, nouns: Nouns) -> Values:
    """Say where a problem lies, with a link to its field."""
    with suppress(InputError):
        if problem.path:
            place, tab = place_of(draft, problem.path, nouns), tab_of(problem.path)
            return {"problem": problem, "place": place, "link": address("edit", name, tab=tab) + "#fault"}
    place = f"Line {problem.line}" if problem.line else "The file"
    return {"problem": problem, "place": place, "link": address("edit", name, tab="text")}


def _start(desk: Desk, query: Query, shared: Values) -> Values:
    own = [name for name in desk.folder.scenarios() if desk.folder.today_of(name) == name]
    return {
        "folder": desk.folder.root.name,
        "own": {name: len(desk.folder.proposals_for(name)) for name in own},
        "examples": _examples(),
    }


@cache
def _examples() -> dict[str, tuple[str, str]]:
    """Give each example's title and the first sentence of its opening comment, the ward first."""
    examples = sorted(Draft.examples().items(), key=lambda example: example[0] != "medical")
    return {
        name: (draft.as_typed(("name",)), draft.as_typed(("description",)) or _opening(draft.text))
        for name, draft in examples
    }


def _opening(text: str) -> str:
    comment = " ".join(line.lstrip("# ") for line in takewhile(lambda line: line.startswith("#"), text.split("\n")))
    return next(one for one in comment.split(". ") if not one.startswith("Illustrative")).removesuffix(".") + "."


def _week(desk: Desk, query: Query, shared: Values) -> Values:
    scenario, forecast, day = shared["workspace"].scenario, shared["forecast"], _day(query)
    hours = forecast and forecast.hours
    try:
        shared["workspace"].draft.get()
    except InputError:  # text that is not YAML has no shifts to edit
        scenario = None
    return {
        "day": day,
        "hours": hours,
        "whole": hours and week.chart(hours),
        "chart": hours and week.chart(hours, day),
        "groups": shift_rows(scenario, day) if scenario else {},
        "has_week": bool(scenario and not scenario.is_batch),
    }


def _day(query: Query) -> int:
    return next((day for day in range(7) if query.get("day") == str(day)), 0)


def _edit(desk: Desk, query: Query, shared: Values) -> Values:
    tab, form = query.get("tab", "work"), None
    with suppress(InputError):  # a file that is not YAML can only be mended in its text
        if tab in TABS:
            form = forms.form(shared["workspace"].draft, tab, shared["nouns"], shared["problems"])
    if form and tab == "guesses":
        name_the_guesses(form.children[0], shared["workspace"].draft, shared["nouns"])
    faulty = {tab_of(problem.path) for problem in shared["problems"] if problem.path}
    return {"tabs": TABS, "tab": tab if form else "text", "form": form, "faulty": faulty}


def _compare(desk: Desk, query: Query, shared: Values) -> Values:
    job = comparing.comparison(desk, query["file"])
    names: dict[str, str] = {}
    for draft in job.subject if job and job.found else ():
        names |= key_names(draft, shared["nouns"])
    others = [name for name in desk.folder.scenarios() if desk.folder.today_of(name) != shared["today"]]
    return {"job": job, "key_names": names, "others": others}


def _plan(desk: Desk, query: Query, shared: Values) -> Values:
    opened, choices = shared["opened"], []
    obstacles: tuple[Problem, ...] = ()
    try:
        choices = plan_choices(opened.workspace.scenario) if opened.workspace.scenario else []
    except InputError as error:
        obstacles = error.problems
    is_old = bool(opened.plan and opened.plan.subject != planning.subject(opened))
    return {"choices": choices, "obstacles": obstacles, "job": opened.plan, "is_old": is_old}


def _dropped(desk: Desk, query: Query, shared: Values) -> Values:
    return {"file": query["file"], "dropped": dropped.named(desk, query["file"]), "kinds": dropped.KINDS}


SCREENS: dict[str, Callable[[Desk, Query, Values], Values]] = {
    "start": _start,
    "questions": lambda desk, query, shared: {},
    "dropped": _dropped,
    "week": _week,
    "edit": _edit,
    "compare": _compare,
    "plan": _plan,
    "roster": lambda desk, query, shared: {"job": rostering.roster_job(desk, query["file"])},
    "watch": lambda desk, query, shared: {"day": _day(query)},
}
