"""The classes of a scenario's tasks, and the stages that they pass through, with every default filled in."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from crowdsim.scenario.keys.dispatch import REPLACED_BY_STEPS, Dispatch
from crowdsim.scenario.keys.people import Group
from crowdsim.scenario.keys.places import Map
from crowdsim.scenario.keys.steps import MACHINE, Step
from crowdsim.scenario.keys.targets import TimeTarget
from crowdsim.scenario.keys.tasks import ClassKeys, Demand
from crowdsim.scenario.values.distributions import Distribution
from crowdsim.scenario.values.units import DAY, WEEK

if TYPE_CHECKING:
    from crowdsim.scenario.model import Scenario


@dataclass(frozen=True)
class TaskClass:
    """A scenario without classes has one, with no name."""

    name: str | None
    share: float  # of the tasks that come in a week, or in a batch
    demand: Demand | None  # its own, if it has any
    checks_sites: bool  # its tasks are the checks of a round on a map
    is_plain: bool  # its tasks are only work, and never right or wrong
    backlog: int
    priority: int
    prevalence: float
    answers: Mapping[str, float] | None  # in place of the prevalence
    service: Distribution | None
    patience: Distribution | None
    decide_by: float | None
    dispatch: Dispatch
    on_time: TimeTarget | None

    @property
    def has_an_end(self) -> bool:
        """Whether anything but a budget ends its tasks under an adaptive policy."""
        rule = self.dispatch
        return bool(rule.steps or rule.confidence or rule.agree or rule.max_labels or self.decide_by)


@dataclass(frozen=True)
class Stage:
    """A part of a task's way: a step of its protocol, or else a run of its labels that the same groups may give."""

    class_number: int
    task_class: TaskClass
    groups: tuple[str, ...]  # those who may give its labels
    last_label: int | None = None  # of a run that has an end: its position on the task, counting from 1
    step_name: str | None = None
    step: Step | None = None
    by_machine: bool = False

    def service(self, group: Group) -> Distribution:
        """Return the time for one of this group's labels here. The most specific key wins."""
        skill = group.skill(self.task_class.name)
        stated = [keys.service for keys in (self.step, skill, self.task_class) if keys]
        return next((law for law in stated if law is not None), group.service)


def resolve_classes(scenario: "Scenario") -> list[TaskClass]:
    tasks = scenario.tasks
    classes: Mapping[Any, ClassKeys] = tasks.classes or {None: _ONLY_CLASS}
    shares = _shares(list(classes.values()), scenario)
    backlogs = _backlogs(tasks.backlog or 0, list(classes.values()), shares)
    has_accuracy, resolved = scenario.has_accuracy, []
    for number, (name, keys) in enumerate(classes.items()):
        source = keys if keys.has_demand else tasks
        checks_sites = source.checks_sites and scenario.map is not None and bool(shares[number])
        is_plain = scenario.trouble is not None and not checks_sites
        prevalence = tasks.prevalence if keys.prevalence is None else keys.prevalence
        if scenario.trouble and checks_sites:
            chances = chances_of_trouble(scenario, source.every or 0)
            prevalence = math.fsum(chances.values()) / (len(chances) or 1)
        resolved.append(
            TaskClass(
                name=name,
                share=shares[number],
                demand=keys if keys.has_demand else None,
                checks_sites=checks_sites,
                is_plain=is_plain or not has_accuracy,
                backlog=backlogs[number],
                priority=number + 1 if keys.priority is None else keys.priority,
                prevalence=prevalence,
                answers=keys.answers or tasks.answers,
                service=keys.service,
                patience=keys.patience or tasks.patience,
                decide_by=keys.decide_by or tasks.decide_by,
                dispatch=_ONE_VISIT if is_plain else _dispatch_of(keys, scenario.dispatch, has_accuracy),
                on_time=keys.on_time or scenario.targets.on_time,
            )
        )
    return resolved


def chances_of_trouble(scenario: "Scenario", every: float) -> dict[int, float]:
    """Return the prior of a check, by site: the chance that trouble starts there in one interval."""
    if not (scenario.map and scenario.trouble):
        return {}
    rates = [scenario.trouble.per_day / DAY * site.weight for site in scenario.map.sites.values()]
    return {site: -math.expm1(-rates[site] * interval) for site, interval in scenario.map.checks(every)}


def resolve_stages(classes: list[TaskClass], groups: Mapping[str, Group]) -> list[Stage]:
    """List the stages of each class in turn."""
    firsts = {1} | {group.from_label for group in groups.values()}
    firsts |= {group.to_label + 1 for group in groups.values() if group.to_label}
    ordered = sorted(firsts)
    lasts: list[int | None] = [first - 1 for first in ordered[1:]]
    stages = []
    for number, task_class in enumerate(classes):
        able = [name for name, group in groups.items() if group.skill(task_class.name)]
        if steps := task_class.dispatch.steps:
            for step_name, step in steps.items():
                chosen = tuple(name for name in able if step.by is None or name in step.by)
                by_machine = step.by == (MACHINE,) and MACHINE not in groups
                stages.append(Stage(number, task_class, chosen, None, step_name, step, by_machine))
        else:
            for first, last in zip(ordered, [*lasts, None], strict=True):
                chosen = tuple(name for name in able if groups[name].may_give(first))
                stages.append(Stage(number, task_class, chosen, last))
    return stages


def tasks_a_week(demand: Demand, duration: float | None, places: Map | None = None) -> float:
    """Count them before any growth. A batch is spread over the duration, or with none is counted whole."""
    if demand.arrivals:
        return 168.0 * demand.arrivals.hourly
    if demand.checks_sites and places:
        return math.fsum(WEEK / one.every for one in places.checks(demand.every or WEEK))
    return (demand.count or 0) * WEEK / (demand.every or duration or WEEK)


_ONLY_CLASS = ClassKeys(share=1.0)
_ONE_VISIT = Dispatch(labels_per_task=1, min_labels=1, max_labels=1)


def _shares(classes: list[ClassKeys], scenario: "Scenario") -> list[float]:
    amounts = [tasks_a_week(keys, scenario.duration, scenario.map) for keys in classes]
    if total := math.fsum(amounts):
        return [amount / total for amount in amounts]
    return [keys.share or 0.0 for keys in classes]


def _backlogs(shared: int, classes: list[ClassKeys], shares: list[float]) -> list[int]:
    """Divide the backlog of `tasks` by share, among the classes that state none of their own."""
    weights = [share if keys.backlog is None else 0.0 for keys, share in zip(classes, shares, strict=True)]
    total, so_far, given = math.fsum(weights) or 1.0, 0.0, 0
    backlogs = []
    for keys, weight in zip(classes, weights, strict=True):
        so_far += weight
        part = round(shared * so_far / total) - given
        given += part
        backlogs.append(part + (keys.backlog or 0))
    return backlogs


def _dispatch_of(keys: ClassKeys, dispatch: Dispatch, has_accuracy: bool) -> Dispatch:
    if keys.dispatch:
        own = {key: value for key, value in keys.dispatch if value is not None}
        if "steps" in own:
            own = {key: Dispatch.model_fields[key].default for key in REPLACED_BY_STEPS} | own
        dispatch = dispatch.model_copy(update=own)
    if not has_accuracy and not dispatch.steps and not dispatch.max_labels:
        labels = max(dispatch.min_labels, 1)
        dispatch = dispatch.model_copy(update={"min_labels": labels, "max_labels": labels})
    return dispatch
