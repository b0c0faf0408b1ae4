"""The search for the cheapest plan."""

from pathlib import Path
from typing import NamedTuple

from crowdsim import Draft, InputError, PlanResult, Scenario, check_writable, folder_name, load, plan, plan_choices
from crowdsim.app.desk import Desk, OpenFile
from crowdsim.app.jobs import Job

WORKBOOK = "rota.xlsx"


class Planned(NamedTuple):
    result: PlanResult
    draft: Draft | None  # with the best plan in it, if there is one
    folder: Path  # where its files are

    @property
    def title(self) -> str:
        """The name of the proposal that adopts it."""
        return "most accurate plan" if self.result.to_dict()["minimised"] == "error" else "cheapest plan"

    @property
    def has_workbook(self) -> bool:
        return (self.folder / WORKBOOK).is_file()


def lock(opened: OpenFile, key: str, value: bool) -> None:
    opened.locks = opened.locks | {key} if value else opened.locks - {key}


def guard(opened: OpenFile, is_on: bool) -> None:
    opened.guards = is_on


def subject(opened: OpenFile) -> tuple[Draft, frozenset[str], bool]:
    """Give all that a plan depends on."""
    return opened.workspace.draft, frozenset(opened.locks), opened.guards


def start(desk: Desk, opened: OpenFile, minimise: str | None = None) -> None:
    """Plan from the draft as it stands, and save the results where the command would."""
    workspace, (draft, locks, guards) = opened.workspace, subject(opened)
    if workspace.problems:
        raise InputError(*workspace.problems)
    folder = desk.folder.path("reports", f"{folder_name(workspace.name)}-plan")
    check_writable(folder)

    def work(_: Job[Planned]) -> Planned:
        scenario = draft.load(inside=desk.folder.root)
        if desk.folder.today_of(workspace.name) != workspace.name:
            scenario = _as_a_proposal(scenario, desk.folder.title_of(workspace.name))
        locked = [choice.key for choice in plan_choices(scenario) if choice.key in locks]
        result = plan(scenario, lock=locked, guards=guards, minimise=minimise)
        result.save(folder)
        return Planned(result, _adopted(draft, scenario, result) if result.best else None, folder)

    stop(opened)
    opened.plan = Job(desk.workshop, subject(opened), work)


def _as_a_proposal(scenario: Scenario, title: str) -> Scenario:
    """A plan calls its starting point today, which the app does not."""
    caveat = (
        f"In this plan, “today” is the proposal “{title}”. So what it saves and what it gives up are not counted from "
        "the service that you run now. To see those, adopt the plan and open “Compare”."
    )
    return load(scenario, {"caveats": [caveat, *(scenario.caveats or ())]})


def _adopted(draft: Draft, scenario: Scenario, result: PlanResult) -> Draft:
    """Put the plan in with the runs that confirmed it. Fewer runs, or others, could leave its targets unclear."""
    confirmed = result.to_dict()["plans"][result.best]
    runs = {key: confirmed[key] for key in ("seed", "replications") if confirmed[key] != getattr(scenario, key)}
    return draft.with_settings(result.adopted | runs)


def stop(opened: OpenFile) -> None:
    if opened.plan and opened.plan.is_running:
        opened.plan.cancel()
