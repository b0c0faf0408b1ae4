"""What the buyer knows before an auction: the cost of a label at each noise, and where each supplier's noise lies."""

import math
from dataclasses import dataclass

import numpy as np

from crowdsim.market.guarantee import Floats
from crowdsim.scenario.market import Cost
from crowdsim.scenario.values.distributions import Fixed, Triangular, Uniform

Prior = Fixed | Uniform | Triangular


@dataclass(frozen=True)
class LinearCost:
    flawless: float
    fall: float

    def at(self, noise: Floats) -> Floats:
        return self.flawless - self.fall * noise

    def slope(self, noise: Floats) -> Floats:
        return np.full_like(noise, -self.fall)

    def noise_at(self, price: float) -> float:
        return (self.flawless - price) / self.fall


@dataclass(frozen=True)
class ExponentialCost:
    flawless: float
    fall: float

    def at(self, noise: Floats) -> Floats:
        return self.flawless * np.exp(-self.fall * noise)

    def slope(self, noise: Floats) -> Floats:
        return -self.fall * self.at(noise)

    def noise_at(self, price: float) -> float:
        return math.log(self.flawless / price) / self.fall if price else math.inf


CostCurve = LinearCost | ExponentialCost


def cost_curve(cost: Cost) -> CostCurve:
    if cost.linear:
        return LinearCost(*cost.linear)
    assert cost.exponential
    return ExponentialCost(*cost.exponential)


def support(prior: Prior) -> tuple[float, float]:
    return (prior.value, prior.value) if isinstance(prior, Fixed) else (prior.low, prior.high)


def inverse_hazard(prior: Prior, noise: Floats) -> Floats:
    """(1 - F) / f, in closed form because it is 0 / 0 at the top of a triangular prior."""
    low, high = support(prior)
    if not isinstance(prior, Triangular):
        return high - noise
    above_low = np.maximum(noise - low, 1e-15)  # the density is 0 at the very bottom
    rising = ((high - low) * (prior.mode - low) - above_low**2) / (2 * above_low)
    return np.where(noise < prior.mode, rising, (high - noise) / 2)


def relative_density(prior: Prior, noise: Floats) -> Floats:
    """f inside the prior, as a share of its peak."""
    if not isinstance(prior, Triangular):
        return np.ones_like(noise)
    return np.interp(noise, [prior.low, prior.mode, prior.high], [0, 1, 0])
