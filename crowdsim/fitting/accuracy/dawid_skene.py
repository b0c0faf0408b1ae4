"""Each person's two rates by maximum likelihood, if errors are independent (Dawid and Skene 1979, section 2)."""

from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.accuracy.likelihood import ALL_ALIKE, IS_RIGHT, Likelihood
from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels


@dataclass(frozen=True, eq=False)
class Parameters:
    rates: Floats  # [person, truth]: specificity, then sensitivity
    prevalence: float
    correlation: float
    shared: Floats | None = None  # for each person, the share of the correlation that applies; None if all of it does

    @property
    def correlations(self) -> Floats:
        """Each person's own."""
        return self.correlation * (np.ones(len(self.rates)) if self.shared is None else self.shared)


def dawid_skene(labels: Labels, smoothing: float = 1e-9, steps: int = 5000) -> Parameters:
    """Expectation-maximisation from each task's vote. Each rate gets `smoothing` extra labels at the overall rate.

    Starting from the vote picks, of the two mirror-image solutions, the one where most people beat a coin.
    """
    vote = np.where(labels.truth == UNKNOWN, labels.positives_per_task / labels.per_task, labels.truth)
    counts = np.zeros((labels.workers, 2, 2))
    np.add.at(counts, (labels.worker, labels.label), np.column_stack([1 - vote, vote])[labels.task])
    positives, last = vote.sum(), -np.inf
    likelihood = Likelihood(labels, ALL_ALIKE)
    for _ in range(steps):
        right, seen = counts[:, IS_RIGHT], counts.sum(axis=1)
        overall = (right.sum(axis=0) + 1) / (seen.sum(axis=0) + 2)
        rates = (right + smoothing * overall) / (seen + smoothing)
        prevalence = (positives + smoothing) / (labels.tasks + 2 * smoothing)
        expected = likelihood.at(rates, prevalence, 0.0)
        if abs(expected.log_likelihood - last) < 1e-11 * len(labels):
            break
        counts, positives, last = expected.counts[..., 0], expected.positives, expected.log_likelihood
    return Parameters(rates, float(prevalence), 0.0)
