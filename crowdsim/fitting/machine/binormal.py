"""Scores of any scale, put on the simulator's: a negative task scores u and a positive one d - s u, with u normal.

Only the order of the scores is used, as in the binormal model of ROC analysis.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from crowdsim.analysis.estimates import NORMAL_975, Estimate
from crowdsim.fitting.recorded import Floats, Indices

_ROUNDS = 30
_SPREADS = (0.3, 3.0)
_HIGHEST_AUC = 0.999


@dataclass(frozen=True)
class Binormal:
    separation: float  # d
    spread: float  # s

    @property
    def auc(self) -> float:
        return float(special.ndtr(self.separation / np.hypot(1, self.spread)))

    def score_at(self, percentile: Floats, prevalence: float) -> Floats:
        """The score that this share of all tasks lies below."""
        scores = np.linspace(-5 * max(1, self.spread), self.separation + 5 * max(1, self.spread), 4000)
        positives = special.ndtr((scores - self.separation) / self.spread)
        return np.interp(percentile, (1 - prevalence) * special.ndtr(scores) + prevalence * positives, scores)

    def misleadingness(self, score: Floats, truth: Indices) -> Floats:
        """The u of a task with this score: the higher it is, the further the score points the wrong way."""
        return np.where(truth == 1, (self.separation - score) / self.spread, score)


def percentiles(scores: Floats) -> Floats:
    """Each score's place among them all, between 0 and 1. Ties are broken at random, as a threshold would have to."""
    order = np.lexsort((np.random.default_rng(0).random(len(scores)), scores))
    return (np.argsort(order) + 0.5) / len(scores)


def fit_binormal(percentile: Floats, truth: Indices) -> Binormal:
    """Place the tasks on the curve's scale, measure the two classes there, and repeat."""
    curve = Binormal(1.0, 1.0)
    for _ in range(_ROUNDS):
        scores = curve.score_at(percentile, float(truth.mean()))
        negatives, positives = scores[truth == 0], scores[truth == 1]
        spread = float(np.clip(positives.std() / negatives.std(), *_SPREADS))
        separation = (positives.mean() - negatives.mean()) / negatives.std()
        widest = special.ndtri(_HIGHEST_AUC) * np.hypot(1, spread)
        curve = Binormal(float(np.clip(separation, 0.05, widest)), spread)
    return curve


def counted_auc(percentile: Floats, truth: Indices) -> Estimate:
    """The share of pairs in which the positive task scores higher, with the interval of DeLong et al. (1988)."""
    negatives, positives = np.sort(percentile[truth == 0]), np.sort(percentile[truth == 1])
    beaten = np.searchsorted(negatives, positives) / len(negatives)
    beaten_by = 1 - np.searchsorted(positives, negatives) / len(positives)
    margin = NORMAL_975 * np.sqrt(beaten.var(ddof=1) / len(positives) + beaten_by.var(ddof=1) / len(negatives))
    auc = float(beaten.mean())
    return Estimate(auc, auc - float(margin), auc + float(margin)).within(0, 1)
