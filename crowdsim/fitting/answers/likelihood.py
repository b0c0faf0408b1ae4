"""The chance of a task's labels under each true answer, by the simulator's own rule for a label.

Given the truth, which labels are wrong depends on the task's hardness alone, and what the wrong ones say depends on its
tempting answer alone. So the chance is a product of two factors, each summed over its own unknown.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from crowdsim.fitting.accuracy.likelihood import Difficulty, log_chances, log_sum
from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels
from crowdsim.progress import pulse

TINY = 1e-12
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Confusions:
    """The fitted model."""

    matrices: Floats  # [person, truth, label]
    shares: Floats  # of each true answer
    correlation: float = 0.0
    lure: float = 0.0

    @property
    def right(self) -> Floats:
        """[person, truth]"""
        return np.diagonal(self.matrices, axis1=1, axis2=2)


def wrong_answers(matrices: Floats) -> Floats:
    """Give each row's shares among its wrong labels."""
    wrong = np.maximum(matrices, TINY) * (1 - np.eye(matrices.shape[-1]))
    return wrong / wrong.sum(axis=-1, keepdims=True)


def tempting_answers(labels: Labels, fitted: Confusions) -> Floats:
    """Give the chance of each tempting answer [truth, answer], which follows the mean row."""
    return wrong_answers(np.average(fitted.matrices, axis=0, weights=labels.per_worker))


def log_wrongness(labels: Labels, fitted: Confusions, correlation: float) -> Floats:
    """Give the log chance [task, truth] that just those labels are wrong which differ from that truth."""
    count, difficulty = len(labels.answers), Difficulty.for_labels_per_task(labels.per_task.max())
    people, worker = np.unique(labels.worker, return_inverse=True)
    margins = difficulty.margins(special.ndtri(np.clip(fitted.right[people], TINY, 1 - TINY)), correlation)
    right, wrong = log_chances(margins)  # [person, truth, node]
    gain = right - wrong
    all_wrong = _sums(labels.task, worker, wrong.reshape(len(people), -1), labels.tasks)
    said = labels.task * count + labels.label
    mended = _sums(said, worker * count + labels.label, gain.reshape(-1, gain.shape[-1]), labels.tasks * count)
    joint = (all_wrong.ravel() + mended.ravel()).reshape(labels.tasks, count, -1)
    return log_sum(joint, difficulty.weights)


def log_mistakes(labels: Labels, fitted: Confusions, lure: float) -> Floats:
    """Give the log chance [task, truth] of what the wrong labels say, given that they are wrong."""
    count, rows = len(labels.answers), np.arange(len(labels))
    unlured = (1 - lure) * wrong_answers(fitted.matrices)[labels.worker, :, labels.label]  # [label, truth]
    unlured[rows, labels.label] = 1
    gain = np.log1p(lure / unlured)
    gain[rows, labels.label] = 0
    lured = _sums(labels.task * count + labels.label, rows, gain, labels.tasks * count).reshape(-1, count, count)
    tempted = log_sum(lured.transpose(0, 2, 1), tempting_answers(labels, fitted))
    return labels.summed_by_task(np.log(unlured)) + tempted


def log_prior(labels: Labels, shares: Floats) -> Floats:
    """[task, truth]. A known truth rules out the others."""
    truth = labels.truth[:, None]
    return np.where((truth == UNKNOWN) | (truth == np.arange(len(shares))), np.log(np.maximum(shares, TINY)), -np.inf)


def log_joint(labels: Labels, fitted: Confusions) -> Floats:
    """Give the log chance [task, truth] of each truth together with the task's labels."""
    prior = log_prior(labels, fitted.shares)
    if not fitted.correlation and not fitted.lure:
        return prior + labels.summed_by_task(np.log(np.maximum(fitted.matrices, TINY))[labels.worker, :, labels.label])
    pieces = np.array_split(np.arange(labels.tasks), 1 + 40 * prior.size // _CELLS_AT_ONCE)
    for tasks in pieces:
        pulse()
        part = labels.of_tasks(tasks)
        prior[tasks] += log_wrongness(part, fitted, fitted.correlation) + log_mistakes(part, fitted, fitted.lure)
    return prior


def total(joint: Floats) -> float:
    """Give the log-likelihood of all the tasks."""
    return float(log_sum(joint).sum())


def _sums(into: np.ndarray, taken: np.ndarray, table: Floats, size: int) -> Floats:
    """Add each row `taken` from the table to the row of the result that `into` names."""
    return sparse.coo_array((np.ones(len(into)), (into, taken)), (size, len(table))) @ table
