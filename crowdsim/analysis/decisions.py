"""How often some tasks of one run were decided rightly."""

import numpy as np

from crowdsim.engines.records import NO_DECISION


def count_decisions(tasks: np.ndarray, outcomes: np.ndarray) -> dict[str, tuple[int, int]]:
    """Return the hits and the total of each share. An abandoned task has no decision to be wrong."""
    positive, decision = tasks["truth"] == 1, outcomes["decision"]
    flagged, cleared = decision == 1, decision == 0
    detected, missed = int(np.count_nonzero(flagged & positive)), int(np.count_nonzero(cleared & positive))
    all_flagged = int(np.count_nonzero(flagged))
    decided, false_alarms = all_flagged + int(np.count_nonzero(cleared)), all_flagged - detected
    return {
        "error": (missed + false_alarms, decided),
        "missed": (missed, detected + missed),
        "false_alarms": (false_alarms, decided - detected - missed),
        "flagged": (all_flagged, decided),
        "detected": (detected, len(tasks)),
    }


def claimed_errors(outcomes: np.ndarray) -> float:
    """Add up the chances of being wrong that the dispatcher gives its own decisions."""
    decision = outcomes["decision"]
    support = outcomes["log_odds"] * (2.0 * decision - 1)
    return float((1 / (1 + np.exp(np.minimum(support, 700))))[decision != NO_DECISION].sum())
