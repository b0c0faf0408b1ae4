"""A whole scenario. Its sections are declared in keys/, and the rest of the package imports them from here."""

import math
from typing import Annotated, Any

from pydantic import AfterValidator, PrivateAttr, WithJsonSchema

from crowdsim.scenario.classes import Stage, TaskClass, resolve_classes, resolve_stages
from crowdsim.scenario.keys.arrivals import Arrivals
from crowdsim.scenario.keys.dispatch import POLICIES, REPLACED_BY_STEPS, Confidence, Dispatch
from crowdsim.scenario.keys.machine import Machine
from crowdsim.scenario.keys.people import Cost, Gold, Group, Shift, Team
from crowdsim.scenario.keys.places import Map, Trouble
from crowdsim.scenario.keys.replications import Replications
from crowdsim.scenario.keys.steps import Step
from crowdsim.scenario.keys.targets import Prices, Targets, TimeTarget
from crowdsim.scenario.keys.tasks import ClassKeys, Demand, Tasks
from crowdsim.scenario.limits import CAVEATS
from crowdsim.scenario.nouns import NOUNS, PATROL_ON_A_MAP, Nouns
from crowdsim.scenario.remembering import remembered
from crowdsim.scenario.text.writing import as_yaml
from crowdsim.scenario.values.fields import (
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
from crowdsim.scenario.values.guesses import Guesses

__all__ = [
    "DOMAINS",
    "FORMAT",
    "POLICIES",
    "Arrivals",
    "ClassKeys",
    "Confidence",
    "Cost",
    "Demand",
    "Dispatch",
    "Gold",
    "Group",
    "Machine",
    "Prices",
    "Scenario",
    "Shift",
    "Stage",
    "Step",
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
    """The version of the file format."""
    name: Text = "scenario"
    """Shown at the top of every result."""
    description: Text | None = None
    """A line or two below the name."""
    caveats: Annotated[Sentences, _FEW_CAVEATS] | None = None
    """What to bear in mind about any result of this scenario. Every report opens with them."""
    domain: Annotated[str, one_of(*DOMAINS), WithJsonSchema({"enum": list(DOMAINS)})] = "crowd"
    """Chooses the words: cases and physicians, sites and patrols, or items and workers."""
    starts: WeekTime = written("mon 00:00")
    """The weekday and clock time at which the simulation begins."""
    duration: PositiveSpan | None = None
    """How long tasks keep coming; for a batch, a hard stop."""
    warmup: Span = 0.0
    """Tasks that arrive earlier are simulated but not measured."""
    replications: Replications = 20
    """How many independent runs, or auto for as many as it takes to make the verdicts clear."""
    seed: Whole = 0
    """The same seed gives the same results. Another shows how much is luck."""
    map: Map | None = None
    """The sites where the work is, and the streets between them."""
    trouble: Trouble | None = None
    """What the checks of a map's sites look for."""
    tasks: Tasks
    predictors: Annotated[dict[str, Group], must(bool, "There are no people.", "Describe at least one group.")]
    machine: Machine | None = None
    """A model that scores every task on arrival."""
    dispatch: Dispatch = Dispatch()
    targets: Targets = Targets()
    currency: Currency | None = None
    """Shown with every sum of money: EUR, say, or £."""
    prices: Prices | None = None
    unsure: Guesses | None = None
    """For each figure that is only a guess: a range such as 4..6 or 5min..20min, or a distribution."""

    _file: str | None = PrivateAttr(default=None)
    _file_warnings: tuple[str, ...] = PrivateAttr(default=())

    @property
    @remembered
    def is_batch(self) -> bool:
        demands = self.tasks.demands
        return bool(demands) and not any(demand.keeps_coming for demand in demands)

    @property
    @remembered
    def has_accuracy(self) -> bool:
        """False for a question of capacity alone, in which nothing is ever wrong."""
        groups = self.predictors.values()
        return any(rates.has_rates for group in groups for rates in (group, *(group.takes or {}).values()))

    @property
    def has_choice_of_policy(self) -> bool:
        """False where tasks are simply taken in order of arrival, so that results need not name a policy."""
        return self.policies != ("oldest",) or (self.has_accuracy and not self.has_steps)

    @property
    def answers(self) -> list[str]:
        """The names of the answers. There are none for yes and no."""
        return list(self.tasks.answers or ())

    @property
    @remembered
    def beliefs_change(self) -> bool:
        """Whether the dispatcher learns during the job."""
        return bool(self.dispatch.learn) or any(group.gold and group.gold.hidden for group in self.predictors.values())

    @property
    def has_steps(self) -> bool:
        own = [keys.dispatch for keys in (self.tasks.classes or {}).values() if keys.dispatch]
        return bool(self.dispatch.steps) or any(rule.steps for rule in own)

    @property
    def has_skills(self) -> bool:
        """Whether any group names the classes that it takes."""
        return any(group.takes for group in self.predictors.values())

    @property
    def has_patience(self) -> bool:
        """Whether any task may leave before it is begun."""
        return any(keys.patience for keys in (self.tasks.classes or {}).values()) or self.tasks.patience is not None

    @property
    @remembered
    def opening_backlog(self) -> int:
        """These tasks have the lowest numbers."""
        return (self.tasks.backlog or 0) + sum(keys.backlog or 0 for keys in (self.tasks.classes or {}).values())

    @property
    @remembered
    def teams(self) -> list[Team]:
        """In file order."""
        return [
            Team(name, group, shift_name, shift)
            for name, group in self.predictors.items()
            for shift_name, shift in (group.shifts.items() if group.shifts else [(None, None)])
        ]

    @property
    @remembered
    def headcount(self) -> int:
        """The recurring people."""
        return sum(team.headcount for team in self.teams)

    @property
    def most_labellers(self) -> float:
        """Of one task, since nobody labels it twice. Infinite if new people keep coming, or are yet to be planned."""
        teams = [team for team in self.teams if team.can_come]
        is_open = any(team.one_time for team in teams) or any(team.group.awaits_shifts for team in self.teams)
        return math.inf if is_open else sum(team.headcount for team in teams)

    @property
    @remembered
    def task_classes(self) -> list[TaskClass]:
        """In file order."""
        return resolve_classes(self)

    @property
    def check_intervals(self) -> dict[int, float]:
        """The time between the checks of each site that has any, by its place in the map. The shortest counts."""
        rounds = [demand.every or 0 for demand in self.tasks.demands if demand.checks_sites]
        return dict(self.map.checks(min(rounds))) if self.map and rounds else {}

    @property
    def nouns(self) -> Nouns:
        """The words of its domain. On a map a site is a place, so a patrol's tasks need another name."""
        return PATROL_ON_A_MAP if self.map and self.domain == "patrol" else NOUNS[self.domain]

    @property
    @remembered
    def stages(self) -> list[Stage]:
        """The stages of each class in turn. An assignment's `stage` is a place in this list."""
        return resolve_stages(self.task_classes, self.predictors)

    @property
    def classes_with_own_accuracy(self) -> list[str]:
        """Those on which some group is better or worse than usual. Each person has a profile for each of them."""
        skills = [entry for group in self.predictors.values() for entry in (group.takes or {}).items()]
        return list(dict.fromkeys(name for name, skill in skills if skill.changes_accuracy))

    @property
    def prevalence(self) -> float:
        """Over all classes."""
        return math.fsum(load.share * load.prevalence for load in self.task_classes)

    @property
    @remembered
    def has_budget(self) -> bool:
        return self.is_batch and all(one.dispatch.labels_per_task for one in self.task_classes)

    @property
    def has_stopping_rule(self) -> bool:
        """Whether anything ends a task under an adaptive policy."""
        return self.has_budget or all(one.has_an_end for one in self.task_classes)

    @property
    def policies(self) -> tuple[str, ...]:
        if self.dispatch.policies:
            return self.dispatch.policies
        uniform = ("uni",) if all(one.dispatch.labels_per_task for one in self.task_classes) else ()
        if self.has_steps or not self.has_accuracy:
            return uniform or ("oldest",)
        return uniform + (("us", "ig") if self.has_stopping_rule else ())

    @property
    def file_warnings(self) -> tuple[str, ...]:
        """What was doubtful in the files of demand that it names."""
        return self._file_warnings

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
        if self.answers:
            del keys["tasks"]["prevalence"], keys["dispatch"]["positive_above"]
        if self.dispatch.steps:
            keys["dispatch"] = {key: value for key, value in keys["dispatch"].items() if key not in REPLACED_BY_STEPS}
        for group in keys["predictors"].values() if self.has_steps else ():
            del group["from_label"]
        return keys
