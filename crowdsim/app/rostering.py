"""The people to employ for a scenario's posts as they stand, and their roster."""

from crowdsim import RosterResult, roster
from crowdsim.app.desk import Desk
from crowdsim.app.jobs import Job


def roster_job(desk: Desk, name: str) -> "Job[RosterResult] | None":
    """Give the job that rosters the file's draft, or None while the draft has a fault."""
    opened = desk.open(name)
    draft, scenario = opened.workspace.draft, opened.workspace.scenario
    if opened.roster and opened.roster.subject != draft:
        opened.roster.cancel()
        opened.roster = None
    if scenario is None or opened.workspace.problems:
        return None

    def work(_: Job[RosterResult]) -> RosterResult:
        result = roster(scenario, jobs=1)
        result.answer  # noqa: B018 - put into words here, not while a screen waits
        return result

    if opened.roster is None:
        opened.roster = Job(desk.workshop, draft, work)
    return opened.roster
