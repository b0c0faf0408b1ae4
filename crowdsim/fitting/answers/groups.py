"""A few groups of people whose confusions are alike."""

from dataclasses import replace

import numpy as np

from crowdsim.fitting.accuracy.groups import Group, group_names, partition
from crowdsim.fitting.answers.likelihood import Confusions
from crowdsim.fitting.recorded import Export, Indices


def grouped(fitted: Confusions, labels: Indices) -> tuple[list[Indices], Confusions]:
    """Give the groups' members, and the model as a scenario holds it, in which each person is like their group."""
    weights, matrices = labels + 1e-9, np.empty_like(fitted.matrices)
    # A rare answer's rate counts for less, so that the groups differ where the work is.
    parts = partition(fitted.right * np.sqrt(2 * fitted.shares), weights)
    for part in parts:
        matrices[part] = np.average(fitted.matrices[part], axis=0, weights=weights[part])
    return parts, replace(fitted, matrices=matrices)


def group_by_confusion(export: Export, fitted: Confusions) -> list[Group]:
    """Split the people into the groups of the scenario."""
    given = export.labels.per_worker
    parts, written = grouped(fitted, given)
    groups = []
    for name, part in zip(group_names(export.worker_names, len(parts)), parts, strict=True):
        right = float(written.right[part[0]] @ fitted.shares)
        groups.append(Group(name, part, int(given[part].sum()), right, right, 1.0, written.matrices[part[0]]))
    return groups
