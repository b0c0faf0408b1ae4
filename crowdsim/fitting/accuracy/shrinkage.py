"""The full model: tasks differ in difficulty, and people are drawn from a population whose spread is learnt.

The probits of a person's two rates are jointly normal across people, so a rate measured on few labels is drawn toward
the others'. Plugging in best guesses for such rates would bias the correlation, so each is given a normal distribution
instead, and a lower bound on the likelihood is maximised (Gaussian variational approximation: Ormerod and Wand 2012).
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from crowdsim.fitting.accuracy.dawid_skene import Parameters, dawid_skene
from crowdsim.fitting.accuracy.likelihood import ALL_ALIKE, SIGN_OF_TRUTH, Difficulty, Likelihood, log_table
from crowdsim.fitting.recorded import Floats, Labels

# Priors, each worth a handful of observations. They keep small and perfect data sets finite.
_PRIOR_PEOPLE, _PRIOR_SPREAD = 3, 0.3
_PRIOR_PROBIT, _PRIOR_PROBIT_SD = 1.0, 1.5
_PRIOR_TASKS_OF_EACH_CLASS = 0.5
PRIOR_SHARING_SD = 1.0

LEAST_SHARING, MOST_SHARING = 1e-4, 3.0
_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])


@dataclass(frozen=True, eq=False)
class Unknowns:
    """The unknowns. `sharing` is -log(1 - correlation), on which scale the likelihood is close to normal."""

    probit: Floats  # [person, truth]
    log_sd: Floats
    log_odds: float
    sharing: float

    @classmethod
    def of(cls, vector: Floats) -> "Unknowns":
        probit, log_sd = vector[:-2].reshape(2, -1, 2)
        return cls(probit, log_sd, vector[-2], vector[-1])

    @property
    def vector(self) -> Floats:
        return np.concatenate([self.probit.ravel(), self.log_sd.ravel(), [self.log_odds, self.sharing]])

    @property
    def sd(self) -> Floats:
        return np.exp(self.log_sd)

    @property
    def parameters(self) -> Parameters:
        rates = special.ndtr(self.probit / np.sqrt(1 + self.sd**2))
        correlation = -np.expm1(-self.sharing) if self.sharing > 2 * LEAST_SHARING else 0.0
        return Parameters(rates, float(special.expit(self.log_odds)), float(correlation))


class Posterior:
    """What is maximised, with its gradient.

    The bound needs each task's log-likelihood averaged over its people's distributions. Each task is therefore counted
    twice, at half weight: once with every person's probits one sd up or down at random, and once the opposite way.
    That is right to second order. Averaging each label's log chance instead is simpler, but without truth it
    understates the correlation by about a third.
    """

    def __init__(self, labels: Labels, correlated: bool) -> None:
        self.labels, self.correlated = labels, correlated
        difficulty = Difficulty.for_labels_per_task(np.quantile(labels.per_task, 0.9)) if correlated else ALL_ALIKE
        corner = np.random.default_rng(0).integers(len(_CORNERS), size=len(labels))
        twice = labels.repeated(2)
        worker = np.concatenate([corner, len(_CORNERS) - 1 - corner]) * labels.workers + twice.worker
        self._likelihood = Likelihood(replace(twice, worker=worker, workers=len(_CORNERS) * labels.workers), difficulty)

    def _likelihood_at(self, point: Unknowns) -> tuple[float, Unknowns]:
        """The averaged log-likelihood and its gradient."""
        difficulty, correlation = self._likelihood.difficulty, -np.expm1(-point.sharing)
        prevalence = special.expit(point.log_odds)
        offsets = _CORNERS[:, None] * point.sd
        probits = (point.probit + offsets).reshape(-1, 2)
        margins = difficulty.margins(probits, correlation)
        table = log_table(margins)
        expected = self._likelihood.expect(table, prevalence)

        slopes = expected.counts * np.exp((point.sharing - margins[:, None] ** 2) / 2 - table)
        pull = (slopes[:, 1] - slopes[:, 0]) * (SIGN_OF_TRUTH / 2 / np.sqrt(2 * np.pi))
        by_probit = pull.sum(axis=-1).reshape(offsets.shape)
        return expected.log_likelihood / 2, Unknowns(
            by_probit.sum(axis=0),
            (by_probit * offsets).sum(axis=0),
            expected.positives / 2 - self.labels.tasks * prevalence,
            (by_probit.ravel() @ probits.ravel() - np.sum(pull @ difficulty.nodes) / np.sqrt(correlation)) / 2,
        )

    def population_precision(self, point: Unknowns) -> Floats:
        """The inverse of the covariance of a person's two probits."""
        apart = point.probit - point.probit.mean(axis=0)
        scatter = apart.T @ apart + np.diag((point.sd**2).sum(axis=0) + _PRIOR_PEOPLE * _PRIOR_SPREAD**2)
        return np.linalg.inv(scatter) * (len(apart) - 1 + _PRIOR_PEOPLE)

    def __call__(self, vector: Floats) -> tuple[float, Floats]:
        point, people = Unknowns.of(vector), self.labels.workers
        prevalence = special.expit(point.log_odds)
        log_likelihood, slope = self._likelihood_at(point)
        precision, centre = self.population_precision(point), point.probit.mean(axis=0)
        surprise = (centre - _PRIOR_PROBIT) / _PRIOR_PROBIT_SD
        value = (
            log_likelihood
            + (people - 1 + _PRIOR_PEOPLE) / 2 * np.linalg.slogdet(precision).logabsdet
            + point.log_sd.sum()
            - surprise @ surprise / 2
            + _PRIOR_TASKS_OF_EACH_CLASS * np.log(prevalence * (1 - prevalence))
            - (point.sharing / PRIOR_SHARING_SD) ** 2 / 2
        )
        gradient = Unknowns(
            slope.probit - (point.probit - centre) @ precision - surprise / _PRIOR_PROBIT_SD / people,
            slope.log_sd - point.sd**2 * np.diag(precision) + 1,
            slope.log_odds + _PRIOR_TASKS_OF_EACH_CLASS * (1 - 2 * prevalence),
            slope.sharing - point.sharing / PRIOR_SHARING_SD**2,
        )
        return float(value), gradient.vector

    def scale(self, point: Unknowns) -> Floats:
        """Roughly how far each unknown can move before the posterior notices."""
        tasks, prevalence = self.labels.tasks, special.expit(point.log_odds)
        spread = np.full_like(point.probit, 0.7)
        return Unknowns(
            point.sd, spread, (1 + tasks * prevalence * (1 - prevalence)) ** -0.5, (1 + tasks) ** -0.5
        ).vector

    def maximise(self) -> Unknowns:
        start = dawid_skene(self.labels, smoothing=5, steps=15)
        seen = np.outer(self.labels.per_worker, [1 - start.prevalence, start.prevalence])
        most = MOST_SHARING if self.correlated else LEAST_SHARING
        point = Unknowns(
            special.ndtri(start.rates),
            -np.log(0.4 * seen + 5) / 2,
            special.logit(start.prevalence),
            min(0.1, most),
        )
        return self._climb(point, (LEAST_SHARING, most), 1e-3)

    def maximise_given(self, sharing: float, near: Unknowns) -> Unknowns:
        return self._climb(replace(near, sharing=sharing), (sharing, sharing), 2e-2)

    def _climb(self, point: Unknowns, sharing: tuple[float, float], tolerance: float) -> Unknowns:
        shape = point.probit.shape
        low = Unknowns(np.full(shape, -6.0), np.full(shape, -9.0), -20, sharing[0]).vector
        high = Unknowns(np.full(shape, 6.0), np.full(shape, 1.0), 20, sharing[1]).vector
        scale = self.scale(point)

        def loss(scaled: Floats) -> tuple[float, Floats]:
            value, gradient = self(scaled * scale)
            return -value, -gradient * scale

        best = optimize.minimize(
            loss,
            point.vector / scale,
            jac=True,
            method="L-BFGS-B",
            bounds=optimize.Bounds(low / scale, high / scale),
            options={"maxiter": 500, "ftol": 1e-12, "gtol": tolerance, "maxcor": 20},
        )
        return Unknowns.of(best.x * scale)
