"""The labels of a finished job, as numbers."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

UNKNOWN = -1

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Labels:
    """Label `i` is the answer of `worker[i]` on `task[i]`: 0 or 1, or a place in `answers`.

    They are in order of task, then of worker.
    """

    task: Indices
    worker: Indices
    label: Indices
    truth: Indices  # for each task; it may be UNKNOWN
    workers: int  # some may have no label, in a part of the job
    is_test: NDArray[np.bool_] | None = None  # for each task, whether it was a test question and no part of the work
    score: Floats | None = None  # for each task, a model's, which is higher for positives; NaN where there is none
    answers: tuple[str, ...] = ()  # their names; there are none for yes and no

    def __len__(self) -> int:
        return len(self.label)

    @property
    def tasks(self) -> int:
        return len(self.truth)

    @property
    def per_task(self) -> Indices:
        return np.bincount(self.task, minlength=self.tasks)

    @property
    def shows_agreement(self) -> bool:
        """Whether any task has two labels, without which nothing shows how far errors go together."""
        return bool(self.per_task.max() > 1)

    @property
    def per_worker(self) -> Indices:
        return np.bincount(self.worker, minlength=self.workers)

    @property
    def positives_per_task(self) -> Indices:
        return np.bincount(self.task[self.label == 1], minlength=self.tasks)

    @property
    def votes(self) -> Indices:
        """The labels of each task that give each answer."""
        count = len(self.answers) or 2
        return np.bincount(self.task * count + self.label, minlength=self.tasks * count).reshape(-1, count)

    @property
    def known(self) -> Indices:
        """The tasks whose truth is known."""
        return np.flatnonzero(self.truth != UNKNOWN)

    def of_tasks(self, tasks: Indices) -> "Labels":
        """These tasks alone, numbered afresh in their old order. People keep their numbers."""
        chosen = np.zeros(self.tasks, bool)
        chosen[tasks] = True
        rows = chosen[self.task]
        task = (np.cumsum(chosen) - 1)[self.task[rows]]
        is_test = None if self.is_test is None else self.is_test[chosen]
        score = None if self.score is None else self.score[chosen]
        worker, label = self.worker[rows], self.label[rows]
        return Labels(task, worker, label, self.truth[chosen], self.workers, is_test, score, self.answers)

    def summed_by_task(self, values: Floats) -> Floats:
        """From a row for each label to a row for each task."""
        return np.add.reduceat(values, np.cumsum(self.per_task) - self.per_task)

    @property
    def job(self) -> "Labels":
        """The work itself, without any test questions."""
        return self if self.is_test is None else self.of_tasks(np.flatnonzero(~self.is_test))

    def repeated(self, copies: int) -> "Labels":
        """The job done so many times over, by the same people."""
        task = (self.tasks * np.arange(copies)[:, None] + self.task).ravel()
        worker, label, truth = (np.tile(each, copies) for each in (self.worker, self.label, self.truth))
        is_test = None if self.is_test is None else np.tile(self.is_test, copies)
        return Labels(task, worker, label, truth, self.workers, is_test, answers=self.answers)

    def sample(self, most: int, random: np.random.Generator) -> "Labels":
        """Tasks drawn at random until they have about `most` labels; all of them, if there are no more than that."""
        if len(self) <= most:
            return self
        return self.of_tasks(self.first_of(random.permutation(self.tasks), most))

    def first_of(self, tasks: Indices, labels: int) -> Indices:
        """As many of these tasks, in order, as it takes to reach so many labels."""
        return tasks[: np.searchsorted(np.cumsum(self.per_task[tasks]), labels) + 1]


@dataclass(frozen=True, eq=False)
class Times:
    """When each label was given, in seconds, NaN where the file does not say."""

    began: Floats
    ended: Floats  # equal to `began` if the file has one time for each label
    clock: Floats  # `began` on the clock that the file uses
    elapsed: Floats  # from start to submission; a page's time is shared among its labels
    service: Floats  # the same, less any time in which the person was still busy with an earlier page


@dataclass(frozen=True)
class EntryTest:
    """The test that a platform set before it let people work. The answers of those who failed are not in the labels."""

    trials: int
    pass_mark: float
    passed: int  # people
    failed: int
    accuracy_of_failed: float


@dataclass(frozen=True)
class Folding:
    """The share of pairs of labels on one task that differ, before and after so many answers became yes and no."""

    answers: int
    before: float
    after: float


@dataclass(frozen=True, eq=False)
class Export:
    """A label file, with an account of how it was read."""

    file: str
    layout: str
    columns: dict[str, list[str]]  # by role: task, worker, label, truth, score, started, submitted, taken
    positive: list[str]
    negative: list[str]
    dropped: dict[str, int]
    warnings: list[str]
    worker_names: list[str]
    labels: Labels
    times: Times | None
    entry_test: EntryTest | None
    folding: Folding | None = None
