"""The scenario format's continuous distributions, as SciPy's."""

import math
from typing import Any

from crowdsim.scenario.values import distributions as dist


def continuous_law(value: dist.Distribution) -> Any | None:
    """None for a mixture, and for a distribution of separate values."""
    if isinstance(value, dist.Fixed):  # the usual case, which need not wait half a second for the import
        return None
    from scipy import stats

    match value:
        case dist.Uniform(low, high):
            return stats.uniform(low, high - low)
        case dist.Triangular(low, mode, high):
            return stats.triang((mode - low) / (high - low), low, high - low)
        case dist.Beta(a, b):
            return stats.beta(a, b)
        case dist.Exponential(mean):
            return stats.expon(scale=mean)
        case dist.Gamma():
            return stats.gamma(value.shape, scale=value.scale)
        case dist.Lognormal():
            return stats.lognorm(value.log_sd, scale=math.exp(value.log_mean))
    return None
