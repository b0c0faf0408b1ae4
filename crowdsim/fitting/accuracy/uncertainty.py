"""Standard errors from the curvature of the posterior at its peak (linear response: Giordano et al. 2015).

The curvature couples everyone who shared a task, so it is never stored: conjugate gradients need only its product with
a vector, which is a difference of gradients.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special, stats
from scipy.sparse.linalg import LinearOperator, cg

from crowdsim.analysis.estimates import NORMAL_975
from crowdsim.fitting.accuracy.shrinkage import LEAST_SHARING, MOST_SHARING, PRIOR_SHARING_SD, Posterior, Unknowns
from crowdsim.fitting.recorded import Floats

_STEP = 1e-4
_PROFILE_STEPS = 5
_SHARP = 0.02  # with a smaller standard error, the posterior is as good as normal


@dataclass(frozen=True, eq=False)
class StandardErrors:
    log_odds: float
    overall: Floats  # of the probits of specificity and sensitivity, over all labels
    sharing: float
    probit: Floats  # [person, truth]


def standard_errors(posterior: Posterior, point: Unknowns) -> StandardErrors:
    directions = np.array(
        [_unit(point, -2), _overall_gradient(posterior, point, 0), _overall_gradient(posterior, point, 1)]
    )
    directions = np.vstack([directions, _unit(point, -1)]) if posterior.correlated else directions
    covariances = _covariances(posterior, point, directions)
    among = directions @ covariances.T
    among = (among + among.T) / 2

    # A person's rate is uncertain on its own, and also moves with the overall figures.
    shared = np.array([Unknowns.of(row).probit for row in covariances])
    moves_with_all = np.einsum("apy,ab,bpy->py", shared, np.linalg.pinv(among), shared)
    own = _own_variance(posterior, point)
    part = own * sum(Unknowns.of(direction).probit for direction in directions) ** 2
    variance = own * (1 - part / part.sum(axis=0)) + np.maximum(moves_with_all, 0)
    errors = np.sqrt(np.abs(np.diag(among)))
    return StandardErrors(errors[0], errors[1:3], errors[3] if posterior.correlated else 0.0, np.sqrt(variance))


def correlation_ends(posterior: Posterior, peak: Unknowns, error: float) -> list[Unknowns]:
    """The best fits at the ends of the correlation's 95% interval, where the profile has fallen by 1.92 (Wilks 1938).

    Without truth, more correlation and worse people explain the labels almost as well, so the posterior falls slowly on
    that side. Its curvature alone would leave the upper end too low, which is the hopeful side.
    """
    top, ends = posterior(peak.vector)[0], []
    for direction in (-1, 1):
        point, distance = peak, NORMAL_975 * error
        for _ in range(_PROFILE_STEPS):
            sharing = float(np.clip(peak.sharing + direction * distance, LEAST_SHARING, MOST_SHARING))
            if error < _SHARP:
                point = replace(peak, sharing=sharing)
                break
            point = posterior.maximise_given(sharing, point)
            # The root of twice the fall is close to linear in the distance.
            reached = np.sqrt(max(2 * (top - posterior(point.vector)[0]), 1e-6)) / NORMAL_975
            if abs(reached - 1) < 0.02 or (reached < 1 and sharing in (LEAST_SHARING, MOST_SHARING)):
                break
            distance = abs(sharing - peak.sharing) / max(reached, 1 / 3)
        ends.append(point)
    return ends


def _unit(point: Unknowns, place: int) -> Floats:
    vector = np.zeros_like(point.vector)
    vector[place] = 1
    return vector


def _overall_gradient(posterior: Posterior, point: Unknowns, truth: int) -> Floats:
    """The gradient of the probit of a rate's mean over all labels."""
    weights = posterior.labels.per_worker / len(posterior.labels)
    widening = np.sqrt(1 + point.sd**2)
    overall = special.ndtri(weights @ point.parameters.rates)
    slope = weights[:, None] * stats.norm.pdf(point.probit / widening) / widening / stats.norm.pdf(overall)
    slope[:, 1 - truth] = 0
    return Unknowns(slope, -slope * point.probit * (point.sd / widening) ** 2, 0, 0).vector


def _covariances(posterior: Posterior, point: Unknowns, directions: Floats) -> Floats:
    """For each direction, its covariance with every unknown."""
    peak, scale = point.vector, posterior.scale(point)
    slope = posterior(peak)[1]

    def curvature(direction: Floats) -> Floats:
        step = _STEP / max(np.abs(direction).max(), 1e-300)
        return (slope - posterior(peak + step * scale * direction)[1]) * scale / step

    others = LinearOperator((len(peak) - 1,) * 2, lambda vector: curvature(np.append(vector, 0))[:-1], dtype=float)

    def solve(vector: Floats) -> Floats:
        return np.append(cg(others, vector[:-1], rtol=3e-3, maxiter=200)[0], 0)

    covariances = np.array([solve(direction * scale) * scale for direction in directions])
    if not posterior.correlated:
        return covariances
    # The correlation is taken apart because it may rest at 0, where its curvature can have either sign. It is never
    # less sure than its prior.
    coupling = curvature(_unit(point, -1))
    ridge = _unit(point, -1) - solve(coupling)
    precision = max(ridge @ curvature(ridge), (scale[-1] / PRIOR_SHARING_SD) ** 2)
    return covariances + np.outer(directions @ (ridge * scale), ridge * scale) / precision


def _own_variance(posterior: Posterior, point: Unknowns) -> Floats:
    """The variance of a person's probits if everyone else's were known. Each `sd` takes the other as known too."""
    coupling = posterior.population_precision(point)[0, 1] * point.sd.prod(axis=1, keepdims=True)
    return point.sd**2 / np.maximum(1 - coupling**2, 0.1)
