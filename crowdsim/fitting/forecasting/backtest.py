"""Does a fit on half of the tasks forecast the error of a vote on the other half?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.groups import as_grouped
from crowdsim.fitting.accuracy.guessers import with_guessers_apart
from crowdsim.fitting.accuracy.measures import best_guess
from crowdsim.fitting.forecasting.policies import PolicyCheck
from crowdsim.fitting.forecasting.votes import (
    expected_weighted_error,
    largest_vote,
    majority_errors,
    weighted_errors,
    wrongness,
)
from crowdsim.fitting.machine.measures import measure_machine, scored
from crowdsim.fitting.machine.rules import Thresholds, expected_outcomes, real_outcomes, thresholds_for
from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels

FEWEST_TASKS = 20
_HALVINGS = 3
_MOST_LABELS = 60_000
_CLOSE_ENOUGH = 1.1
_TOO_LOOSE = 2


@dataclass(frozen=True)
class Vote:
    """A forecast of a vote's error, beside the real one. A tie counts as half an error."""

    labels: float
    forecast: float
    if_independent: float
    real: Estimate
    tasks: int

    @property
    def verdict(self) -> str:
        """Missed if outside the real error's interval and off by over a tenth; unclear if it could be off twofold."""
        assert self.real.low is not None and self.real.high is not None
        low, high = self.real.mean / _CLOSE_ENOUGH, self.real.mean * _CLOSE_ENOUGH
        if not min(self.real.low, low) <= self.forecast <= max(self.real.high, high):
            return "missed"
        return "unclear" if self.real.high > _TOO_LOOSE * self.forecast else "met"


@dataclass(frozen=True)
class Backtest:
    majority: list[Vote]  # of 1 label, of 2, and so on
    weighted: Vote  # of all of a task's labels, each counting by its group's accuracy, as in the scenario
    rules: dict[str, Vote]  # for a machine; empty without its scores
    policies: Sequence[PolicyCheck] = ()  # these need the scenario, and are added once it is drafted

    @property
    def missed(self) -> list[Vote]:
        return [vote for vote in self.majority if vote.verdict == "missed"]

    def verdict(self, labels: int) -> str:
        """Missed if any forecast is. Otherwise it is that of a majority of so many labels, or of the largest tested."""
        checks: list[Vote | PolicyCheck] = [*self.majority, self.weighted, *self.policies, *self.rules.values()]
        if any(check.verdict == "missed" for check in checks):
            return "missed"
        return self.majority[:labels][-1].verdict


def backtest(labels: Labels, plain: bool) -> Backtest | None:
    """None if too few tasks have a truth."""
    random = np.random.default_rng(0)
    if (tested := sample_to_test(labels, random)) is None:
        return None
    known = tested.of_tasks(tested.known)
    largest = largest_vote(known)
    majority, weighted, really_wrong, by_rule = [], [], [], []
    for seen, other in halves_of(tested, random):
        fitted, unseen = with_guessers_apart(seen, best_guess(seen, plain)), other.of_tasks(other.known)
        # The mix of classes is given, not forecast: test questions, or much-read cases, have a mix of their own.
        majority.append(majority_errors(unseen, fitted, unseen.truth.astype(float), largest, random))
        written = as_grouped(fitted, labels.per_worker)
        weighted.append(
            [expected_weighted_error(unseen, each, random) for each in (written, replace(written, correlation=0))]
        )
        really_wrong.append(weighted_errors(unseen, written, unseen.label))
        by_rule.append(_forecast_rules(seen, unseen, written, thresholds_for(labels), plain))

    votes = []
    for size, forecasts in enumerate(np.nanmean(majority, axis=0), start=1):
        wrong = vote_errors(known, size)
        votes.append(judged_vote(size, forecasts, wrong, len(wrong)))
    rules = _rules(known, by_rule, thresholds_for(labels))
    return Backtest(votes, judged_weighted_vote(known, weighted, really_wrong), rules)


def sample_to_test(labels: Labels, random: np.random.Generator) -> Labels | None:
    """Return None if too few tasks have a truth."""
    tested = small_sample(labels, random)
    return tested if len(tested.known) >= FEWEST_TASKS else None


def halves_of(tested: Labels, random: np.random.Generator) -> Iterator[tuple[Labels, Labels]]:
    """Go through the tasks to fit and those to forecast, both ways round for each halving."""
    for _ in range(_HALVINGS if len(tested) < _MOST_LABELS else 1):  # with so many, one halving is steady enough
        # Dealing the tasks out in order of truth and size gives each half its share of every kind.
        order = np.lexsort((random.random(tested.tasks), tested.per_task, tested.truth))
        halves = tested.of_tasks(order[::2]), tested.of_tasks(order[1::2])
        yield from (halves, halves[::-1])


def _forecast_rules(
    seen: Labels, unseen: Labels, people: Parameters, thresholds: Thresholds, plain: bool
) -> dict[str, tuple[float, float]]:
    """Each rule's error on the unseen tasks, with and without correlation. It is empty if too few have scores."""
    fitted_on, tested_on = scored(seen), scored(unseen)
    if fitted_on is None or tested_on is None:
        return {}
    machine = measure_machine(fitted_on, people, plain)
    if machine.people_correlation:
        people = replace(people, correlation=machine.people_correlation.mean)
    together = expected_outcomes(tested_on, people, machine.curve, machine.correlation.mean, thresholds)
    apart = expected_outcomes(tested_on, replace(people, correlation=0), machine.curve, 0, thresholds)
    return {rule: (together[rule].error, apart[rule].error) for rule in together}


def _rules(known: Labels, forecasts: list[dict[str, tuple[float, float]]], thresholds: Thresholds) -> dict[str, Vote]:
    with_scores = scored(known)
    votes = {}
    for rule, real in real_outcomes(with_scores, thresholds).items() if with_scores else ():
        if made := [each[rule] for each in forecasts if rule in each]:
            votes[rule] = judged_vote(real.labels, np.mean(made, axis=0), np.array(real.error), real.tasks)
    return votes


def judged_vote(labels: float, forecasts: Floats, wrong: Floats, tasks: int) -> Vote:
    """Set the forecasts with and without correlation beside the mean of `wrong`, as a share of so many tasks."""
    return Vote(labels, float(forecasts[0]), float(forecasts[1]), wilson(wrong.mean() * tasks, tasks), tasks)


def judged_weighted_vote(known: Labels, forecasts: Sequence[Sequence[float]], wrong: Sequence[Floats]) -> Vote:
    """Judge the vote of all of a task's labels. `forecasts` and `wrong` have an entry for each half."""
    return judged_vote(len(known) / known.tasks, np.mean(forecasts, axis=0), np.concatenate(wrong), known.tasks)


def vote_errors(labels: Labels, size: int) -> Floats:
    """For each task with truth and enough labels, the chance that a majority of `size` of them, at random, is wrong."""
    enough = (labels.per_task >= size) & (labels.truth != UNKNOWN)
    given, positives = labels.per_task[enough], labels.positives_per_task[enough]
    right = np.where(labels.truth[enough] == 1, positives, given - positives)
    cases, case = np.unique(np.column_stack([given, right]), axis=0, return_inverse=True)
    chances = stats.hypergeom.pmf(np.arange(size + 1), cases[:, :1], cases[:, 1:], size)
    return (chances @ wrongness(size))[case.ravel()]


def small_sample(labels: Labels, random: np.random.Generator) -> Labels:
    """Few enough to fit six times, where tasks with truth come first."""
    order = np.lexsort((random.random(labels.tasks), labels.truth == UNKNOWN))
    return labels.of_tasks(labels.first_of(order, _MOST_LABELS))
