"""How often the fitted model expects a vote to be wrong. It looks at who labelled each task, not at what they said."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from crowdsim.dispatch import evidence
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.likelihood import ALL_ALIKE, Difficulty
from crowdsim.fitting.recorded import Floats, Indices, Labels

_LARGEST_VOTE = 25
_VOTES_WORKED_OUT = 3000
_LABELS_DRAWN = 200_000


@dataclass(frozen=True)
class Forecast:
    """The error of a plain majority of so many labels. A tie counts as half an error."""

    labels: int
    error: float
    if_independent: float


def forecast(labels: Labels, fitted: Parameters) -> list[Forecast]:
    """For the whole job, and a vote of each size that most tasks can supply."""
    sample = labels.sample(_VOTES_WORKED_OUT, random := np.random.default_rng(0))
    largest = min(largest_vote(labels), int(sample.per_task.max()))
    errors = majority_errors(sample, fitted, np.full(sample.tasks, fitted.prevalence), largest, random)
    return [Forecast(size, *pair) for size, pair in enumerate(errors.tolist(), start=1)]


def largest_vote(labels: Labels) -> int:
    return min(int(np.median(labels.per_task)), _LARGEST_VOTE)


def wrongness(size: int) -> Floats:
    """How wrong a vote is, for each number of right labels in it."""
    return (np.sign(size - 2 * np.arange(size + 1)) + 1) / 2


def majority_errors(
    labels: Labels, fitted: Parameters, positive: Floats, largest: int, random: np.random.Generator
) -> Floats:
    """[size of vote, with and without correlation], on the tasks that have so many labels; NaN where none has.

    `positive` is each task's chance of being positive.
    """
    task, voters = _panels(labels, largest, random)
    given, probits = labels.per_task[task], special.ndtri(fitted.rates)
    classes = np.column_stack([1 - positive, positive])[task]
    models = [(Difficulty.for_labels_per_task(largest), fitted.correlations[:, None]), (ALL_ALIKE, np.zeros(1))]

    errors = np.full((largest, 2), np.nan)
    for column, (difficulty, correlations) in enumerate(models):
        right = special.ndtr(difficulty.margins(probits, correlations))  # [person, truth, node]
        # The chance of each number of right labels so far [number, vote, truth, node], one voter at a time. Numbers
        # above half the largest vote are dropped, since no vote with so many is wrong.
        tally = np.zeros((largest // 2 + 1, len(task), 2, len(difficulty.nodes)))
        tally[0] = 1
        for size in range(1, min(largest, given.max()) + 1):
            held = tally[: size + 1]
            gained = held * right[voters[:, size - 1]]
            held -= gained
            held[1:] += gained[:-1]
            wrong = np.tensordot(wrongness(size)[: len(held)], held, 1) @ difficulty.weights
            errors[size - 1, column] = np.average((wrong * classes).sum(axis=1), weights=(given >= size) / given)
    return errors


def _panels(labels: Labels, largest: int, random: np.random.Generator) -> tuple[Indices, Indices]:
    """Votes to work out: each one's task, and its voters in order.

    A task's people stand in a ring, in random order, and each starts one vote. So all have each place equally often.
    """
    tasks = np.tile(random.permutation(labels.tasks), max(1, _VOTES_WORKED_OUT // len(labels)))
    tasks = labels.first_of(tasks, _VOTES_WORKED_OUT)
    given = labels.per_task
    rings = [
        labels.worker[first + random.permutation(count)][(np.arange(count)[:, None] + np.arange(largest)) % count]
        for first, count in zip((np.cumsum(given) - given)[tasks], given[tasks], strict=True)
    ]
    return np.repeat(tasks, given[tasks]), np.concatenate(rings)


def weighted_errors(labels: Labels, believed: Parameters, answers: Indices) -> Floats:
    """For each task, how wrong the dispatcher's decision is on these answers: 0, 1, or a half for a tie."""
    rates = np.clip(believed.rates, evidence.TOLERANCE, 1 - evidence.TOLERANCE).tolist()
    steps = np.array([[evidence.step(label, se, sp) for label in (0, 1)] for sp, se in rates])
    log_odds = evidence.logit(believed.prevalence) + np.bincount(
        labels.task, steps[labels.worker, answers], labels.tasks
    )
    return (1 + np.sign(log_odds) * (1 - 2 * labels.truth)) / 2


def expected_weighted_error(labels: Labels, fitted: Parameters, random: np.random.Generator) -> float:
    """The mean of `weighted_errors` on answers drawn from the model. Every task must have its truth."""
    truth = labels.truth[labels.task]
    probits = special.ndtri(fitted.rates[labels.worker, truth])
    copies = min(max(1, _LABELS_DRAWN // len(labels)), 500)
    many = labels.repeated(copies)
    # The simulator's rule for a label, on whole arrays.
    correlation = fitted.correlations[many.worker]
    noise = np.sqrt(correlation) * random.normal(size=many.tasks)[many.task]
    noise += np.sqrt(1 - correlation) * random.normal(size=len(many))
    answers = (noise < np.tile(probits, copies)) == np.tile(truth, copies)
    return float(weighted_errors(many, fitted, answers.astype(np.intp)).mean())
