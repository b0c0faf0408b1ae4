"""Every formula of the model, once, as scalar functions that plain Python and numba both run.

Equation numbers are those of Manino et al. (2019). See world/draws.py for what may be used here.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from crowdsim.world.clock import NEVER, PATIENCE_ENDS, SHIFTS_END
from crowdsim.world.draws import mix, uniform

UNI, US, IG, OLDEST, OWN = range(5)

REASONS = ("quota", "agreed", "confident", "max_labels", "budget", "exhausted", "deadline", "unfinished")
QUOTA, AGREED, CONFIDENT, MAX_LABELS, BUDGET, EXHAUSTED, DEADLINE, UNFINISHED = range(8)
OPEN = -1

# What is drawn from a label's key.
ANSWER, SERVICE, OTHER_WORK = range(3)

TOLERANCE = 1e-9
NO_GAIN = 1e-4
BEYOND_QUOTA = 2**43  # later than any arrival, so that such tasks rank after those short of their quota
CLASS_STRIDE = 2**44


class StoppingRule(NamedTuple):
    """A policy, and when it is done with a task. Thresholds are log-odds; a limit that is not set is NEVER."""

    policy: int
    threshold: float
    sure_positive: float
    sure_negative: float
    agree: int
    max_labels: int


def logit(p: float) -> float:
    p = min(max(p, TOLERANCE), 1 - TOLERANCE)
    return math.log(p / (1 - p))


def sigmoid(z: float) -> float:
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def label_key(task_key: int, position: int) -> int:
    """The source of all draws for a task's label in this position, whoever gives it."""
    return mix(task_key, position)


def patience_key(team_key: int, visit: int) -> int:
    return mix(team_key, visit)


def is_right(key: int, rate: float, probit: float, hardness: float, correlation: float) -> bool:
    """Whether sqrt(rho) T + sqrt(1 - rho) E < probit(rate), with E drawn as the uniform Phi(E)."""
    if correlation > 0:
        rate = (1 + math.erf((probit - math.sqrt(correlation) * hardness) / math.sqrt(2 * (1 - correlation)))) / 2
    return uniform(key, ANSWER) < rate


def answer(key: int, person: Any, truth: int, hardness: float, correlation: float) -> int:
    """The label that this person, a row of PERSON, gives."""
    if truth:
        return is_right(key, person.sensitivity, person.sensitivity_probit, hardness, correlation)
    return not is_right(key, person.specificity, person.specificity_probit, hardness, correlation)


def step(label: int, sensitivity: float, specificity: float) -> float:
    """How far a label moves a task's log-odds (Eq 1-2, with a rate for each class)."""
    if label:
        return math.log(sensitivity / (1 - specificity))
    return -math.log(specificity / (1 - sensitivity))


def ticks(z: float) -> int:
    """Log-odds in whole steps of the tolerance, so that sums made in another order still tie."""
    size = math.floor(abs(z) * 1e9 + 0.5)
    return size if z >= 0 else -size


def is_available(policy: int, started: int, under_way: int, quota: int) -> bool:
    return started < quota or (policy != UNI and under_way == 0)


def rank(rule: StoppingRule, task_class: int, arrived: int, started: int, quota: int, z: float) -> tuple[int, int]:
    """A task's place in line, lowest first; ties go to the lowest task number.

    Under IG a task beyond its quota stands by its signed log-odds, and `shortfall` decides between neighbours.
    """
    base = task_class * CLASS_STRIDE
    if started < quota:
        return base + arrived, started
    if rule.policy == IG:
        return base + BEYOND_QUOTA, ticks(z)
    doubt = ticks(abs(z - rule.threshold))  # Eq 24
    if rule.policy == OLDEST:
        return base + arrived, BEYOND_QUOTA + doubt
    return base + BEYOND_QUOTA, doubt


def goes_by_gain(policy: int, major_rank: int) -> bool:
    return policy == IG and major_rank % CLASS_STRIDE == BEYOND_QUOTA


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


def shortfall(z: float, sensitivity: float, specificity: float, threshold: float) -> float:
    """Orders tasks for one predictor under IG: the lower, the more their label would tell."""
    if abs(sensitivity + specificity - 1) < NO_GAIN:
        return float(ticks(abs(z - threshold)))
    if sensitivity == specificity:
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


def closing_reason(rule: StoppingRule, quota: int, yes: int, no: int, z: float) -> int:
    """Why a task closes now that a label has landed and none is under way, or OPEN."""
    if yes + no < quota:
        return OPEN
    if rule.policy == UNI:
        return QUOTA
    if (yes >= rule.agree or no >= rule.agree) and yes != no:
        return AGREED
    if z >= rule.sure_positive - TOLERANCE or z <= rule.sure_negative + TOLERANCE:
        return CONFIDENT
    return MAX_LABELS if yes + no >= rule.max_labels else OPEN


def decision(rule: StoppingRule, reason: int, yes: int, no: int, z: float, coin: int) -> int:
    """Eq 3, unless the labels agreed."""
    if reason == AGREED:
        return int(yes > no)
    return coin if abs(z - rule.threshold) <= TOLERANCE else int(z > rule.threshold)


def band_of(band_starts: Sequence[int], position: int) -> int:
    """A band is a run of label positions that the same groups may give."""
    band = 0
    while band + 1 < len(band_starts) and band_starts[band + 1] <= position:
        band += 1
    return band


def next_break(breaks: Sequence[int], first: int, last: int, shift_start: int, now: int) -> tuple[int, int]:
    """When the break under way, or else the next one, begins and ends. `breaks` holds begin, end, begin, end..."""
    for at in range(first, last, 2):
        if now < shift_start + breaks[at + 1]:
            return shift_start + breaks[at], shift_start + breaks[at + 1]
    return NEVER, NEVER


def end_of_waiting(out_of_patience: int, shift_end: int, break_begins: int) -> tuple[int, int]:
    """The time and phase at which an idle predictor stops waiting for a task."""
    called_away = min(shift_end, break_begins)
    return (called_away, SHIFTS_END) if called_away <= out_of_patience else (out_of_patience, PATIENCE_ENDS)
