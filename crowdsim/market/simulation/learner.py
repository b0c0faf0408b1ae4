"""Minimum disagreement (Angluin and Laird 1988) over thresholds, intervals and stumps.

Every such rule says yes on one span of one column's sorted values. With each label as a signed vote, the rule that
contradicts least is the span holding the greatest sum of votes, which prefix sums find without listing the rules.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crowdsim.market.guarantee import Counts, Floats

Flags = NDArray[np.bool_]
Merits = NDArray[np.complex128]  # NumPy orders these by real part, then imaginary: a sum of votes, then a tie-break


@dataclass(frozen=True)
class Shape:
    """A family of spans. Both functions take running totals at the cuts between a column's values."""

    gains: Callable[[Floats], Floats]  # the most that a span with an end at each cut can hold
    ends: Callable[[Merits], tuple[int, int]]  # the cuts of the best span


def _best_interval(totals: Merits) -> tuple[int, int]:
    stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
    return int(np.argmin(totals[: stop + 1])), stop


ABOVE = Shape(lambda totals: totals[-1] - totals, lambda totals: (int(np.argmin(totals)), len(totals) - 1))
BELOW = Shape(lambda totals: totals, lambda totals: (0, int(np.argmax(totals))))
BETWEEN = Shape(
    lambda totals: np.maximum(
        totals - np.minimum.accumulate(totals), np.maximum.accumulate(totals[::-1])[::-1] - totals
    ),
    _best_interval,
)
SHAPES = {"thresholds": (ABOVE,), "intervals": (BETWEEN,), "stumps": (ABOVE, BELOW)}


@dataclass(frozen=True)
class Rule:
    """Yes where low <= column < high. `error` is the share of the table's rows on which that is wrong."""

    column: str
    low: float
    high: float
    error: float


class _Column:
    def __init__(self, name: str, cells: Floats, truth: Flags) -> None:
        self.name = name
        values, self.ranks = np.unique(cells, return_inverse=True)
        self.size = len(values)
        self.cuts = np.concatenate([[-np.inf], values[1:], [np.inf]])
        self.true_totals = np.append(0, np.cumsum(np.bincount(self.ranks, np.where(truth, 1, -1))))

    def tally(self, rows: Counts, votes: Floats) -> tuple[Floats, Counts]:
        """The running total of votes in each gap between labelled values, and the first cut of each gap."""
        seen, position = np.unique(self.ranks[rows], return_inverse=True)
        totals = np.append(0, np.cumsum(np.bincount(position, votes)))
        return totals, np.concatenate([[0], seen + 1, [self.size + 1]])


class Learner:
    """A class of rules over a table of items, whose truth serves only to mark the rule learnt and to break ties."""

    def __init__(self, rules: str, columns: Mapping[str, Floats], truth: Flags) -> None:
        self.rules, self.truth = rules, truth
        self._columns = [_Column(name, cells, truth) for name, cells in columns.items()]
        self._positives = int(truth.sum())

    @property
    def columns(self) -> list[str]:
        return [column.name for column in self._columns]

    @property
    def candidates(self) -> int:
        sizes = [column.size for column in self._columns]
        if self.rules == "stumps":
            return 2 + 2 * sum(size - 1 for size in sizes)
        (size,) = sizes
        return size + 1 if self.rules == "thresholds" else size * (size + 1) // 2 + 1

    def best_rule(self) -> Rule:
        """What flawless labels on every row would teach."""
        return self.learn(np.arange(len(self.truth)), np.where(self.truth, 1.0, -1.0))

    def learn(self, rows: Counts, votes: Floats) -> Rule:
        """The rule that contradicts the least weight; of several, the worst, since the guarantee allows any.

        A vote is a label's weight, negative for a no. Whole numbers keep ties exact.
        """
        tallies = [(column, *column.tally(rows, votes)) for column in self._columns]
        options = [(*tally, shape, shape.gains(tally[1])) for tally in tallies for shape in SHAPES[self.rules]]
        tops = [gains.max() for *_, gains in options]
        most = max(tops)
        tied = [
            self._worst(column, totals, starts, shape, np.flatnonzero(gains == most))
            for (column, totals, starts, shape, gains), top in zip(options, tops, strict=True)
            if top == most
        ]
        return max(tied, key=lambda rule: rule.error)

    def _worst(self, column: _Column, totals: Floats, starts: Counts, shape: Shape, gaps: Counts) -> Rule:
        """Labels cannot tell apart the cuts within a gap, so try them all, in the gaps where a best span ends."""
        widths = starts[gaps + 1] - starts[gaps]
        inner = np.arange(widths.sum()) + np.repeat(starts[gaps] - (np.cumsum(widths) - widths), widths)
        cuts = np.concatenate([[0], inner, [column.size]])
        votes = np.concatenate([[0], np.repeat(totals[gaps], widths), totals[-1:]])
        start, stop = (cuts[end] for end in shape.ends(votes - 1j * column.true_totals[cuts]))
        wrong = self._positives - (column.true_totals[stop] - column.true_totals[start])
        return Rule(column.name, float(column.cuts[start]), float(column.cuts[stop]), float(wrong / len(self.truth)))


def label_weights(noise: Floats) -> Floats:
    """log((1 - eta) / eta): how much a label counts. A flawless label's weight is infinite."""
    with np.errstate(divide="ignore"):
        return np.log1p(-noise) - np.log(noise)


def whole_weights(noise: Floats, labels: Counts) -> Floats:
    """The weights as whole numbers, true to a millionth of the largest. One flawless label outweighs all the rest."""
    weights = label_weights(noise)
    fallible = noise > 0
    if fallible.any():
        weights[fallible] = np.ceil(weights[fallible] / weights[fallible].max() * 2**20)
    weights[~fallible] = weights[fallible] @ labels[fallible] + 1
    return weights
