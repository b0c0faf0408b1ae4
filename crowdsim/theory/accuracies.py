"""A distribution of accuracy as a table of values and their masses, so that every expectation is a sum."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from crowdsim.scenario.values import distributions as dist
from crowdsim.theory.laws import continuous_law

Floats = NDArray[np.float64]

LOWEST, HIGHEST = 1e-9, 1 - 1e-9

# Quadrature panels end at these quantiles, which follow a narrow peak and both tails, and at these log-odds, which
# follow a wide density. Log-odds 0 is among them because |weight| has a kink there.
_PANEL_QUANTILES = np.union1d(np.linspace(0, 1, 257), expit(np.arange(-32.0, 33.0)))
_PANEL_LOG_ODDS = np.arange(-20.5, 21, 0.5)
_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(8)


@dataclass(frozen=True, eq=False)
class Accuracies:
    """The masses sum to 1. A value with no mass marks an end of a continuous range."""

    values: Floats
    masses: Floats

    @property
    def mean(self) -> float:
        return float(self.masses @ self.values)

    def thinned(self, most: int) -> "Accuracies":
        """At most `most` values with the same mean, made by merging neighbours."""
        values, index = np.unique(self.values, return_inverse=True)
        masses = np.bincount(index, self.masses).astype(float)
        if len(values) > most:
            # Cells are narrow both in mass and in log-odds, so neither the peak nor a rare expert is blurred.
            weights = logit(values)
            place = (np.cumsum(masses) - masses + (weights - weights[0]) / (weights[-1] - weights[0])) / 2
            cells = np.minimum(place * most, most - 1).astype(int)
            values, masses = (np.bincount(cells, terms).astype(float) for terms in (masses * values, masses))
            kept = masses > 1e-200
            return Accuracies(np.clip(values[kept] / masses[kept], LOWEST, HIGHEST), masses[kept])
        return Accuracies(values, masses)

    def listed(self, count: int) -> list[float]:
        """`count` equally likely values with the same mean: that of each equal slice of the distribution."""
        order = np.argsort(self.values)
        mass, total = (np.cumsum([0, *terms[order]]) for terms in (self.masses, self.masses * self.values))
        return (np.diff(np.interp(np.linspace(0, 1, count + 1), mass, total)) * count).round(9).tolist()


def tabulate(accuracy: dist.Distribution) -> Accuracies:
    """The accuracies that the simulator draws from `accuracy`, clipping included."""
    match accuracy:
        case dist.Mixture():
            return blend(accuracy.weights, [tabulate(part) for part in accuracy.parts])
        case dist.Empirical():
            values, counts = np.unique(np.clip(accuracy.values, LOWEST, HIGHEST), return_counts=True)
            return Accuracies(values, counts / counts.sum())
        case dist.Triangular():
            return _integrate(continuous_law(accuracy), kink=accuracy.mode)
    law = continuous_law(accuracy)
    return _single(accuracy.mean) if law is None else _integrate(law)


def blend(weights: Sequence[float], parts: Sequence[Accuracies]) -> Accuracies:
    """Each person comes from one of `parts`, chosen in proportion to `weights`."""
    present = [(weight, part) for weight, part in zip(weights, parts, strict=True) if weight > 0]
    masses = np.concatenate([weight * part.masses for weight, part in present])
    return Accuracies(np.concatenate([part.values for _, part in present]), masses / masses.sum())


def midpoint(first: Accuracies, second: Accuracies) -> Accuracies:
    """The mean of two independent rates, such as one person's sensitivity and specificity."""
    first, second = first.thinned(600), second.thinned(600)
    values = np.add.outer(first.values, second.values) / 2
    return Accuracies(values.ravel(), np.outer(first.masses, second.masses).ravel()).thinned(3000)


def _single(accuracy: float) -> Accuracies:
    return Accuracies(np.clip([accuracy], LOWEST, HIGHEST), np.ones(1))


def _integrate(law: Any, kink: float = 0.5) -> Accuracies:
    """Gauss-Legendre nodes in log-odds, where even a Beta with infinite ends is smooth (Manino et al., Eq 8)."""
    ends = np.clip(law.support(), LOWEST, HIGHEST)
    edges = np.concatenate([law.ppf(_PANEL_QUANTILES), expit(_PANEL_LOG_ODDS), [kink], ends])
    edges = np.unique(logit(np.clip(edges[~np.isnan(edges)], *ends)))
    half_widths = np.diff(edges)[:, None] / 2
    weights = (edges[:-1, None] + half_widths * (1 + _NODES)).ravel()
    masses = law.pdf(expit(weights)) * expit(weights) * expit(-weights) * (half_widths * _NODE_WEIGHTS).ravel()
    clipped = np.array([law.cdf(LOWEST), law.sf(HIGHEST)])
    if not masses.sum() > 0:  # narrower than floating point, or wholly beyond the clip
        return _single(float(law.mean()))
    masses *= max(0.0, 1 - clipped.sum()) / masses.sum()
    return Accuracies(np.concatenate([expit(weights), ends]), np.concatenate([masses, clipped]))
