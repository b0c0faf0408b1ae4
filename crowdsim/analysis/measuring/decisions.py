"""How often some tasks of one run were decided rightly."""

from collections.abc import Iterable

import numpy as np

from crowdsim.analysis.measuring.columns import Columns
from crowdsim.engines.records import NO_DECISION
from crowdsim.scenario.model import Scenario


def count_decisions(tasks: Columns, outcomes: Columns) -> dict[str, tuple[int, int]]:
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
        "detected": (detected, len(positive)),
    }


def confusion_of_decisions(answers: int, tasks: Columns, outcomes: Columns) -> np.ndarray:
    """Count the decided tasks, with a row for each true answer and a column for each decision."""
    decided = outcomes["decision"] != NO_DECISION
    cells = tasks["truth"][decided].astype(np.int64) * answers + outcomes["decision"][decided]
    return np.bincount(cells, minlength=answers**2).reshape(answers, answers)


def count_named_decisions(answers: list[str], confusion: np.ndarray) -> dict[str, tuple[int, int]]:
    """Do as `count_decisions` does. Misses and false alarms are for each answer, as `missed.NAME`."""
    total, right = int(confusion.sum()), confusion.diagonal().tolist()
    counts = dict.fromkeys(("missed", "false_alarms", "flagged", "detected"), (0, 0))
    counts["error"] = total - sum(right), total
    for name, hits, truly, decided in zip(
        answers, right, confusion.sum(1).tolist(), confusion.sum(0).tolist(), strict=True
    ):
        counts[f"missed.{name}"] = truly - hits, truly
        counts[f"false_alarms.{name}"] = decided - hits, total - truly
    return counts


def claimed_errors(outcomes: Columns, are_named: bool) -> float:
    """Add up the chances of being wrong that the dispatcher gives its own decisions."""
    decision = outcomes["decision"]
    support = outcomes["log_odds"] if are_named else outcomes["log_odds"] * (2.0 * decision - 1)
    return float((1 / (1 + np.exp(np.minimum(support, 700))))[decision != NO_DECISION].sum())


def by_answer(scenario: Scenario, measures: Iterable[str]) -> list[str]:
    """With named answers, put those of each answer in place of `missed` and `false_alarms`.

    One answer's false alarm is another's miss, so false alarms are kept only where they have a target.
    """
    if not scenario.answers:
        return list(measures)
    limits = [scenario.targets.false_alarms, *(keys.false_alarms for keys in (scenario.tasks.classes or {}).values())]
    limited = {answer for limit in limits if isinstance(limit, dict) for answer in limit}
    answers = {"missed": scenario.answers, "false_alarms": [one for one in scenario.answers if one in limited]}
    return [
        name
        for measure in measures
        for name in ([f"{measure}.{one}" for one in answers[measure]] if measure in answers else [measure])
    ]
