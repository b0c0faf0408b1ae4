"""Today beside its proposals."""

from dataclasses import replace

from crowdsim import CompareResult, Draft, compare
from crowdsim.app.desk import Desk
from crowdsim.app.jobs import Job


def comparison(desk: Desk, name: str) -> "Job[CompareResult] | None":
    """Give the job that compares the versions of this scenario, or None if there is only today's."""
    today = desk.today_of(name)
    versions = _versions(desk, today.name)
    opened = desk.open(today.name)
    if opened.comparison and opened.comparison.subject != versions:
        opened.comparison.cancel()
        opened.comparison = None

    def work(job: Job[CompareResult]) -> CompareResult:
        result = compare([today.loaded(draft) for draft in versions], jobs=1)
        _ = result.answer, result.side_by_side  # put into words here, not while a screen waits
        return result

    if opened.comparison is None and versions[1:]:
        opened.comparison = Job(desk.workshop, versions, work)
    return opened.comparison


def _versions(desk: Desk, name: str) -> list[Draft]:
    """A comparison calls each scenario after its file, so each gets the name that the app shows."""
    today = desk.open(name).workspace
    drafts = [("Today", today.saved), *([("Unsaved version", today.draft)] if today.is_edited else [])]
    drafts += [(desk.folder.title_of(own), desk.open(own).workspace.draft) for own in desk.folder.proposals_for(name)]
    return [replace(draft, file=draft.file.with_stem(title or "proposal")) for title, draft in drafts]
