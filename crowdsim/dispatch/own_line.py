"""A user's own policy at work: it ranks every waiting task afresh, and may weigh labels and close tasks."""

import math
from copy import deepcopy
from numbers import Real
from typing import Any

from numpy.random import Generator

from crowdsim.dispatch import answers, containers, rules
from crowdsim.dispatch.evidence import sigmoid
from crowdsim.dispatch.own_policy import Policy, PredictorView, TaskView
from crowdsim.dispatch.state import NONE, PRIORITY_STRIDE, Job, belief_of
from crowdsim.errors import InputError, Problem, shown
from crowdsim.scenario.model import Scenario


class OwnLine:
    def __init__(self, policy: Policy, scenario: Scenario, random: Generator) -> None:
        self.policy = deepcopy(policy)  # what it remembers must not reach the next run
        if not hasattr(self.policy, "random"):
            object.__setattr__(self.policy, "random", random)  # the policy may be a frozen dataclass
        self.class_names = [task_class.name for task_class in scenario.task_classes]
        self.group_names = [team.group_name for team in scenario.teams]
        self.answers = scenario.answers

    def choose(self, job: containers.PlainJob, seat: int, now: int) -> tuple[int, int]:
        """This is `line.choose`, in the order that the policy gives."""
        team = job.teams[job.workers[seat].team]
        places = []
        for lane in job.team_lanes[team.first : team.end]:
            for number in job.lanes[lane].place_of:
                rank = self.policy.rank(self._task(job, number, now), self._predictor(job, seat, number))
                if rank is not None:
                    places.append((job.tasks[number].major // PRIORITY_STRIDE, rank, number))
        try:
            line = [number for *_, number in sorted(places)]
        except TypeError as error:
            cause = f"The ranks that the policy {self.policy.name} gave cannot be put in order ({error})."
            raise InputError(Problem(cause, "Return all numbers, or all tuples of numbers.", key="policies")) from None
        for number in line:
            if containers.may_take(job, seat, number):
                return number, line[0] if containers.has_labelled(job, seat, line[0]) else NONE
        return NONE, NONE

    def weigh(self, job: Job, row: int, now: int) -> None:
        weight = self.policy.weight(*self._landing(job, row, now))
        if weight is None:
            return
        if not isinstance(weight, Real) or not math.isfinite(weight):
            cause = f"The policy {self.policy.name} gave {shown(weight)} as a label's weight."
            raise InputError(Problem(cause, "Return a finite number, or None for the usual weight.", key="policies"))
        label = job.labels[row]
        label.confusion = NONE
        label.step = float(weight) if self.answers or label.label else -float(weight)

    def tell(self, job: Job, row: int, now: int) -> None:
        self.policy.on_label(*self._landing(job, row, now))

    def closing_reason(self, job: Job, number: int, usual: int, now: int) -> int:
        closes = self.policy.should_close(self._task(job, number, now))
        if closes is None or (closes and usual != rules.OPEN):
            return usual
        return rules.POLICY if closes else rules.OPEN

    def _landing(self, job: Job, row: int, now: int) -> tuple[TaskView, PredictorView, Any]:
        label = job.labels[row]
        answer = self.answers[label.label] if self.answers else int(label.label)
        return self._task(job, label.task, now), self._predictor(job, label.seat, label.task), answer

    def _predictor(self, job: Job, seat: int, number: int) -> PredictorView:
        worker, belief = job.workers[seat], belief_of(job, seat, job.tasks[number])
        return PredictorView(worker.number, self.group_names[worker.team], belief.sensitivity, belief.specificity)

    def _task(self, job: Job, number: int, now: int) -> TaskView:
        task = job.tasks[number]
        chances = {name: sigmoid(answers.log_odds_of(job, number, at)) for at, name in enumerate(self.answers)}
        return TaskView(
            number=number,
            task_class=self.class_names[task.task_class],
            arrived=task.arrived / 1000,
            age=(now - task.arrived) / 1000,
            started=task.started,
            quota=task.quota,
            yes=task.yes,
            no=task.labels - task.yes,
            log_odds=task.log_odds,
            chances=chances or None,
        )
