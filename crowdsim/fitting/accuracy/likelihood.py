"""The chance of the recorded labels, summed over each task's unknown truth and difficulty.

Arrays about people are indexed [person, truth], so that column 0 is specificity and column 1 is sensitivity. A table
of log chances is indexed [person, label, truth, node], where the nodes are the values that difficulty can take.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels
from crowdsim.progress import pulse

IS_RIGHT = np.eye(2, dtype=bool)
"""Indexed [label, truth]."""
SIGN_OF_TRUTH = np.array([[-1.0], [1.0]])
"""Indexed [truth, node]. It turns the probit of a right label into that of a yes."""

_TASKS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Difficulty:
    """The standard normal on an even grid. Gauss-Hermite nodes are too far apart once many labels pin a task down."""

    nodes: Floats
    weights: Floats

    @classmethod
    def for_labels_per_task(cls, count: float) -> "Difficulty":
        return cls.spaced(np.clip(1.3 / np.sqrt(1 + 0.7 * count), 0.12, 0.5))

    @classmethod
    def spaced(cls, spacing: float) -> "Difficulty":
        half = np.ceil(4.5 / spacing)
        nodes = spacing * np.arange(-half, half + 1)
        return cls(nodes, special.softmax(-(nodes**2) / 2))

    def margins(self, probit: Floats, correlation: float | Floats) -> Floats:
        """The probit of a right label at each node, on a new last axis (Qu, Tan and Kutner 1996).

        It is the simulator's rule for a label, sqrt(rho) T + sqrt(1 - rho) E < probit, solved for E. An array of
        correlations is broadcast against the probits.
        """
        rho = np.asarray(correlation)[..., None]
        return (probit[..., None] - np.sqrt(rho) * self.nodes) / np.sqrt(1 - rho)


ALL_ALIKE = Difficulty(np.zeros(1), np.ones(1))


@dataclass(frozen=True, eq=False)
class Expectation:
    log_likelihood: float
    counts: Floats  # labels expected, indexed as a table of log chances
    positives: float  # tasks expected


class Likelihood:
    def __init__(self, labels: Labels, difficulty: Difficulty) -> None:
        self.difficulty = difficulty
        given = sparse.csr_array(
            (np.ones(len(labels)), (labels.task, 2 * labels.worker + labels.label)), (labels.tasks, 2 * labels.workers)
        )
        truth = labels.truth[:, None]
        allowed = np.where((truth == UNKNOWN) | (truth == np.arange(2)), 0.0, -np.inf)
        tests = np.zeros(0) if labels.is_test is None or labels.is_test.all() else labels.truth[labels.is_test]
        self._tests_by_class = np.array([np.sum(tests == 0), np.sum(tests == 1)])
        step = max(_TASKS_AT_ONCE, 2 * labels.workers)
        blocks = (slice(at, at + step) for at in range(0, labels.tasks, step))
        self._blocks = [(given[block], given[block].T, allowed[block]) for block in blocks]

    def expect(self, table: Floats, prevalence: float) -> Expectation:
        prior = np.log(np.outer([1 - prevalence, prevalence], self.difficulty.weights))
        log_likelihood, positives, counts = 0.0, 0.0, np.zeros(table.shape)
        for given, by_person, allowed in self._blocks:
            pulse()
            # Indexed [task, truth, node]: first the log of the joint chance, and then, in place, the posterior.
            joint = (given @ table.reshape(-1, prior.size)).reshape(-1, *prior.shape)
            joint += prior
            joint += allowed[..., None]
            peak = joint.max(axis=(1, 2), keepdims=True)
            joint -= peak
            total = np.exp(joint, out=joint).sum(axis=(1, 2), keepdims=True)
            joint /= total
            log_likelihood += np.sum(peak + np.log(total))
            positives += joint[:, 1].sum()
            counts += (by_person @ joint.reshape(len(joint), -1)).reshape(table.shape)
        # Test questions are picked by hand, so their mix of classes says nothing of the prevalence.
        log_likelihood -= self._tests_by_class @ np.log([1 - prevalence, prevalence])
        positives += self._tests_by_class.sum() * prevalence - self._tests_by_class[1]
        return Expectation(float(log_likelihood), counts, float(positives))

    def at(self, rates: Floats, prevalence: float, correlation: float | Floats) -> Expectation:
        margins = self.difficulty.margins(special.ndtri(np.clip(rates, 1e-12, 1 - 1e-12)), correlation)
        return self.expect(log_table(margins), prevalence)


def log_sum(logs: Floats, weights: Floats | float = 1.0) -> Floats:
    """This is scipy's logsumexp over the last axis, at a third of its cost."""
    peak = logs.max(axis=-1)
    return peak + np.log(np.maximum((np.exp(logs - peak[..., None]) * weights).sum(axis=-1), 1e-300))


def log_table(margins: Floats) -> Floats:
    """From the probit of a right label [person, truth, node] to the table of log chances."""
    yes, no = log_chances(margins * SIGN_OF_TRUTH)
    return np.stack([no, yes], axis=1)


def log_chances(probits: Floats) -> tuple[Floats, Floats]:
    """Give `log_ndtr` of the probits and of their negatives, for the cost of one. Most of a fit's time goes here."""
    size = np.abs(probits) / np.sqrt(2)
    lesser = np.log(special.erfcx(size) / 2) - size**2
    greater, is_likely = np.log1p(-np.exp(lesser)), probits > 0
    return np.where(is_likely, greater, lesser), np.where(is_likely, lesser, greater)
