"""How far tasks get through a protocol in steps. The dispatcher's own rules lead a sample of them through it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from crowdsim.dispatch import steps
from crowdsim.dispatch.plain_job import PlainJob
from crowdsim.dispatch.setup import Setup
from crowdsim.dispatch.state import UNLIMITED, Task
from crowdsim.estimate.votes import Panel, Voter, sample_tasks
from crowdsim.scenario.model import Stage
from crowdsim.world.streams import Stream

_STREAM = Stream(("protocol",))


class Passage(NamedTuple):
    """Each has a value for each step, for one task."""

    reached: np.ndarray
    labels: np.ndarray


def passage(panel: Panel, setup: Setup, stages: list[Stage]) -> Passage:
    """Follow the tasks of the class whose steps these are."""
    positive, negative = (np.array(_follow(panel, setup, stages, truth)) for truth in (1, 0))
    prevalence = stages[0].task_class.prevalence
    return Passage(*(prevalence * positive + (1 - prevalence) * negative))


def _follow(panel: Panel, setup: Setup, stages: list[Stage], truth: int) -> Passage:
    job, number = PlainJob(setup, [], UNLIMITED), stages[0].class_number
    rules, random = setup.classes[number], (_STREAM / truth).generator
    sample = sample_tasks(panel.scenario, truth, random)
    voters = [_voters(panel, stage, truth, len(sample), random) for stage in stages]
    people = [panel.headcount(stage.groups) for stage in stages]
    begun, labels = [], np.zeros(len(stages))
    for drawn, left_out in zip(sample, left_out_of_samples(stages, len(sample)), strict=True):
        task = Task(task_class=number, stage=rules.first_stage, log_odds=rules.prior + drawn.evidence)
        task.score, task.machine_vote, task.left_out = drawn.score, drawn.vote, left_out
        job.tasks = [task]
        wants_more = steps.begin_next(job, 0)
        while wants_more:
            step = task.stage - rules.first_stage
            if task.labels - task.labels_before >= people[step]:
                wants_more = setup.stages[task.stage].if_unsure and steps.finish(job, 0)
                continue
            vote, move = panel.vote(next(voters[step]), truth, drawn.hardness)
            task.started = task.labels = task.labels + 1
            task.yes, task.log_odds = task.yes + vote, task.log_odds + move
            labels[step] += 1
            wants_more = steps.carry_on(job, 0)
        begun.append(task.steps_begun)
    reached = (np.array(begun)[:, None] >> np.arange(len(stages)) & 1).mean(axis=0)
    return Passage(reached, labels / len(sample))


def _voters(panel: Panel, stage: Stage, truth: int, count: int, random: np.random.Generator) -> Iterator[Voter]:
    while True:
        yield from panel.voters(stage.groups, truth, count, random)


def left_out_of_samples(stages: list[Stage], count: int) -> list[int]:
    """Give each task the bits of the samples that it is not in. They are spread evenly, so that 2% comes out as 2%."""
    bits = np.zeros(count, np.int64)
    for bit, stage in enumerate(stages):
        if stage.step and (share := stage.step.conditions.sample) is not None:
            ranks = (_STREAM / "sample" / bit).generator.permutation(count)
            bits |= (ranks + 0.5 >= share * count).astype(np.int64) << bit
    return bits.tolist()
