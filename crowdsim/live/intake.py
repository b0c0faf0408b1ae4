"""What the dispatcher is told of a real task or worker, in place of what a simulated world would draw."""

import numpy as np

from crowdsim.dispatch.state import Task
from crowdsim.engines.agents.person import Person
from crowdsim.engines.handover import quota_of, shares_quotas, tie_breaker
from crowdsim.scenario.answers import stated_confusions
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.world.people import Recruits
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import TASK, draw_bits, key_and_coin
from crowdsim.world.triage import draw_samples, reading_at


class Intake:
    """Coins and samples are those that the scenario's first replication draws for its tasks, in the same order."""

    def __init__(self, scenario: Scenario, policy: str) -> None:
        self.scenario, self.policy, self.classes = scenario, policy, scenario.task_classes
        self.stream = Stream((scenario.seed, 0)) / "tasks" / "truth"
        self.shares_quotas = shares_quotas(scenario)
        self.counts = [0] * len(self.classes)
        self.newcomers = {name: self._newcomer(group) for name, group in scenario.predictors.items()}

    def next_task(self, task_class: int, score: float | None, now: int) -> tuple[Task, int]:
        """Return the task, and the labels that it adds to a batch's budget."""
        scenario, dispatch = self.scenario, self.classes[task_class].dispatch
        counter = 0 if self.shares_quotas else task_class
        share = quota_of(self.counts[counter], dispatch.labels_per_task or 0)
        self.counts[counter] += 1
        key, coin = key_and_coin(int(draw_bits(self.stream, 1)[0, 1]))
        task = Task(arrived=now, task_class=task_class, coin=tie_breaker(scenario, key, coin))
        task.quota = share if is_uniform(self.policy) else dispatch.min_labels
        if any(step.conditions.sample is not None for step in (dispatch.steps or {}).values()):
            row = np.zeros(1, TASK)
            row["key"], row["task_class"] = key, task_class
            task.left_out = int(draw_samples(scenario, row)[0])
        if scenario.machine and score is not None:
            task.score = score
            task.log_odds, task.machine_vote = reading_at(scenario, scenario.machine, score)
        return task, share

    def _newcomer(self, group: Group) -> list[Person]:
        """Return the profiles of someone who is known only by their group."""
        recruits = Recruits(0, group, correlated=False, stream=self.stream, strangers=True)
        (profiles,) = recruits.draw_profiles(
            1, self.scenario.classes_with_own_accuracy, stated_confusions(self.scenario)
        )
        return [Person._make(row) for row in profiles.tolist()]
