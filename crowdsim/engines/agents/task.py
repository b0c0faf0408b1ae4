"""A task as the dispatcher tracks it."""

from dataclasses import dataclass, field
from typing import Any

from crowdsim.dispatch.rules import OPEN
from crowdsim.engines.records import NOT_YET


@dataclass(slots=True, eq=False)
class Task:
    number: int
    quota: int
    log_odds: float
    # The fields of TASK, in its order.
    arrived: int
    due: int
    key: int
    hardness: float
    task_class: int
    truth: int
    coin: int

    started: int = 0
    under_way: int = 0
    yes: int = 0
    no: int = 0
    labellers: set[int] = field(default_factory=set)  # predictors' numbers
    band: int = 0  # that of its next label
    place: Any = None  # in line, while it is available
    first_start: int = NOT_YET
    closed: int = NOT_YET
    reason: int = OPEN
    decision: int = 0

    def outcome(self) -> tuple[int, int, float, int, int, int, int]:
        """A row of OUTCOME."""
        return (
            self.closed,
            self.first_start,
            self.log_odds,
            self.started,
            self.yes + self.no,
            self.reason,
            self.decision,
        )
