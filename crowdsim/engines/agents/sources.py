"""Where labels come from."""

from typing import Protocol

from crowdsim.dispatch import rules
from crowdsim.engines.agents.person import Person
from crowdsim.engines.agents.task import Task


class LabelSource(Protocol):
    def may_label(self, predictor: int, task: Task) -> bool:
        """Whether this predictor has a label to give for this task. The answer must never change."""

    def answer(self, predictor: int, person: Person, task: Task, key: int) -> int:
        """Their label, 0 or 1."""


class DrawnLabels:
    def __init__(self, correlation: float) -> None:
        self.correlation = correlation

    def may_label(self, predictor: int, task: Task) -> bool:
        return True

    def answer(self, predictor: int, person: Person, task: Task, key: int) -> int:
        return rules.answer(key, person, task.truth, task.hardness, self.correlation)
