"""`Draft`: a scenario file's text, for a front end to edit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from crowdsim.api.saving.files import write_file
from crowdsim.errors import InputError, KeyPath, Problem
from crowdsim.scenario.loading import load_document, override, read_text, refuse_if_too_long, shipped
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text import editing
from crowdsim.scenario.text.document import Document, plain
from crowdsim.scenario.text.syntax import parse_document, parse_setting
from crowdsim.scenario.text.writing import inline
from crowdsim.tables.files import reading_only_inside


@dataclass(frozen=True)
class Draft:
    """The text of a scenario file, which need not be valid yet. Each edit gives a new draft.

    An edit changes only the characters of its own key, so comments and order stay. A path is a tuple of keys, as in
    `Problem.path`.
    """

    text: str
    file: Path
    """Where it belongs. The files that it names are looked for beside this."""

    @classmethod
    def read(cls, file: str | Path) -> "Draft":
        """Read a file, in any of the encodings that `load` accepts."""
        return cls(read_text(Path(file), str(file)), Path(file))

    @classmethod
    def examples(cls) -> dict[str, "Draft"]:
        """Return the shipped scenarios, by name."""
        drafts = {name: cls.read(path) for name, path in shipped().items()}
        return {name: draft for name, draft in drafts.items() if draft.get(("predictors",))}

    @cached_property
    def _values(self) -> dict[str, Any]:
        return self._document().values

    def _document(self) -> Document:
        refuse_if_too_long(len(self.text.encode("utf-8", "replace")), str(self.file))
        return parse_document(self.text, str(self.file))

    def get(self, path: KeyPath = ()) -> Any:
        """Return the value as the text has it, or None. Raises InputError if the text is not YAML."""
        return plain(editing.value_at(self._values, path))

    def as_typed(self, path: KeyPath) -> str:
        """Return the value as one would type it, or nothing if it is not set."""
        value = self.get(path)
        return "" if value is None else value if isinstance(value, str) else inline(value)

    def with_value(self, path: KeyPath, value: Any) -> "Draft":
        """Set one key. None removes it."""
        return replace(self, text=editing.with_value(self.text, str(self.file), path, value))

    def with_typed(self, path: KeyPath, text: str) -> "Draft":
        """Set one key to what somebody typed, read as in a file. What cannot be read is kept as text, for `load`
        to explain. Nothing at all removes the key.
        """
        try:
            value = parse_setting(f"key={text}")[1] if text.strip() else None
        except InputError:
            value = text
        return self.with_value(path, value)

    def with_settings(self, overrides: Mapping[str, Any]) -> "Draft":
        """Set dotted keys, as the overrides of `load` do."""
        document, draft = self._document(), self
        for key, value in overrides.items():
            override(document, key, value)
        for path in document.overridden:
            if not isinstance(editing.value_at(draft._values, path[:-1]), dict | None):
                path = path[:-1]  # one side of a confidence that stood for both
            draft = draft.with_value(path, editing.value_at(document.values, path))
        return draft

    def with_name(self, path: KeyPath, name: str) -> "Draft":
        """Rename a group, a shift, a class or a step. Other keys that name it are left for `load` to point out."""
        if name != path[-1] and (not name.strip() or name in (self.get(path[:-1]) or ())):
            raise InputError(Problem("This name is empty, or in use already.", "Choose another.", path=path))
        return replace(self, text=editing.with_name(self.text, str(self.file), path, name))

    def moved_up(self, path: KeyPath) -> "Draft":
        """Swap a class or a step with the one before it."""
        return replace(self, text=editing.moved_up(self.text, str(self.file), path))

    def load(self, inside: Path | None = None) -> Scenario:
        """Check the text as `load` does. With `inside`, a file that it names must lie within that folder."""
        with reading_only_inside(inside):
            return load_document(self._document())

    def save(self) -> None:
        """Write the text to its file, aside first, so that a failure leaves the earlier file whole."""
        uses_crlf = "\r\n" in self.text or (self.file.is_file() and b"\r" in self.file.read_bytes()[:4096])
        write_file(self.file, self.text.replace("\r\n", "\n").replace("\n", "\r\n") if uses_crlf else self.text)
