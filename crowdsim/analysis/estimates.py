"""Means with 95% intervals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

NORMAL_975 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """An end that cannot be computed is None."""

    mean: float
    low: float | None
    high: float | None

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        if self.low is None or self.high is None:
            return self
        return Estimate(self.mean, max(self.low, least), min(self.high, most))

    def times(self, factor: float) -> "Estimate":
        """For a factor above 0."""
        if self.low is None or self.high is None:
            return Estimate(self.mean * factor, None, None)
        return Estimate(self.mean * factor, self.low * factor, self.high * factor)


def student(values: Iterable[float]) -> Estimate | None:
    """Student's t over independent values. Those that are NaN, being undefined, are left out."""
    known = [float(value) for value in values if not math.isnan(value)]
    if not known:
        return None
    if len(known) == 1:
        return Estimate(known[0], None, None)
    if min(known) == max(known):
        return Estimate(known[0], known[0], known[0])
    count, mean = len(known), math.fsum(known) / len(known)
    variance = math.fsum((value - mean) ** 2 for value in known) / (count - 1)
    half = float(stdtrit(count - 1, 0.975)) * math.sqrt(variance / count)
    return Estimate(mean, mean - half, mean + half)


def wilson(hits: int, total: int) -> Estimate:
    """Wilson's (1927) score interval for a share of independent trials."""
    square = NORMAL_975**2
    centre = (hits + square / 2) / (total + square)
    half = NORMAL_975 * math.sqrt(hits * (total - hits) / total + square / 4) / (total + square)
    return Estimate(hits / total, centre - half if hits else 0.0, centre + half if hits < total else 1.0)


def share_of_tasks(hits: np.ndarray, totals: np.ndarray) -> Estimate | None:
    """The wider of Student's and Wilson's intervals, so that seeing no case never reads as 0 for certain.

    Wilson's alone would take tasks for independent, which one run's are not: a single run has no interval.
    """
    runs = student(hits[totals > 0] / totals[totals > 0])
    if runs is None or runs.low is None or runs.high is None:
        return runs
    pooled = wilson(int(hits.sum()), int(totals.sum()))
    assert pooled.low is not None and pooled.high is not None
    return Estimate(runs.mean, min(runs.low, pooled.low), max(runs.high, pooled.high)).within(0.0, 1.0)


def pooled_share(hits: np.ndarray, totals: np.ndarray) -> Estimate | None:
    """Like `share_of_tasks`, but every task weighs the same, for where a replication has only a few.

    Student's interval is then that of a ratio estimator (Cochran 1977, Sampling Techniques, section 6.4).
    """
    if not totals.any():
        return None
    pooled = wilson(int(hits.sum()), int(totals.sum()))
    if len(totals) == 1:
        return Estimate(pooled.mean, None, None)
    residuals = (hits - pooled.mean * totals) / totals.mean()
    half = float(stdtrit(len(totals) - 1, 0.975) * residuals.std(ddof=1)) / math.sqrt(len(totals))
    assert pooled.low is not None and pooled.high is not None
    low, high = min(pooled.mean - half, pooled.low), max(pooled.mean + half, pooled.high)
    return Estimate(pooled.mean, low, high).within(0.0, 1.0)
