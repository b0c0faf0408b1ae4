"""How many noisy labels are enough to learn a good rule.

A label with noise eta is worth psi(eta) = -log(1 - error * g(eta)) of evidence, and a plan is feasible once its
evidence reaches log(candidates / risk) (Garg et al. 2012, the feasibility theorem). The bounds differ only in g.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import brentq, minimize_scalar

Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

ROUND_OFF = 1e-12  # relative: far below one label's share of the largest plan allowed


@dataclass(frozen=True)
class Bound:
    """A function g, its inverse, and the noise below which it holds."""

    clarity: Callable[[Floats], Floats]
    noise_at: Callable[[Floats], Floats]
    noise_limit: float


BOUNDS = {
    # 1 - 2 sqrt(eta (1 - eta)), rearranged so that nothing cancels near one half
    "chernoff": Bound(
        lambda noise: (1 - 2 * noise) ** 2 / (1 + 2 * np.sqrt(noise * (1 - noise))),
        lambda g: (1 - np.sqrt(g * (2 - g))) / 2,
        1 / 2,
    ),
    # Angluin and Laird (1988), Theorem 2
    "angluin_laird": Bound(
        lambda noise: -np.expm1(-((1 - 2 * noise) ** 2) / 2),
        lambda g: (1 - np.sqrt(-2 * np.log1p(-g))) / 2,
        1 / 2,
    ),
    "unweighted": Bound(
        lambda noise: -np.expm1((3 * noise - 1) / 8),
        lambda g: (1 + 8 * np.log1p(-g)) / 3,
        1 / 3,
    ),
}


def mixes_noise(noise: Floats, labels: Counts) -> bool:
    """Whether a plan holds labels of more than one noise."""
    return len(set(noise[labels > 0])) > 1


@dataclass(frozen=True)
class Guarantee:
    """With probability 1 - risk, learn one of `candidates` rules that errs on at most `error` of the items."""

    candidates: int
    error: float
    risk: float
    bound: str = "chernoff"

    @property
    def required(self) -> float:
        """L, the evidence that a plan must gather."""
        return math.log(self.candidates) - math.log(self.risk)

    @property
    def fewest_labels(self) -> float:
        """m0, a floor under the size of any plan: flawless labels under the tightest bound."""
        return self.required / -math.log1p(-self.error)

    def worth(self, noise: ArrayLike) -> Floats:
        """psi, the evidence in one label."""
        return -np.log1p(-self.error * BOUNDS[self.bound].clarity(np.asarray(noise, dtype=float)))

    def noise_worth(self, worth: Floats) -> Floats:
        """The noise at which a label has this worth; 0 where even a flawless label is worth less."""
        bound = BOUNDS[self.bound]
        clarity = np.minimum(-np.expm1(-worth) / self.error, bound.clarity(np.zeros(1)))
        return np.maximum(bound.noise_at(clarity), 0)

    def labels_for(self, noise: ArrayLike, evidence: ArrayLike | None = None) -> Floats:
        """M, the labels from one source that gather `evidence`, by default all that is required."""
        wanted = np.asarray(self.required if evidence is None else evidence, dtype=float)
        return np.ceil(np.maximum(wanted - ROUND_OFF * self.required, 0) / self.worth(noise))

    def evidence(self, noise: ArrayLike, labels: ArrayLike) -> float:
        return float(np.sum(np.asarray(labels) * self.worth(noise)))

    def is_met(self, noise: ArrayLike, labels: ArrayLike) -> bool:
        """Whether the plan is feasible for a learner that weights labels by their noise."""
        return self.evidence(noise, labels) >= self.required * (1 - ROUND_OFF)

    def plain_evidence(self, noise: Floats, labels: Counts) -> float:
        """The best Chernoff exponent for a learner that counts every label alike."""

        def loss(tilt: float) -> float:
            clarity = 1 - noise * math.exp(tilt) - (1 - noise) * math.exp(-tilt)
            return float(labels @ np.log1p(-self.error * clarity))

        return -float(minimize_scalar(loss, bounds=(0, 40), method="bounded", options={"xatol": 1e-10}).fun)

    def needs_weights(self, noise: Floats, labels: Counts) -> bool:
        """Whether the guarantee is lost by counting every label alike, which only a mix of noise rates can do."""
        return mixes_noise(noise, labels) and self.plain_evidence(noise, labels) < self.required

    def best_error(self, noise: Floats, labels: Floats) -> float | None:
        """The lowest error that these labels guarantee at this risk, if there is one below 1."""

        def surplus(error: float) -> float:
            return replace(self, error=error).evidence(noise, labels) - self.required

        worst = 1 - 1e-9
        return float(brentq(surplus, 0, worst)) if surplus(worst) > 0 else None

    def best_risk(self, noise: Floats, labels: Floats) -> float | None:
        """The lowest risk that these labels guarantee at this error, if there is one below 1."""
        log_risk = math.log(self.candidates) - self.evidence(noise, labels)
        return math.exp(log_risk) if log_risk < 0 else None
