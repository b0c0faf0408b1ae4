"""The forecast of workforce tools: each half hour of the week as an M/M/c+M queue of its own, in its steady state."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln, softmax

from crowdsim.fitting.work.forecasting.waits import NO_FIGURES, Figures
from crowdsim.fitting.work.log import Floats

_POINTS = 1500


@dataclass(frozen=True, eq=False)
class ErlangA:
    """For each period, the chance that the offered wait is each of `times`. That is the wait of a task that never
    leaves, and the last of the times is infinity, for periods in which such a task would never be begun.
    """

    rates: Floats  # arrivals a second, in each period
    times: Floats
    chances: Floats
    patience: float  # its mean, which may be infinity

    def figures(self, within: float, periods: np.ndarray | slice = slice(None)) -> Figures:
        """Pool these periods by their arrivals. A wait that would grow without end is infinity."""
        rates = self.rates[periods]
        if not rates.sum():
            return NO_FIGURES
        chances = rates @ self.chances[periods] / rates.sum()
        stays = np.exp(-self.times / self.patience) if math.isfinite(self.patience) else np.ones(len(self.times))
        abandoned = float(chances @ (1 - stays))
        if math.isfinite(self.patience):
            mean = abandoned * self.patience
        else:
            mean = math.inf if chances[-1] else float(chances[:-1] @ self.times[:-1])
        still_waiting = (1 - np.cumsum(chances)) * stays
        p90 = float(self.times[np.argmax(still_waiting <= 0.1)])
        return Figures(mean, float(chances @ (stays * (self.times <= within))), p90, abandoned)


def erlang_a(rates: Floats, posts: Floats, handling: float, patience: float) -> ErlangA:
    """`handling` is the mean time for which a task occupies a person.

    With arrivals at rate r and n posts, the offered wait has the density r exp(r H(x) - n x / handling), where H(x) is
    the mean of the lesser of x and a task's patience. On that scale its chance of being 0 is the inverse of Erlang's
    loss formula for n - 1 posts (Baccelli and Hebuterne 1981).
    """
    longest = 1e4 * handling + (20 * patience if math.isfinite(patience) else 0)
    edges = np.append(0, np.geomspace(1e-5 * handling, longest, _POINTS))
    times = (edges[:-1] + edges[1:]) / 2
    held = -patience * np.expm1(-times / patience) if math.isfinite(patience) else times
    log_widths = np.log(np.diff(edges))
    chances = np.zeros((len(rates), _POINTS + 2))
    for period in np.flatnonzero(rates):
        rate, people, load = rates[period], int(posts[period]), rates[period] * handling
        if not people or (math.isinf(patience) and load >= people):
            chances[period, -1] = 1
            continue
        counts = np.arange(people)
        busy = counts * math.log(load) - gammaln(counts + 1)  # Poisson's log chances, but for a constant
        at_once = np.logaddexp.reduce(busy) - busy[-1]
        later = rate * held - people * times / handling + math.log(rate) + log_widths
        chances[period, :-1] = softmax(np.append(at_once, later))
    return ErlangA(rates, np.concatenate(([0], times, [math.inf])), chances, patience)
