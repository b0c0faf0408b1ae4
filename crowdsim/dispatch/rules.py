"""When a task has had enough labels, and what is then decided."""

from dataclasses import dataclass

from crowdsim.dispatch.evidence import TOLERANCE

REASONS = (
    *("quota", "agreed", "confident", "max_labels", "budget", "exhausted", "deadline", "unfinished"),
    *("abandoned", "steps", "machine", "skipped", "policy"),
)
QUOTA, AGREED, CONFIDENT, MAX_LABELS, BUDGET, EXHAUSTED, DEADLINE, UNFINISHED = range(8)
ABANDONED, STEPS, MACHINE, SKIPPED, POLICY = range(8, 13)
OPEN = -1


@dataclass(frozen=True, slots=True)
class StoppingRule:
    """Thresholds are log-odds, and a limit that is not set is UNLIMITED."""

    stops_at_quota: bool
    threshold: float
    sure_positive: float
    sure_negative: float
    agree: int
    max_labels: int


def closing_reason(rule: StoppingRule, quota: int, yes: int, no: int, z: float) -> int:
    """Return why a task closes now that a label has landed and none is under way, or OPEN."""
    if yes + no < quota:
        return OPEN
    if rule.stops_at_quota:
        return QUOTA
    if max(yes, no) >= rule.agree and yes != no:
        return AGREED
    if is_sure(rule, z):
        return CONFIDENT
    if yes + no >= rule.max_labels:
        return MAX_LABELS
    return OPEN


def is_sure(rule: StoppingRule, z: float) -> bool:
    return z >= rule.sure_positive - TOLERANCE or z <= rule.sure_negative + TOLERANCE


def decision(rule: StoppingRule, reason: int, yes: int, no: int, z: float, coin: int) -> int:
    """Decide by Manino et al. (2019), Eq 3, unless the labels agreed."""
    if reason == AGREED:
        return int(yes > no)
    if abs(z - rule.threshold) <= TOLERANCE:
        return coin
    return int(z > rule.threshold)
