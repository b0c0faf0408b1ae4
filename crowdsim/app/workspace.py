"""One open scenario file: its edits, their history, and its copy on disk."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from crowdsim import Draft, InputError, Problem, Scenario, load
from crowdsim.app.folder import Folder

_MOST_UNDONE = 200


class Workspace:
    """All tabs on a file share its workspace. Each edit is kept on disk at once, beside the file and out of sight."""

    def __init__(self, folder: Folder, name: str) -> None:
        self.name, self._folder = name, folder
        self.saved = self.draft = Draft.read(folder.scenario_file(name))
        """`saved` is the file as it was last read or written."""
        self.past: list[Draft] = []
        self.future: list[Draft] = []
        self.scenario: Scenario | None = None
        """That of the last draft that was valid."""
        self.problems: tuple[Problem, ...] = ()
        self.edited_in = ""  # the tab
        self.on_disk: Draft | None = self.saved
        """None if the file is gone, or cannot be read."""
        self.check()
        self._recover()

    @property
    def is_edited(self) -> bool:
        return self.draft.text != self.saved.text

    @property
    def revision(self) -> str:
        return hashlib.sha256(self.draft.text.encode(errors="replace")).hexdigest()[:16]

    @property
    def changed_on_disk(self) -> bool:
        return self.on_disk != self.saved

    def look_at_disk(self) -> bool:
        """Read the file again, and tell whether it differs from the last look."""
        before, self.on_disk = self.on_disk, None
        with suppress(InputError):
            if (file := self._folder.scenario_file(self.name)).is_file():
                self.on_disk = Draft.read(file)
        return self.on_disk != before

    def edit(self, draft: Draft) -> None:
        """Take a new draft, as one step to undo."""
        if draft.text != self.draft.text:
            before = self.draft
            self._take(draft)
            self.past, self.future = [*self.past[-_MOST_UNDONE:], before], []

    def undo(self) -> None:
        self._step(self.past, self.future)

    def redo(self) -> None:
        self._step(self.future, self.past)

    def save(self) -> None:
        """Write the draft over the file."""
        file = self._folder.scenario_file(self.name)  # it may have become a link since it was opened
        self.draft.save()
        self.saved = self.on_disk = Draft.read(file)
        self._take(self.saved)

    def take_from_disk(self) -> None:
        """Go on from the file as it now is. Undo brings back what was here."""
        if self.on_disk:
            self.saved = self.on_disk
            self.edit(self.saved)
            self._take(self.saved)

    def keep_own(self) -> None:
        """Go on with the draft, as an unsaved edit of the file as it now is."""
        if self.on_disk:
            self.saved = self.on_disk
            self._take(self.draft)

    def loaded(self, draft: Draft) -> Scenario:
        """Check a draft. One that names no number of runs gets as many as make its verdicts clear."""
        scenario = draft.load(inside=self._folder.root)
        return scenario if draft.get(("replications",)) else load(scenario, {"replications": "auto"})

    def _step(self, source: list[Draft], destination: list[Draft]) -> None:
        if source:
            before = self.draft
            self._take(source[-1])
            source.pop()
            destination.append(before)

    def _take(self, draft: Draft) -> None:
        """The edit goes to disk first, so that no screen shows what a kill would lose."""
        opened, unsaved = self._copies()
        if draft.text == self.saved.text:
            unsaved.unlink(missing_ok=True)
            opened.unlink(missing_ok=True)
        else:
            replace(self.saved, file=opened).save()
            replace(draft, file=unsaved).save()
        self.draft = draft
        self.check()

    def check(self) -> None:
        """Load the draft, or else note its problems."""
        try:
            self.scenario, self.problems = self.loaded(self.draft), ()
        except InputError as error:
            self.problems = error.problems

    def _copies(self) -> tuple[Path, Path]:
        """The file as it was before the edits, which shows whether it has changed since, and the edited text."""
        return self._folder.own_file("opened", self.name), self._folder.own_file("unsaved", self.name)

    def _recover(self) -> None:
        with suppress(InputError):
            opened, unsaved = (replace(Draft.read(copy), file=self.saved.file) for copy in self._copies())
            if unsaved != self.saved:
                self.past, self.saved, self.draft = [opened], opened, unsaved
                self.check()
