"""What the browser may ask for. Each action returns what the browser should do next, if anything."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from crowdsim import Draft, InputError, Problem, draft_from_answers
from crowdsim.app import dropped, planning
from crowdsim.app.desk import Desk, OpenFile
from crowdsim.app.edits import EDITS
from crowdsim.app.workspace import Workspace

Reply = dict[str, Any]


@dataclass
class Call:
    """One request from a tab."""

    desk: Desk
    action: str
    file: str = ""
    tab: str = ""
    seen: str = ""  # the revision that the person was looking at
    confirmed: bool = False
    arguments: dict[str, Any] = field(default_factory=dict)

    @property
    def opened(self) -> OpenFile:
        return self.desk.open(self.file)

    @property
    def workspace(self) -> Workspace:
        return self.opened.workspace


def perform(call: Call) -> Reply:
    """Do one action. Hold the desk's lock."""
    if "path" in call.arguments:
        call.arguments["path"] = tuple(call.arguments["path"])
    if call.action in _BEFORE_A_FILE:
        return _BEFORE_A_FILE[call.action](call, **call.arguments) or {}
    workspace = call.workspace
    # A tab's own earlier edits may still be on their way to its screen, but the whole text would undo them too.
    is_unseen = call.seen != workspace.revision and (workspace.edited_in != call.tab or call.action == "set_text")
    if is_unseen and not call.confirmed and call.action not in _CHANGING_NOTHING:
        question = "This scenario was changed meanwhile, in another tab or form. Go ahead all the same?"
        return {"ask": question, "yes": "Go ahead", "no": "Show me the change first"}
    before = workspace.revision
    reply = None
    if call.action in EDITS:
        workspace.edit(EDITS[call.action](workspace.draft, **call.arguments))
    else:
        reply = _ON_A_FILE[call.action](call, **call.arguments)
    if workspace.revision != before:
        workspace.edited_in = call.tab
        call.desk.figures_of(call.file)
    return reply or {}


def address(screen: str, file: str, **more: object) -> str:
    return f"/{screen}?{urlencode({'file': file} | more, errors='replace')}"


def _go_to(file: str) -> Reply:
    return {"go": address("week", file)}


def _save(call: Call) -> Reply:
    workspace = call.workspace
    workspace.look_at_disk()
    if workspace.changed_on_disk and workspace.on_disk and not call.confirmed:
        question = f"{call.file} was changed by another program since you opened it. Replace it with your version?"
        return {"ask": question, "yes": "Replace it", "no": "Leave it"}
    if workspace.problems and not call.confirmed:
        return {"ask": "The scenario has faults, so it will not run. Save it anyway?", "yes": "Save", "no": "Not yet"}
    workspace.save()
    return {"say": f"Saved as {call.file}."}


def _keep_proposal(call: Call, value: str) -> Reply:
    """The edits move to the new file, so the one that they were made on is as it was saved."""
    workspace, today = call.workspace, call.desk.folder.today_of(call.file)
    name = call.desk.create(workspace.draft.text, value.strip() or "proposal", today)
    workspace.edit(workspace.saved)
    return _go_to(name)


def _copy_as_proposal(call: Call, value: str) -> Reply:
    """Set another scenario of the folder beside today. Its own file stays as it is."""
    text, today = call.desk.open(value).workspace.draft.text, call.desk.folder.today_of(call.file)
    return {"go": address("compare", call.desk.create(text, Path(value).stem, today))}


def _make_today(call: Call) -> Reply:
    """It arrives as an unsaved edit, so today's file changes only once the person saves it."""
    today = call.desk.today_of(call.file)
    today.edit(replace(today.draft, text=call.workspace.draft.text))
    today.edited_in = call.tab
    return _go_to(today.name)


def _remove_proposal(call: Call) -> Reply:
    today = call.desk.folder.today_of(call.file)
    if not call.confirmed:
        question = f"Remove {call.file}? A copy is kept in the folder .crowdsim/removed."
        return {"ask": question, "yes": "Remove it", "no": "Keep it"}
    call.desk.remove(call.file)
    return _go_to(today)


def _adopt(call: Call) -> Reply:
    planned = call.opened.plan and call.opened.plan.found
    if not planned or not planned.draft:
        raise InputError(Problem("There is no plan to adopt.", "Find one first."))
    return _go_to(call.desk.create(planned.draft.text, planned.title, call.desk.folder.today_of(call.file)))


def _start_from_example(call: Call, value: str) -> Reply:
    return _go_to(call.desk.create(Draft.examples()[value].text, value))


def _start_from_answers(call: Call, **answers: str) -> Reply:
    try:
        draft = draft_from_answers(**answers)
    except InputError as error:
        return {"faults": {problem.path[0]: f"{problem.cause} {problem.remedy}" for problem in error.problems}}
    return _go_to(call.desk.create(draft.text, draft.as_typed(("name",))))


_BEFORE_A_FILE: dict[str, Callable[..., Reply | None]] = {
    "example": _start_from_example,
    "answers": _start_from_answers,
    "read_as": lambda call, **choice: dropped.named(call.desk, call.file).choose(**choice),
    "use_dropped": lambda call: _go_to(dropped.named(call.desk, call.file).as_scenario()),
}
_ON_A_FILE: dict[str, Callable[..., Reply | None]] = {
    "undo": lambda call: call.workspace.undo(),
    "redo": lambda call: call.workspace.redo(),
    "discard": lambda call: call.workspace.edit(call.workspace.saved),
    "save": _save,
    "take_from_disk": lambda call: call.workspace.take_from_disk(),
    "keep_own": lambda call: call.workspace.keep_own(),
    "keep_proposal": _keep_proposal,
    "copy_as_proposal": _copy_as_proposal,
    "make_today": _make_today,
    "remove_proposal": _remove_proposal,
    "lock": lambda call, **choice: planning.lock(call.opened, **choice),
    "guard": lambda call, value: planning.guard(call.opened, value),
    "plan": lambda call, **aim: planning.start(call.desk, call.opened, **aim),
    "stop": lambda call: planning.stop(call.opened),
    "adopt": _adopt,
}
_CHANGING_NOTHING = ("lock", "guard", "plan", "stop", "adopt", "copy_as_proposal")
