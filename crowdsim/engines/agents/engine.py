"""One run on SimPy: the processes that bring tasks, alarms and visits, and the end."""

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

import numpy as np
import simpy

from crowdsim.dispatch import dispatcher, rules
from crowdsim.dispatch.own_line import OwnLine
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.dispatch.plain_job import PlainJob
from crowdsim.dispatch.state import Task
from crowdsim.engines import handover
from crowdsim.engines.agents.dispatcher import Dispatcher, Process
from crowdsim.engines.agents.moments import Moment
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.predictor import Predictor
from crowdsim.engines.agents.sources import DrawnLabels, LabelSource
from crowdsim.engines.agents.workplace import Work, Workplace
from crowdsim.engines.introduction import introduce
from crowdsim.engines.parameters import parameters_for
from crowdsim.engines.records import ASSIGNMENT, DUTY, OUTCOME, Records
from crowdsim.engines.trouble import Scene, opening_scene
from crowdsim.world.clock import NEVER, RUN_ENDS, TASKS_ARRIVE, VISITS_BEGIN
from crowdsim.world.world import World

ROWS_AT_ONCE = 4096


def simulate(world: World, policy: str | Policy, source: LabelSource | None = None) -> Records:
    """`source` stands in for drawn labels, as in a replay."""
    run = Run(world, policy, source)
    run.play()
    return run.records()


class Run:
    def __init__(self, world: World, policy: str | Policy, source: LabelSource | None) -> None:
        scene = Scene(**{name: column.tolist() for name, column in opening_scene(world).items()})
        self.world, self.policy = world, policy_name(policy)
        self.parameters = parameters_for(world.scenario, self.policy)
        source = source or DrawnLabels(world, scene, self.parameters.mistakes)
        tasks = _tasks(handover.given_fields(world, self.policy))
        own_line = None
        if isinstance(policy, Policy):
            own_line = OwnLine(policy, world.scenario, (world.stream / "policy").generator)
        self.job = PlainJob(self.parameters.setup, tasks, handover.budget(world), own_line, source.has_label_for)
        self.env = simpy.Environment()
        self.dispatcher = Dispatcher(self.env, self.job)
        keys = world.tasks["key"].tolist(), world.team_keys()
        self.workplace = Workplace(world, self.parameters, self.dispatcher, source, scene, *keys)
        self.recurring: dict[int, Predictor] = {}

    def play(self) -> None:
        for process in (self.bring_tasks, self.sound_alarms, self.bring_visitors, self.dispatcher.work):
            self.env.process(process())
        self.env.run(self.env.process(self.last()))
        dispatcher.close_all(self.job, rules.UNFINISHED, int(self.env.now))
        self.world.count_labels(self.job.started)

    def records(self) -> Records:
        outcomes = np.empty(len(self.job.tasks), OUTCOME)
        for name in OUTCOME.names or ():
            outcomes[name] = _column(self.job.tasks, name)
        assignments = np.empty(self.job.started, ASSIGNMENT)
        for name in ASSIGNMENT.names or ():
            assignments[name] = _column(self.workplace.work if name in Work.__slots__ else self.job.labels, name)
        return Records(
            self.world,
            self.policy,
            end=int(self.env.now),
            quotas=np.array(_column(self.job.tasks, "quota"), np.int64),
            outcomes=outcomes,
            assignments=assignments,
            duties=np.array(self.workplace.duties, DUTY),
            left=np.array(self.workplace.left, np.int64),
            learnt=self.learnt(),
            seen_truth=np.array(self.workplace.scene.truth, np.int8),
        )

    def learnt(self) -> np.ndarray:
        for seat in range(len(self.job.workers)):
            self.workplace.note_belief(seat)
        table = np.zeros((len(self.world.roster.people) * self.job.beliefs_change, 2))
        for number, rates in self.workplace.learnt.items():
            table[number] = rates
        return table

    def at(self, time: int, phase: int) -> Moment:
        return Moment(self.env, time - self.env.now, phase)

    def last(self) -> Process:
        """The run lasts as long as this process."""
        yield self.at(self.parameters.earliest_end, RUN_ENDS)
        if not self.dispatcher.is_done:
            yield self.dispatcher.all_closed | self.at(self.parameters.latest_end, RUN_ENDS)

    def bring_tasks(self) -> Process:
        now = -1
        for number, task in enumerate(self.job.tasks):
            if task.arrived > now:
                now = task.arrived
                yield self.at(now, TASKS_ARRIVE)
            self.dispatcher.admit(number, now)

    def sound_alarms(self) -> Process:
        for now, number, phase in _rows_of(self.world.alarms):
            if self.job.tasks[number].reason == rules.OPEN:
                yield self.at(now, phase)
                self.dispatcher.sound_alarm(number, phase, now)

    def bring_visitors(self) -> Process:
        roster, left = self.world.roster, self.workplace.left
        while True:
            visits = roster.visits[len(left) :][:ROWS_AT_ONCE]
            people = _profiles(roster.profiles.take(visits["person"], axis=0))
            for (start, shift_start, number, capacity, walk_in), profiles in zip(_rows_of(visits), people, strict=True):
                yield self.at(start, VISITS_BEGIN)
                predictor = self.recurring.get(number) or self.meet(number, profiles, start)
                predictor.arrive(start, shift_start, capacity, walk_in)
            if len(left) == len(roster.visits):
                if roster.until == NEVER:
                    return
                yield self.at(roster.until, VISITS_BEGIN)
                self.world.draw_more_visits()

    def meet(self, number: int, profiles: Sequence[Person], now: int) -> Predictor:
        """A first arrival, and with it the gold test."""
        person = profiles[0]
        is_recurring = self.parameters.teams[person.team].is_recurring
        spare = self.workplace.spare_seats
        seat = spare.pop() if spare and not is_recurring else self.job.new_seat()
        dispatcher.meet(self.job, seat, number, person.team)
        for profile, rates in enumerate(profiles):
            introduce(self.job, seat, profile, rates)
        predictor = Predictor(number, seat, profiles, self.workplace)
        if is_recurring:
            self.recurring[number] = predictor
            if not person.passed:
                self.dispatcher.retire(seat, now)
        elif not person.passed:
            self.workplace.free_seat(seat)
        return predictor


def _tasks(given: dict[str, np.ndarray]) -> list[Task]:
    tasks = [Task() for _ in given["arrived"]]
    for name, column in given.items():
        for task, value in zip(tasks, column.tolist(), strict=True):
            setattr(task, name, value)
    return tasks


def _profiles(table: np.ndarray) -> Iterator[tuple[Person, ...]]:
    return zip(*(map(Person._make, _rows_of(column)) for column in table.T), strict=True)


def _rows(columns: Iterable[np.ndarray]) -> Iterator[tuple[Any, ...]]:
    """As Python's own numbers, which are several times faster to work with than NumPy's, and cannot overflow."""
    return zip(*(column.tolist() for column in columns), strict=True)


def _rows_of(table: np.ndarray) -> Iterator[tuple[Any, ...]]:
    return _rows(table[name] for name in table.dtype.names or ())


def _column(rows: Sequence[object], name: str) -> list[Any]:
    return list(map(attrgetter(name), rows))
