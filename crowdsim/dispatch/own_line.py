"""Which waiting task a person gets under a user's own policy, which ranks every one afresh."""

from copy import deepcopy
from typing import Any

from numpy.random import Generator

from crowdsim.dispatch import containers
from crowdsim.dispatch.own_policy import Policy, PredictorView, TaskView
from crowdsim.dispatch.state import NONE, PRIORITY_STRIDE, Task, belief_of
from crowdsim.scenario.model import Scenario


class OwnLine:
    def __init__(self, policy: Policy, scenario: Scenario, random: Generator) -> None:
        self.policy = deepcopy(policy)  # what it remembers must not reach the next run
        if not hasattr(self.policy, "random"):
            object.__setattr__(self.policy, "random", random)  # the policy may be a frozen dataclass
        self.class_names = [task_class.name for task_class in scenario.task_classes]
        self.group_names = [team.group_name for team in scenario.teams]

    def choose(self, job: containers.PlainJob, seat: int, now: int) -> tuple[int, bool]:
        """This is `line.choose`, in the order that the policy gives."""
        worker = job.workers[seat]
        group = self.group_names[worker.team]

        def place(number: int) -> tuple[int, Any, int]:
            task = job.tasks[number]
            belief = belief_of(job, seat, task)
            who = PredictorView(worker.number, group, belief.sensitivity, belief.specificity)
            return task.major // PRIORITY_STRIDE, self.policy.rank(self._view(number, task, now), who), number

        team = job.teams[worker.team]
        waiting = [number for lane in job.team_lanes[team.first : team.end] for number in job.lanes[lane].place_of]
        line = sorted(waiting, key=place)
        for number in line:
            if containers.may_take(job, seat, number):
                return number, containers.has_labelled(job, seat, line[0])
        return NONE, False

    def _view(self, number: int, task: Task, now: int) -> TaskView:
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
        )
