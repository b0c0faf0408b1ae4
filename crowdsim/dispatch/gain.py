"""How much a person's label would tell about a task. Equation numbers are those of Manino et al. (2019)."""

import math

from crowdsim.dispatch.evidence import logit, sigmoid, ticks

NO_GAIN = 1e-4  # someone whose rates sum to within this of 1 is only guessing


def aim(sensitivity: float, specificity: float, threshold: float) -> int:
    """The log-odds, in ticks, at which this predictor's label tells most. The gain falls away on both sides."""
    power = sensitivity + specificity - 1
    if abs(power) < NO_GAIN:
        return ticks(threshold)
    if sensitivity == specificity:
        return 0
    # The gain's derivative in the posterior is zero where the chance of a positive label is this.
    says_yes = sigmoid((entropy(specificity) - entropy(sensitivity)) / power)
    return ticks(logit((says_yes - (1 - specificity)) / power))


def shortfall(z: float, sensitivity: float, specificity: float, threshold: float, same_on_all: bool) -> float:
    """Orders tasks for one predictor under IG: the lower, the more their label would tell.

    `same_on_all` says that they are believed to have these rates on every class.
    """
    if abs(sensitivity + specificity - 1) < NO_GAIN:
        return float(ticks(abs(z - threshold)))
    if sensitivity == specificity and same_on_all:
        return float(abs(ticks(z)))  # Theorem 6: the order of US, with its ties kept exact
    return -information_gain(ticks(z) / 1e9, sensitivity, specificity)


def information_gain(z: float, sensitivity: float, specificity: float) -> float:
    """Eq 34-35 with two rates, as a sum of divergences, which stays accurate for tasks that are nearly sure."""
    positive, negative, power = sigmoid(z), sigmoid(-z), sensitivity + specificity - 1
    return positive * divergence(sensitivity, negative * power) + negative * divergence(specificity, positive * power)


def divergence(p: float, drop: float) -> float:
    """Kullback-Leibler, from a coin of bias p to one of bias p - drop."""
    return -p * math.log1p(-drop / p) - (1 - p) * math.log1p(drop / (1 - p))


def entropy(p: float) -> float:
    return -p * math.log(p) - (1 - p) * math.log1p(-p)
