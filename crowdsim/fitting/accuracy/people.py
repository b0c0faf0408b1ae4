"""Each person by name: what they were counted to do, what the model makes of it, and who stands out."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.accuracy.groups import Group
from crowdsim.fitting.accuracy.guessers import informedness
from crowdsim.fitting.accuracy.measures import Accuracy
from crowdsim.fitting.recorded import UNKNOWN, Export, Indices, Labels

NEAR_CHANCE = 0.2  # informedness: 60% right on both classes
WEAK = 0.75  # of the median person's informedness
_TOO_UNLIKELY = 0.01
FEWEST_TO_JUDGE = 10  # labels


class Concern(StrEnum):
    """Why a person is named. Someone has the first that applies."""

    ALWAYS_POSITIVE = "always positive"
    ALWAYS_NEGATIVE = "always negative"
    WORSE_THAN_CHANCE = "worse than chance"
    AT_CHANCE = "at chance"
    WEAK = "weak"


@dataclass(frozen=True)
class Person:
    name: str
    group: str
    labels: int
    positive: int  # labels
    checked: int  # labels that could be held against the truth, or without any truth against the others' majority
    right: int  # of those
    accuracy: float  # the model's estimate, on the job's mix of tasks
    sensitivity: Estimate
    specificity: Estimate
    concern: Concern | None


def measure_people(export: Export, accuracy: Accuracy, groups: list[Group]) -> list[Person]:
    """The busiest come first. Those who share their rates with others are left out."""
    labels, fitted = export.labels, accuracy.parameters
    given, positive = labels.per_worker, np.bincount(labels.worker, labels.label, labels.workers).astype(int)
    standard = _standard(labels)
    checked = np.bincount(labels.worker[standard != UNKNOWN], minlength=labels.workers)
    right = np.bincount(labels.worker[standard == labels.label], minlength=labels.workers)
    rates = np.stack([fitted.rates, accuracy.lows, accuracy.highs], -1)
    overall = fitted.rates @ [1 - fitted.prevalence, fitted.prevalence]
    concerns = _concerns(labels, accuracy, positive)
    group_of = {int(person): group.name for group in groups for person in group.people}
    return [
        Person(
            export.worker_names[person],
            group_of[person],
            labels=int(given[person]),
            positive=int(positive[person]),
            checked=int(checked[person]),
            right=int(right[person]),
            accuracy=float(overall[person]),
            sensitivity=Estimate(*rates[person, 1].tolist()),
            specificity=Estimate(*rates[person, 0].tolist()),
            concern=concerns[person],
        )
        for person in np.argsort(-given, kind="stable").tolist()
        if not np.isnan(accuracy.lows[person, 0])
    ]


def _standard(labels: Labels) -> Indices:
    """For each label, what it is counted against."""
    if len(labels.known):
        return labels.truth[labels.task]
    lead = 2 * (labels.positives_per_task[labels.task] - labels.label) - (labels.per_task[labels.task] - 1)
    return np.where(lead == 0, UNKNOWN, lead > 0)


def _concerns(labels: Labels, accuracy: Accuracy, positive: Indices) -> list[Concern | None]:
    """Nobody is named on a few unlucky labels: the whole 95% interval of their informedness must be low."""
    given, usual = labels.per_worker, labels.label.mean()
    skill = informedness(accuracy.parameters.rates)
    at_best = skill + np.hypot(*(accuracy.highs - accuracy.parameters.rates).T)
    at_best[given < FEWEST_TO_JUDGE] = 1
    applies = {
        Concern.ALWAYS_POSITIVE: (positive == given) & (usual**given < _TOO_UNLIKELY),
        Concern.ALWAYS_NEGATIVE: (positive == 0) & ((1 - usual) ** given < _TOO_UNLIKELY),
        Concern.WORSE_THAN_CHANCE: at_best < 0,
        Concern.AT_CHANCE: at_best < NEAR_CHANCE,
        Concern.WEAK: at_best < WEAK * np.median(skill),
    }
    return [next((concern for concern, of in applies.items() if of[person]), None) for person in range(labels.workers)]
