"""The search for the cheapest plan."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from crowdsim import (
    Draft,
    InputError,
    PlanResult,
    RosterResult,
    check_writable,
    folder_name,
    load,
    plan,
    plan_choices,
    roster,
)
from crowdsim.app.desk import Desk, OpenFile
from crowdsim.app.jobs import Job

WORKBOOK, ROSTER = "rota.xlsx", "roster"


class Planned(NamedTuple):
    result: PlanResult
    draft: Draft | None  # with the best plan in it, if there is one
    folder: Path  # where its files are
    usual_roster: RosterResult | None = None  # under the usual rules, where no group states a contract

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
        locked = [choice.key for choice in plan_choices(scenario) if choice.key in locks]
        result = plan(scenario, lock=locked, guards=guards, minimise=minimise)
        result.save(folder)
        if not result.best:
            return Planned(result, None, folder)
        planned = Planned(result, draft.with_settings(result.adopted), folder)
        if result.lines.empty and not result.impossible:
            with suppress(InputError):  # nobody is on shifts
                found = roster(load(scenario, result.adopted))
                found.save(desk.folder.path("reports", folder.name, ROSTER))
                return planned._replace(usual_roster=found)
        return planned

    stop(opened)
    opened.plan = Job(desk.workshop, subject(opened), work)


def stop(opened: OpenFile) -> None:
    if opened.plan and opened.plan.is_running:
        opened.plan.cancel()
