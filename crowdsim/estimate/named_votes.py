"""What the rules do with one task's labels among named answers. The dispatcher's own code leads a sample through."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crowdsim.dispatch import answers, decisions, rules, steps, weighing
from crowdsim.dispatch.plain_job import PlainJob
from crowdsim.dispatch.setup import set_up
from crowdsim.dispatch.state import UNLIMITED, Label, Task
from crowdsim.engines.agents.person import Person
from crowdsim.engines.introduction import introduce
from crowdsim.engines.parameters import mistakes_of
from crowdsim.estimate.protocol import Passage, left_out_of_samples
from crowdsim.estimate.votes import LONGEST, Panel, Pattern
from crowdsim.scenario.answers import in_order
from crowdsim.scenario.model import Scenario, Stage
from crowdsim.world.labels import label_key, named_answer
from crowdsim.world.streams import Stream

_TASKS = 4000
_MOST_LABELS = 60_000  # in all; where tasks are long, fewer of them are followed
_STREAM = Stream(("named votes",))  # fixed, so that an estimate does not move with the scenario's seed


class _Drawn(NamedTuple):
    """What the world knows of a task."""

    truth: int
    hardness: float
    key: int


class NamedPanel(Panel):
    """The people who would label one class of tasks with named answers, under one policy."""

    def __init__(self, scenario: Scenario, stages: list[Stage], policy: str) -> None:
        super().__init__(scenario, stages[0].task_class)
        self.stages, self.mistakes = stages, mistakes_of(scenario)
        self.job = PlainJob(set_up(scenario, policy), [Task()], UNLIMITED)
        self.seat, self.random = self.job.new_seat(), _STREAM.generator
        self.rules = self.job.classes[stages[0].class_number]
        self._coming: dict[tuple[str, ...], Iterator[Person]] = {}
        self._still_open: np.ndarray | None = None

    def patterns(self, policy: str, prevalence: float) -> list[Pattern]:
        """Those of several answers are too many to read."""
        return []

    def passage(self) -> Passage:
        """Follow tasks through the class's steps."""
        begun, labels = [], np.zeros(len(self.stages))
        people = [self.headcount(stage.groups) for stage in self.stages]
        for drawn, left_out in zip(self._sample(), left_out_of_samples(self.stages, _TASKS), strict=True):
            task = self._admit()
            task.left_out = left_out
            wants_more = steps.begin_next(self.job, 0)
            while wants_more:
                step = task.stage - self.rules.first_stage
                if task.labels - task.labels_before >= people[step]:
                    wants_more = self.job.stages[task.stage].if_unsure and steps.finish(self.job, 0)
                    continue
                self._label(drawn, tuple(self.stages[step].groups))
                labels[step] += 1
                wants_more = steps.carry_on(self.job, 0)
            begun.append(task.steps_begun)
        reached = (np.array(begun)[:, None] >> np.arange(len(self.stages)) & 1).mean(axis=0)
        return Passage(reached, labels / _TASKS)

    def _wanted(self, policy: str, prevalence: float) -> np.ndarray:
        if self._still_open is None:
            self._still_open = self._follow_rule()
        return self._still_open

    def _follow_rule(self) -> np.ndarray:
        turns = [self.groups(position) for position in range(1, min(self.most_labels, LONGEST) + 1)]
        still_open = np.zeros(LONGEST + 1)
        for drawn in self._sample():
            self._admit().quota = self.dispatch.min_labels
            still_open[0] += 1
            for position, groups in enumerate(turns, 1):
                self._label(drawn, groups)
                if decisions.closing_reason(self.job, 0) != rules.OPEN:
                    break
                still_open[position] += 1
            if still_open.sum() > _MOST_LABELS:
                break
        return still_open / still_open[0]

    def _sample(self) -> list[_Drawn]:
        """Each answer has its exact share of the tasks."""
        limits = np.cumsum(in_order(self.scenario, self.stages[0].task_class.answers or {}))[:-1]
        truths = np.searchsorted(limits, (self.random.permutation(_TASKS) + 0.5) / _TASKS)
        hardness, keys = self.random.standard_normal(_TASKS), self.random.integers(2**62, size=_TASKS)
        return list(map(_Drawn, truths.tolist(), hardness.tolist(), keys.tolist()))

    def _admit(self) -> Task:
        job, task = self.job, Task(task_class=self.stages[0].class_number, stage=self.rules.first_stage)
        job.tasks, job.labels, job.votes = [task], [], [0] * job.answers
        answers.start(job, 0)
        return task

    def _label(self, drawn: _Drawn, groups: tuple[str, ...]) -> None:
        """Have someone of these groups label the task, and weigh that in."""
        job, task = self.job, self.job.tasks[0]
        if groups not in self._coming:
            self._coming[groups] = self._queue(groups)
        person, correlation = next(self._coming[groups]), self.scenario.tasks.correlation
        key = label_key(drawn.key, task.labels)
        said = named_answer(
            self.mistakes, job.answers, key, drawn.key, person, drawn.truth, drawn.hardness, correlation
        )
        introduce(job, self.seat, self.rules.profile, person)
        label = Label(task=0, seat=self.seat, earlier=task.last_label, label=said, used=True)
        job.labels, task.last_label = [*job.labels, label], task.labels
        task.started += 1
        weighing.weigh(job, task.last_label, 0)
        weighing.take_in(job, task.last_label, 0)

    def _queue(self, groups: tuple[str, ...]) -> Iterator[Person]:
        while True:
            yield from map(Person._make, self.draw(groups, _TASKS, self.random).tolist())
