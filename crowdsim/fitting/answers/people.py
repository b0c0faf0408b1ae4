"""The people of a fit with several answers, each by name."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting.accuracy.groups import Group
from crowdsim.fitting.accuracy.people import FEWEST_TO_JUDGE, NEAR_CHANCE, WEAK, Concern
from crowdsim.fitting.answers.estimation import NamedAccuracy
from crowdsim.fitting.answers.likelihood import Confusions
from crowdsim.fitting.answers.plurality import leaders
from crowdsim.fitting.answers.shrinkage import shrink
from crowdsim.fitting.recorded import UNKNOWN, Export, Floats, Indices, Labels


@dataclass(frozen=True, eq=False)
class NamedPerson:
    name: str
    group: str
    labels: int
    checked: int  # labels that could be held against the truth, or without any truth against the others' plurality
    right: int  # of those
    accuracy: Estimate  # on the job's mix of tasks
    confusion: Floats
    concern: Concern | None


def measure_named_people(export: Export, accuracy: NamedAccuracy, groups: list[Group]) -> list[NamedPerson]:
    """The busiest come first."""
    labels, fitted = export.labels, accuracy.parameters
    given, standard = labels.per_worker, _standard(labels)
    checked = np.bincount(labels.worker[standard != UNKNOWN], minlength=labels.workers)
    right = np.bincount(labels.worker[standard == labels.label], minlength=labels.workers)
    shrunk, overall = shrink(accuracy.counts), fitted.right @ fitted.shares
    centre, size = np.diagonal(shrunk.matrices, axis1=1, axis2=2) @ fitted.shares, given + shrunk.strength
    low, high = stats.beta.interval(0.95, centre * size, (1 - centre) * size)
    ends = np.column_stack([overall, np.minimum(low, overall), np.maximum(high, overall)])
    concerns = _concerns(fitted, ends[:, 2] - overall, given)
    group_of = {int(person): group.name for group in groups for person in group.people}
    return [
        NamedPerson(
            export.worker_names[person],
            group_of[person],
            labels=int(given[person]),
            checked=int(checked[person]),
            right=int(right[person]),
            accuracy=Estimate(*ends[person].tolist()),
            confusion=fitted.matrices[person],
            concern=concerns[person],
        )
        for person in np.argsort(-given, kind="stable").tolist()
    ]


def _standard(labels: Labels) -> Indices:
    """For each label, what it is counted against."""
    if len(labels.known):
        return labels.truth[labels.task]
    others = labels.votes[labels.task]
    others[np.arange(len(labels)), labels.label] -= 1
    return leaders(others)


def _concerns(fitted: Confusions, doubt: Floats, given: Indices) -> list[Concern | None]:
    """Skill is 0 for someone whose labels ignore the task, and 1 for no error. Each has the benefit of the doubt."""
    chance = 1 / len(fitted.shares)
    skill = (fitted.right.mean(axis=1) - chance) / (1 - chance)
    at_best = np.where(given < FEWEST_TO_JUDGE, 1, skill + doubt / (1 - chance))
    weak = WEAK * np.median(skill)
    return [Concern.AT_CHANCE if own < NEAR_CHANCE else Concern.WEAK if own < weak else None for own in at_best]
