"""Weights in whole cells, so that a task's log-odds can be followed on a grid."""

from fractions import Fraction
from functools import lru_cache
from math import isqrt, log

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from crowdsim.theory.accuracies import Floats
from crowdsim.theory.population import Population

_WEAK, _WEAK_PER_CELL = 0.5, 0.1  # true log-odds; above both, a weight's two cells keep its one accuracy
_LARGEST_MULTIPLE = 12


def common_unit(sizes: Floats) -> float | None:
    """What all of these positive weights are small multiples of, if anything: log 3 for accuracies of 75% and 90%."""
    for multiple in range(1, _LARGEST_MULTIPLE + 1):
        cells = sizes / sizes.max() * multiple
        if np.allclose(cells, np.rint(cells), rtol=1e-9, atol=0):
            return float(sizes.max()) / multiple
    return None


def split_steps(population: Population, width: float) -> tuple[Floats, Floats]:
    """Steps of whole cells, and their chances. Each weight is split between two cells, so that its mean step stays.

    That alone would drown a weak worker's small drift in added variance. So each cell also gets the accuracy that its
    size deserves, in proportion to the worker's true log-odds, which keeps the variance and the calibration too.
    """
    size = np.abs(population.weights) / width
    log_odds = logit(population.accuracy) * np.sign(population.weights)
    cells = np.floor(size) + np.array([[0], [1]])
    gentle = (size > 0) & (np.abs(log_odds) < np.maximum(_WEAK, _WEAK_PER_CELL * size))
    slope = np.divide(log_odds, size, out=np.zeros_like(size), where=gentle)
    # The mean step of each size, up to a factor. The floor gives a guesser the limit, which is the square.
    below, wanted, above = (x * np.tanh(x * np.maximum(np.abs(slope), 1e-12) / 2) for x in (cells[0], size, cells[1]))
    upper_part = np.where(gentle, (wanted - below) / (above - below), size - cells[0])
    shares = population.share * np.array([1 - upper_part, upper_part])
    log_odds = log_odds + slope * (cells - size)
    return np.ravel([cells, -cells]), np.ravel([shares * expit(log_odds), shares * expit(-log_odds)])


def rounded_weights(population: Population, width: float, keep_ties: bool) -> NDArray[np.int64]:
    """Each weight in whole cells. Rounding the logarithms of primes keeps sums such as log 2 + log 3 = log 6 exact."""
    moves = np.rint(population.weights / width)
    if keep_ties:
        for kind, factors in _rational_odds(population).items():
            moves[kind] = sum(power * round(log(prime) / width) for prime, power in factors)
    # However slight a weight is, it decides a task whose other labels cancel.
    lost = moves * population.weights <= 0
    return np.where(lost, np.sign(population.weights), moves).astype(np.int64)


@lru_cache(maxsize=16)
def _rational_odds(population: Population) -> dict[int, list[tuple[int, int]]]:
    """The primes and powers in q / (1 - q), for each kind of worker whose believed accuracy q is a simple fraction."""
    found = {}
    for kind, believed in enumerate(population.believed.tolist()):
        odds = Fraction(believed).limit_denominator(10_000)
        if 0 < odds < 1 and abs(odds - believed) < 1e-12:
            right, wrong = odds.numerator, odds.denominator - odds.numerator
            found[kind] = [(prime, 1) for prime in _primes_in(right)] + [(prime, -1) for prime in _primes_in(wrong)]
    return found


def _primes_in(number: int) -> list[int]:
    for prime in range(2, isqrt(number) + 1):
        if number % prime == 0:
            return [prime, *_primes_in(number // prime)]
    return [number] if number > 1 else []
