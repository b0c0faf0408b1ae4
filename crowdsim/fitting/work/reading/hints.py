"""What the user may say about a work log."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.tables import DateOrder

ROLES = {
    "arrived": "when a task arrived",
    "started": "when work on it began",
    "ended": "when that work ended",
    "wait": "how long it waited",
    "service": "how long the work took",
    "worker": "who did it",
    "class": "its kind",
    "outcome": "whether it was served",
    "task": "its name or number",
}


@dataclass(frozen=True)
class LogHints:
    """These are needed only where a file is ambiguous or misread."""

    columns: Mapping[str, str] = field(default_factory=dict)  # for some of ROLES, a column's name or "none"
    abandoned: tuple[str, ...] = ()  # outcomes that mean that a task left unserved
    ignore: tuple[str, ...] = ()  # outcomes or classes whose rows are left out
    sheet: str | None = None
    dates: DateOrder | None = None

    def __post_init__(self) -> None:
        for role in self.columns.keys() - ROLES.keys():
            cause = f"{shown(role)} is not a role that a column of a work log can have."
            raise InputError(Problem(cause, suggest(str(role), ROLES), key="work_columns"))


def option(role: str, name: str = "NAME") -> str:
    """The option that gives a column this role, for a message."""
    return f'--work-column "{role}={name}"'
