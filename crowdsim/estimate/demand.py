"""The labels that a scenario needs against those its people can give: an estimate from averages, without queues."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from crowdsim.engines.run_length import LONGEST_BATCH
from crowdsim.estimate.capacity import Capacity, capacities
from crowdsim.estimate.votes import LONGEST, Panel, Pattern
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.units import WEEK
from crowdsim.scenario.usage import Reader, require

_FEW_EXHAUSTED = 0.01  # a share of tasks that is not worth a word
_ROUNDS = 56  # whose windows are looked at
_NEVER_SETTLED = 0.02  # the share of tasks still open after LONGEST labels, beyond which no estimate is given


@dataclass(frozen=True)
class Load:
    """Labels a week, for the batch, or in one hour."""

    needed: float
    available: float

    @property
    def ratio(self) -> float:
        return self.needed / self.available if self.available else math.inf if self.needed else 0.0


@dataclass(frozen=True)
class Band:
    """A run of label positions that only some groups may give."""

    first: int
    last: int
    groups: tuple[str, ...]
    reach: float  # the share of tasks that get so far
    load: Load


@dataclass(frozen=True)
class ClassDemand:
    name: str | None
    labels_per_task: float
    load: Load  # of this class and the more urgent ones, which are served first
    patterns: list[Pattern]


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
    short_hours: dict[int, Load]  # a stream's hours of the week in which more work comes than can be done
    finish: float | None  # how long a batch takes, in seconds; infinite if it cannot be done
    allowed: float | None  # how long a batch may take, by its hard stop, its deadline or its target

    @property
    def tightest(self) -> float:
        return max(load.ratio for load in (self.load, *(band.load for band in self.bands)))

    @property
    def is_short(self) -> bool:
        """Whether there are too few people for the work. A load of exactly 100% leaves no time to catch up."""
        if self.open_ended:
            return False
        if self.finish is None:
            return self.tightest >= 1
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
    panel = Panel(scenario)
    teams = [(capacity, _available(scenario, capacity)) for capacity in capacities(scenario)]
    uniform = tuple(policy for policy in policies if policy == "uni")
    adaptive = tuple(policy for policy in policies if policy != "uni")
    demands = [_demand(panel, alike, teams) for alike in (uniform, adaptive) if alike]
    return Outlook(tasks_a_period(scenario), teams, demands)


def tasks_a_period(scenario: Scenario) -> float:
    """A week, or in the batch."""
    tasks = scenario.tasks
    if tasks.arrivals:
        return 168.0 * tasks.arrivals.hourly
    return (tasks.count or 0) * (WEEK / tasks.every if tasks.every else 1.0)


def window(scenario: Scenario) -> float | None:
    """The time that a batch or a round is open for, if it leaves some of the people's time unusable."""
    limits = [max(load.decide_by or math.inf for load in scenario.task_classes)]
    if scenario.is_batch:
        limits.append(scenario.duration or math.inf)
    elif not scenario.tasks.every or limits[0] >= scenario.tasks.every:
        return None
    return min(limits) if math.isfinite(min(limits)) else None


def _available(scenario: Scenario, capacity: Capacity) -> float:
    open_for, every = window(scenario), scenario.tasks.every
    if open_for is None:
        return capacity.a_week
    if every is None:
        return capacity.between(scenario.starts, scenario.starts + open_for)
    rounds = min(_ROUNDS, math.ceil((scenario.duration or 0) / every))
    starts = scenario.starts + every * np.arange(rounds)
    usable = math.fsum(capacity.between(start, start + open_for) for start in starts) / rounds * WEEK / every
    return usable if math.isinf(capacity.lifetime) else min(usable, capacity.a_week)


def _demand(panel: Panel, policies: tuple[str, ...], teams: list[tuple[Capacity, float]]) -> Demand:
    scenario, policy = panel.scenario, policies[0]
    dispatch, tasks = scenario.dispatch, tasks_a_period(scenario)
    settles = policy == "uni" or bool(dispatch.confidence or dispatch.agree or dispatch.max_labels)
    reaches = [panel.reach(policy, load.prevalence) for load in scenario.task_classes]
    reach = np.zeros(max(map(len, reaches)))
    for load, own in zip(scenario.task_classes, reaches, strict=True):
        reach[: len(own)] += load.share * own
    budget = dispatch.labels_per_task if scenario.has_budget else None
    spent = min(1.0, budget / reach.sum()) if budget and reach.any() else 1.0
    open_ended = policy != "uni" and len(reach) == LONGEST and reach[-1] > _NEVER_SETTLED
    labels_per_task = budget if budget and open_ended else spent * float(reach.sum())
    available = math.fsum(labels for _, labels in teams)
    classes, so_far = [], 0.0
    for load, own in zip(scenario.task_classes, reaches, strict=True):
        so_far += tasks * load.share * spent * own.sum()
        patterns = panel.patterns(policy, load.prevalence) if settles else []
        classes.append(ClassDemand(load.name, spent * own.sum(), Load(so_far, available), patterns))
    # A budget that runs out cuts later labels more than earlier ones, so how far tasks get is not known.
    known = spent == 1 and not open_ended
    bands = list(_bands(panel, reach, tasks, teams)) if known else []
    firsts = {name: group.from_label for name, group in scenario.predictors.items() if known and group.from_label > 1}
    exhausted = math.fsum(load.share * panel.exhausted(policy, load.prevalence) for load in scenario.task_classes)
    return Demand(
        policies,
        open_ended=budget is None and (open_ended or not settles),
        labels_per_task=labels_per_task,
        exhausted=exhausted if known and (settles or budget) and exhausted > _FEW_EXHAUSTED else 0.0,
        most_labels=panel.most_labels,
        load=Load(tasks * labels_per_task, available),
        bands=bands,
        reach={name: float(reach[first - 1 : first].sum()) for name, first in firsts.items()},
        classes=classes,
        short_hours=_short_hours(scenario, labels_per_task, [capacity for capacity, _ in teams]),
        finish=_finish(scenario, tasks * labels_per_task, bands, [capacity for capacity, _ in teams]),
        allowed=min(filter(None, (window(scenario), scenario.targets.makespan)), default=None),
    )


def _bands(panel: Panel, reach: np.ndarray, tasks: float, teams: list[tuple[Capacity, float]]) -> Iterator[Band]:
    """Where every group may give every label, there is one only if some must give more than their share."""
    runs = [(groups, list(run)) for groups, run in groupby(range(1, len(reach) + 1), panel.groups)]
    for groups, positions in runs:
        if len(groups) == len(panel.people):
            continue
        # These groups must also give every label that is open to only some of them (Hall's condition).
        theirs = [position - 1 for others, run in runs if set(others) <= set(groups) for position in run]
        available = math.fsum(labels for capacity, labels in teams if capacity.team.group_name in groups)
        load = Load(tasks * float(reach[theirs].sum()), available)
        yield Band(positions[0], positions[-1], groups, float(reach[positions[0] - 1]), load)
    if len(runs) == 1:
        by_group = {name: sum(labels for one, labels in teams if one.team.group_name == name) for name in runs[0][0]}
        found = load_beyond_once_each(panel.scenario, tasks, tasks * float(reach.sum()), by_group)
        if found and found[1].ratio > Load(tasks * float(reach.sum()), sum(by_group.values())).ratio:
            yield Band(1, len(reach), found[0], float(reach[0]), found[1])


def load_beyond_once_each(
    scenario: Scenario, tasks: float, labels: float, capacity: Mapping[str, float]
) -> tuple[tuple[str, ...], Load] | None:
    """Find the groups that must give what is left of `labels` once the others have each seen all the `tasks`.

    Nobody labels a task twice, so one quick person, or a machine, cannot stand in for everyone. `capacity` holds the
    labels that each group has time for. It is None where no group has that much time, or all have.
    """
    most = dict.fromkeys(capacity, 0.0)
    for team in scenario.teams:
        if team.group_name in most and team.can_come:
            most[team.group_name] += math.inf if team.one_time else team.headcount * tasks
    rest = tuple(name for name in capacity if 0 < capacity[name] <= most[name])
    by_others = sum(most[name] for name in capacity if capacity[name] > most[name])
    if not rest or not by_others:
        return None
    return rest, Load(max(labels - by_others, 0.0), sum(capacity[name] for name in rest))


def _short_hours(scenario: Scenario, labels_per_task: float, teams: list[Capacity]) -> dict[int, Load]:
    if not scenario.tasks.arrivals:
        return {}
    by_hour = np.sum([capacity.by_minute for capacity in teams], axis=0).reshape(168, 60).sum(axis=1)
    loads = map(Load, labels_per_task * np.array(scenario.tasks.arrivals.week), by_hour)
    return {hour: load for hour, load in enumerate(loads) if load.ratio > 1 + 1e-9}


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
