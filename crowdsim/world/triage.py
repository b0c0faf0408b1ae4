"""What is known of each task before anyone looks: the machine's reading, and the random samples that it falls in."""

import math
from typing import NamedTuple

import numpy as np

from crowdsim.scenario.model import Machine, Scenario
from crowdsim.world.draws import FIRST_MIXER, GOLDEN, SECOND_MIXER
from crowdsim.world.streams import Stream


class Readings(NamedTuple):
    percentile: np.ndarray  # of the score, among all tasks
    evidence: np.ndarray  # the log of its likelihood ratio
    vote: np.ndarray


def draw_readings(scenario: Scenario, machine: Machine, tasks: np.ndarray) -> Readings:
    """The scores are binormal, and share the task's hardness with people's errors."""
    from scipy.special import ndtri  # slow to import, and seldom needed

    shared = scenario.tasks.correlation if machine.correlation is None else machine.correlation
    noise = ndtri(_uniforms(tasks, Stream(("machine",))))
    misleading = math.sqrt(shared) * tasks["hardness"] + math.sqrt(1 - shared) * noise
    scores = np.where(tasks["truth"], machine.separation - machine.spread * misleading, misleading)
    return _readings(scenario, machine, scores)


def reading_at(scenario: Scenario, machine: Machine, percentile: float) -> tuple[float, int]:
    """Return the evidence and the vote of a real task whose score stands at this percentile."""
    from scipy.optimize import brentq

    prevalence, wanted = scenario.prevalence, min(max(percentile, 1e-9), 1 - 1e-9)
    score = brentq(lambda score: _percentiles(machine, prevalence, score) - wanted, -200, 200)
    readings = _readings(scenario, machine, np.array([score]))
    vote = percentile > 1 - machine.flags if machine.flags else readings.vote[0]
    return float(readings.evidence[0]), int(vote)


def _readings(scenario: Scenario, machine: Machine, scores: np.ndarray) -> Readings:
    percentile = _percentiles(machine, scenario.prevalence, scores)
    vote = percentile > 1 - machine.flags if machine.flags else scores > machine.stated_threshold
    return Readings(percentile, log_likelihood_ratio(machine, scores), vote.astype(np.int8))


def _percentiles(machine: Machine, prevalence: float, scores: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr

    return prevalence * ndtr((scores - machine.separation) / machine.spread) + (1 - prevalence) * ndtr(scores)


def log_likelihood_ratio(machine: Machine, scores: np.ndarray) -> np.ndarray:
    """With unequal spreads the ratio turns back in one tail. It is held level there, so that it never falls."""
    separation, spread = machine.separation, machine.spread
    if spread != 1:
        turn = separation / (1 - spread**2)
        scores = np.maximum(scores, turn) if spread > 1 else np.minimum(scores, turn)
    return (scores**2 - ((scores - separation) / spread) ** 2) / 2 - math.log(spread)


def draw_samples(scenario: Scenario, tasks: np.ndarray) -> np.ndarray:
    """Return a bit for each step of a task's protocol, which is set if the step's `sample` leaves the task out."""
    left_out = np.zeros(len(tasks), np.int64)
    for number, task_class in enumerate(scenario.task_classes):
        for bit, (name, step) in enumerate((task_class.dispatch.steps or {}).items()):
            if step.conditions.sample is not None:
                own = np.flatnonzero(tasks["task_class"] == number)
                left_out[own[_uniforms(tasks[own], Stream(("sample", name))) >= step.conditions.sample]] |= 1 << bit
    return left_out


def _uniforms(tasks: np.ndarray, purpose: Stream) -> np.ndarray:
    """Hash each task's key as draws.uniform does, so that its draw depends on no other task."""
    x = tasks["key"].astype(np.uint64) + np.uint64((purpose.key + 1) * GOLDEN % 2**64)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(FIRST_MIXER)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(SECOND_MIXER)
    return (((x ^ (x >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52
