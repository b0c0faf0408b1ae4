"""What every layout is turned into: a row of text for each answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crowdsim.tables import Column, DateOrder, Table

CHOICES = "\n"
"""What separates the values of an answer where several can be chosen."""
LEVELS = " > "
"""What separates the levels of a value from a taxonomy."""


@dataclass(frozen=True)
class Hints:
    """What the user says about a file, where it cannot be worked out."""

    task: str | None = None
    worker: str | None = None
    label: str | None = None
    truth: str | None = None
    truth_file: str | Path | None = None
    positive: Sequence[str] = ()
    ignore: Sequence[str] = ()
    sheet: str | None = None
    dates: DateOrder | None = None
    score: str | None = None


@dataclass(frozen=True, eq=False)
class Rows:
    layout: str
    table: Table  # places messages: its lines are those of these rows
    task: Column
    worker: Column
    label: Column
    truth: Column | None = None
    started: Column | None = None
    submitted: Column | None = None
    taken: Column | None = None  # how long it took, in a unit that its name or spelling gives
    usual_dates: DateOrder | None = None
    paged: bool = True  # whether one person's rows with the same times were one page of work
    readers: list[str] = field(default_factory=list)  # the columns of a wide sheet
    disowned: dict[str, NDArray[np.bool_]] = field(default_factory=dict)  # by the platform, with its reason
    is_test: NDArray[np.bool_] | None = None  # which rows answer the platform's test questions
    missed: NDArray[np.bool_] | None = None  # which of those the platform marked wrong
    source: NDArray[np.intp] | None = None  # each answer's row of the file, if that has several answers to a row
    score_name: str | None = None
    score: NDArray[np.float64] | None = None  # a model's, for each answer's task
    warnings: list[str] = field(default_factory=list)
