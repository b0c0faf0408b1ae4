"""A job held in Python's own objects."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from crowdsim.dispatch.lane import Lane
from crowdsim.dispatch.own_line import OwnLine
from crowdsim.dispatch.setup import Setup
from crowdsim.dispatch.state import CANDIDATES, NONE, Belief, Job, Task, Worker


class PlainJob(Job):
    __slots__ = ("has_label_for", "labellers", "lanes", "own_line")
    tasks: list[Task]
    workers: list[Worker]
    beliefs: list[Belief]

    def __init__(
        self,
        setup: Setup,
        tasks: list[Task],
        budget: int,
        own_line: OwnLine | None = None,
        has_label_for: Callable[[int, int], bool] | None = None,
    ) -> None:
        """`has_label_for(predictor, task)` limits who may take which task, as a replay must. It may never change."""
        given: dict[str, Any] = vars(setup) | {"supply": list(setup.supply)}
        cells = len(tasks) * setup.answers
        given |= {"log_chances": [0.0] * cells, "votes": [0] * cells}
        given |= {"candidates": [NONE] * CANDIDATES, "scratch": [0.0] * setup.answers}
        super().__init__(**given, budget=budget, tasks=tasks, workers=[], beliefs=[], labels=[])
        self.own_line, self.has_label_for = own_line, has_label_for
        self.lanes = [Lane(self.may_take) for _ in setup.supply]
        self.labellers: defaultdict[int, set[int]] = defaultdict(set)  # of each open task

    def may_take(self, predictor: int, task: int) -> bool:
        if predictor in self.labellers[task]:
            return False
        return self.has_label_for is None or self.has_label_for(predictor, task)

    def add_task(self, task: Task) -> int:
        """Return its number."""
        self.tasks.append(task)
        self.log_chances.extend([0.0] * self.answers)
        self.votes.extend([0] * self.answers)
        return len(self.tasks) - 1

    def new_seat(self) -> int:
        self.workers.append(Worker())
        self.beliefs += [Belief() for _ in range(self.profiles)]
        return len(self.workers) - 1
