"""A file's keys and values before they are checked, with the line that each stands on."""

import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crowdsim.errors import BadValue, KeyPath, Problem, shown
from crowdsim.scenario import limits
from crowdsim.scenario.keys.steps import as_conditions


class Conflict(NamedTuple):
    """Keys that cannot stand together. Cause and remedy name every key involved, in backticks."""

    path: KeyPath
    cause: str
    remedy: str


@dataclass
class Document:
    file: str | None
    values: dict[str, Any]
    lines: dict[KeyPath, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    blanks: set[KeyPath] = field(default_factory=set)  # keys with nothing after their colon
    overridden: list[KeyPath] = field(default_factory=list)
    added: dict[KeyPath, list[str]] = field(default_factory=dict)  # keys that overrides made, and those beside them

    def problem(self, path: KeyPath, cause: str, remedy: str) -> Problem:
        """A problem at a key, or at the nearest enclosing key that the file has."""
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")
        inside = any(path[: len(changed)] == changed for changed in self.overridden)
        created = any(path[:size] in self.added for size in range(len(path) + 1))
        if inside or created:
            return Problem(cause, remedy, file=self.file, key=f"{key} (as overridden)", path=tuple(path))
        line = next((self.lines[path[:size]] for size in range(len(path), -1, -1) if path[:size] in self.lines), None)
        return Problem(cause, remedy, file=self.file, line=line, key=key or None, path=tuple(path))

    def problem_in_file(self, path: KeyPath, problem: Problem) -> Problem:
        """Place a problem of another file at the key that names that file."""
        place = f"{problem.file}, line {problem.line}" if problem.line else problem.file
        return self.problem(path, f"{place}: {problem.cause}", problem.remedy)

    def override(self, dotted: str, value: object) -> None:
        """Set one key, such as `predictors.cars.staff`. None removes it."""
        tidied = unicodedata.normalize("NFC", str(dotted).strip())
        self._merge_conditions(tidied.rpartition(".")[0])
        path = self._path_of(tidied)
        if path is None:
            remedy = "Write a dotted key, such as dispatch.confidence; set a list as a whole."
            self.problems.append(Problem(f"{shown(dotted)} is not a key that can be set.", remedy, file=self.file))
            return
        holder = self.values
        for size, key in enumerate(path, start=1):
            if key not in holder:
                self.added.setdefault(path[:size], list(holder))
            if size < len(path):
                if not isinstance(holder.get(key), dict):
                    holder[key] = {}
                holder = holder[key]
        holder[path[-1]] = plain(value)
        self.overridden.append(path)

    def _merge_conditions(self, dotted: str) -> None:
        """If this key is a step's `when`, write its word or list as a mapping, so that one condition can be set."""
        path = self._path_of(dotted) or ()
        if path[-3:-2] + path[-1:] != ("steps", "when"):
            return
        step: Any = self.values
        for key in path[:-1]:
            step = step.get(key) if isinstance(step, dict) else None
        if isinstance(step, dict) and step.get("when"):
            with suppress(BadValue):  # the fault is reported when the file is checked
                step["when"] = as_conditions(step["when"])

    def _path_of(self, dotted: str) -> tuple[str, ...] | None:
        """A name in the file may itself hold dots. Lists have no keys, as people differ on counting from 0 or 1."""
        path: list[str] = []
        holder: Any = self.values
        rest = dotted + "."
        while rest and len(path) <= limits.NESTING and not isinstance(holder, list):
            names = holder if isinstance(holder, dict) else {}
            key = max((name for name in names if rest.startswith(name + ".")), key=len, default=rest.split(".")[0])
            path.append(key)
            holder, rest = names.get(key), rest[len(key) + 1 :]
        return None if rest or "" in path else tuple(path)


def plain(value: Any) -> Any:
    """A copy in the types that a file gives: text keys, lists, and Python's own numbers."""
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value
