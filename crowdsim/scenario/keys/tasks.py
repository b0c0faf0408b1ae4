"""The keys that say which tasks come."""

from typing import Annotated

from crowdsim.scenario import limits
from crowdsim.scenario.keys.answers import Answers, Shares
from crowdsim.scenario.keys.arrivals import Arrivals
from crowdsim.scenario.keys.dispatch import ClassDispatch
from crowdsim.scenario.keys.machine import Correlation
from crowdsim.scenario.keys.targets import ErrorLimit, MistakeLimit, TimeTarget
from crowdsim.scenario.values.fields import (
    NOT_EMPTY,
    Count,
    DurationDistribution,
    PositiveCount,
    PositiveDuration,
    PositiveSpan,
    Section,
    Share,
    must,
)

_FEW_CLASSES = must(
    lambda classes: len(classes) <= limits.CLASSES,
    f"This is over the limit of {limits.CLASSES:,} classes.",
    "Join those that the same people handle alike.",
)


class Demand(Section):
    """A batch, rounds or a stream."""

    count: PositiveCount | None = None
    """A batch: this many tasks at the start."""
    every: PositiveSpan | None = None
    """For rounds: that number of tasks comes again this often. Alone, on a map: a check of each site this often."""
    arrivals: Arrivals | None = None
    """A stream, in place of a set number."""

    @property
    def has_demand(self) -> bool:
        return (self.count or self.arrivals or self.every) is not None

    @property
    def checks_sites(self) -> bool:
        """Whether it makes a check of each site of the map, every so often."""
        return self.every is not None and self.count is None and self.arrivals is None

    @property
    def keeps_coming(self) -> bool:
        return self.arrivals is not None or self.every is not None


class ClassKeys(Demand):
    """A kind of task. Keys left out come from `tasks`, `dispatch` and `targets`."""

    share: Share | None = None
    """This class's share of all tasks, unless it has its own count or arrivals."""
    prevalence: Share | None = None
    """The share of its tasks that are truly positive."""
    decide_by: PositiveDuration | None = None
    """A task this old is decided on the labels it has."""
    answers: Shares | None = None
    """With named answers: the share of its tasks that truly have each."""
    service: DurationDistribution | None = None
    """The time that one label takes on such a task."""
    priority: Count | None = None
    """Lower goes first, and equals share one line. By default it is the class's place in the file, from 1."""
    backlog: Count | None = None
    """This many are waiting at time zero."""
    patience: DurationDistribution | None = None
    """A task that nobody has begun after this long leaves."""
    dispatch: ClassDispatch | None = None
    """This class's own stopping rule."""
    on_time: TimeTarget | None = None
    """The share of its tasks to be closed within some time."""
    started_on_time: TimeTarget | None = None
    """The share of its tasks to be begun within some time."""
    error: ErrorLimit | None = None
    """The highest share of wrong decisions."""
    missed: MistakeLimit | None = None
    """The highest share of its positive tasks to be decided negative."""
    false_alarms: MistakeLimit | None = None
    """The highest share of its negative tasks to be decided positive."""
    abandoned: ErrorLimit | None = None
    """The highest share of its tasks that leave before anyone begins them."""
    backlog_cleared: PositiveDuration | None = None
    """The latest time for the last of its backlog to close."""


class Tasks(Demand):
    """Give a number for a batch or for rounds, or arrivals for a stream."""

    prevalence: Share = 0.5
    """The share of tasks that are truly positive."""
    answers: Answers | None = None
    """In place of prevalence: several named answers, and the share of tasks that truly have each."""
    lure: Share | None = None
    """With answers: the chance that a wrong label is the task's one tempting wrong answer."""
    correlation: Correlation = 0.0
    """How far mistakes on one task go together: 0 is not at all, and near 1 a hard task fools everyone."""
    decide_by: PositiveDuration | None = None
    """A task this old is decided on the labels it has."""
    backlog: Count | None = None
    """This many are waiting at time zero."""
    patience: DurationDistribution | None = None
    """A task that nobody has begun after this long leaves."""
    classes: Annotated[dict[str, ClassKeys], NOT_EMPTY, _FEW_CLASSES] | None = None
    """Kinds of task, most urgent first."""

    @property
    def demands(self) -> list[Demand]:
        """The sources of tasks: this section, or else each class that has its own."""
        if self.has_demand:
            return [self]
        return [keys for keys in (self.classes or {}).values() if keys.has_demand]
