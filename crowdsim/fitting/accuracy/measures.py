"""The fitted accuracies, with their intervals."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from crowdsim.analysis.estimates import NORMAL_975, Estimate
from crowdsim.fitting.accuracy.dawid_skene import Parameters, dawid_skene
from crowdsim.fitting.accuracy.guessers import with_guessers_apart
from crowdsim.fitting.accuracy.likelihood import Difficulty, Likelihood
from crowdsim.fitting.accuracy.shrinkage import Posterior
from crowdsim.fitting.accuracy.uncertainty import correlation_ends, standard_errors
from crowdsim.fitting.recorded import Floats, Indices, Labels

MOST_PEOPLE = 3000
"""Beyond this many, the least busy share one pair of rates: it bounds the memory, and they have few labels each."""


@dataclass(frozen=True, eq=False)
class Accuracy:
    parameters: Parameters
    prevalence: Estimate
    sensitivity: Estimate  # over all labels, so that a busy person counts for more
    specificity: Estimate
    correlation: Estimate | None  # over everyone; None if it was not estimated
    lows: Floats  # of each person's rates; NaN for those who share theirs
    highs: Floats
    log_likelihood: float


def best_guess(labels: Labels, plain: bool = False) -> Parameters:
    """The values alone, which is quicker."""
    if plain:
        return dawid_skene(labels)
    merged, slot = _merge_least_busy(labels)
    parameters = Posterior(merged, labels.shows_agreement).maximise().parameters
    return replace(parameters, rates=parameters.rates[slot])


def measure_accuracy(labels: Labels, plain: bool) -> Accuracy:
    """`plain` is Dawid and Skene's own estimate. Its rates can be exactly 0 or 1, where curvature says nothing, so its
    intervals are those of the shrunk fit without correlation, stretched to hold it."""
    merged, slot = _merge_least_busy(labels)
    posterior = Posterior(merged, correlated=not plain and labels.shows_agreement)
    point = posterior.maximise()
    errors, shrunk = standard_errors(posterior, point), point.parameters
    fitted = dawid_skene(merged) if plain else shrunk
    either_side = np.array([-NORMAL_975, NORMAL_975])
    # Whatever fits at an end of the correlation's interval is plausible, so every interval is stretched to hold it.
    ends = correlation_ends(posterior, point, errors.sharing) if posterior.correlated else []
    plausible = [fitted, *(end.parameters for end in ends)]
    rates = np.array([each.rates for each in plausible])

    weights = merged.per_worker / len(merged)
    centres = special.ndtri(weights @ shrunk.rates)
    specificity, sensitivity = (
        _holding(*means, *special.ndtr(centre + either_side * error))
        for means, centre, error in zip((weights @ rates).T, centres, errors.overall, strict=True)
    )
    prevalences = special.expit(point.log_odds + either_side * errors.log_odds)
    alone = np.where(np.bincount(slot) == 1, 1.0, np.nan)[:, None]
    lows = np.minimum(special.ndtr(point.probit - NORMAL_975 * errors.probit), rates.min(axis=0)) * alone
    highs = np.maximum(special.ndtr(point.probit + NORMAL_975 * errors.probit), rates.max(axis=0)) * alone
    likelihood = Likelihood(merged, Difficulty.for_labels_per_task(labels.per_task.max()))
    return Accuracy(
        with_guessers_apart(labels, replace(fitted, rates=fitted.rates[slot])),
        _holding(*(each.prevalence for each in plausible), *prevalences),
        sensitivity,
        specificity,
        _holding(*(each.correlation for each in plausible)) if ends else None,
        lows[slot],
        highs[slot],
        likelihood.at(fitted.rates, fitted.prevalence, fitted.correlation).log_likelihood,
    )


def _holding(value: float, *others: float) -> Estimate:
    return Estimate(float(value), float(min(value, *others)), float(max(value, *others)))


def _merge_least_busy(labels: Labels) -> tuple[Labels, Indices]:
    """The labels with at most MOST_PEOPLE + 1 people, and who each original person now is."""
    if labels.workers <= MOST_PEOPLE:
        return labels, np.arange(labels.workers)
    slot = np.full(labels.workers, MOST_PEOPLE)
    slot[np.argsort(-labels.per_worker, kind="stable")[:MOST_PEOPLE]] = np.arange(MOST_PEOPLE)
    return replace(labels, worker=slot[labels.worker], workers=MOST_PEOPLE + 1), slot
