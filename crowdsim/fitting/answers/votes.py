"""How often a plurality is wrong: on the real labels, and on labels that the fitted model gives in their place."""

from dataclasses import replace

import numpy as np
from scipy import special

from crowdsim.fitting.answers.estimation import best_confusions
from crowdsim.fitting.answers.groups import grouped
from crowdsim.fitting.answers.likelihood import Confusions, log_joint, tempting_answers, wrong_answers
from crowdsim.fitting.answers.plurality import wrongness
from crowdsim.fitting.forecasting.backtest import Backtest, halves_of, judged_vote, judged_weighted_vote, sample_to_test
from crowdsim.fitting.forecasting.votes import Forecast, largest_vote
from crowdsim.fitting.recorded import UNKNOWN, Floats, Indices, Labels

_LABELS_DRAWN = 50_000  # in a backtest, for each half
_MOST_COPIES = 500


def forecast_pluralities(labels: Labels, fitted: Confusions) -> list[Forecast]:
    """For the whole job, and a vote of each size that most tasks can supply."""
    random = np.random.default_rng(0)
    many = _copies(labels.sample(4 * _LABELS_DRAWN, random), 4 * _LABELS_DRAWN)
    many = replace(many, truth=random.choice(len(fitted.shares), many.tasks, p=fitted.shares))
    largest = min(largest_vote(labels), int(many.per_task.max()))
    errors = [plurality_errors(drawn, largest, random).tolist() for drawn in _with_and_without(many, fitted, random)]
    return [Forecast(size, *pair) for size, pair in enumerate(zip(*errors, strict=True), start=1)]


def backtest_pluralities(labels: Labels, plain: bool) -> Backtest | None:
    """Fit on half of the tasks, and forecast the other half. Return None if too few tasks have a truth."""
    random = np.random.default_rng(0)
    if (tested := sample_to_test(labels, random)) is None:
        return None
    known = tested.of_tasks(tested.known)
    largest = largest_vote(known)
    pluralities, weighted, really_wrong = [], [], []
    for seen, other in halves_of(tested, random):
        written, unseen = grouped(best_confusions(seen, plain), labels.per_worker)[1], other.of_tasks(other.known)
        drawn = _with_and_without(_copies(unseen, _LABELS_DRAWN), written, random)
        pluralities.append([plurality_errors(one, largest, random) for one in drawn])
        weighted.append([weighted_errors(one, written).mean() for one in drawn])
        really_wrong.append(weighted_errors(unseen, written))
    real = plurality_errors(_copies(known, 4 * _LABELS_DRAWN), largest, random)
    votes = [
        judged_vote(size, forecasts, real[size - 1], int(np.sum(known.per_task >= size)))
        for size, forecasts in enumerate(np.nanmean(pluralities, axis=0).T, start=1)
    ]
    return Backtest(votes, judged_weighted_vote(known, weighted, really_wrong), {})


def plurality_errors(labels: Labels, largest: int, random: np.random.Generator) -> Floats:
    """Give the error of a vote of one random label a task, of two... It is NaN where no task has so many."""
    given = labels.per_task
    shuffled = labels.label[np.argsort(labels.task + random.random(len(labels)))]
    votes, errors = np.zeros((labels.tasks, len(labels.answers))), np.full(largest, np.nan)
    for size in range(1, min(largest, given.max()) + 1):
        tasks = np.flatnonzero(given >= size)
        votes[tasks, shuffled[(np.cumsum(given) - given)[tasks] + size - 1]] += 1
        errors[size - 1] = wrongness(votes[tasks], labels.truth[tasks]).mean()
    return errors


def weighted_errors(labels: Labels, believed: Confusions) -> Floats:
    """For each task, say how wrong the dispatcher is, who knows neither the correlation nor the lure."""
    unknown = replace(labels, truth=np.full(labels.tasks, UNKNOWN))
    return wrongness(log_joint(unknown, replace(believed, correlation=0, lure=0)), labels.truth)


def drawn_labels(labels: Labels, fitted: Confusions, random: np.random.Generator) -> Labels:
    """Have the same people label the same tasks again, by the simulator's rule. Every task must have its truth."""
    truth = labels.truth[labels.task]
    noise = np.sqrt(fitted.correlation) * random.normal(size=labels.tasks)[labels.task]
    noise += np.sqrt(1 - fitted.correlation) * random.normal(size=len(labels))
    wrong = np.flatnonzero(special.ndtr(noise) >= fitted.right[labels.worker, truth])
    tempting = _choose(tempting_answers(labels, fitted)[labels.truth], random)[labels.task[wrong]]
    own = _choose(wrong_answers(fitted.matrices)[labels.worker[wrong], truth[wrong]], random)
    said = truth.copy()
    said[wrong] = np.where(random.random(len(wrong)) < fitted.lure, tempting, own)
    return replace(labels, label=said)


def _with_and_without(labels: Labels, fitted: Confusions, random: np.random.Generator) -> list[Labels]:
    """Draw labels as fitted, and then as if errors were independent."""
    return [drawn_labels(labels, one, random) for one in (fitted, replace(fitted, correlation=0, lure=0))]


def _choose(chances: Floats, random: np.random.Generator) -> Indices:
    return (random.random((len(chances), 1)) > chances.cumsum(axis=1)[:, :-1]).sum(axis=1)


def _copies(labels: Labels, wanted: int) -> Labels:
    return labels.repeated(min(max(1, wanted // len(labels)), _MOST_COPIES))
