"""How much disagreement is hidden where several answers are folded into yes and no."""

import numpy as np

from crowdsim.fitting.reading.classes import spelling
from crowdsim.fitting.recorded import Folding, Indices, Labels
from crowdsim.tables import Column


def folding(labels: Labels, as_given: Column, source: Indices) -> Folding | None:
    """`source` is each label's row in the column. There is none for two answers, or if no task has two labels."""
    answers, given = np.unique(as_given.map(spelling).codes[source], return_inverse=True)
    pairs = _pairs(labels.per_task)
    if len(answers) <= 2 or not pairs:
        return None
    before, after = (
        1 - _pairs(np.unique(labels.task * len(answers) + said, return_counts=True)[1]) / pairs
        for said in (given, labels.label)
    )
    return Folding(len(answers), before, after)


def _pairs(sizes: Indices) -> int:
    return int(np.sum(sizes * (sizes - 1) // 2))
