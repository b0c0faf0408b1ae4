"""The figures behind the errata and refinements of docs/theory.md, computed afresh."""

from itertools import product
from math import exp, sqrt

import numpy as np
from scipy.optimize import minimize_scalar

from crowdsim.dispatch.gain import information_gain
from crowdsim.scenario.values.distributions import Beta, Distribution, Fixed, Mixture
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.bounds import log_bound
from crowdsim.theory.constants import constants
from crowdsim.theory.curves import curves
from crowdsim.theory.population import Population, known, tested
from crowdsim.theory.uni import uni_log_error
from crowdsim.theory.us import us_log_error

_RARE_EXPERTS = Mixture((0.9, 0.1), (Fixed(0.5), Fixed(0.99)))


def errata() -> dict[str, dict[str, float]]:
    papers = curves(_known(Beta(4, 3)), 100)
    fair_signs = [sum(signs) / 2 for signs in product((-1, 1), repeat=2)]
    one_worker = _known(Fixed(0.8))
    return {
        "E1": _against(_known(Mixture((0.75, 0.25), (Fixed(0.5), Fixed(0.999)))), 2, "us_upper_paper")
        | {"closest_for_beta": float(np.exp((papers.exact["us"] - papers.bounds["us_upper_paper"]).max()))},
        "E2": {
            # Half the sum of two unit weights with fair signs, against half their norm.
            "tail": sum(half_sum > sqrt(2) / 2 for half_sum in fair_signs) / len(fair_signs),
            "claimed_tail": exp(-2),
            "best_factor": 0.36 * exp(uni_log_error(one_worker, 1)) / _bound("thm3_lower", one_worker, 1),
        },
        "E3": _against(papers.population, 20, "us_lower_paper")
        | {"any_policy": _bound("any_policy_lower", papers.population, 20)},
        "E4": {
            "near_half": _ratio(Fixed(0.501)),
            "at_99": _ratio(Fixed(0.99)),
            "near_one": _ratio(Fixed(1.0)),
            "rare_experts": _ratio(_RARE_EXPERTS),
        },
        "E5": _against(tested(tabulate(Fixed(0.7)), 10, (1, 1)), 20, "us_upper_paper"),
        "E6": _information_peak(0.99, 0.6),
    }


def _known(accuracy: Distribution) -> Population:
    return known(tabulate(accuracy))


def _bound(key: str, population: Population, labels: float) -> float:
    value = log_bound(key, population, labels)
    assert value is not None
    return exp(value)


def _against(population: Population, labels: float, key: str) -> dict[str, float]:
    return {
        "exact": exp(us_log_error(population, labels)),
        "published": _bound(key, population, labels),
        "corrected_upper": _bound("us_upper_corrected", population, labels),
    }


def _ratio(accuracy: Distribution) -> float:
    found = constants(_known(accuracy))
    return found.c_ada / found.c_uni


def _information_peak(sensitivity: float, specificity: float) -> dict[str, float]:
    def gain(log_odds: float) -> float:
        return information_gain(log_odds, sensitivity, specificity)

    peak = minimize_scalar(lambda log_odds: -gain(log_odds), bounds=(-3, 3), method="bounded").x
    return {"peak_log_odds": float(peak), "gain_at_peak": gain(peak), "gain_at_zero": gain(0.0)}
