"""Does a fit on half of the tasks forecast the error of a plain majority on the other half?"""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.labels.accuracy.dawid_skene import Parameters
from crowdsim.labels.accuracy.likelihood import Difficulty
from crowdsim.labels.accuracy.measures import best_guess
from crowdsim.labels.recorded import UNKNOWN, Floats, Labels

FEWEST_TASKS = 20
_HALVINGS = 3
_MOST_LABELS = 60_000
_LARGEST_VOTE = 25
_VOTES_FORECAST = 1000
_CLOSE_ENOUGH = 1.1


@dataclass(frozen=True)
class Vote:
    """The error of a majority of so many labels. A tie counts as half an error."""

    labels: int
    forecast: float
    if_independent: float
    real: Estimate | None = None
    tasks: int = 0

    @property
    def missed(self) -> bool:
        """Whether the forecast is outside the real error's interval, and off by more than a tenth."""
        if self.real is None or self.real.low is None or self.real.high is None:
            return False
        low, high = self.real.mean / _CLOSE_ENOUGH, self.real.mean * _CLOSE_ENOUGH
        return not min(self.real.low, low) <= self.forecast <= max(self.real.high, high)


def backtest(labels: Labels, fitted: Parameters, plain: bool) -> list[Vote]:
    """A vote of each size that most tasks can supply. With too little truth there is a forecast but no test of it."""
    random = np.random.default_rng(0)
    tested = _testable(labels, random)
    if tested is None:
        sizes = _sizes(labels)
        forecasts = _forecasts(labels, fitted, fitted.prevalence, sizes[-1], random)
        return [Vote(size, *map(float, forecasts[:, size - 1])) for size in sizes]

    known = tested.of_tasks(tested.known)
    sizes, runs = _sizes(known), []
    for _ in range(_HALVINGS):
        # Dealing the tasks out in order of truth and size gives each half its share of every kind.
        order = np.lexsort((random.random(tested.tasks), tested.per_task, tested.truth))
        halves = tested.of_tasks(order[::2]), tested.of_tasks(order[1::2])
        for seen, unseen in (halves, halves[::-1]):
            # Tasks with truth may be chosen test questions, with another share of positives than the rest.
            prevalence = float(seen.truth[seen.known].mean())
            runs.append(
                _forecasts(unseen.of_tasks(unseen.known), best_guess(seen, plain), prevalence, sizes[-1], random)
            )
    forecasts, errors = np.nanmean(runs, axis=0), [vote_errors(known, size) for size in sizes]
    return [
        Vote(size, *map(float, forecasts[:, size - 1]), wilson(wrong.sum(), len(wrong)), len(wrong))
        for size, wrong in zip(sizes, errors, strict=True)
    ]


def vote_errors(labels: Labels, size: int) -> Floats:
    """For each task with truth and enough labels, the chance that a majority of `size` of them, at random, is wrong."""
    enough = (labels.per_task >= size) & (labels.truth != UNKNOWN)
    given, positives = labels.per_task[enough], labels.positives_per_task[enough]
    right = np.where(labels.truth[enough] == 1, positives, given - positives)
    cases, case = np.unique(np.column_stack([given, right]), axis=0, return_inverse=True)
    chances = stats.hypergeom.pmf(np.arange(size + 1), cases[:, :1], cases[:, 1:], size)
    return (chances @ _wrong(size))[case.ravel()]


def _wrong(size: int) -> Floats:
    """How wrong a vote is, for each number of right labels in it."""
    return (np.sign(size - 2 * np.arange(size + 1)) + 1) / 2


def _testable(labels: Labels, random: np.random.Generator) -> Labels | None:
    """A sample small enough to fit six times, where tasks with truth come first."""
    order = np.lexsort((random.random(labels.tasks), labels.truth == UNKNOWN))
    sample = labels.of_tasks(order[: np.searchsorted(np.cumsum(labels.per_task[order]), _MOST_LABELS) + 1])
    return sample if len(sample.known) >= FEWEST_TASKS else None


def _sizes(labels: Labels) -> range:
    return range(1, min(int(np.median(labels.per_task)), _LARGEST_VOTE) + 1)


def _forecasts(
    labels: Labels, fitted: Parameters, prevalence: float, largest: int, random: np.random.Generator
) -> Floats:
    """[with and without correlation, size of vote]. It looks at who labelled each task, never at what they said."""
    tasks = np.resize(random.permutation(labels.tasks), _VOTES_FORECAST)
    first, given = (np.cumsum(labels.per_task) - labels.per_task)[tasks], labels.per_task[tasks]
    voters = np.zeros((len(tasks), largest), np.intp)
    for vote, (start, count) in enumerate(zip(first, given, strict=True)):
        voters[vote, : min(count, largest)] = labels.worker[start + random.permutation(count)[:largest]]
    probits = special.ndtri(fitted.rates[voters])
    difficulty = Difficulty.for_labels_per_task(largest)

    errors = np.full((2, largest), np.nan)
    for row, correlation in enumerate((fitted.correlation, 0.0)):
        # The chance of each number of right labels so far [number, vote, truth, node], one voter at a time.
        tally = np.zeros((largest + 1, len(tasks), 2, len(difficulty.nodes)))
        tally[0] = 1
        for size in range(1, min(largest, given.max()) + 1):
            gained = tally[:size] * special.ndtr(difficulty.margins(probits[:, size - 1], correlation))
            tally[:size] -= gained
            tally[1 : size + 1] += gained
            wrong = np.tensordot(_wrong(size), tally[: size + 1], 1) @ difficulty.weights
            errors[row, size - 1] = wrong[given >= size].mean(axis=0) @ [1 - prevalence, prevalence]
    return errors
