"""Which answer leads, and how wrong it is to decide for it."""

import numpy as np

from crowdsim.fitting.recorded import UNKNOWN, Floats, Indices


def leaders(votes: Indices) -> Indices:
    """Give the answer with the most votes in each row, or UNKNOWN at a tie."""
    is_alone = (votes == votes.max(axis=1, keepdims=True)).sum(axis=1) == 1
    return np.where(is_alone, votes.argmax(axis=1), UNKNOWN)


def wrongness(support: Floats, truth: Indices) -> Floats:
    """Give the chance that the best supported answer is wrong, where a coin picks among equals."""
    leads = support >= support.max(axis=1, keepdims=True) - 1e-9
    return 1 - leads[np.arange(len(truth)), truth] / leads.sum(axis=1)
