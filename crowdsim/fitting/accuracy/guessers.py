"""People who barely look at a task do not find it hard, so their errors go together less than the others' do.

One correlation for both kinds is then too low for the careful people, whose labels decide a weighted vote.
"""

from dataclasses import replace

import numpy as np
from scipy import optimize

from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.likelihood import Difficulty, Likelihood
from crowdsim.fitting.recorded import Floats, Labels

_FEWEST_LABELS = 0.05  # of all, from either kind
_LABELS_LOOKED_AT = 20_000
_BEYOND_CHANCE = 5.4  # in log-likelihood: Wilks's test at 0.1%
_CORRELATIONS = (0.001, 0.95)


def informedness(rates: Floats) -> Floats:
    """Sensitivity + specificity - 1, which is 0 for any way of guessing and 1 for no error (Youden 1950)."""
    return rates.sum(axis=-1) - 1


def with_guessers_apart(labels: Labels, pooled: Parameters) -> Parameters:
    """Give those under half the average informedness a correlation of their own, if it is clearly the lower."""
    skill = informedness(pooled.rates)
    guesses = skill < np.average(skill, weights=labels.per_worker) / 2
    if not pooled.correlation or not _FEWEST_LABELS < guesses[labels.worker].mean() < 1 - _FEWEST_LABELS:
        return pooled
    sample = labels.sample(_LABELS_LOOKED_AT, np.random.default_rng(0))
    likelihood = Likelihood(sample, Difficulty.for_labels_per_task(np.quantile(sample.per_task, 0.9)))

    def loss(of_careful: float, of_guessers: float) -> float:
        correlations = np.where(guesses, of_guessers, of_careful)[:, None]
        return -likelihood.at(pooled.rates, pooled.prevalence, correlations).log_likelihood

    together = optimize.minimize_scalar(lambda both: loss(both, both), bounds=_CORRELATIONS, options={"xatol": 1e-3})
    apart = optimize.minimize(lambda each: loss(*each), [together.x] * 2, bounds=[_CORRELATIONS] * 2, tol=1e-6)
    of_careful, of_guessers = apart.x
    if together.fun - apart.fun < _BEYOND_CHANCE or of_guessers > of_careful:
        return pooled
    # Taking the rates as known overstates a correlation, by about as much here as it does for the pooled one.
    correlation = max(of_careful - max(together.x - pooled.correlation, 0), pooled.correlation)
    return replace(pooled, correlation=float(correlation), shared=np.where(guesses, of_guessers / of_careful, 1.0))
