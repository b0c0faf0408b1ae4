"""The keys that say who works, how well, and when."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator

from crowdsim.scenario.keys.answers import Shares
from crowdsim.scenario.keys.arrivals import Arrivals
from crowdsim.scenario.keys.employment import Contract, Extra, Extras, ShiftChoices
from crowdsim.scenario.keys.places import Speed
from crowdsim.scenario.keys.steps import as_names
from crowdsim.scenario.values.distributions import Distribution, Fixed
from crowdsim.scenario.values.fields import (
    NOT_EMPTY,
    ONCE_EACH,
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
    Section,
    Share,
    ShareDistribution,
    Text,
    written,
)
from crowdsim.scenario.values.units import DAY, HOUR, WEEKDAYS


class Gold(Section):
    """A test on first arrival. The dispatcher knows only the score."""

    trials: Count = 0
    """The questions that a newcomer answers first. With hidden, there may be none."""
    prior: tuple[PositiveAmount, PositiveAmount] = (1.0, 1.0)
    """[a, b]: a person is believed to be (right + a) / (trials + a + b) accurate."""
    hidden: InnerShare | None = None
    """The share of a person's work that is test questions, mixed in among the tasks."""
    pass_mark: Share | None = None
    """People who score less at first never work, and those whom hidden tests show to be clearly below it stop."""


class Shift(Section):
    start: Clock
    """A clock time, such as 07:00."""
    end: Clock
    """One at or before the start is on the next day."""
    staff: Count
    """How many people it takes."""
    days: Annotated[Days, NOT_EMPTY, ONCE_EACH] = written(WEEKDAYS)
    """The days on which it starts, such as mon-fri."""
    per_hour: Amount | None = None
    """This shift's own pay."""
    breaks: Breaks = ()
    """Times in which nobody starts a label, such as 12:30-13:00."""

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
    """What the group is paid, in any one currency."""

    per_label: Amount = 0.0
    """Paid for each label that a person gives."""
    per_hour: Amount = 0.0
    """Paid for each hour that a person is on duty."""
    extra: Extras | None = None
    """Hours in which the hourly pay is multiplied. Where several apply, the highest does."""


class Rates(Section):
    """How often someone is right. Give accuracy, or the other two."""

    accuracy: ShareDistribution | None = None
    """The chance of a right label."""
    sensitivity: ShareDistribution | None = None
    """The chance of a right label on a positive task."""
    specificity: ShareDistribution | None = None
    """The chance of a right label on a negative task."""
    confusion: Annotated[dict[str, Shares], NOT_EMPTY] | None = None
    """With named answers, in place of accuracy: for each true answer, the share of labels that say each."""

    @property
    def has_rates(self) -> bool:
        return (self.accuracy or self.sensitivity or self.specificity or self.confusion) is not None

    @property
    def laws(self) -> dict[str, Distribution]:
        """The rates that are stated, by key. A confusion counts as its mean accuracy over the true answers."""
        if self.confusion:
            right = [row.get(truth, 0) / sum(row.values()) for truth, row in self.confusion.items()]
            return {"accuracy": Fixed(sum(right) / len(right))}
        stated = {"accuracy": self.accuracy, "sensitivity": self.sensitivity, "specificity": self.specificity}
        return {key: law for key, law in stated.items() if law is not None}


class Skill(Rates):
    """How a group does one class of tasks. Keys left out are the class's or the group's."""

    assumed_accuracy: Share | None = None
    """The dispatcher treats the whole group as this accurate on this class."""
    service: DurationDistribution | None = None
    """The time that one label takes."""
    per_label: Amount | None = None
    """The pay for one label."""
    after: Duration = written(0)
    """The group takes such a task only once it has waited this long."""

    @property
    def changes_accuracy(self) -> bool:
        return self.has_rates or self.assumed_accuracy is not None


def _as_skills(value: object) -> object:
    """A list of classes, or a mapping whose entries may be empty, are all held as a mapping."""
    names = as_names(value)
    if isinstance(names, dict):
        return {name: {} if keys is None else keys for name, keys in names.items()}
    if not isinstance(names, list | tuple):
        return names
    entries = [_as_skills(entry) if isinstance(entry, dict) else {str(entry): {}} for entry in names]
    return {name: keys for entry in entries if isinstance(entry, dict) for name, keys in entry.items()}


_Takes = Annotated[
    dict[str, Skill],
    BeforeValidator(_as_skills, json_schema_input_type=dict[str, Skill | None] | list[str] | str),
    NOT_EMPTY,
]
_AS_USUAL = Skill()


class Group(Rates):
    """People of one kind. Give one of staff, shifts and arrivals."""

    shared_errors: Share | None = None
    """How much of the tasks' correlation applies to this group: all by default, and none to people who guess."""
    gold: Gold | None = None
    assumed_accuracy: Share | None = None
    """The dispatcher treats the whole group as this accurate."""
    service: DurationDistribution = written(0)
    """The time that one label takes."""
    other_work: DurationDistribution = written(0)
    """The time spent on other duties after a label."""
    capacity: CountDistribution | None = None
    """The most labels that a person gives in one visit or shift."""
    staff: Count | None = None
    """This many people, always present."""
    shifts: Annotated[dict[str, Shift], NOT_EMPTY] | None = None
    """A rota, with a name for each shift."""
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
    """People who come at random, do a few tasks and leave."""
    pool: PositiveCount | None = None
    """Each walk-in is one of this many people; without it, always a new one."""
    patience: DurationDistribution = written(0)
    """How long a walk-in waits idle."""
    cost: Cost = Cost()
    from_label: PositiveCount = 1
    """The first of a task's labels that this group may give."""
    to_label: PositiveCount | None = None
    """The last of a task's labels that this group may give."""

    takes: _Takes | None = None
    """The classes that this group may take. By default it takes all."""

    base: Text | None = None
    """On a map: the site at which a visit starts. By default it is the first."""
    speed: Speed | None = None
    """On a map: how fast the group travels, such as 30km/h."""

    def skill(self, task_class: str | None) -> Skill | None:
        """Return how the group does this class, or None if it does not take it."""
        return _AS_USUAL if self.takes is None else self.takes.get(task_class or "")

    def per_label(self, task_class: str | None) -> float:
        skill = self.skill(task_class)
        return self.cost.per_label if skill is None or skill.per_label is None else skill.per_label

    @property
    def test_share(self) -> float:
        """The share of their work that is hidden tests."""
        return (self.gold and self.gold.hidden) or 0.0

    @property
    def removes_people(self) -> bool:
        """Whether hidden tests may end someone's work."""
        return bool(self.gold and self.gold.hidden and self.gold.pass_mark)

    @property
    def awaits_shifts(self) -> bool:
        """Whether it has shifts to choose from and none yet, so that only a plan can put it to work."""
        return self.shift_choices is not None and self.shifts is None

    def may_give(self, position: int) -> bool:
        """Whether the group may give a task's label in this position, counting from 1."""
        return self.from_label <= position and (self.to_label is None or position <= self.to_label)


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
    def staff_key(self) -> str | None:
        """The dotted key of its number of posts. Walk-ins have none."""
        shift = f"shifts.{self.shift_name}." if self.shift else ""
        return None if self.group.arrivals else f"predictors.{self.group_name}.{shift}staff"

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
        by_class = [skill.per_label for skill in (self.group.takes or {}).values()]
        return any([self.per_hour, self.group.cost.per_label, *by_class])
