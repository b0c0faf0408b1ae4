"""A file's keys and values before they are checked, with the line that each stands on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crowdsim.scenario.problems import Problem, shown

KeyPath = tuple[str | int, ...]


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
    overridden: list[KeyPath] = field(default_factory=list)

    def problem(self, path: KeyPath, cause: str, remedy: str) -> Problem:
        """A problem at a key, or at the nearest enclosing key that the file has."""
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in path).removeprefix(".")
        inside = any(path[: len(changed)] == changed for changed in self.overridden)
        created = path not in self.lines and any(changed[: len(path)] == path for changed in self.overridden)
        if inside or created:
            return Problem(cause, remedy, file=self.file, key=f"{key} (as overridden)")
        line = next((self.lines[path[:size]] for size in range(len(path), -1, -1) if path[:size] in self.lines), None)
        return Problem(cause, remedy, file=self.file, line=line, key=key or None)

    def override(self, dotted: str, value: object) -> None:
        """Set one key, such as `predictors.cars.staff`. None removes it."""
        holder: Any = self.values
        path: list[str | int] = []
        rest = dotted.strip()
        while True:
            key, rest = _next_key(holder, rest)
            path.append(key)
            if key == "" or (isinstance(holder, list) and not (isinstance(key, int) and key < len(holder))):
                cause = f"{shown(dotted)} is not a key that can be set."
                remedy = "Write a dotted key, such as dispatch.confidence; set a list as a whole."
                self.problems.append(Problem(cause, remedy, file=self.file))
                return
            if rest is None:
                break
            inner = holder[key] if isinstance(holder, list) else holder.get(key)
            if not isinstance(inner, dict | list):
                holder[key] = {}
            holder = holder[key]
        holder[key] = plain(value)
        self.overridden.append(tuple(path))


def _next_key(holder: dict[str, Any] | list[Any], dotted: Any) -> tuple[Any, Any]:
    """The first key of a dotted path, and the rest or None. A name in the file may itself hold dots."""
    if isinstance(holder, dict):
        for name in sorted(holder, key=len, reverse=True):
            if dotted == name or dotted.startswith(name + "."):
                return name, dotted[len(name) + 1 :] if dotted != name else None
    key, dot, rest = dotted.partition(".")
    return int(key) if isinstance(holder, list) and key.isdecimal() else key, rest if dot else None


def plain(value: Any) -> Any:
    """A copy in the types that a file gives: text keys, lists, and Python's own numbers."""
    if isinstance(value, Mapping):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(inner) for inner in value]
    return value.tolist() if hasattr(value, "tolist") else value
