"""Bounds on the error, as natural logarithms. Theorems and equations are those of Manino et al. (2019).

A bound is None where it does not apply. None is clipped to 1.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import log, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import log_expit, logit

from crowdsim.theory.accuracies import Floats
from crowdsim.theory.constants import Panel, constants, log_moment
from crowdsim.theory.population import Population, spread
from crowdsim.theory.uni import between_quotas

SLACK = 0.005  # the exact curves' precision: a smaller excess over a bound is not a violation
NO_DRIFT = "As the dispatcher weighs them, labels do not on average lead towards the truth."


@dataclass(frozen=True)
class Bound:
    policy: str
    upper: bool
    name: str


BOUNDS = {
    "eq5_upper": Bound("uni", True, "Equation 5"),
    "eq6_upper": Bound("uni", True, "Equation 6"),
    "eq7_lower": Bound("uni", False, "Equation 7"),
    "thm1_upper": Bound("uni", True, "Theorem 1"),
    "thm3_lower": Bound("uni", False, "Theorem 3"),
    "thm8_upper": Bound("uni", True, "Theorem 8"),
    "thm9_halved_upper": Bound("uni", True, "Theorem 9, halved"),
    "thm10_lower": Bound("uni", False, "Theorem 10"),
    "us_upper_paper": Bound("us", True, "Theorem 4, as published"),
    "us_upper_corrected": Bound("us", True, "Theorem 4, corrected"),
    "us_lower_paper": Bound("us", False, "Theorem 5"),
    "any_policy_lower": Bound("us", False, "Limit for any policy"),
}
UNI_BOUNDS = tuple(key for key, bound in BOUNDS.items() if bound.policy == "uni")


def bound_name(key: str, population: Population) -> str:
    """With estimated accuracies, the paper restates Theorems 4 and 5 as Theorem 11."""
    name = BOUNDS[key].name
    return name if population.known else name.replace("Theorem 4", "Theorem 11").replace("Theorem 5", "Theorem 11")


def why_not(key: str, panel: Panel) -> str | None:
    """The reason that a bound does not apply, if there is one."""
    known = all(group.known for group, _ in panel)
    if key in ("eq5_upper", "eq6_upper", "eq7_lower", "thm1_upper") and not known:
        return "It needs the dispatcher to know every true accuracy."
    if key in ("thm8_upper", "thm9_halved_upper", "thm10_lower") and known:
        return "It is for estimated or assumed accuracies; with known ones, Theorems 1 and 3 say as much or more."
    if key == "thm9_halved_upper" and not all(group.calibrated for group, _ in panel):
        return "It needs believed accuracies to be right on average."
    if key == "us_upper_corrected" and any(constants(group).theta is None for group, _ in panel):
        return NO_DRIFT
    return None


def log_bound(key: str, population: Population, labels_per_task: float) -> float | None:
    """For workers drawn independently from `population`."""
    if why_not(key, [(population, 1)]):
        return None
    if key in UNI_BOUNDS:
        return between_quotas(lambda quota: _uni_bound(key, [(population, quota)]), labels_per_task)
    return _us_bound(key, population, labels_per_task)


def panel_log_bound(key: str, panel: Panel) -> float | None:
    """One of `UNI_BOUNDS`, for a task labelled by a set panel. With fixed workers these are the paper's own forms."""
    return None if why_not(key, panel) else _uni_bound(key, panel)


def is_broken(key: str, log_value: float, log_error: float) -> bool:
    """Whether an exact error lies on the wrong side of a bound."""
    excess = log_error - log_value
    return (excess if BOUNDS[key].upper else -excess) > SLACK


def _uni_bound(key: str, panel: Panel) -> float:
    def total(term: Callable[[Population], float]) -> float:
        return sum(labels * term(group) for group, labels in panel)

    def product_and_norm(terms: Callable[[Population], tuple[Floats, Floats]]) -> tuple[float, float]:
        # For a population, Jensen's inequality replaces each squared weight by its mean under the product's factors.
        product = total(lambda group: log(terms(group)[0].sum()))
        return product, sqrt(total(lambda group: float(np.average(terms(group)[1] ** 2, weights=terms(group)[0]))))

    if key == "eq5_upper":  # Berend and Kontorovich
        return total(lambda group: log(group.share @ np.exp(-(group.accuracy - 0.5) * group.weights / 2)))
    if key in ("thm8_upper", "thm9_halved_upper"):  # Eq 48, 52 and 53; Theorem 1, applied to q, gives the half
        return total(lambda group: log_moment(group, 0.5)) + (0.0 if key == "thm8_upper" else log(0.5))
    if key == "thm10_lower":  # Eq 56
        product, norm = product_and_norm(lambda group: (group.share * group.overlap, group.weights))
        return log(0.36) + product - norm / 2
    product, norm = product_and_norm(
        lambda group: (group.true.masses * spread(group.true.values), logit(group.true.values))
    )
    return {
        "eq6_upper": product,  # Gao et al.
        "eq7_lower": log(0.25) + product - norm,  # Gao et al.
        "thm1_upper": log(0.5) + product,  # Eq 12 and 16
        "thm3_lower": log(0.36) + product - norm / 2,  # Eq 20
    }[key]


def _us_bound(key: str, population: Population, labels_per_task: float) -> float:
    c = constants(population)
    if key == "us_upper_paper":  # Eq 25 and 58; false for some populations, see docs/theory.md
        return -c.c_ada * (labels_per_task - 1)
    if key == "us_lower_paper":  # Eq 30 and 59
        return log(0.5) - c.c_ada * labels_per_task - c.mean_abs_step - 0.56
    if key == "us_upper_corrected":  # Wald's identity, with the mean overshoot at most kappa
        assert c.kappa is not None and c.theta is not None
        threshold = max(0.0, c.c_ada * labels_per_task - c.kappa)
        return float(log_expit(-threshold)) if population.calibrated else -c.theta * threshold
    # (1 - 2e) log((1 - e) / e) <= c_info R, solved for x = logit(1 - e).
    evidence = c.c_info * labels_per_task
    return float(log_expit(-brentq(lambda x: x * np.tanh(x / 2) - evidence, 0.0, evidence + 2, xtol=1e-14)))
