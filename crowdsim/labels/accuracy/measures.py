"""The fitted accuracies, with their intervals."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from crowdsim.analysis.estimates import NORMAL_975, Estimate
from crowdsim.labels.accuracy.dawid_skene import Parameters, dawid_skene
from crowdsim.labels.accuracy.likelihood import Difficulty, Likelihood
from crowdsim.labels.accuracy.shrinkage import MOST_SHARING, Posterior
from crowdsim.labels.accuracy.uncertainty import standard_errors
from crowdsim.labels.recorded import Floats, Indices, Labels

MOST_PEOPLE = 3000
"""Beyond this many, the least busy share one pair of rates: it bounds the memory, and they have few labels each."""


@dataclass(frozen=True, eq=False)
class Accuracy:
    parameters: Parameters
    prevalence: Estimate
    sensitivity: Estimate  # over all labels, so that a busy person counts for more
    specificity: Estimate
    correlation: Estimate | None  # None if it was not estimated
    lows: Floats  # of each person's rates; NaN for those who share theirs
    highs: Floats
    log_likelihood: float


def best_guess(labels: Labels, plain: bool = False) -> Parameters:
    """The values alone, which is quicker."""
    if plain:
        return dawid_skene(labels)
    merged, slot = _merge_least_busy(labels)
    parameters = Posterior(merged, _shows_correlation(labels)).maximise().parameters
    return replace(parameters, rates=parameters.rates[slot])


def measure_accuracy(labels: Labels, plain: bool) -> Accuracy:
    """`plain` is Dawid and Skene's own estimate. Its rates can be exactly 0 or 1, where curvature says nothing, so its
    intervals are those of the shrunk fit without correlation, stretched to hold it."""
    merged, slot = _merge_least_busy(labels)
    posterior = Posterior(merged, correlated=not plain and _shows_correlation(labels))
    point = posterior.maximise()
    errors, shrunk = standard_errors(posterior, point), point.parameters
    fitted = dawid_skene(merged) if plain else shrunk
    either_side = np.array([-NORMAL_975, NORMAL_975])

    weights = merged.per_worker / len(merged)
    centres = special.ndtri(weights @ shrunk.rates)
    specificity, sensitivity = (
        _holding(mean, special.ndtr(centre + either_side * error))
        for mean, centre, error in zip(weights @ fitted.rates, centres, errors.overall, strict=True)
    )
    sharing = np.clip(point.sharing + either_side * errors.sharing, 0, MOST_SHARING)
    alone = np.where(np.bincount(slot) == 1, 1.0, np.nan)[:, None]
    lows = np.minimum(special.ndtr(point.probit - NORMAL_975 * errors.probit), fitted.rates) * alone
    highs = np.maximum(special.ndtr(point.probit + NORMAL_975 * errors.probit), fitted.rates) * alone
    likelihood = Likelihood(merged, Difficulty.for_labels_per_task(labels.per_task.max()))
    return Accuracy(
        replace(fitted, rates=fitted.rates[slot]),
        _holding(fitted.prevalence, special.expit(point.log_odds + either_side * errors.log_odds)),
        sensitivity,
        specificity,
        _holding(fitted.correlation, -np.expm1(-sharing)) if posterior.correlated else None,
        lows[slot],
        highs[slot],
        likelihood.at(fitted.rates, fitted.prevalence, fitted.correlation).log_likelihood,
    )


def _holding(value: float, ends: Floats) -> Estimate:
    return Estimate(float(value), float(min(ends[0], value)), float(max(ends[1], value)))


def _shows_correlation(labels: Labels) -> bool:
    return bool(labels.per_task.max() > 1)


def _merge_least_busy(labels: Labels) -> tuple[Labels, Indices]:
    """The labels with at most MOST_PEOPLE + 1 people, and who each original person now is."""
    if labels.workers <= MOST_PEOPLE:
        return labels, np.arange(labels.workers)
    slot = np.full(labels.workers, MOST_PEOPLE)
    slot[np.argsort(-labels.per_worker, kind="stable")[:MOST_PEOPLE]] = np.arange(MOST_PEOPLE)
    return replace(labels, worker=slot[labels.worker], workers=MOST_PEOPLE + 1), slot
