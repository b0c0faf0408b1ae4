"""A bid's score in an auction: its virtual cost per unit of evidence, ironed so that it never rises with noise."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import isotonic_regression

from crowdsim.market.guarantee import Floats, Guarantee
from crowdsim.market.mechanisms.beliefs import CostCurve, Prior, inverse_hazard, relative_density, support

_POINTS = 2001
_LEAST_WEIGHT = 1e-12  # SciPy refuses a weight of 0, which a triangular prior of no width would give


@dataclass(frozen=True)
class Scoring:
    """The scores of the bids that one prior allows. The lowest score is served first."""

    guarantee: Guarantee
    cost: CostCurve
    prior: Prior

    def unironed(self, bids: Floats) -> Floats:
        """v / psi, where v = c - c' (1 - F) / f adds the premium that honesty costs the buyer."""
        virtual_cost = self.cost.at(bids) - self.cost.slope(bids) * inverse_hazard(self.prior, bids)
        return virtual_cost / self.guarantee.worth(bids)

    def ironed(self, bids: Floats) -> Floats:
        """Level wherever the grid's scores were pooled, and exact elsewhere."""
        grid, scores = self._ironed_grid
        above = np.clip(np.searchsorted(grid, bids), 1, _POINTS - 1)
        return np.clip(self.unironed(bids), scores[above], scores[above - 1])

    @cached_property
    def _ironed_grid(self) -> tuple[Floats, Floats]:
        """Myerson (1981), section 6. The slope of his convex hull is the isotonic regression, weighted by the prior."""
        grid = np.linspace(*support(self.prior), _POINTS)
        between = relative_density(self.prior, (grid[:-1] + grid[1:]) / 2) + _LEAST_WEIGHT
        weights = np.convolve(between, [1, 1])  # the trapezoid rule
        return grid, isotonic_regression(self.unironed(grid), weights=weights, increasing=False).x
