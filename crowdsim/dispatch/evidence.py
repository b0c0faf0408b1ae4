"""What labels say about a task, as log-odds. Equation numbers are those of Manino et al. (2019)."""

import math

TOLERANCE = 1e-9


def logit(p: float) -> float:
    p = min(max(p, TOLERANCE), 1 - TOLERANCE)
    return math.log(p / (1 - p))


def sigmoid(z: float) -> float:
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def step(label: int, sensitivity: float, specificity: float) -> float:
    """How far a label moves a task's log-odds (Eq 1-2, with a rate for each class)."""
    if label:
        return math.log(sensitivity / (1 - specificity))
    return -math.log(specificity / (1 - sensitivity))


def ticks(z: float) -> int:
    """Log-odds in whole steps of the tolerance, so that sums made in another order still tie."""
    size = math.floor(abs(z) * 1e9 + 0.5)
    return size if z >= 0 else -size
