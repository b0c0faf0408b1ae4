"""The constants that set how fast error falls as labels are added. Equations are those of Manino et al. (2019)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import logit, logsumexp

from crowdsim.theory.accuracies import Floats
from crowdsim.theory.population import Population

# The labels of one task: each population with the number of labels that it gives. Fixed workers give one each.
Panel = Sequence[tuple[Population, int]]


@dataclass(frozen=True)
class Constants:
    """With s one label's step in log-odds. The last four are None when labels do not, on average, help."""

    c_uni: float  # -log E[exp(-s/2)], Eq 42 and 66
    c_ada: float  # E[s], Eq 43 and 67
    mean_abs_step: float  # E|s|, Eq 63
    c_info: float  # the most that one label can tell, whatever the dispatcher believes
    kappa: float | None  # a bound on the mean overshoot of a threshold (Lorden 1970, Theorem 1)
    theta: float | None  # the positive root of E[exp(-theta s)] = 1
    rate_uni: float | None  # the true exponential rate of error under UNI
    rate_us: float | None  # and under US


@lru_cache(maxsize=16)
def constants(population: Population) -> Constants:
    steps, chances = population.steps, population.chances
    c_ada = drift(population)
    c_uni = 0.0 - log_moment(population, 0.5)
    mean_abs_step = float(chances @ np.abs(steps))
    c_info = float(population.share @ ((2 * population.accuracy - 1) * logit(population.accuracy)))
    if c_ada <= 0:
        if population.calibrated:  # everyone guesses, and the dispatcher knows it
            return Constants(0.0, 0.0, mean_abs_step, c_info, kappa=0.0, theta=1.0, rate_uni=0.0, rate_us=0.0)
        return Constants(c_uni, c_ada, mean_abs_step, c_info, None, None, None, None)
    kappa = min(float(np.abs(steps).max()), float(chances @ np.maximum(steps, 0) ** 2) / c_ada)
    tilt = best_tilt([(population, 1)])
    # Dividing by t removes the root at 0.
    theta = 1.0 if population.calibrated else _root(lambda t: log_moment(population, t) / t if t else -c_ada)
    return Constants(c_uni, c_ada, mean_abs_step, c_info, kappa, theta, -log_moment(population, tilt), theta * c_ada)


def rate_ratio(population: Population) -> float | None:
    """How many times faster US lowers log error than UNI, in the long run: at least 2 by Theorems 7 and 13."""
    found = constants(population)
    return found.rate_us / found.rate_uni if found.rate_us and found.rate_uni else None


def drift(population: Population) -> float:
    """E[s], with round-off around zero removed."""
    mean = float(population.share @ ((2 * population.accuracy - 1) * population.weights))
    return mean if abs(mean) > 1e-10 * float(population.share @ np.abs(population.weights)) else 0.0


@lru_cache(maxsize=64)
def log_moment(population: Population, tilt: float) -> float:
    """log E[exp(-tilt s)]."""
    exponents = -tilt * population.steps
    if np.abs(exponents).max() < 1:  # near-guessers: the sum is so close to 1 that its logarithm would be noise
        return float(np.log1p(population.chances @ np.expm1(exponents)))
    return float(logsumexp(_log_chances(population) + exponents))


def tilted_chances(population: Population, tilt: float) -> Floats:
    """The steps' probabilities, reweighted by exp(-tilt s) towards the walks that end in error."""
    return np.exp(_log_chances(population) - tilt * population.steps - log_moment(population, tilt))


def best_tilt(panel: Panel) -> float:
    """The t >= 0 that minimises E[exp(-t z)] for a task's log-odds z. Tilted by it, z has mean zero."""

    def slope(tilt: float) -> float:
        return -sum(labels * float(tilted_chances(group, tilt) @ group.steps) for group, labels in panel)

    if all(group.calibrated for group, _ in panel):
        return 0.5
    return _root(slope) if slope(0.0) < 0 else 0.0


def _log_chances(population: Population) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(population.chances)


def _root(rising: Callable[[float], float]) -> float:
    """Where a function that is negative at 0 and then grows crosses zero."""
    from scipy.optimize import brentq  # slow to import, and a worker process never needs it

    high = 1.0
    while rising(high) < 0:
        high *= 2
    return float(brentq(rising, 0.0, high, xtol=1e-14))
