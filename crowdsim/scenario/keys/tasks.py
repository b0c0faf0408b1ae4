"""The keys that say which tasks come."""

from dataclasses import dataclass
from typing import Annotated

from crowdsim.scenario.fields import (
    NOT_EMPTY,
    PositiveCount,
    PositiveDuration,
    PositiveSpan,
    Section,
    Share,
    must,
)
from crowdsim.scenario.keys.arrivals import Arrivals
from crowdsim.scenario.keys.targets import TimeTarget


class ClassKeys(Section):
    """A kind of task. Keys left out come from `tasks` and `targets`."""

    share: Share
    """This class's share of all tasks."""
    prevalence: Share | None = None
    decide_by: PositiveDuration | None = None
    on_time: TimeTarget | None = None


class Tasks(Section):
    count: PositiveCount | None = None
    """A batch: this many tasks at time zero."""
    every: PositiveSpan | None = None
    """With count: a new set this often."""
    arrivals: Arrivals | None = None
    """In place of count: a stream."""
    prevalence: Share = 0.5
    """The share of tasks that are truly positive."""
    correlation: Annotated[Share, must(lambda rho: rho < 1, "This cannot be 1.", "Write 0.99 at most.")] = 0.0
    """How far errors on one task go together."""
    decide_by: PositiveDuration | None = None
    """A task this old is decided on the labels it has."""
    classes: Annotated[dict[str, ClassKeys], NOT_EMPTY] | None = None
    """Kinds of task, most urgent first."""


@dataclass(frozen=True)
class TaskClass:
    """A class of tasks with its defaults filled in. A scenario without classes has one, with no name."""

    name: str | None
    share: float
    prevalence: float
    decide_by: float | None
    on_time: TimeTarget | None
