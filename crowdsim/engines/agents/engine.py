"""One run on SimPy: the processes that bring tasks, deadlines and visits, and the end."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import simpy

from crowdsim.dispatch import rules
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.engines.agents.dispatcher import Dispatcher, Process
from crowdsim.engines.agents.line import RankedLine
from crowdsim.engines.agents.logbook import Logbook
from crowdsim.engines.agents.moments import Moment
from crowdsim.engines.agents.own_line import OwnLine
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.predictor import Predictor
from crowdsim.engines.agents.sources import DrawnLabels, LabelSource
from crowdsim.engines.agents.task import Task
from crowdsim.engines.parameters import parameters_for
from crowdsim.engines.records import ASSIGNMENT, DUTY, OUTCOME, Records
from crowdsim.world.clock import DEADLINES, NEVER, RUN_ENDS, TASKS_ARRIVE, VISITS_BEGIN
from crowdsim.world.tasks import by_deadline
from crowdsim.world.world import World

ROWS_AT_ONCE = 4096


def simulate(world: World, policy: str | Policy, source: LabelSource | None = None) -> Records:
    """`source` stands in for drawn labels, as in a replay."""
    return Run(world, policy, source or DrawnLabels(world.scenario.tasks.correlation)).records()


class Run:
    def __init__(self, world: World, policy: str | Policy, source: LabelSource) -> None:
        self.world, self.source = world, source
        self.policy = policy_name(policy)
        self.terms = terms = parameters_for(world, self.policy)
        self.env, self.log = simpy.Environment(), Logbook(world)
        priors = np.array(terms.priors)[world.tasks["task_class"]]
        columns = zip(terms.quotas.tolist(), priors.tolist(), _rows(world.tasks), strict=True)
        self.tasks = [Task(number, quota, prior, *row) for number, (quota, prior, row) in enumerate(columns)]
        line = RankedLine(terms, source) if isinstance(policy, str) else OwnLine(policy, world.scenario, source)
        self.dispatcher = Dispatcher(self.env, terms, line, len(self.tasks))
        self.recurring: dict[int, Predictor] = {}

    def records(self) -> Records:
        for process in (self.bring_tasks, self.enforce_deadlines, self.bring_visitors, self.dispatcher.work):
            self.env.process(process())
        self.env.run(self.env.process(self.last()))
        self.dispatcher.close_all(rules.UNFINISHED)
        self.world.count_labels(len(self.log.assignments))
        assignments = np.array(self.log.assignments, ASSIGNMENT)
        assignments["used"][self.log.used] = True
        return Records(
            self.world,
            self.policy,
            end=int(self.env.now),
            quotas=self.terms.quotas,
            outcomes=np.array([task.outcome() for task in self.tasks], OUTCOME),
            assignments=assignments,
            duties=np.array(self.log.duties, DUTY),
            left=np.array(self.log.left, np.int64),
        )

    def at(self, time: int, phase: int) -> Moment:
        return Moment(self.env, time - self.env.now, phase)

    def last(self) -> Process:
        """The run lasts as long as this process."""
        yield self.at(self.terms.earliest_end, RUN_ENDS)
        if self.dispatcher.unclosed:
            yield self.dispatcher.all_closed | self.at(self.terms.latest_end, RUN_ENDS)

    def bring_tasks(self) -> Process:
        time = -1
        for task in self.tasks:
            if task.arrived > time:
                time = task.arrived
                yield self.at(time, TASKS_ARRIVE)
            self.dispatcher.admit(task)

    def enforce_deadlines(self) -> Process:
        for number in by_deadline(self.world.tasks).tolist():
            task = self.tasks[number]
            if task.reason == rules.OPEN:
                yield self.at(task.due, DEADLINES)
                if task.reason == rules.OPEN:
                    self.dispatcher.close(task, rules.DEADLINE)

    def bring_visitors(self) -> Process:
        roster = self.world.roster
        while True:
            visits = roster.visits[len(self.log.left) :][:ROWS_AT_ONCE]
            people = map(Person._make, _rows(roster.people.take(visits["person"])))
            for (start, shift_start, number, capacity, walk_in), person in zip(_rows(visits), people, strict=True):
                yield Moment(self.env, start - self.env.now, VISITS_BEGIN)
                predictor = self.recurring.get(number) or self.meet(number, person)
                predictor.arrive(start, shift_start, capacity, walk_in)
            if len(self.log.left) == len(roster.visits):
                if roster.until == NEVER:
                    return
                yield self.at(roster.until, VISITS_BEGIN)
                self.world.draw_more_visits()

    def meet(self, number: int, person: Person) -> Predictor:
        """A first arrival, and with it the gold test."""
        predictor = Predictor(number, person, self.dispatcher, self.source, self.log)
        if predictor.team.recurring:
            self.recurring[number] = predictor
            self.dispatcher.supply.bands[number] = predictor.bands
            if not person.passed:
                self.dispatcher.retire(number)
        return predictor


def _rows(table: np.ndarray) -> Iterator[tuple[Any, ...]]:
    """As Python's own numbers, which are several times faster to work with than NumPy's."""
    return zip(*(table[name].tolist() for name in table.dtype.names or ()), strict=True)
