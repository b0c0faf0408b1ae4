"""The exact error of uniform allocation (Manino et al. 2019, Eq 10, 11 and 47), as a natural logarithm.

A task's log-odds is a sum of steps, so its law is a convolution. A plain FFT would lose small errors in round-off.
Tilting the steps first centres the law on zero, which makes the precision relative however small the error is.
"""

from collections.abc import Callable
from math import exp, floor, log, log1p, sqrt

import numpy as np
from scipy.fft import irfft, rfft

from crowdsim.theory.constants import Panel, best_tilt, drift, log_moment, tilted_chances
from crowdsim.theory.grid import rounded_weights
from crowdsim.theory.population import Population

FINE_CELLS, COARSE_CELLS = 2**19, 2**14


def uni_log_error(population: Population, labels_per_task: float, cells: int = FINE_CELLS) -> float:
    """For tasks that each get `labels_per_task` labels, from workers drawn independently from `population`."""
    return between_quotas(lambda quota: panel_log_error([(population, quota)], cells), labels_per_task)


def between_quotas(log_value: Callable[[int], float], labels_per_task: float) -> float:
    """At a fractional R some tasks get floor(R) labels and the rest one more, so errors and bounds mix linearly."""
    quota = floor(labels_per_task)
    extra = labels_per_task - quota
    if not extra:
        return log_value(quota)
    return float(np.logaddexp(log1p(-extra) + log_value(quota), log(extra) + log_value(quota + 1)))


def panel_log_error(panel: Panel, cells: int = FINE_CELLS) -> float:
    """For a task that gets a set number of labels from each of several populations, or from fixed workers."""
    panel = [(group, labels) for group, labels in panel if labels and group.share @ np.abs(group.weights) > 0]
    if not panel:
        return log(0.5)
    if sum(labels * drift(group) for group, labels in panel) < 0:
        return log1p(-exp(_convolve([(group.mirrored(), labels) for group, labels in panel], cells)))
    return _convolve(panel, cells)


def _convolve(panel: Panel, cells: int) -> float:
    tilt = best_tilt(panel)
    tilted = [tilted_chances(group, tilt) for group, _ in panel]
    variance = largest = reach = 0.0
    for (group, labels), chances in zip(panel, tilted, strict=True):
        step = float(np.abs(group.steps[chances > 1e-15]).max())
        variance += labels * float(chances @ group.steps**2)
        largest, reach = max(largest, step), reach + labels * step
    width = 2.1 * min(reach, 9 * sqrt(variance) + 4 * largest) / cells
    if not width:  # the steps that matter are all zero
        return log(0.5)
    # With true weights a tie is a coin toss whichever way rounding breaks it. With wrong ones it need not be.
    keep_ties = not all(group.calibrated for group, _ in panel)

    spectrum = np.ones(cells // 2 + 1, complex)
    fit = np.zeros(2)
    for (group, labels), chances in zip(panel, tilted, strict=True):
        moves = rounded_weights(group, width, keep_ties)
        moves = np.concatenate([moves, -moves])
        spectrum *= rfft(np.bincount(moves % cells, chances, cells)) ** labels
        fit += labels * (chances * np.exp(-tilt * np.abs(group.steps)) * moves) @ np.array([group.steps, moves]).T
    # Rounding stretches equal weights alike. So fit a cell's worth by least squares, to the steps of close contests.
    cell = fit[0] / fit[1]
    law = irfft(spectrum, cells)
    below = np.arange(-(cells // 2), 0)
    tail = float(law[below] @ np.exp(tilt * cell * below) + law[0] / 2)
    return sum(labels * log_moment(group, tilt) for group, labels in panel) + log(tail)
