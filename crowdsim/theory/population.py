"""Who gives the labels, and what the dispatcher believes of them (Manino et al. 2019, Eq 1, 4, 9 and 46)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln, logit

from crowdsim.theory.accuracies import HIGHEST, LOWEST, Accuracies, Floats, blend

_NO_WEIGHT = 1e-9
_SCORES_AT_ONCE = 500  # bounds the memory that a very long gold test takes


@dataclass(frozen=True, eq=False)
class Population:
    """Workers, sorted into the kinds that the dispatcher can tell apart: an accuracy, a test score or a group.

    Each array has one entry per kind. With the truth taken as +1, a label moves a task's log-odds up by the kind's
    weight when right and down by it when wrong: these are the `steps` of a random walk.
    """

    share: Floats
    accuracy: Floats  # the mean true accuracy, g
    believed: Floats  # q
    overlap: Floats  # the mean of m in Theorem 10, which needs each true accuracy and not only g
    true: Accuracies
    known: bool  # the dispatcher knows every true accuracy

    @cached_property
    def weights(self) -> Floats:
        weights = logit(self.believed)
        return np.where(np.abs(weights) < _NO_WEIGHT, 0.0, weights)

    @cached_property
    def steps(self) -> Floats:
        return np.concatenate([self.weights, -self.weights])

    @cached_property
    def chances(self) -> Floats:
        """The probability of each of `steps`."""
        return np.concatenate([self.share * self.accuracy, self.share * (1 - self.accuracy)])

    @cached_property
    def calibrated(self) -> bool:
        """Whether workers believed to have accuracy q have it on average."""
        _, belief = np.unique(self.weights.round(12), return_inverse=True)
        excess = self.share * (self.accuracy - self.believed) / (self.believed * (1 - self.believed))
        return bool(np.abs(np.bincount(belief, excess)).sum() < 1e-7)

    def mirrored(self) -> "Population":
        """The same workers with every answer reversed, so that a task is right exactly when it was wrong."""
        return replace(self, accuracy=1 - self.accuracy, known=False)


def known(accuracies: Accuracies) -> Population:
    """The dispatcher knows each worker's accuracy."""
    p = accuracies.values
    return Population(accuracies.masses, p, p, _overlap(p, p), accuracies, known=True)


def assumed(accuracies: Accuracies, believed: float) -> Population:
    """The dispatcher treats everyone as `believed` accurate."""
    q = np.clip([believed], LOWEST, HIGHEST)
    overlap = accuracies.masses @ _overlap(accuracies.values, q)
    return Population(np.ones(1), np.array([accuracies.mean]), q, np.array([overlap]), accuracies, known=False)


def tested(accuracies: Accuracies, trials: int, prior: tuple[float, float], pass_score: int = 0) -> Population:
    """The dispatcher knows a gold test's score, and those below `pass_score` are gone. Somebody must pass."""
    p = accuracies.values[:, None]
    scores = np.arange(pass_score, trials + 1)
    believed = np.clip((scores + prior[0]) / (trials + sum(prior)), LOWEST, HIGHEST)
    sums = []
    for start in range(0, len(scores), _SCORES_AT_ONCE):
        k, q = scores[start : start + _SCORES_AT_ONCE], believed[start : start + _SCORES_AT_ONCE]
        ways = gammaln(trials + 1) - gammaln(k + 1) - gammaln(trials - k + 1)
        joint = accuracies.masses[:, None] * np.exp(ways + k * np.log(p) + (trials - k) * np.log1p(-p))
        sums.append([joint.sum(0), (joint * p).sum(0), (joint * _overlap(p, q)).sum(0)])
    mass, right, overlap = np.concatenate(sums, axis=1)
    seen = mass > 1e-280  # rarer scores underflow; they keep their weight and get no share
    divisor = np.where(seen, mass, 1.0)
    passing = _passing(accuracies, trials, pass_score)
    return Population(
        share=np.where(seen, mass, 0.0) / mass.sum(),
        accuracy=np.clip(right / divisor, LOWEST, HIGHEST),
        believed=believed,
        overlap=overlap / divisor,
        true=Accuracies(accuracies.values, passing / passing.sum()),
        known=False,
    )


def pass_chance(accuracy: Floats, trials: int, pass_score: int) -> Floats:
    from scipy import stats  # slow to import, and seldom needed

    return stats.binom.sf(pass_score - 1, trials, accuracy)


def pass_rate(accuracies: Accuracies, trials: int, pass_score: int) -> float:
    """The share of workers who get at least `pass_score` of `trials` right."""
    return float(_passing(accuracies, trials, pass_score).sum())


def mixed(weights: Sequence[float], groups: Sequence[Population]) -> Population:
    """Each label comes from one of `groups`, chosen in proportion to `weights`."""
    present = [(weight, group) for weight, group in zip(weights, groups, strict=True) if weight > 0]
    share = np.concatenate([weight * group.share for weight, group in present])
    return Population(
        share=share / share.sum(),
        accuracy=np.concatenate([group.accuracy for _, group in present]),
        believed=np.concatenate([group.believed for _, group in present]),
        overlap=np.concatenate([group.overlap for _, group in present]),
        true=blend(weights, [group.true for group in groups]),
        known=all(group.known for _, group in present),
    )


def spread(accuracy: Floats) -> Floats:
    """r(p) of Eq 12: the factor by which one label from a known worker shrinks the bound on error."""
    return 2 * np.sqrt(accuracy * (1 - accuracy))


def _overlap(p: Floats, q: Floats) -> Floats:
    return np.minimum(p / q, (1 - p) / (1 - q)) * spread(q)


def _passing(accuracies: Accuracies, trials: int, pass_score: int) -> Floats:
    return accuracies.masses * pass_chance(accuracies.values, trials, pass_score)
