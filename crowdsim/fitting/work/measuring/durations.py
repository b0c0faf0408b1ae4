"""The distributions of service, time away and patience, each in the simplest form that fits."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import stats

from crowdsim.fitting.work.log import Flags, Floats
from crowdsim.scenario.values.distributions import (
    Distribution,
    Empirical,
    Exponential,
    Fixed,
    Gamma,
    Lognormal,
    Mixture,
    Uniform,
)

_CLOSE = 0.03  # between two cumulative distributions
_SLICES = 40
_BINS = 80
_EM_STEPS = 500
_PIECES = (0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.97)  # of the tasks that were abandoned


@dataclass(frozen=True)
class Measured:
    """A distribution of seconds, and how many cases it rests on."""

    law: Distribution
    cases: int


def service_time(times: Floats) -> Measured:
    """Keep the mean, and use a named distribution if one is as near as chance allows, or within three points."""
    mean, sd = float(times.mean()), float(times.std())
    if sd <= 0.01 * mean:
        return Measured(Fixed(mean), len(times))
    lognormal, gamma = Lognormal(mean, sd), Gamma(mean, sd)
    candidates: dict[Distribution, stats.rv_continuous] = {
        Exponential(mean): stats.expon(scale=mean),
        lognormal: stats.lognorm(lognormal.log_sd, scale=np.exp(lognormal.log_mean)),
        gamma: stats.gamma(gamma.shape, scale=gamma.scale),
    }
    shares = (np.arange(100) + 0.5) / 100
    gaps = {law: np.abs(curve.cdf(np.quantile(times, shares)) - shares).max() for law, curve in candidates.items()}
    allowed = max(_CLOSE, 1.36 / np.sqrt(len(times)))  # Kolmogorov's 5% point
    if gaps[Exponential(mean)] <= allowed and abs(sd / mean - 1) < 0.1:
        return Measured(Exponential(mean), len(times))
    best = min(gaps, key=gaps.__getitem__)
    if gaps[best] > allowed:
        best = _slices(np.sort(times), np.ones(len(times)), _SLICES)
    return Measured(best, len(times))


def time_away(least: Floats, most: Floats) -> Measured:
    """Estimate a time that is often known only to lie between two others (Turnbull 1976), on a grid of lengths."""
    if not most.any():
        return Measured(Fixed(0), len(most))
    edges = np.append(0, np.geomspace(most.max() / 1e4, most.max() * 1.001, _BINS))
    lowest, highest = np.searchsorted(edges, least), np.searchsorted(edges, most)
    # A bin stands for the mean of the times that are known to lie in it, or else its middle. The first is no time.
    is_exact = lowest == highest
    known = np.bincount(highest[is_exact], minlength=len(edges))
    means = np.bincount(highest[is_exact], most[is_exact], len(edges)) / np.maximum(known, 1)
    values = np.where(known > 0, means, np.append(0, (edges[:-1] + edges[1:]) / 2))

    spans, counts = np.unique(lowest * len(edges) + highest, return_counts=True)
    first, last = np.divmod(spans, len(edges))
    bins = np.arange(len(edges))
    may_lie_in = ((first[:, None] <= bins) & (bins <= last[:, None])).astype(float)
    mass = np.full(len(bins), 1 / len(bins))
    for _ in range(_EM_STEPS):
        mass *= (counts / (may_lie_in @ mass)) @ may_lie_in / len(most)
    return Measured(_slices(values, mass, _SLICES // 2), len(most))


def patience(wait: Floats, abandoned: Flags) -> Measured | None:
    """Estimate how long tasks would wait (Kaplan and Meier 1958). A task that was begun had at least that much.

    It is exponential if that fits. Otherwise it is a table of how many leave between one time and the next.
    """
    leavers, known = int(abandoned.sum()), ~np.isnan(wait)
    if not leavers or not np.nansum(wait):
        return None
    # The tasks that do not say when they left are taken to have waited as long as the others who waited.
    exposure = np.nansum(wait) + np.sum(abandoned & ~known) * wait[wait > 0].mean()
    steady = Exponential(float(exposure / leavers))
    gave_up = wait[abandoned & known]
    if len(gave_up) < 0.9 * leavers:
        return Measured(steady, leavers)

    edges = np.unique(np.quantile(gave_up, _PIECES, method="lower"))
    curve = stats.ecdf(stats.CensoredData.right_censored(wait[known], ~abandoned[known])).cdf
    gone = curve.evaluate(edges)
    chance = 2.5 / np.sqrt(np.searchsorted(np.sort(gave_up), edges, side="right"))
    if np.all(np.abs(-np.expm1(-edges / steady.mean) / gone - 1) <= np.maximum(chance, 0.05)):
        return Measured(steady, leavers)
    # Beyond the last edge, tasks go on leaving at the rate that was seen there. Two pieces stand for that exponential.
    further = max(np.nansum(np.maximum(wait - edges[-1], 0)) / max(np.sum(gave_up > edges[-1]), 1), 1)
    ends = [0, *edges, edges[-1] + further / 2, edges[-1] + 2.5 * further]
    weights = np.diff([0, *gone, 1 - (1 - gone[-1]) * np.exp(-0.5), 1])
    parts = [Uniform(float(low), float(high)) if high > low else Fixed(0) for low, high in pairwise(ends)]
    kept = np.flatnonzero(weights > 0)
    return Measured(Mixture(tuple(weights[kept].tolist()), tuple(parts[place] for place in kept)), leavers)


def _slices(values: Floats, mass: Floats, count: int) -> Empirical:
    """Cut ordered values into equally likely slices, and give the mean of each. So the whole keeps its mean."""
    reached, total = np.append(0, np.cumsum(mass)), np.append(0, np.cumsum(mass * values))
    at_cuts = np.interp(np.linspace(0, reached[-1], count + 1), reached, total)
    return Empirical(tuple(np.round(np.diff(at_cuts) * count / reached[-1], 3).tolist()))
