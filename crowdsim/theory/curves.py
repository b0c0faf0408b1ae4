"""The exact errors and the bounds over a range of labels per task, on grids that are good to 2%, for drawing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from math import ceil

import numpy as np

from crowdsim.theory.accuracies import Floats
from crowdsim.theory.bounds import BOUNDS, is_broken, log_bound, why_not
from crowdsim.theory.population import Population
from crowdsim.theory.uni import COARSE_CELLS, between_quotas, uni_log_error
from crowdsim.theory.us import COARSE_STATES, us_curve

_POINTS = 60


@dataclass(frozen=True, eq=False)
class Curves:
    """Natural logarithms of the error at each of `labels`."""

    population: Population
    labels: Floats
    exact: dict[str, Floats]  # for "uni" and "us"
    bounds: dict[str, Floats]  # those of BOUNDS that apply

    def proven(self, policy: str) -> tuple[Floats, Floats]:
        """The tightest lower and upper bounds that hold for this population, and never above 1."""
        keys = [key for key in self.bounds if BOUNDS[key].policy == policy and not key.endswith("_paper")]
        lower = [self.bounds[key] for key in (*keys, "any_policy_lower") if not BOUNDS[key].upper]
        upper = [self.bounds[key] for key in keys if BOUNDS[key].upper]
        return np.max(lower, axis=0), np.min([*upper, np.zeros(len(self.labels))], axis=0)

    def first_broken(self, key: str) -> float | None:
        """The fewest labels per task, of those drawn, at which the exact error breaks a bound."""
        points = zip(self.labels, self.bounds[key], self.exact[BOUNDS[key].policy], strict=True)
        return next((float(labels) for labels, bound, exact in points if is_broken(key, bound, exact)), None)

    def index(self, labels_per_task: float) -> int:
        return int(np.abs(self.labels - labels_per_task).argmin())


def curves(population: Population, most_labels: float, including: Sequence[float] = ()) -> Curves:
    """From 0 to `most_labels` labels per task. The points take in every whole number, while those are few."""
    most = ceil(most_labels)
    grid = np.arange(0, most + 1e-9, 1 / ceil(_POINTS / most)) if most < _POINTS else np.linspace(0, most, _POINTS + 1)
    labels = np.union1d(grid.round(9 if most < _POINTS else 0), including)
    # Wrong weights make a large sum sensitive to rounding, so the grid grows with the number of labels.
    cells = COARSE_CELLS * (1 if most <= 100 else 8)
    uni = partial(between_quotas, cache(partial(uni_log_error, population, cells=cells)))
    us = us_curve(population, labels[-1], COARSE_STATES).log_error
    points = labels.tolist()
    return Curves(
        population,
        labels,
        exact={"uni": np.array(list(map(uni, points))), "us": np.array(list(map(us, points)))},
        bounds={
            key: np.array([log_bound(key, population, point) for point in points])
            for key in BOUNDS
            if not why_not(key, [(population, 1)])
        },
    )
