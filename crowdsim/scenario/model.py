"""The keys of a scenario file. Durations and clock times are held in seconds."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, PrivateAttr, WithJsonSchema

from crowdsim.errors import BadValue
from crowdsim.scenario.employment import Contract, Extra, Extras, ShiftChoices
from crowdsim.scenario.fields import (
    Amount,
    Breaks,
    Clock,
    Count,
    CountDistribution,
    Days,
    Duration,
    DurationDistribution,
    InnerShare,
    PositiveAmount,
    PositiveCount,
    PositiveDuration,
    PositiveSpan,
    Section,
    Sentences,
    Share,
    ShareDistribution,
    Span,
    Text,
    WeekTime,
    Weight,
    Whole,
    as_list,
    must,
    one_of,
    or_text,
    written,
)
from crowdsim.scenario.limits import CAVEATS
from crowdsim.scenario.policies import BUILT_IN
from crowdsim.scenario.units import DAY, HOUR, LARGEST, WEEKDAYS, parse_share
from crowdsim.scenario.writing import as_yaml

FORMAT = 1
POLICIES = tuple(BUILT_IN)
DOMAINS = ("medical", "patrol", "crowd")


def _weights(size: int, order: str) -> AfterValidator:
    def check(weights: tuple[float, ...]) -> tuple[float, ...]:
        if len(weights) != size:
            raise BadValue(f"Expected {size} weights, but found {len(weights)}.", f"Give one for each {order}.")
        if max(weights) < 1 / LARGEST:  # any less, and the products of weights vanish
            raise BadValue("Every weight is 0, so nothing would arrive.", "Make at least one above 0.")
        return weights

    return AfterValidator(check)


def _both_ways(value: object) -> object:
    return value if isinstance(value, dict) else dict.fromkeys(("positive", "negative"), _one_confidence(value))


def _one_confidence(value: object) -> float:
    share = parse_share(value)
    if not 0 < share < 1:
        raise BadValue("No number of labels gives a confidence of exactly 0% or 100%.", "Write one such as 99%.")
    return share


_NOT_EMPTY = must(bool, "This is empty.", "List at least one, or leave the key out.")
_ONCE_EACH = AfterValidator(lambda values: tuple(dict.fromkeys(values)))
Format = Annotated[
    Whole,
    must(
        lambda n: n == FORMAT,
        f"This crowdsim reads format {FORMAT}, not {{}}.",
        "Check the number, or install a newer crowdsim.",
    ),
]
ErrorLimit = Annotated[
    Share, must(lambda p: p > 0, "No finite run can confirm a target of 0.", "Write a small share, such as 0.1%.")
]
Currency = Annotated[
    Text,
    AfterValidator(str.strip),
    must(
        lambda text: 0 < len(text) <= 12 and not any(letter.isdigit() for letter in text),
        "{} is not a currency.",
        "Write a short name or a sign, such as EUR or £.",
    ),
]
Policies = Annotated[
    tuple[Annotated[str, one_of(*POLICIES)], ...], BeforeValidator(as_list), or_text({"enum": list(POLICIES)})
]


class Arrivals(Section):
    """A Poisson stream with a weekly pattern."""

    per_hour: Amount | None = None
    """The average over a whole week."""
    per_day: Amount | None = None
    """The average over a whole week, in place of per_hour."""
    by_hour: Annotated[tuple[Weight, ...], _weights(24, "hour, from midnight")] | None = None
    """24 relative weights, from midnight."""
    by_day: Annotated[tuple[Weight, ...], _weights(7, "day, from Monday")] | None = None
    """7 relative weights, from Monday."""

    @property
    def hourly(self) -> float:
        """The mean number an hour."""
        return self.per_hour if self.per_hour is not None else (self.per_day or 0) / 24

    @property
    def week(self) -> list[float]:
        """The number expected in each of the week's 168 hours, from Monday 00:00."""
        weights = [day * hour for day in self.by_day or (1,) * 7 for hour in self.by_hour or (1,) * 24]
        scale = self.hourly * 168 / math.fsum(weights)
        return [weight * scale for weight in weights]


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
    classes: Annotated[dict[str, ClassKeys], _NOT_EMPTY] | None = None
    """Kinds of task, most urgent first."""


class Gold(Section):
    """A test on first arrival. The dispatcher knows only the score."""

    trials: PositiveCount
    prior: tuple[PositiveAmount, PositiveAmount] = (1.0, 1.0)
    """[a, b]: a person is believed to be (right + a) / (trials + a + b) accurate."""
    pass_mark: Share | None = None
    """People who score less never work."""


class Shift(Section):
    start: Clock
    end: Clock
    """At or before start means the next day."""
    staff: Count
    """The number of posts."""
    days: Annotated[Days, _NOT_EMPTY, _ONCE_EACH] = written(WEEKDAYS)
    """The days on which the shift starts."""
    per_hour: Amount | None = None
    """This shift's own pay."""
    breaks: Breaks = ()
    """Pairs of clock times between which no label starts."""

    @property
    def length(self) -> int:
        return (self.end - self.start) % DAY or DAY

    @property
    def pauses(self) -> list[tuple[int, int]]:
        """When each break begins and ends, from the start of the shift, in order."""
        spans = (((begin - self.start) % DAY, (end - begin) % DAY) for begin, end in self.breaks)
        return sorted((offset, offset + length) for offset, length in spans)

    @property
    def hours_a_week(self) -> float:
        """For one post."""
        return self.length * len(self.days) / HOUR


class Cost(Section):
    per_label: Amount = 0.0
    per_hour: Amount = 0.0
    extra: Extras | None = None
    """Hours in which per_hour is multiplied. Where several apply, the highest does."""


class Group(Section):
    """People of one kind. Give one of staff, shifts and arrivals."""

    accuracy: ShareDistribution | None = None
    """The chance of a right label."""
    sensitivity: ShareDistribution | None = None
    """The chance of a right label on a positive task."""
    specificity: ShareDistribution | None = None
    """The chance of a right label on a negative task."""
    gold: Gold | None = None
    assumed_accuracy: Share | None = None
    """The dispatcher treats the whole group as this accurate."""
    service: DurationDistribution = written(0)
    """The time that one label takes."""
    other_work: DurationDistribution = written(0)
    """The time spent on other duties after a label."""
    capacity: CountDistribution | None = None
    """Labels per visit."""
    staff: Count | None = None
    """This many people, always present."""
    shifts: Annotated[dict[str, Shift], _NOT_EMPTY] | None = None
    shift_choices: ShiftChoices | None = None
    """With these, `plan` chooses the shifts as well as their posts."""
    at_least: Count | None = None
    """The fewest posts in a plan at any hour that the group covers today; with no shifts yet, at every hour."""
    contract: Contract | None = None
    """The rules of the group's roster."""
    absence: Share = 0.0
    """The chance of missing a shift."""
    lateness: DurationDistribution = written(0)
    """How late a person comes to a shift."""
    arrivals: Arrivals | None = None
    """Walk-ins."""
    pool: PositiveCount | None = None
    """Each walk-in is one of this many people; without it, always a new one."""
    patience: DurationDistribution = written(0)
    """How long a walk-in waits idle."""
    cost: Cost = Cost()
    from_label: PositiveCount = 1
    """The first of a task's labels that this group may give."""
    to_label: PositiveCount | None = None
    """The last of a task's labels that this group may give."""

    @property
    def awaits_shifts(self) -> bool:
        """Whether it has shifts to choose from and none yet, so that only a plan can put it to work."""
        return self.shift_choices is not None and self.shifts is None

    def may_give(self, position: int) -> bool:
        """Whether the group may give a task's label in this position, counting from 1."""
        return self.from_label <= position and (self.to_label is None or position <= self.to_label)


class Confidence(Section):
    positive: InnerShare
    negative: InnerShare


class Dispatch(Section):
    policies: Annotated[Policies, _NOT_EMPTY, _ONCE_EACH] | None = None
    """By default those of uni, us and ig that the other keys allow."""
    labels_per_task: PositiveAmount | None = None
    """The quota of uni; in a batch, also every policy's budget per task."""
    confidence: (
        Annotated[
            Confidence,
            BeforeValidator(_both_ways),
            WithJsonSchema({"anyOf": [{"type": ["number", "string"]}, Confidence.model_json_schema()]}),
        ]
        | None
    ) = None
    """Adaptive policies close a task when this sure."""
    min_labels: Count = 0
    max_labels: PositiveCount | None = None
    agree: PositiveCount | None = None
    """Adaptive policies close a task once this many labels say the same."""
    positive_above: InnerShare = 0.5
    """The decision is positive above this posterior."""


class Targets(Section):
    error: ErrorLimit | None = None
    missed: ErrorLimit | None = None
    false_alarms: ErrorLimit | None = None
    utilisation: ErrorLimit | None = None
    makespan: PositiveDuration | None = None
    """The latest time for the last task to close."""
    cost: Amount | None = None
    """For a week, or for a batch."""
    on_time: TimeTarget | None = None
    started_on_time: TimeTarget | None = None


class Prices(Section):
    """What each harm is worth, in the currency of the pay."""

    missed: Amount = 0.0
    false_alarms: Amount = 0.0
    late: Amount = 0.0
    """For each task that misses a time target."""


@dataclass(frozen=True)
class Team:
    """The people of one shift, or of a group that has no shifts."""

    group_name: str
    group: Group
    shift_name: str | None = None
    shift: Shift | None = None

    @property
    def headcount(self) -> int:
        """The recurring people: none where every walk-in is a new person."""
        return self.shift.staff if self.shift else self.group.staff or self.group.pool or 0

    @property
    def one_time(self) -> bool:
        return self.group.arrivals is not None and self.group.pool is None

    @property
    def can_come(self) -> bool:
        if self.group.arrivals:
            return self.group.arrivals.hourly > 0
        return self.headcount > 0 and self.group.absence < 1

    @property
    def per_hour(self) -> float:
        return self.shift.per_hour if self.shift and self.shift.per_hour is not None else self.group.cost.per_hour

    @property
    def extra(self) -> tuple[Extra, ...]:
        """The hours that multiply `per_hour`. A shift's own pay stands as it is."""
        return () if self.shift and self.shift.per_hour is not None else self.group.cost.extra or ()

    @property
    def is_paid(self) -> bool:
        return bool(self.per_hour or self.group.cost.per_label)


@dataclass(frozen=True)
class TaskClass:
    """A class of tasks with its defaults filled in. A scenario without classes has one, with no name."""

    name: str | None
    share: float
    prevalence: float
    decide_by: float | None
    on_time: TimeTarget | None


_FEW_CAVEATS = must(
    lambda caveats: len(caveats) <= CAVEATS, "There are too many caveats.", f"Keep the {CAVEATS} that matter most."
)


class Scenario(Section):
    """A service to simulate: its tasks, its people and its rules."""

    format: Format = FORMAT
    name: Text = "scenario"
    description: Text | None = None
    caveats: Annotated[Sentences, _FEW_CAVEATS] | None = None
    """What to bear in mind about any result of this scenario. Every report opens with them."""
    domain: Annotated[str, one_of(*DOMAINS), WithJsonSchema({"enum": list(DOMAINS)})] = "crowd"
    """Chooses the report's nouns."""
    starts: WeekTime = written("mon 00:00")
    """The weekday and clock time of time zero."""
    duration: PositiveSpan | None = None
    """How long tasks keep coming; for a batch, a hard stop."""
    warmup: Span = 0.0
    """Tasks that arrive earlier are simulated but not measured."""
    replications: PositiveCount = 20
    seed: Whole = 0
    tasks: Tasks
    predictors: Annotated[dict[str, Group], must(bool, "There are no people.", "Describe at least one group.")]
    dispatch: Dispatch = Dispatch()
    targets: Targets = Targets()
    currency: Currency | None = None
    """Labels every sum of money: EUR, say, or £."""
    prices: Prices | None = None

    _file: str | None = PrivateAttr(default=None)

    @property
    def is_batch(self) -> bool:
        return self.tasks.count is not None and self.tasks.every is None

    @property
    def teams(self) -> list[Team]:
        """In file order."""
        return [
            Team(name, group, shift_name, shift)
            for name, group in self.predictors.items()
            for shift_name, shift in (group.shifts.items() if group.shifts else [(None, None)])
        ]

    @property
    def headcount(self) -> int:
        """The recurring people."""
        return sum(team.headcount for team in self.teams)

    @property
    def most_labellers(self) -> float:
        """Of one task, since nobody labels it twice. Infinite if new people keep coming."""
        teams = [team for team in self.teams if team.can_come]
        return math.inf if any(team.one_time for team in teams) else sum(team.headcount for team in teams)

    @property
    def task_classes(self) -> list[TaskClass]:
        """Most urgent first."""
        tasks, on_time = self.tasks, self.targets.on_time
        if not tasks.classes:
            return [TaskClass(None, 1.0, tasks.prevalence, tasks.decide_by, on_time)]
        return [
            TaskClass(
                name,
                kind.share,
                tasks.prevalence if kind.prevalence is None else kind.prevalence,
                kind.decide_by or tasks.decide_by,
                kind.on_time or on_time,
            )
            for name, kind in tasks.classes.items()
        ]

    @property
    def prevalence(self) -> float:
        """Over all classes."""
        return math.fsum(load.share * load.prevalence for load in self.task_classes)

    @property
    def has_budget(self) -> bool:
        return self.is_batch and self.dispatch.labels_per_task is not None

    @property
    def has_stopping_rule(self) -> bool:
        """Whether anything ends a task under an adaptive policy."""
        rules = self.dispatch
        deadlines = all(load.decide_by for load in self.task_classes)
        return bool(self.has_budget or rules.confidence or rules.agree or rules.max_labels or deadlines)

    @property
    def policies(self) -> tuple[str, ...]:
        uniform = ("uni",) if self.dispatch.labels_per_task else ()
        return self.dispatch.policies or uniform + (("us", "ig") if self.has_stopping_rule else ())

    @property
    def file(self) -> str | None:
        """Where the scenario was read from, for messages."""
        return self._file

    def to_yaml(self) -> str:
        """Return the text of a file that loads as this scenario. Keys that were left to their defaults are left out."""
        return as_yaml({"format": FORMAT} | self.model_dump(mode="json", exclude_unset=True)) + "\n"

    def resolved(self) -> dict[str, Any]:
        """Every key with its default filled in, in a form that loads again."""
        keys = self.model_dump(mode="json", exclude_none=True)
        keys["dispatch"] = {"policies": list(self.policies)} | keys["dispatch"]
        return keys
