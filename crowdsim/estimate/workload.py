"""The work that each class of tasks brings, against what the groups that may take it can do.

Who gives how many labels on a task, and how long they take, is either measured in runs or estimated. The tasks and
the working hours come from the scenario, so a load does not depend on which days were simulated.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.estimate.capacity import label_times, labels_a_week
from crowdsim.scenario.classes import tasks_a_week
from crowdsim.scenario.model import Arrivals, Scenario, Stage, Team
from crowdsim.scenario.values.units import WEEK, YEAR

BUSY = 0.85  # the load from which people have little time to spare, and queues grow quickly
FULL_LOAD = 0.995  # which is shown as 100%
HORIZON = 3 * YEAR  # beyond the run, for which growth is followed
_A_LITTLE = 1e-6  # of the backlog, by which to see how fast it adds to a load

Pool = frozenset[int]  # groups that can stand in for each other, by their places in the file


@dataclass(frozen=True)
class Load:
    """Labels a week, for the batch, or in one hour."""

    needed: float
    available: float

    @property
    def ratio(self) -> float:
        return self.needed / self.available if self.available else math.inf if self.needed else 0.0


@dataclass(frozen=True)
class ClassLoad:
    """The load on some groups, as one class meets it. The work that it may have to wait for counts too."""

    task_class: str | None
    groups: tuple[str, ...]
    load: Load

    @property
    def ratio(self) -> float:
        return self.load.ratio


@dataclass(frozen=True)
class CatchUp:
    """How long some groups need for the opening backlog, in the time that new work leaves them."""

    seconds: float  # infinite if they never get through it
    groups: tuple[str, ...]
    load: float  # of the new work alone, at the start


def _weeks_to_work_off(weeks_of_work: float, load: float, load_in_a_year: float) -> float:
    """Find when the spare time adds up to this much work, with a load that changes at a steady pace."""
    if not load < 1:
        return math.inf
    # By week t the spare time is (1 - load) t - rise t² / 2. This is the first root, in a form that allows no rise.
    spare, rise = 1 - load, (load_in_a_year - load) * WEEK / YEAR
    discriminant = spare**2 - 2 * rise * weeks_of_work
    return 2 * weeks_of_work / (spare + math.sqrt(discriminant)) if discriminant >= 0 else math.inf


def tasks_by_class(scenario: Scenario, time: float = 0.0) -> np.ndarray:
    """Count each class's tasks in a batch, or in a week at the demand of that time.

    Beside work that keeps coming, a backlog or a single batch is no load: it is done once, and then is gone.
    """
    counts = []
    for one in scenario.task_classes:
        demand, share = (one.demand, 1.0) if one.demand else (scenario.tasks, one.share)
        if scenario.is_batch:
            counts.append(share * (demand.count or 0) + one.backlog)
        else:
            a_week = tasks_a_week(demand, None, scenario.map) if demand.keeps_coming else 0.0
            counts.append(share * a_week * grown(demand.arrivals, time))
    return np.array(counts, float)


def grown(arrivals: Arrivals | None, time: float) -> float:
    """Return the factor by which a rate has grown, so many seconds into the run."""
    return (1 + arrivals.growth) ** (time / YEAR) if arrivals and arrivals.growth else 1.0


def has_growth(scenario: Scenario) -> bool:
    """Tell whether the rate of any tasks or walk-ins changes over the year."""
    streams = [demand.arrivals for demand in scenario.tasks.demands]
    streams += [group.arrivals for group in scenario.predictors.values()]
    return not scenario.is_batch and any(stream and stream.growth for stream in streams)


@dataclass(frozen=True)
class Workload:
    """Each table has a row for a group and a column for a stage, and is for one task of that stage's class."""

    scenario: Scenario
    labels: np.ndarray
    seconds: np.ndarray  # of working time, with the other work that follows each label
    capacity: Callable[[Team, float], float] = labels_a_week  # a team's labels, if each takes so many seconds

    @cached_property
    def loads(self) -> list[ClassLoad]:
        """The tightest load of each class that brings work. With growth, it is at the busier end of the run."""
        tightest: dict[str | None, ClassLoad] = {}
        for load in self.pool_loads:
            if load.task_class not in tightest or load.ratio > tightest[load.task_class].ratio:
                tightest[load.task_class] = load
        return list(tightest.values())

    @cached_property
    def pool_loads(self) -> list[ClassLoad]:
        """Each class's load on every set of groups that could hold it up."""
        ends = (0.0, self.scenario.duration or 0.0) if has_growth(self.scenario) else (0.0,)
        return [load for time in ends for load in self.at(time)]

    @cached_property
    def runs_out(self) -> tuple[int, ClassLoad] | None:
        """The week, counting from 1, in which growth first brings a load to 100%, and that load.

        It is None if that is so from the start, or not within the horizon.
        """

        def highest(week: int) -> ClassLoad:
            return max(self.at(week * WEEK), key=lambda load: load.ratio)

        if not has_growth(self.scenario) or not self.loads or highest(0).ratio >= FULL_LOAD:
            return None
        weeks = range(math.ceil(max(HORIZON, self.scenario.duration or 0) / WEEK) + 1)
        week = bisect_left(weeks, True, key=lambda week: highest(week).ratio >= 1)
        return (week, highest(week)) if week in weeks else None

    @cached_property
    def catch_up(self) -> CatchUp | None:
        """How spare time works off the opening backlog, for the groups that need longest."""
        if self.scenario.is_batch or not self.scenario.opening_backlog:
            return None
        backlogs = np.array([one.backlog for one in self.scenario.task_classes])
        trace = _A_LITTLE**2 * backlogs  # so that a class which is only a backlog has a load both times
        now, later = ({(one.task_class, one.groups): one.ratio for one in self.at(time, trace)} for time in (0, YEAR))
        found = []
        for one in self.at(0, trace + _A_LITTLE * backlogs):
            usual = now.get((one.task_class, one.groups), one.ratio)
            if weeks_of_work := (one.ratio - usual) / _A_LITTLE:
                in_a_year = later.get((one.task_class, one.groups), usual)
                found.append(CatchUp(_weeks_to_work_off(weeks_of_work, usual, in_a_year) * WEEK, one.groups, usual))
        return max(found, key=lambda one: one.seconds, default=None)

    def at(self, time: float, extra: np.ndarray | float = 0.0) -> Iterator[ClassLoad]:
        """Go through the loads at the demand of that time, with so many `extra` tasks of each class."""
        tasks = tasks_by_class(self.scenario, time) + extra
        names = list(self.scenario.tasks.classes or [None])
        for number, name in enumerate(names):
            if tasks[number]:
                for pool in self._pools_of(number):
                    yield from (ClassLoad(name, *found) for found in self._on_pool(tasks, time, number, pool))

    @cached_property
    def _class_of(self) -> np.ndarray:
        return np.array([stage.class_number for stage in self.scenario.stages])

    @cached_property
    def _priority(self) -> np.ndarray:
        """That of each class."""
        return np.array([one.priority for one in self.scenario.task_classes])

    @cached_property
    def _stated_times(self) -> np.ndarray:
        return label_times(self.scenario)

    @cached_property
    def _able(self) -> np.ndarray:
        """Who can work on each stage. A group that worked, but never on this class, has no time left for it.

        That does not hold of one that only helps after a wait, which may not have been needed.
        """
        able = np.zeros(self.labels.shape, bool)
        for row, (name, group) in enumerate(self.scenario.predictors.items()):
            is_idle, on_class = not self.labels[row].any(), np.bincount(self._class_of, self.labels[row])
            for column, stage in enumerate(self._stages):
                skill = group.skill(stage.task_class.name)
                if skill and name in stage.groups:
                    able[row, column] = is_idle or on_class[stage.class_number] > 0 or skill.after > 0
        return able

    @cached_property
    def _stages(self) -> list[Stage]:
        return self.scenario.stages

    @cached_property
    def _stage_pools(self) -> tuple[dict[int, list[Pool]], dict[int, list[Pool]]]:
        """The different pools of the stages that have work: by class, and by priority."""
        by_class: dict[int, dict[Pool, None]] = {}
        by_priority: dict[int, dict[Pool, None]] = {}
        for column in np.flatnonzero(self.labels.any(axis=0)):
            pool, number = frozenset(np.flatnonzero(self._able[:, column]).tolist()), self._class_of[column]
            by_class.setdefault(number, {})[pool] = by_priority.setdefault(self._priority[number], {})[pool] = None
        return {key: list(one) for key, one in by_class.items()}, {key: list(one) for key, one in by_priority.items()}

    def _pools_of(self, task_class: int) -> Iterable[Pool]:
        """List the groups of each of its stages, alone and with those of work in the same line that shares people."""
        by_class, by_priority = self._stage_pools
        pools = []
        for own in by_class.get(task_class, ()):
            peers = by_priority[self._priority[task_class]]
            pools += [own, *(own | peer for peer in peers if own & peer)]
            while (joined := pools[-1].union(*(peer for peer in peers if pools[-1] & peer))) != pools[-1]:
                pools.append(joined)
        return dict.fromkeys(pools)

    def _on_pool(
        self, tasks: np.ndarray, time: float, task_class: int, pool: Pool
    ) -> Iterator[tuple[tuple[str, ...], Load]]:
        """Count what these groups do of more urgent work, and all of equal urgency that nobody else can take.

        The second part is Hall's condition. Work that others could relieve them of is no burden on these groups.
        """
        rows, priority = sorted(pool), self._priority[task_class]
        priorities, is_confined = self._priority[self._class_of], ~np.delete(self._able, rows, axis=0).any(axis=0)
        counted = tasks[self._class_of] * ((priorities < priority) | ((priorities == priority) & is_confined))
        given, taken = self.labels @ counted, self.seconds @ counted
        own = (self._class_of == task_class) & is_confined
        groups, teams = list(self.scenario.predictors.items()), self.scenario.teams
        asked, capacity = [], {}
        for row in rows:
            name, group = groups[row]
            label_time = taken[row] / given[row] if given[row] else self._stated_times[row, own].mean()
            label_time = label_time or (0.0 if given[row] else taken[rows].sum() / given[rows].sum())
            most = math.fsum(self.capacity(team, label_time) for team in teams if team.group_name == name)
            capacity[name] = most * grown(group.arrivals, time)
            own_part = tasks[task_class] * self.seconds[row, own].sum() / taken[row] if taken[row] else 1.0
            for_others = given[row] * (1 - own_part)
            # However far behind one group is with other classes, that takes nothing from the rest of the pool.
            asked.append(given[row] * own_part + (min(for_others, capacity[name]) if len(pool) > 1 else for_others))
        worth = self._worth_of_a_label(rows, counted)
        available = float(worth @ list(capacity.values()) * (sum(asked) / (worth @ asked) if any(asked) else 1))
        together = Load(float(sum(asked)), available)
        yield tuple(capacity), together
        arriving = float(tasks[self._priority <= priority].sum())
        if (found := _beyond_once_each(teams, arriving, together.needed, capacity)) and found[1].ratio > together.ratio:
            yield found

    def _worth_of_a_label(self, rows: list[int], counted: np.ndarray) -> np.ndarray:
        """Express each group's average label in labels of the work that they can pass to each other.

        Otherwise a group that also has many quick tasks would count for more than its time is worth.
        """
        times, labels = self._stated_times[rows], self.labels[rows] * counted
        shared = labels.sum(axis=0) * (self._able[rows].sum(axis=0) > 1)
        if not shared.any():
            return np.ones(len(rows))
        usual, passed_on = (labels * times).sum(axis=1), labels.sum(axis=1) * (times @ shared) / shared.sum()
        return np.divide(usual, passed_on, out=np.ones(len(rows)), where=(usual > 0) & (passed_on > 0))


def _beyond_once_each(
    teams: list[Team], tasks: float, labels: float, capacity: Mapping[str, float]
) -> tuple[tuple[str, ...], Load] | None:
    """Find the groups that must give what is left of `labels` once the others have each seen all the `tasks`.

    Nobody labels a task twice, so one quick person cannot stand in for everyone. `capacity` holds the labels that
    each group has time for. It is None where no group has that much time, or all have.
    """
    most = dict.fromkeys(capacity, 0.0)
    for team in teams:
        if team.group_name in most and team.can_come:
            most[team.group_name] += math.inf if team.one_time else team.headcount * tasks
    rest = tuple(name for name in capacity if 0 < capacity[name] <= most[name])
    by_others = sum(most[name] for name in capacity if capacity[name] > most[name])
    if not rest or not by_others:
        return None
    return rest, Load(max(labels - by_others, 0.0), sum(capacity[name] for name in rest))
