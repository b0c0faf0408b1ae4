"""Share a roster's burdens evenly among its lines, so that no one works eight weekends and then has eight free.

Where a walk comes to the same state twice, the stretches that follow can change places. The walk then takes the very
same steps, so it keeps every rule and has the same penalty.
"""

import random
from collections import defaultdict

import numpy as np

from crowdsim.scenario.values.units import HOUR
from crowdsim.studies.rostering.cycles import Walk, from_monday

_TRIES_A_LINE, _MOST_TRIES = 400, 40_000
_SPANS = (1, 2, 4)  # weeks, over which the burdens should be even
_SHIFT = 8 * HOUR  # a shift too many in a line weighs as much as a weekend too many, or three nights


def spread_evenly(walk: Walk) -> Walk:
    """The same steps in a fairer order, from a Monday."""
    walk = from_monday(walk)
    burdens = np.array(
        [
            (step.duty.length / _SHIFT, step.duty.is_night / 3, 1.5 * step.takes_a_weekend) if step.duty else (0, 0, 0)
            for step in walk
        ]
    )
    numbers: dict[object, int] = defaultdict(lambda: len(numbers))
    states = np.array([numbers[step.before] for step in walk])
    order, draw = np.arange(len(walk)), random.Random(0)
    unevenness = _unevenness(burdens)
    for _ in range(min(_TRIES_A_LINE * len(walk) // 7, _MOST_TRIES)):
        if (exchange := _random_exchange(states[order], draw)) is None:
            continue
        found = _unevenness(burdens[order[exchange]])
        if found <= unevenness + 1e-9:
            order, unevenness = order[exchange], found
    return [walk[place] for place in order]


def _random_exchange(states: np.ndarray, draw: random.Random) -> np.ndarray | None:
    """A new order of the days, in which two stretches that begin alike and end alike have changed places."""
    first, second = sorted(draw.sample(range(len(states)), 2))
    beginnings = second + np.flatnonzero(states[second:] == states[first])
    if not len(beginnings):
        return None
    third = beginnings[draw.randrange(len(beginnings))]
    closed = np.append(states, states[0])
    ends = third + np.flatnonzero(closed[third:] == states[second])
    if not len(ends):
        return None
    fourth = ends[draw.randrange(len(ends))]
    stretches = ((0, first), (third, fourth), (second, third), (first, second), (fourth, len(states)))
    return np.concatenate([np.arange(*stretch) for stretch in stretches])


def _unevenness(burdens: np.ndarray) -> float:
    """A sum of squares over every run of a few lines, which is least where all runs bear the same."""
    by_line = burdens.reshape(-1, 7, burdens.shape[1]).sum(axis=1)
    lines = len(by_line)
    running = np.cumsum(by_line[np.arange(-1, lines + max(_SPANS)) % lines], axis=0)
    return sum(float(np.square(running[span : span + lines] - running[:lines]).sum()) / span for span in _SPANS)
