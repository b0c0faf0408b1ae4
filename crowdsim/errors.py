"""What is wrong with a user's input: where, why, and what to do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    """One fault in the input.

    `key` is for people to read. `path` is for programs: the keys that lead to the fault, with places in lists counted
    from 0, as in ("predictors", "dr. Lee", "shifts", "day", "days", 2). For an argument of a call it is that
    argument's name, and it is empty where the fault lies in no key.
    """

    cause: str
    remedy: str
    file: str | None = None
    line: int | None = None
    key: str | None = None
    path: KeyPath = ()

    def __post_init__(self) -> None:
        parts = tuple((self.key or "").split("."))
        if not self.path and all(part.isidentifier() for part in parts):
            object.__setattr__(self, "path", parts)

    def __str__(self) -> str:
        place = ", ".join(part for part in (self.file, f"line {self.line}" if self.line else None) if part)
        return ": ".join(part for part in (place, self.key, f"{self.cause} {self.remedy}".strip()) if part)


class InputError(ValueError):
    """Input that cannot be used. `problems` lists everything that was found wrong with it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Infeasible(InputError):
    """The input is valid, but what it asks for cannot be had, as when the suppliers cannot deliver enough labels."""


class UnknownArgument(InputError, TypeError):
    """A keyword argument that the call does not take. It is a TypeError too, as Python's own refusal is."""


class InputWarning(UserWarning):
    """Input that can be used, but may not be what was meant."""


class BadValue(ValueError):
    """A value that cannot be read, raised by a parser that does not know where the value stands."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.cause, self.remedy = cause, remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}"


def shown(value: object) -> str:
    """A user's value, short enough to quote in a message."""
    if value is None:
        return "an empty value"
    text = f'"{value}"' if isinstance(value, str) else str(value).lower() if isinstance(value, bool) else str(value)
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(word: str, choices: Iterable[str]) -> str | None:
    def simple(text: str) -> str:
        return text[:100].strip().lower().replace("-", "_").replace(" ", "_")

    known = {simple(choice): choice for choice in choices}
    matches = get_close_matches(simple(word), known, n=1)
    return known[matches[0]] if matches else None


def suggest(word: str, choices: Iterable[str]) -> str:
    """The remedy for a word that is not among the choices."""
    known = list(choices)
    match = nearest(word, known)
    return f"Did you mean `{match}`?" if match else f"Use one of: {', '.join(known)}."


def listed(items: Iterable[str], last: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
