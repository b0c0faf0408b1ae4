"""The `machine` of a scenario, from the scores of the tasks whose truth is known."""

from dataclasses import astuple, dataclass
from functools import cache

import numpy as np
from scipy import special

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.likelihood import Difficulty, log_sum
from crowdsim.fitting.machine.binormal import Binormal, counted_auc, fit_binormal, percentiles
from crowdsim.fitting.profile_likelihood import Curve, around, peak
from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels

FEWEST_OF_A_CLASS = 10
HARDNESS = Difficulty.spaced(0.1)
"""Fine enough for a machine that all but pins a task's hardness down."""

_HIGHEST_CORRELATION = 0.98
_MOST_LABELS = 20_000


@dataclass(frozen=True)
class Machine:
    curve: Binormal
    auc: Estimate  # as counted, which the curve's is close to
    correlation: Estimate
    people_correlation: Estimate | None  # only where the labels alone could not show it
    tasks: int


def scored(labels: Labels) -> Labels | None:
    """The tasks that have a truth and a score, or None if there are too few of either class."""
    if labels.score is None:
        return None
    usable = labels.of_tasks(np.flatnonzero((labels.truth != UNKNOWN) & ~np.isnan(labels.score)))
    return usable if np.bincount(usable.truth, minlength=2).min() >= FEWEST_OF_A_CLASS else None


def measure_machine(labels: Labels, people: Parameters, plain: bool) -> Machine:
    """Fit the curve, and then the correlation under which the scores best explain which labels were wrong.

    `labels` are `scored`. With one label a task, only the product of the people's correlation and the machine's shows,
    so the two are taken to be equal.
    """
    assert labels.score is not None
    percentile = percentiles(labels.score)
    curve, auc = fit_binormal(percentile, labels.truth), counted_auc(percentile, labels.truth)
    if plain:
        return Machine(curve, auc, Estimate(0.0, 0.0, 0.0), None, labels.tasks)
    misleading = curve.misleadingness(curve.score_at(percentile, float(labels.truth.mean())), labels.truth)
    tasks = np.sort(labels.first_of(np.random.default_rng(0).permutation(labels.tasks), _MOST_LABELS))
    sample, misleading = labels.of_tasks(tasks), misleading[tasks]

    if labels.shows_agreement or people.correlation:
        chances = _chances_of_labels(sample, people, people.correlations)
        correlation = _likeliest(lambda own: _log_likelihood(chances, misleading, own))
        return Machine(curve, auc, correlation, None, labels.tasks)

    def if_equal(both: float) -> float:
        return _log_likelihood(_chances_of_labels(sample, people, np.full(labels.workers, both)), misleading, both)

    correlation = _likeliest(if_equal)
    return Machine(curve, auc, correlation, correlation, labels.tasks)


def margins_of_labels(labels: Labels, people: Parameters, correlations: Floats) -> Floats:
    """The probit of the chance that each label is right, indexed [label, hardness]."""
    rates = np.clip(people.rates[labels.worker, labels.truth[labels.task]], 1e-9, 1 - 1e-9)
    return HARDNESS.margins(special.ndtri(rates), correlations[labels.worker])


def _chances_of_labels(labels: Labels, people: Parameters, correlations: Floats) -> Floats:
    """The log of the chance of a task's recorded labels, indexed [task, hardness]."""
    signs = np.where(labels.label == labels.truth[labels.task], 1, -1)[:, None]
    return labels.summed_by_task(special.log_ndtr(signs * margins_of_labels(labels, people, correlations)))


def _log_likelihood(chances: Floats, misleading: Floats, correlation: float) -> float:
    """Given u = sqrt(c) T + sqrt(1 - c) E, the hardness T is normal around sqrt(c) u, with variance 1 - c."""
    apart = HARDNESS.nodes - np.sqrt(correlation) * misleading[:, None]
    weights = -(apart**2) / (2 * (1 - correlation))
    return float(np.sum(log_sum(chances + weights) - log_sum(weights)))


def _likeliest(curve: Curve) -> Estimate:
    """Give the correlation and its interval, to the two decimals that the scenario holds."""
    curve = cache(curve)
    found = around(curve, peak(curve, _HIGHEST_CORRELATION), _HIGHEST_CORRELATION)
    return Estimate(*(round(value, 2) for value in astuple(found)))
