"""Try an order: draw items, have them labelled with noise, learn, and see how wrong the learnt rule is."""

import numpy as np

from crowdsim.market.guarantee import Counts, Floats
from crowdsim.market.simulation.learner import Flags, Learner, whole_weights


def trial_errors(
    learner: Learner, noise: Floats, labels: Counts, trials: int, rng: np.random.Generator, *, weighted: bool = True
) -> Floats:
    """The error of the rule learnt in each trial. Items are drawn with replacement, and noise afresh each time."""
    noise, labels = noise[labels > 0], labels[labels > 0]
    weights = whole_weights(noise, labels) if weighted else np.ones(len(noise))
    return np.array([learner.learn(*_votes(learner.truth, noise, labels, weights, rng)).error for _ in range(trials)])


def _votes(
    truth: Flags, noise: Floats, labels: Counts, weights: Floats, rng: np.random.Generator
) -> tuple[Counts, Floats]:
    items = len(truth)
    if labels.sum() <= 4 * items * len(labels):
        rows = rng.integers(items, size=labels.sum())
        supplier = np.repeat(np.arange(len(labels)), labels)
        agreement = np.where(rng.random(len(rows)) < noise[supplier], -1, 1) * weights[supplier]
    else:  # with many labels to an item, it is quicker to draw each item's counts
        rows = np.arange(items)
        drawn = rng.multinomial(labels, np.full(items, 1 / items))
        agreement = weights @ (drawn - 2 * rng.binomial(drawn, noise[:, None]))
    return rows, np.where(truth[rows], agreement, -agreement)
