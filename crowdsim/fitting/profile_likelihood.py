"""The likeliest value of one unknown, such as a correlation, and the values that are not clearly less likely."""

from collections.abc import Callable

from scipy import optimize

from crowdsim.analysis.estimates import NORMAL_975, Estimate
from crowdsim.progress import pulse

Curve = Callable[[float], float]
"""The log-likelihood at each value."""


def peak(curve: Curve, highest: float) -> float:
    """Search from 0 to `highest`. The peak is 0 where the curve is level."""
    pulse()
    best = optimize.minimize_scalar(lambda x: -curve(x), bounds=(0, highest), options={"xatol": 0.0025})
    return float(best.x) if -best.fun > curve(0.0) + 1e-6 else 0.0


def around(curve: Curve, best: float, highest: float) -> Estimate:
    """Give the 95% interval: the values within 1.92 of the best in log-likelihood (Wilks 1938)."""
    floor = curve(best) - NORMAL_975**2 / 2
    low, high = (
        end if curve(end) >= floor else float(optimize.brentq(lambda x: curve(x) - floor, best, end, xtol=0.002))
        for end in (0.0, highest)
    )
    return Estimate(best, low, high)
