"""A whole scenario. Its sections are declared in keys/, and the rest of the package imports them from here."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, PrivateAttr, WithJsonSchema

from crowdsim.scenario.fields import (
    PositiveCount,
    PositiveSpan,
    Section,
    Sentences,
    Span,
    Text,
    WeekTime,
    Whole,
    must,
    one_of,
    written,
)
from crowdsim.scenario.guesses import Guesses
from crowdsim.scenario.keys.arrivals import Arrivals
from crowdsim.scenario.keys.dispatch import POLICIES, Confidence, Dispatch
from crowdsim.scenario.keys.people import Cost, Gold, Group, Shift, Team
from crowdsim.scenario.keys.targets import Prices, Targets, TimeTarget
from crowdsim.scenario.keys.tasks import ClassKeys, TaskClass, Tasks
from crowdsim.scenario.limits import CAVEATS
from crowdsim.scenario.writing import as_yaml

__all__ = [
    "DOMAINS",
    "FORMAT",
    "POLICIES",
    "Arrivals",
    "ClassKeys",
    "Confidence",
    "Cost",
    "Dispatch",
    "Gold",
    "Group",
    "Prices",
    "Scenario",
    "Shift",
    "Targets",
    "TaskClass",
    "Tasks",
    "Team",
    "TimeTarget",
]

FORMAT = 1


DOMAINS = ("medical", "patrol", "crowd")


Format = Annotated[
    Whole,
    must(
        lambda n: n == FORMAT,
        f"This crowdsim reads format {FORMAT}, not {{}}.",
        "Check the number, or install a newer crowdsim.",
    ),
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
    unsure: Guesses | None = None
    """For each dotted key that is only a guess: a range such as 4..6, or a distribution."""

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
