"""A work log as it was read, and the account of how it was read."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from crowdsim.errors import InputError, Problem
from crowdsim.tables.arrivals.missing_dates import Dates, missing_dates
from crowdsim.week import DAY

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

NOBODY = -1


@dataclass(frozen=True)
class LogReading:
    """How a work log was understood, with all that a front end needs to let someone correct it."""

    file: str
    available: list[str]  # the names of all its columns
    rows: int
    columns: dict[str, str] = field(default_factory=dict)  # the name of the column for each role
    outcomes: dict[str, str] = field(default_factory=dict)  # each value: served, abandoned, open or ignored
    left_out: dict[str, int] = field(default_factory=dict)  # rows by reason
    untimed: dict[str, int] = field(default_factory=dict)  # rows by reason, which still count as demand
    guesses: list[str] = field(default_factory=list)


class UnclearLog(InputError):
    """A work log that cannot be read without more help. `reading` holds what had been understood so far."""

    def __init__(self, *problems: Problem, reading: LogReading | None = None) -> None:
        super().__init__(*problems)
        self.reading = reading


@dataclass(frozen=True, eq=False)
class WorkLog:
    """Tasks in order of arrival. Times are seconds since 1970 by the log's own clock, and NaN where unknown."""

    file: str
    arrived: Floats
    started: Floats
    ended: Floats  # for an abandoned task, when it left
    abandoned: Flags
    worker: Indices  # a place in `workers`, or NOBODY
    task_class: Indices  # a place in `classes`
    workers: list[str]
    classes: list[str]  # the largest first

    def __len__(self) -> int:
        return len(self.arrived)

    def take(self, rows: Flags) -> "WorkLog":
        names = ("arrived", "started", "ended", "abandoned", "worker", "task_class")
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    @cached_property
    def served(self) -> Flags:
        return ~np.isnan(self.started)

    @cached_property
    def left_queue(self) -> Floats:
        """When each task was begun or abandoned."""
        return np.where(self.abandoned, self.ended, self.started)

    @cached_property
    def wait(self) -> Floats:
        return self.left_queue - self.arrived

    @cached_property
    def missing_dates(self) -> Dates:
        return missing_dates(self.arrived, np.ones(len(self)))

    @cached_property
    def dates(self) -> Dates:
        """Those that the log covers, as days since 1970."""
        first, last = (self.arrived[[0, -1]] // DAY).astype(np.int64)
        return np.setdiff1d(np.arange(first, last + 1), self.missing_dates)

    @property
    def days_with_tasks(self) -> int:
        return len(np.unique(self.arrived // DAY))

    @property
    def span(self) -> int:
        """The days from its first date to its last."""
        return int(self.dates[-1] - self.dates[0]) + 1


def date_text(day: int) -> str:
    """Write a number of days since 1970 as "17 April 1999"."""
    date = np.datetime64(int(day), "D").item()
    return f"{date.day} {date:%B %Y}"
