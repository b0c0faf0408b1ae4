"""The keys that say on what terms a group is employed: the shifts it could work, its contract and its extra pay."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from crowdsim.errors import BadValue, shown
from crowdsim.scenario import limits
from crowdsim.scenario.keys.hours import Hours
from crowdsim.scenario.values import units
from crowdsim.scenario.values.fields import (
    Amount,
    Clock,
    Count,
    Duration,
    PositiveCount,
    Section,
    Share,
    as_list,
    must,
    written,
)
from crowdsim.scenario.values.quantities import parse_amount
from crowdsim.scenario.values.units import DAY, HOUR, MINUTE

GRID = 15 * MINUTE  # every shift that a plan may choose starts and ends on it


def _parse_hours(value: object) -> float:
    """`37.5`, `37.5h` and `37h 30min` are the same hours."""
    has_unit = isinstance(value, str) and units.typed(value)[-1:].isalpha()
    return units.parse_duration(value) / HOUR if has_unit else parse_amount(value)


def _one_or_more(value: object) -> object:
    """A lone value stands for a list of one."""
    listed = as_list(value)
    return listed if isinstance(listed, list | tuple) else [listed]


def _in_order(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if not values:
        raise BadValue("This is empty.", "List at least one, or leave the key out.")
    return tuple(sorted(set(values)))


def _on_grid(write: Callable[[Any], str]) -> AfterValidator:
    def check(seconds: float) -> float:
        if seconds % GRID:
            raise BadValue(f"{shown(write(seconds))} does not fall on a quarter of an hour.", "Round it to one.")
        return seconds

    return AfterValidator(check)


_LIST_OR_TEXT = WithJsonSchema({"type": ["array", "string"], "items": {"type": "string"}})
_Length = Annotated[
    Duration,
    must(lambda time: HOUR <= time <= DAY, "A shift lasts from 1h to 24h.", "Write a length such as 8h."),
    _on_grid(units.format_duration),
]
_Interval = Annotated[
    Duration,
    must(lambda time: GRID <= time <= DAY, "Starts lie from 15min to 24h apart.", "Write a time such as 2h."),
    _on_grid(units.format_duration),
]
_Start = Annotated[Clock, _on_grid(units.format_clock), AfterValidator(lambda time: time % DAY)]
_Running = Annotated[
    Count,
    must(
        lambda days: days <= limits.DAYS_RUNNING,
        f"{{}} in a row is over the limit of {limits.DAYS_RUNNING}.",
        "Write a smaller number.",
    ),
]


class ShiftChoices(Section):
    """The shifts among which `plan` chooses."""

    lengths: Annotated[tuple[_Length, ...], BeforeValidator(_one_or_more), AfterValidator(_in_order), _LIST_OR_TEXT]
    """How long a shift may be, such as 8h, 12h."""
    start_every: _Interval | None = None
    """Shifts may start this often, from midnight. Without this or starts, on every hour."""
    starts: (
        Annotated[tuple[_Start, ...], BeforeValidator(_one_or_more), AfterValidator(_in_order), _LIST_OR_TEXT] | None
    ) = None
    """In place of start_every: the clock times at which a shift may start."""
    most: PositiveCount | None = None
    """The most different shifts that start on one day."""

    @property
    def times(self) -> list[tuple[int, int]]:
        """The start and the length of every choice."""
        starts = self.starts or range(0, DAY, int(self.start_every or HOUR))
        return [(start, int(length)) for start in starts for length in self.lengths]


class Contract(Section):
    """The rules that a group's roster keeps."""

    hours: Annotated[
        Amount,
        PlainValidator(_parse_hours),
        must(
            lambda hours: 1 <= hours <= 168, "A week cannot have {} hours of work.", "Write from 1 to 168, such as 40."
        ),
        WithJsonSchema({"type": ["number", "string"]}),
    ] = 40.0
    """The most in a week, on average over the roster's lines."""
    leave: Annotated[Share, must(lambda p: p < 1, "Nobody would ever work.", "Write a share such as 12%.")] = 0.0
    """The share of paid time that is spent away, and which others cover."""
    rest: Annotated[
        Duration,
        must(
            lambda time: time <= limits.REST_DAYS * DAY,
            f"This is over the limit of {limits.REST_DAYS} days.",
            "Write the least time between two shifts, such as 11h.",
        ),
    ] = written("11h")
    """The least time between two shifts."""
    days_running: _Running = 6
    """The most days in a row on which a shift starts."""
    nights_running: _Running = 4
    """The most nights in a row. A night has three hours or more between 23:00 and 06:00."""
    weekends: Share = 1.0
    """The highest share of lines with a shift that starts on Saturday or Sunday."""


class Extra(Hours):
    """Hours that are paid at a multiple of the group's hourly rate."""

    times: Annotated[
        Amount,
        must(
            lambda times: 1 <= times <= limits.TIMES_THE_RATE,
            f"Extra pay is from 1 to {limits.TIMES_THE_RATE} times the rate, not {{}}.",
            "For 30% more, write 1.3.",
        ),
    ]
    """What the rate is multiplied by."""


Extras = Annotated[
    tuple[Extra, ...],
    BeforeValidator(lambda value: [value] if isinstance(value, dict) else value),
    must(
        lambda extras: len(extras) <= limits.EXTRAS,
        f"The list is over the limit of {limits.EXTRAS} entries.",
        "Join those that have the same `times`.",
    ),
]
