"""All that is open in the app."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from crowdsim import Draft
from crowdsim.app.figures import Figures
from crowdsim.app.folder import Folder
from crowdsim.app.jobs import Job, Workshop
from crowdsim.app.workspace import Workspace

if TYPE_CHECKING:
    from crowdsim import CompareResult, RosterResult
    from crowdsim.app.dropped import Dropped
    from crowdsim.app.planning import Planned


@dataclass
class OpenFile:
    """A scenario, with all that has been worked out for it."""

    workspace: Workspace
    figures: Figures
    comparison: "Job[CompareResult] | None" = None
    plan: "Job[Planned] | None" = None
    roster: "Job[RosterResult] | None" = None
    locks: set[str] = field(default_factory=set)
    guards: bool = True


class Desk:
    """Hold `workshop.lock` to use it."""

    def __init__(self, folder: Folder, first_file: str | None = None) -> None:
        self.folder, self.first_file = folder, first_file
        self.workshop = Workshop()
        self.dropped: dict[str, Dropped] = {}
        self._open: dict[str, OpenFile] = {}

    def open(self, name: str) -> OpenFile:
        if name not in self._open:
            self._open[name] = OpenFile(Workspace(self.folder, name), Figures(self.workshop))
        return self._open[name]

    def today_of(self, name: str) -> Workspace:
        return self.open(self.folder.today_of(name)).workspace

    def figures_of(self, name: str) -> Figures:
        """Give the file's figures, having set them going if they are out of date."""
        opened = self.open(name)
        opened.figures.follow(opened.workspace, self.today_of(name))
        return opened.figures

    def look_at_disk(self, name: str) -> None:
        """Notice if another program has changed the file, or the one that it is a proposal for."""
        for workspace in (self.open(name).workspace, self.today_of(name)):
            if workspace.look_at_disk():
                self.workshop.announce()

    def refresh_unedited(self, name: str) -> None:
        """On a fresh look at a file with no unsaved edits, there is nothing to ask: show it as it now is."""
        for workspace in (self.open(name).workspace, self.today_of(name)):
            if workspace.changed_on_disk and not workspace.is_edited:
                workspace.take_from_disk()
            elif workspace.problems:
                workspace.check()  # a file that it names may have been put in the folder since

    def create(self, text: str, title: str, proposal_for: str | None = None) -> str:
        """Write a new scenario file, and return its name."""
        file = self.folder.new_file(title, proposal_for)
        Draft(text, file).save()
        self._open.pop(file.name, None)  # one of this name may have been open, and then deleted
        return file.name

    def remove(self, name: str) -> None:
        """Move a file out of sight, under a name that no earlier one has."""
        kept = self.folder.own_file("removed", f"{time.time_ns()} {name}")
        kept.parent.mkdir(parents=True, exist_ok=True)
        self.folder.scenario_file(name).rename(kept)
        self._open.pop(name, None)

    def close(self) -> None:
        """Stop all jobs, and give them a moment to leave no file half-written."""
        with self.workshop.lock:
            for job in list(self.workshop.running):
                job.cancel()
            self.workshop.lock.wait_for(lambda: not self.workshop.running, timeout=3)
