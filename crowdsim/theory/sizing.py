"""The inverse of the error curves: how many labels per task a target error needs."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from math import log

from scipy.optimize import brentq

from crowdsim.theory.bounds import log_bound
from crowdsim.theory.population import Population
from crowdsim.theory.uni import uni_log_error
from crowdsim.theory.us import us_curve

MOST_LABELS = 100_000  # per task; beyond it the exact curves' grids are too coarse to trust
_SEARCH_CELLS, _SEARCH_STATES = 2**17, 3_000
_TRIED_IN_TURN = 12  # with wrong weights one more label can do harm, so the smallest numbers are not bisected
_ROUND_OFF = 2e-4  # the grid's precision: a target that is met exactly must not cost one more label


@dataclass(frozen=True)
class LabelsNeeded:
    """Labels per task. Each is None when `MOST_LABELS` are not enough."""

    necessary: float | None  # a lower bound shows that fewer cannot do
    exact: float | None
    sufficient: float | None  # an upper bound shows that this many will do


def uni_labels_needed(population: Population, error: float) -> LabelsNeeded:
    """Whole numbers, since every task gets the same: also the size of an ensemble of independent classifiers."""

    def fewest(log_error: Callable[[int], float], start: int = 0, slack: float = 0.0) -> int | None:
        def reached(labels: int) -> bool:
            # Only a few labels can meet a target exactly. Among thousands, the slack would be worth several.
            return log_error(labels) <= log(error) + 1e-12 + (slack if labels <= _TRIED_IN_TURN else 0.0)

        low = high = start
        while not reached(high):
            if high == MOST_LABELS:
                return None
            low, high = high + 1, min(high + 1 if high < _TRIED_IN_TURN else 2 * high, MOST_LABELS)
        return bisect_left(range(high), True, low, key=reached)

    necessary = fewest(_tightest(max, population, "thm3_lower", "thm10_lower", "any_policy_lower"))
    if necessary is None:
        return LabelsNeeded(None, None, None)
    exact = fewest(lambda labels: uni_log_error(population, labels, _SEARCH_CELLS), necessary, _ROUND_OFF)
    sufficient = fewest(_tightest(min, population, "thm1_upper", "thm8_upper", "thm9_halved_upper"))
    return LabelsNeeded(necessary, exact, sufficient)


def us_labels_needed(population: Population, error: float) -> LabelsNeeded:
    """Averages over tasks, since hard tasks get more labels than easy ones."""

    def fewest(log_error: Callable[[float], float], most: float = MOST_LABELS) -> float | None:
        if log_error(0.0) <= log(error):
            return 0.0
        if log_error(most) > log(error):
            return None
        return float(brentq(lambda labels: log_error(labels) - log(error), 0.0, most))

    necessary = fewest(_tightest(max, population, "any_policy_lower"))
    if necessary is None:
        return LabelsNeeded(None, None, None)
    sufficient = fewest(_tightest(min, population, "us_upper_corrected"))
    most = MOST_LABELS if sufficient is None else 1.01 * sufficient
    exact = fewest(us_curve(population, most, _SEARCH_STATES).log_error, most)
    # Where a curve touches its bound, the grid's round-off must not put it on the wrong side.
    return LabelsNeeded(necessary, None if exact is None else max(exact, necessary), sufficient)


def _tightest(choose: Callable[..., float], population: Population, *keys: str) -> Callable[[float], float]:
    def log_error(labels: float) -> float:
        values = (log_bound(key, population, labels) for key in keys)
        return choose((value for value in values if value is not None), default=0.0)

    return log_error
