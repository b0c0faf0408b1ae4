"""What the dispatcher is told of a real task or worker, in place of what a simulated world would draw."""

from typing import NamedTuple

import numpy as np

from crowdsim.dispatch.state import NONE, Task
from crowdsim.engines.handover import quota_of
from crowdsim.scenario.answers import stated_confusions
from crowdsim.scenario.keys.people import Skill
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.world.people import RATE_MARGIN
from crowdsim.world.streams import Stream
from crowdsim.world.tasks import TASK
from crowdsim.world.triage import draw_samples, reading_at


class FirstBelief(NamedTuple):
    sensitivity: float
    specificity: float
    confusion: int


class Intake:
    """Coins and samples are those that the scenario's first replication draws for its tasks, in the same order."""

    def __init__(self, scenario: Scenario, policy: str) -> None:
        self.scenario, self.policy = scenario, policy
        self.classes, self.has_steps = scenario.task_classes, scenario.has_steps
        self.bits = (Stream((scenario.seed, 0)) / "tasks" / "truth").generator.bit_generator
        each = {one.dispatch.labels_per_task for one in self.classes}
        self.shares_quotas = len(each) == 1 and scenario.tasks.has_demand
        self.counts = [0] * len(self.classes)

    def next_task(self, task_class: int, score: float | None, now: int) -> tuple[Task, int]:
        """Return the task, and the labels that it adds to a batch's budget."""
        scenario, dispatch = self.scenario, self.classes[task_class].dispatch
        counter = 0 if self.shares_quotas else task_class
        share = quota_of(self.counts[counter], dispatch.labels_per_task or 0)
        self.counts[counter] += 1
        bits = int(self.bits.random_raw(2)[1])
        task = Task(arrived=now, task_class=task_class, coin=bits >> 33 if scenario.tasks.answers else bits & 1)
        task.quota = share if is_uniform(self.policy) else dispatch.min_labels
        if self.has_steps and any(step.conditions.sample is not None for step in (dispatch.steps or {}).values()):
            row = np.zeros(1, TASK)
            row["key"], row["task_class"] = bits >> 1, task_class
            task.left_out = int(draw_samples(scenario, row)[0])
        if scenario.machine and score is not None:
            task.score = score
            task.log_odds, task.machine_vote = reading_at(scenario, scenario.machine, score)
        return task, share


def first_beliefs(scenario: Scenario, group: Group) -> list[FirstBelief]:
    """Return one for each profile: the accuracy that the scenario assumes of the group, or else the group's mean."""
    skills = [None, *map(group.skill, scenario.classes_with_own_accuracy)]
    return [_first_belief(scenario, group, skill or Skill()) for skill in skills]


def _first_belief(scenario: Scenario, group: Group, skill: Skill) -> FirstBelief:
    rates = {"sensitivity": 1.0, "specificity": 1.0}
    for key, law in (*group.laws.items(), *skill.laws.items()):
        rates |= dict.fromkeys(rates if key == "accuracy" else [key], law.mean)
    assumed = [keys.assumed_accuracy for keys in (skill, group) if keys.assumed_accuracy is not None]
    stated, confusion = skill if skill.has_rates else group, NONE
    if assumed:
        rates = dict.fromkeys(rates, assumed[0])
    elif stated.confusion and not group.gold:
        confusion = next(number for number, one in enumerate(stated_confusions(scenario)) if one is stated)
    sensitivity, specificity = (min(max(rate, RATE_MARGIN), 1 - RATE_MARGIN) for rate in rates.values())
    return FirstBelief(sensitivity, specificity, confusion)
