"""The exact error of uncertainty sampling with endless tasks and no collisions, as a natural logarithm.

US raises one threshold on |log-odds| for all tasks, and a task rests where it first reaches it. Each threshold thus
gives a mean number of labels and an error. Between two thresholds a growing share of the tasks has moved on to the
next, so the curve joins those points with straight lines in the error itself.
"""

from dataclasses import dataclass
from math import ceil, exp, inf, log, log1p, sqrt

import numpy as np

from crowdsim.theory.accuracies import Floats
from crowdsim.theory.constants import constants, drift
from crowdsim.theory.grid import common_unit, rounded_weights, split_steps
from crowdsim.theory.population import Population

FINE_STATES, COARSE_STATES = 10_000, 1_500
_DEEPEST = 100.0  # thresholds are solved down to an error near exp(-100); beyond, the curve has long been regular
_ROUNDING = 0.01  # of log error, if every weight's rounding told in full and the same way


@dataclass(frozen=True, eq=False)
class UsCurve:
    labels: Floats
    errors: Floats
    period: float = inf  # beyond the last point the curve repeats itself, this many labels later,
    fall: float = 0.0  # and this much lower in log error
    mirrored: bool = False  # `errors` are those of the mirrored population

    def log_error(self, labels_per_task: float) -> float:
        repeats = max(0, ceil((labels_per_task - self.labels[-1]) / self.period))
        within = labels_per_task - repeats * self.period if repeats else labels_per_task
        log_error = log(np.interp(within, self.labels, self.errors)) - repeats * self.fall
        return log1p(-exp(log_error)) if self.mirrored else log_error


def us_log_error(population: Population, labels_per_task: float, states: int = FINE_STATES) -> float:
    return us_curve(population, labels_per_task, states).log_error(labels_per_task)


def us_curve(population: Population, most_labels: float, states: int = FINE_STATES) -> UsCurve:
    """The curve from 0 to `most_labels` labels per task. `states` sets the grid's precision."""
    steps, chances = population.steps, population.chances
    mean_square = float(chances @ steps**2)
    if not mean_square or not most_labels:
        return UsCurve(np.zeros(1), np.full(1, 0.5))
    mean = drift(population)
    if mean < 0:
        curve = us_curve(population.mirrored(), most_labels, states)
        return UsCurve(curve.labels, curve.errors, curve.period, curve.fall, mirrored=True)

    theta = constants(population).theta or 0.0
    sizes, size_of = np.unique(np.abs(steps).round(12), return_inverse=True)
    main_step = float(np.abs(steps)[size_of == np.bincount(size_of, chances * steps**2).argmax()][0])
    # By Wald's identities, no threshold above this is reached in `most_labels` labels.
    threshold = mean * most_labels + sqrt(mean_square * most_labels)
    if theta:
        threshold = min(threshold, max(_DEEPEST / theta, 2 * main_step))
    width = common_unit(sizes[sizes > 0])
    if width is None:
        # A split between two cells can add variance, an error in the exponent that grows with the threshold.
        unbiased = sqrt(mean_square * 60 / states / max(theta * threshold, 1.0))
        width = max(min(2 * threshold / states, unbiased), threshold / (3 * states))
        width = main_step / ceil(main_step / width) if main_step > width else width
    grid = _on_grid(population, width, _ROUNDING / theta / most_labels if theta else 0.0)
    labels, errors = _solve(*grid, ceil(threshold / width) + 1, most_labels)
    return UsCurve(labels, errors, main_step / mean, theta * main_step) if mean else UsCurve(labels, errors)


def _on_grid(population: Population, width: float, tolerance: float) -> tuple[Floats, Floats]:
    """Steps of whole cells, and their chances. Rounding may move the mean weight by `tolerance` at most."""
    if not population.calibrated:
        # A split parts tasks that tie, which with wrong weights changes the error.
        moves = rounded_weights(population, width, keep_ties=True)
        if population.share @ np.abs(moves * width - population.weights) < tolerance:
            return np.concatenate([moves, -moves]).astype(float), population.chances
    return split_steps(population, width)


def _solve(steps: Floats, chances: Floats, thresholds: int, most_labels: float) -> tuple[Floats, Floats]:
    """Mean labels and error of a walk from 0 that stops at +-1, +-2... cells, by Levinson's recursion.

    The open interval grows by one state at a time, to the right and then to the left. Three vectors hold the expected
    visits to each state, for walks that start at its left end, its right end and 0. Only positive terms are added,
    so the smallest errors keep their precision.
    """
    states = 2 * thresholds - 1
    steps = np.clip(steps, -states - 1, states + 1)  # a longer step leaves the interval from anywhere
    reach = int(np.abs(steps).max())
    law = np.bincount(steps.astype(int) + reach, chances, 2 * reach + 1)
    moving = law[:reach].sum() + law[reach + 1 :].sum()
    # up[-k] is the chance of a move up by k; down[k - 1] of a move down by k, and out[k - 1] by k or more.
    up, down = law[:reach:-1] / moving, law[reach - 1 :: -1] / moving
    out = np.cumsum(down[::-1])[::-1].copy()

    def onto_right(visits: Floats) -> float:
        return float(visits[-reach:] @ up[-len(visits) :])

    def onto_left(visits: Floats, moves: Floats = down) -> float:
        return float(visits[:reach] @ moves[: len(visits)])

    from_left, from_right, from_zero = np.zeros((3, states))
    from_left[0] = from_right[-1] = from_zero[thresholds - 1] = 1.0
    first = thresholds - 1
    labels, errors = [0.0, 1 / moving], [0.5, float(out[0])]
    for size in range(2, states + 1):
        if labels[-1] >= most_labels:
            break
        left, right = from_left[:size], from_right[-size:]
        across, back = onto_right(left[:-1]), onto_left(right[1:])
        left += across * right
        left *= 1 / (1 - across * back)
        right += back * left
        if size % 2 == 0:
            visits = from_zero[first : first + size]
            visits += onto_right(visits[:-1]) * right
        else:
            first -= 1
            visits = from_zero[first : first + size]
            visits += onto_left(visits[1:]) * left
            labels.append(float(visits.sum()) / moving)
            errors.append(onto_left(visits, out))
    return np.array(labels), np.array(errors)
