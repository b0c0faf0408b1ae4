"""Which available task a predictor gets under a user's own policy, which ranks every one afresh."""

from copy import deepcopy
from typing import Any

from crowdsim.dispatch.own_policy import Policy, PredictorView, TaskView
from crowdsim.engines.agents.line import Choice
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.sources import LabelSource
from crowdsim.engines.agents.task import Task
from crowdsim.scenario.model import Scenario


class OwnLine:
    def __init__(self, policy: Policy, scenario: Scenario, source: LabelSource) -> None:
        self.policy, self.source = deepcopy(policy), source  # what it remembers must not reach the next run
        self.classes = [load.name for load in scenario.task_classes]
        self.groups = [team.group_name for team in scenario.teams]
        self.tasks: dict[int, Task] = {}
        self.waiting = 0

    def add(self, task: Task) -> None:
        task.place = self.tasks[task.number] = task
        self.waiting += 1

    def remove(self, task: Task) -> None:
        del self.tasks[task.number]
        task.place = None
        self.waiting -= 1

    def choose(self, predictor: int, person: Person, bands: range, now: int) -> Choice | None:
        who = PredictorView(
            predictor, self.groups[person.team], person.believed_sensitivity, person.believed_specificity
        )

        def place(task: Task) -> tuple[int, Any, int]:
            return task.task_class, self.policy.rank(self._view(task, now), who), task.number

        line = sorted((task for task in self.tasks.values() if task.band in bands), key=place)
        for task in line:
            if predictor not in task.labellers and self.source.may_label(predictor, task):
                return task, predictor in line[0].labellers
        return None

    def _view(self, task: Task, now: int) -> TaskView:
        arrived, age = task.arrived / 1000, (now - task.arrived) / 1000
        votes = task.started, task.quota, task.yes, task.no, task.log_odds
        return TaskView(task.number, self.classes[task.task_class], arrived, age, *votes)
