"""The labels that a scenario needs against those its people can give: an estimate from averages, without queues."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from crowdsim.engines.run_length import LONGEST_BATCH
from crowdsim.estimate.capacity import Capacity, capacities, capacity_of
from crowdsim.estimate.needs import ClassNeeds, class_needs
from crowdsim.estimate.sharing import shared_out
from crowdsim.estimate.short_hours import short_hours
from crowdsim.estimate.workload import FULL_LOAD, ClassLoad, Load, Workload, tasks_by_class
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.usage import Reader, require
from crowdsim.scenario.values.units import HOUR, WEEK

_FEW_EXHAUSTED = 0.01  # a share of tasks that is not worth a word
_ROUNDS = 56  # whose windows are looked at


@dataclass(frozen=True)
class Band:
    """The work that falls to some of the groups, since no others may take it."""

    groups: tuple[str, ...]
    load: Load


@dataclass(frozen=True)
class ClassDemand:
    name: str | None
    tasks: float  # a week, or in the batch
    needs: ClassNeeds
    load: Load  # on its tightest groups, with the work that it may have to wait for
    groups: tuple[str, ...]  # those groups
    short_hours: dict[int, Load]


@dataclass(frozen=True)
class StepDemand:
    """For a week, or for the batch."""

    name: str
    reached: float  # a share of all tasks
    labels: float
    hours: float  # with the other work that follows each label


@dataclass(frozen=True)
class Demand:
    """Under the policies that share a stopping rule."""

    policies: tuple[str, ...]
    open_ended: bool  # tasks take labels until a deadline or nobody is left, so there is no estimate
    labels_per_task: float
    exhausted: float  # the share of tasks that run out of people before the rule closes them; 0 if hardly any
    most_labels: int  # that those tasks get
    load: Load
    bands: list[Band]
    reach: dict[str, float]  # for each group that comes in after the first label, the share of tasks that get so far
    classes: list[ClassDemand]
    steps: list[StepDemand]
    workload: Workload
    short_hours: dict[int, Load]  # a stream's hours of the week in which more work comes than can be done
    finish: float | None  # how long a batch takes, in seconds; infinite if it cannot be done
    allowed: float | None  # how long a batch may take, by its hard stop, its deadline or its target

    @property
    def tightest(self) -> float:
        parts = [band.load for band in self.bands] + [one.load for one in self.classes]
        return max(load.ratio for load in (self.load, *parts))

    @property
    def is_short(self) -> bool:
        """Whether there are too few people for the work. A load of 100% leaves no time to catch up."""
        if self.open_ended:
            return False
        if self.finish is None:
            return self.tightest >= FULL_LOAD
        return math.isinf(self.finish) or self.finish > (self.allowed or math.inf)


@dataclass(frozen=True)
class Outlook:
    """Teams give `available` labels in the period of a Load; for a batch with no `duration`, a week."""

    tasks: float
    teams: list[tuple[Capacity, float]]
    demands: list[Demand]


def outlook(scenario: Scenario, policies: Sequence[str] = ()) -> Outlook:
    """Estimate demand under these policies, or else the scenario's. It may raise NoEstimateError."""
    require(scenario, Reader.DEMAND | Reader.VOTES | Reader.CAPACITY, "demand against capacity")
    policies = policies or scenario.policies
    uniform = tuple(filter(is_uniform, policies))
    adaptive = tuple(policy for policy in policies if not is_uniform(policy))
    demands = [_demand(scenario, alike) for alike in (uniform, adaptive) if alike]
    teams = [(capacity, _available(scenario, capacity)) for capacity in _at_their_mix(demands[-1].workload)]
    return Outlook(float(_busiest(scenario).sum()), teams, demands)


def window(scenario: Scenario) -> float | None:
    """The time that a batch or a round is open for, if it leaves some of the people's time unusable."""
    limits, every = [max(load.decide_by or math.inf for load in scenario.task_classes)], _round_length(scenario)
    if scenario.is_batch:
        limits.append(scenario.duration or math.inf)
    elif not every or limits[0] >= every:
        return None
    return min(limits) if math.isfinite(min(limits)) else None


def _round_length(scenario: Scenario) -> float | None:
    """Return the time between rounds, if all tasks come in the same rounds."""
    lengths = {demand.every for demand in scenario.tasks.demands}
    return lengths.pop() if len(lengths) == 1 else None


def _busiest(scenario: Scenario) -> np.ndarray:
    """Count each class's tasks at the busier end of the run."""
    first, last = (tasks_by_class(scenario, time) for time in (0.0, scenario.duration or 0.0))
    return last if last.sum() > first.sum() else first


def _available(scenario: Scenario, capacity: Capacity) -> float:
    open_for, every = window(scenario), _round_length(scenario)
    if open_for is None:
        return capacity.a_week
    if every is None:
        return capacity.between(scenario.starts, scenario.starts + open_for)
    rounds = min(_ROUNDS, math.ceil((scenario.duration or 0) / every))
    starts = scenario.starts + every * np.arange(rounds)
    usable = math.fsum(capacity.between(start, start + open_for) for start in starts) / rounds * WEEK / every
    return usable if math.isinf(capacity.lifetime) else min(usable, capacity.a_week)


def _at_their_mix(workload: Workload) -> list[Capacity]:
    scenario = workload.scenario
    return capacities(scenario, workload.labels * _busiest(scenario)[[one.class_number for one in scenario.stages]])


def _demand(scenario: Scenario, policies: tuple[str, ...]) -> Demand:
    needs, tasks = class_needs(scenario, policies[0]), _busiest(scenario)
    shares = tasks / (tasks.sum() or 1)
    workload = shared_out(scenario, np.concatenate([one.labels for one in needs]), _capacity_in_time(scenario))
    teams, classes = _at_their_mix(workload), _classes(workload, needs, tasks)
    labels = float(tasks @ [one.labels.sum() for one in needs])
    is_known = all(one.is_known for one in needs)
    bands = _bands(workload) if is_known else []
    exhausted = float(shares @ [one.exhausted for one in needs])
    worst_last = sorted((entry for one in classes for entry in one.short_hours.items()), key=lambda one: one[1].ratio)
    return Demand(
        policies,
        open_ended=any(one.open_ended for one in needs),
        labels_per_task=labels / (float(tasks.sum()) or 1),
        exhausted=exhausted if is_known and exhausted > _FEW_EXHAUSTED else 0.0,
        most_labels=max(needs, key=lambda one: (one.exhausted, one.most_labels)).most_labels,
        load=Load(labels, math.fsum(_available(scenario, capacity) for capacity in teams)),
        bands=bands,
        reach=_reach_of_later_groups(scenario, needs, shares) if is_known else {},
        classes=classes,
        steps=_steps(workload, needs, tasks),
        workload=workload,
        short_hours=dict(sorted(dict(worst_last).items())),
        finish=_finish(scenario, labels, bands, teams),
        allowed=min(filter(None, (window(scenario), scenario.targets.makespan)), default=None),
    )


def _capacity_in_time(scenario: Scenario) -> Callable[[Team, float], float]:
    """Return what a team can give at some pace. Many classes ask for the same, so the answers are kept."""
    known: dict[tuple[str, str | None, float], float] = {}
    is_always_open = window(scenario) is None

    def capacity(team: Team, label_time: float) -> float:
        if (key := (team.group_name, team.shift_name, round(label_time, 6))) not in known:
            own = capacity_of(scenario, team, label_time)
            known[key] = own.a_week if is_always_open else _available(scenario, own)
        return known[key]

    return capacity


def _bands(workload: Workload) -> list[Band]:
    """List each set of groups but that of everyone, with the most that is asked of it."""
    heaviest: dict[tuple[str, ...], ClassLoad] = {}
    for one in workload.pool_loads:
        heaviest[one.groups] = max(heaviest.get(one.groups, one), one, key=lambda each: (each.ratio, each.load.needed))
    everyone = len(workload.scenario.predictors)
    return [Band(groups, one.load) for groups, one in heaviest.items() if len(groups) < everyone]


def _classes(workload: Workload, needs: list[ClassNeeds], tasks: np.ndarray) -> list[ClassDemand]:
    loads, hours = {one.task_class: one for one in workload.loads}, short_hours(workload, tasks)
    classes = []
    for number, name in enumerate(workload.scenario.tasks.classes or [None]):
        own = loads.get(name, ClassLoad(name, (), Load(0.0, 0.0)))
        classes.append(ClassDemand(name, float(tasks[number]), needs[number], own.load, own.groups, hours[number]))
    return classes


def _steps(workload: Workload, needs: list[ClassNeeds], tasks: np.ndarray) -> list[StepDemand]:
    """Steps of one name count together, whichever class they are of."""
    totals: dict[str, np.ndarray] = {}
    reached = np.concatenate([one.reached for one in needs])
    each = np.array([reached / (tasks.sum() or 1), workload.labels.sum(axis=0), workload.seconds.sum(axis=0) / HOUR])
    for stage, figures in zip(workload.scenario.stages, each.T, strict=True):
        if stage.step_name is not None:
            totals[stage.step_name] = totals.get(stage.step_name, 0.0) + figures * tasks[stage.class_number]
    return [StepDemand(name, *figures.tolist()) for name, figures in totals.items()]


def _reach_of_later_groups(scenario: Scenario, needs: list[ClassNeeds], shares: np.ndarray) -> dict[str, float]:
    stages, reached = scenario.stages, np.concatenate([one.reached for one in needs])
    found = {}
    for name in (name for name, group in scenario.predictors.items() if group.from_label > 1):
        columns = [column for column, stage in enumerate(stages) if name in stage.groups]
        firsts = {stages[column].class_number: reached[column] for column in reversed(columns)}
        found[name] = math.fsum(shares[number] * share for number, share in firsts.items())
    return found


def _finish(scenario: Scenario, labels: float, bands: list[Band], teams: list[Capacity]) -> float | None:
    if not scenario.is_batch:
        return None
    needs = [(labels, teams)]
    needs += [(band.load.needed, [one for one in teams if one.team.group_name in band.groups]) for band in bands]

    def done_by(time: float) -> bool:
        start = scenario.starts
        return all(sum(one.between(start, start + time) for one in able) >= need * (1 - 1e-9) for need, able in needs)

    early, late = 0.0, float(LONGEST_BATCH)
    if not done_by(late):
        return math.inf
    while late - early > 0.5:
        middle = (early + late) / 2
        early, late = (early, middle) if done_by(middle) else (middle, late)
    return float(round(early))
