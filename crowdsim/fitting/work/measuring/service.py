"""All that is measured of a service: its classes of task, and its groups of people."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from crowdsim.fitting.work.log import NOBODY, Flags, Floats, WorkLog
from crowdsim.fitting.work.measuring import demand, durations
from crowdsim.fitting.work.measuring.durations import Measured
from crowdsim.fitting.work.measuring.presence import mean_present
from crowdsim.fitting.work.measuring.priority import find_priorities, out_of_turn
from crowdsim.fitting.work.measuring.rota import Shift, draw_up, posts_by_slot
from crowdsim.fitting.work.measuring.sessions import Sessions, find_sessions
from crowdsim.fitting.work.measuring.skills import Skills, find_skills, takes_from, tasks_done
from crowdsim.fitting.work.measuring.work import Work, lay_out
from crowdsim.tables.arrivals import Weekly
from crowdsim.week import DAY

_FEWEST_TIMED = 10
_OWN_PACE = 0.05  # a group's mean time on a class must differ by this share, and by three standard errors


@dataclass(frozen=True)
class TaskClass:
    name: str
    demand: Weekly
    service: Measured
    patience: Measured | None
    priority: int


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    people: dict[str, int]  # the tasks of each who is named
    takes: dict[str, Measured | None]  # its classes, each with the group's own service time if that differs
    away: Measured | None  # after each task; it cannot be measured without people's names
    present: Floats  # by weekday and half hour
    shifts: list[Shift]
    never_leaves: bool  # the same people are there around the clock

    @property
    def posts(self) -> Floats:
        return posts_by_slot(self.shifts)


@dataclass(frozen=True, eq=False)
class Service:
    demand: Weekly
    day_to_day: float
    classes: list[TaskClass]
    groups: list[Group]
    skills: Skills
    mean_service: float
    unnamed: float  # the share of served tasks that name no worker
    overlapping: float  # the share that were still open when their person began the next
    out_of_turn: float  # the share that were begun before an older task of their class

    @property
    def is_out_of_turn(self) -> bool:
        """Whether the work is mostly not taken from the front of a queue."""
        return self.out_of_turn > 0.5

    @property
    def present(self) -> Floats:
        return np.sum([group.present for group in self.groups], axis=0)

    @property
    def posts(self) -> Floats:
        return np.sum([group.posts for group in self.groups], axis=0)

    @property
    def mean_away(self) -> float:
        measured = [group.away for group in self.groups if group.away]
        return float(np.average([a.law.mean for a in measured], weights=[a.cases for a in measured])) if measured else 0

    def with_demand(self, whole: Weekly) -> "Service":
        """Share out another demand among the classes, as the log's own was."""
        shares = [one.demand.per_hour / self.demand.per_hour for one in self.classes]
        classes = [
            replace(one, demand=demand.part_of(whole, part)) for one, part in zip(self.classes, shares, strict=True)
        ]
        return replace(self, demand=whole, classes=classes)

    def with_demand_of(self, log: WorkLog) -> "Service":
        """Take the demand from another part of the same log."""
        whole = demand.weekly_demand(log)
        classes = [replace(one, demand=demand.demand_of_class(log, n, whole)) for n, one in enumerate(self.classes)]
        return replace(self, demand=whole, day_to_day=demand.day_to_day(log), classes=classes)

    def with_people_of(self, log: WorkLog) -> "Service":
        """Take the shifts from another part of the same log."""
        work = lay_out(log)
        skills = self.skills.for_people(tasks_done(log, work))
        sessions = find_sessions(log, work, skills.takes[skills.group_of])
        groups = [_staffed(group, log, work, sessions, skills.group_of == n) for n, group in enumerate(self.groups)]
        return replace(self, groups=groups)


def measure_service(log: WorkLog) -> Service:
    work, whole = lay_out(log), demand.weekly_demand(log)
    done = tasks_done(log, work)
    everything = np.ones(done.shape, bool)
    skills = Skills(np.zeros(len(done), np.intp), done.sum(axis=0, keepdims=True))
    sessions = find_sessions(log, work, everything)
    if work.is_named.any() and not takes_from(done).all():
        skills = find_skills(log, done, sessions)
    takes = skills.takes[skills.group_of]
    if not takes.all():
        sessions = find_sessions(log, work, takes)
    priorities = find_priorities(log, work, takes)
    classes = [_task_class(log, work, number, whole, priority) for number, priority in enumerate(priorities)]
    return Service(
        whole,
        demand.day_to_day(log),
        classes,
        list(_groups(log, work, sessions, skills)),
        skills,
        mean_service=float(work.service[work.is_timed].mean()),
        unnamed=float(np.mean(~work.is_named)),
        overlapping=work.overlapping,
        out_of_turn=out_of_turn(log),
    )


def _task_class(log: WorkLog, work: Work, number: int, whole: Weekly, priority: int) -> TaskClass:
    own = log.task_class == number
    timed = work.is_timed & own[work.row]
    return TaskClass(
        log.classes[number],
        demand.demand_of_class(log, number, whole),
        durations.service_time(work.service[timed if timed.sum() >= _FEWEST_TIMED else work.is_timed]),
        durations.patience(log.wait[own], log.abandoned[own]),
        priority,
    )


def _groups(log: WorkLog, work: Work, sessions: Sessions, skills: Skills) -> Iterator[Group]:
    tasks = np.bincount(log.worker[log.worker != NOBODY], minlength=len(log.workers))
    for number, takes in enumerate(skills.takes):
        members = skills.group_of == number
        theirs, gaps = members[work.person] & (work.person != NOBODY), members[sessions.gap_person]
        named = [person for person in np.flatnonzero(members[: len(tasks)]) if tasks[person]]
        group = Group(
            name="team" if len(skills.done) == 1 else f"team_{number + 1}",
            people={log.workers[person]: int(tasks[person]) for person in named},
            takes={log.classes[one]: _own_service(log, work, theirs, one) for one in np.flatnonzero(takes).tolist()},
            away=durations.time_away(sessions.least[gaps], sessions.most[gaps])
            if gaps.sum() >= _FEWEST_TIMED
            else None,
            present=np.zeros(0),
            shifts=[],
            never_leaves=False,
        )
        yield _staffed(group, log, work, sessions, members)


def _staffed(group: Group, log: WorkLog, work: Work, sessions: Sessions, members: Flags) -> Group:
    own = members[sessions.person]
    began, ended = sessions.began[own], sessions.ended[own]
    # Sessions are stretched by a guess, which must not open hours or days on which nothing is ever done.
    is_worked = mean_present(log, work.started, work.ended) > 0
    present = mean_present(log, began, ended) * np.outer(is_worked.any(axis=1), is_worked.any(axis=0))
    shifts = draw_up(present, began) if present.any() else []
    lengths = ended - began
    never_leaves = np.ptp(posts_by_slot(shifts)) == 0 and lengths[lengths > DAY].sum() > lengths.sum() / 2
    return replace(group, present=present, shifts=shifts, never_leaves=bool(never_leaves))


def _own_service(log: WorkLog, work: Work, theirs: Flags, task_class: int) -> Measured | None:
    timed = work.is_timed & (log.task_class[work.row] == task_class) & (work.person != NOBODY)
    own, everyones = work.service[timed & theirs], work.service[timed]
    if len(own) < _FEWEST_TIMED:
        return None
    least = max(_OWN_PACE * everyones.mean(), 3 * own.std() / np.sqrt(len(own)))
    return durations.service_time(own) if abs(own.mean() - everyones.mean()) > least else None
