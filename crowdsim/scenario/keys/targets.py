"""The keys that say what the service should achieve, and what falling short costs."""

from typing import Annotated

from pydantic import PlainSerializer, PlainValidator, TypeAdapter, WithJsonSchema

from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.values.fields import (
    Amount,
    Duration,
    InnerShare,
    PositiveDuration,
    Section,
    Share,
    must,
    one_of,
)

ErrorLimit = Annotated[
    Share, must(lambda p: p > 0, "No finite run can confirm a target of 0.", "Write a small share, such as 0.1%.")
]


def _one_or_by_answer(value: object) -> object:
    """Read it as one kind or the other, so that a fault is explained once."""
    return (_BY_ANSWER if isinstance(value, dict) else _ONE_LIMIT).validate_python(value)


_ONE_LIMIT: TypeAdapter[float] = TypeAdapter(ErrorLimit)
_BY_ANSWER = TypeAdapter(dict[str, ErrorLimit])
MistakeLimit = Annotated[
    float | dict[str, float],
    PlainValidator(_one_or_by_answer, json_schema_input_type=ErrorLimit | dict[str, ErrorLimit]),
    PlainSerializer(lambda limit: limit),
]


class TimeTarget(Section):
    share: Annotated[
        Share,
        must(
            lambda p: p < 1,
            "No finite run can confirm a share of 100%.",
            "Write 99%, say; for all work done by some time, use `makespan`.",
        ),
    ]
    """The least share of tasks."""
    within: Duration
    """The time allowed, from a task's arrival."""
    each: Annotated[str, one_of("hour", "day"), WithJsonSchema({"enum": ["hour", "day"]})] | None = None
    """The share must hold for the tasks of each hour of the day, or of each day of the week."""
    counting: Hours | None = None
    """Only these hours count toward the time allowed."""


class Targets(Section):
    """What the service should achieve. All are optional."""

    error: ErrorLimit | None = None
    """The highest share of all tasks to be decided wrongly."""
    missed: MistakeLimit | None = None
    """The highest share of truly positive tasks to be decided negative."""
    false_alarms: MistakeLimit | None = None
    """The highest share of truly negative tasks to be decided positive."""
    utilisation: ErrorLimit | None = None
    """The highest share of paid time spent on labels, other work and breaks. Breaks count as time in use."""
    makespan: PositiveDuration | None = None
    """The latest time for the last task to close."""
    cost: Amount | None = None
    """The most pay for a week, or for a batch."""
    on_time: TimeTarget | None = None
    """The share of tasks to be closed within some time."""
    started_on_time: TimeTarget | None = None
    """The share of tasks to be begun within some time."""
    abandoned: ErrorLimit | None = None
    """The highest share of tasks that leave before anyone begins them."""
    backlog_cleared: PositiveDuration | None = None
    """The latest time for the last of the opening backlog to close."""
    found: TimeTarget | None = None
    """The share of trouble to be found within some time of its beginning."""
    holds_in: InnerShare | None = None
    """With `unsure`: the least share of futures in which the other targets hold. By default 80%."""

    @property
    def share_of_futures(self) -> float:
        return self.holds_in or 0.8


class Prices(Section):
    """What each harm is worth, in the currency of the pay."""

    missed: Amount = 0.0
    """For each truly positive task that is decided negative."""
    false_alarms: Amount = 0.0
    """For each truly negative task that is decided positive."""
    late: Amount = 0.0
    """For each task that misses a time target."""
