"""Two ways to use a machine, and their errors: as the model expects them, and as the real labels and scores give them.

In triage, the lowest scores are called negative unread, and one person decides the rest. As a second reader, the
machine votes yes on the highest scores, and a second person decides where it and the first disagree.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.machine.binormal import Binormal, percentiles
from crowdsim.fitting.machine.measures import HARDNESS, margins_of_labels
from crowdsim.fitting.recorded import Floats, Labels

TRIAGE, SECOND_READER = "triage", "second_reader"
RULE_NAMES = {TRIAGE: "triage by the machine", SECOND_READER: "the machine as a second reader"}
_NEGATIVES_CLEARED = 0.6


@dataclass(frozen=True)
class Thresholds:
    """Shares of all tasks."""

    cleared: float  # in triage, from the lowest score up
    flags: float  # as a second reader, from the highest score down


def thresholds_for(labels: Labels) -> Thresholds:
    """Triage clears about three fifths of the negatives. The second reader flags as many tasks as are positive."""
    prevalence = float(labels.truth[labels.known].mean())
    cleared = max(round(20 * _NEGATIVES_CLEARED * (1 - prevalence)), 1) / 20
    return Thresholds(cleared, flags=min(float(f"{prevalence:.2g}"), 0.99))


class Outcome(NamedTuple):
    """A rule's averages over the tasks that have enough labels for it."""

    error: float
    labels: float
    tasks: int


def real_outcomes(labels: Labels, thresholds: Thresholds) -> dict[str, Outcome]:
    """Each task's readers are drawn at random from those who labelled it. Every task has a truth and a score."""
    assert labels.score is not None
    percentile = percentiles(labels.score)[:, None]
    wrong = (labels.label != labels.truth[labels.task])[:, None].astype(float)
    return _outcomes(labels, wrong, percentile > thresholds.cleared, percentile > 1 - thresholds.flags, np.ones(1))


def expected_outcomes(
    labels: Labels, people: Parameters, curve: Binormal, correlation: float, thresholds: Thresholds
) -> dict[str, Outcome]:
    """It looks at who labelled each task and at its class, but not at any answer or score."""

    def above(percentile: float) -> Floats:
        score = curve.score_at(np.array(percentile), float(labels.truth.mean()))
        stays_under = special.ndtr(HARDNESS.margins(curve.misleadingness(score, labels.truth), correlation))
        return np.where(labels.truth[:, None] == 1, stays_under, 1 - stays_under)

    wrong = special.ndtr(-margins_of_labels(labels, people, people.correlations))
    return _outcomes(labels, wrong, above(thresholds.cleared), above(1 - thresholds.flags), HARDNESS.weights)


def _outcomes(
    labels: Labels, wrong: Floats, is_read: np.ndarray, is_flagged: np.ndarray, weights: Floats
) -> dict[str, Outcome]:
    """From the chances, at each hardness, that a label is wrong and that a task's score passes each threshold."""
    given, positive = labels.per_task[:, None], labels.truth[:, None] == 1
    wrong_labels = labels.summed_by_task(wrong)
    one_wrong = wrong_labels / given

    def outcome(errors: Floats, reads: Floats, enough: np.ndarray) -> Outcome:
        return Outcome(
            float(np.mean(errors[enough] @ weights)), float(np.mean(reads[enough] @ weights)), int(enough.sum())
        )

    found = {TRIAGE: outcome(is_read * one_wrong + (1 - is_read) * positive, 1.0 * is_read, labels.per_task > 0)}
    if np.median(labels.per_task) >= 2:
        two_wrong = (wrong_labels**2 - labels.summed_by_task(wrong**2)) / np.maximum(given * (given - 1), 1)
        machine_wrong = np.where(positive, 1 - is_flagged, is_flagged)
        errors = (1 - machine_wrong) * two_wrong + machine_wrong * (2 * one_wrong - two_wrong)
        disagree = (1 - machine_wrong) * one_wrong + machine_wrong * (1 - one_wrong)
        found[SECOND_READER] = outcome(errors, 1 + disagree, labels.per_task >= 2)
    return found
