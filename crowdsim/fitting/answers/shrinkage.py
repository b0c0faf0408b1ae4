"""Each person's confusion from their counts, drawn toward what is usual for someone of their overall accuracy.

How far is chosen by the counts themselves, through the Dirichlet-multinomial likelihood (Minka 2000, Eq 53).
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from crowdsim.fitting.answers.likelihood import wrong_answers
from crowdsim.fitting.recorded import Floats

_STRENGTHS = (2.0, 2000.0)  # in labels


class Shrunk(NamedTuple):
    matrices: Floats  # [person, truth, label]
    strength: float  # the labels that the usual accuracy counts for, beside a person's own


def shrink(counts: Floats) -> Shrunk:
    """`counts` is indexed [person, truth, label]."""
    answers = counts.shape[-1]
    pooled = _pooled(counts)
    given = counts.sum(axis=2)
    usual = np.where(given.any(axis=1), given @ pooled.diagonal() / np.maximum(given.sum(axis=1), 1e-9), 0.5)
    right = np.trace(counts, axis1=1, axis2=2)
    record = np.column_stack([right, np.maximum(given.sum(axis=1) - right, 0)])
    overall, strength = _toward(record, np.column_stack([usual, 1 - usual]))
    skill = special.logit(overall[:, 0]) - special.logit(usual)
    expected = special.expit(special.logit(pooled.diagonal()) + skill[:, None])[..., None]
    prior = expected * np.eye(answers) + (1 - expected) * wrong_answers(pooled)
    return Shrunk(_toward(counts, prior)[0], strength)


def _pooled(counts: Floats) -> Floats:
    """Give everyone's confusion. Each row gets one more label, of the overall accuracy, so that none is empty."""
    cells, is_right = counts.sum(axis=0), np.eye(counts.shape[-1])
    accuracy = (np.trace(cells) + 1) / (cells.sum() + 2)
    cells = cells + accuracy * is_right + (1 - accuracy) * (1 - is_right) / (len(cells) - 1)
    return cells / cells.sum(axis=1, keepdims=True)


def _toward(counts: Floats, prior: Floats) -> tuple[Floats, float]:
    """Give the posterior mean of each row of shares, and the strength of the prior that best explains the counts."""
    totals = counts.sum(axis=-1)
    seen, of_seen, sizes = counts[counts > 1e-6], prior[counts > 1e-6], totals[totals > 1e-6]

    def surprise(log_strength: float) -> float:
        strength = np.exp(log_strength)
        cells = special.gammaln(seen + strength * of_seen) - special.gammaln(strength * of_seen)
        return float((special.gammaln(sizes + strength) - special.gammaln(strength)).sum() - cells.sum())

    best = optimize.minimize_scalar(surprise, bounds=np.log(_STRENGTHS), method="bounded", options={"xatol": 0.05})
    strength = float(np.exp(best.x))
    return (counts + strength * prior) / (totals[..., None] + strength), strength
