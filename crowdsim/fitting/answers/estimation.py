"""The confusions, the correlation and the lure that fit some labels, and how sure they are."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from crowdsim.analysis.estimates import NORMAL_975, Estimate, wilson
from crowdsim.fitting.answers import likelihood
from crowdsim.fitting.answers.groups import grouped
from crowdsim.fitting.answers.likelihood import TINY, Confusions
from crowdsim.fitting.answers.shrinkage import shrink
from crowdsim.fitting.profile_likelihood import Curve, around, peak
from crowdsim.fitting.recorded import UNKNOWN, Floats, Labels
from crowdsim.progress import pulse

_HIGHEST = 0.95  # correlation or lure
_MOST_CELLS = 200_000  # labels times answers, in the sample that gives the correlation and the lure
_MOST_STEPS, _SETTLED = 30, 0.005


@dataclass(frozen=True, eq=False)
class NamedAccuracy:
    """An estimate has an interval only if most tasks have a truth, since it takes the truth as given."""

    parameters: Confusions
    counts: Floats  # the labels [person, truth, label]; a task with no truth is shared out by its chances
    shares: list[Estimate]
    accuracy: Estimate  # over all labels, so that a busy person counts for more
    correlation: Estimate | None  # this and the next are None if they were not estimated
    lure: Estimate | None
    log_likelihood: float

    @property
    def confusion(self) -> Floats:
        """That of all labels."""
        weights = self.counts.sum(axis=2, keepdims=True) + TINY
        return (self.parameters.matrices * weights).sum(axis=0) / weights.sum(axis=0)


def best_confusions(labels: Labels, plain: bool = False) -> Confusions:
    """Fit the confusions by expectation-maximisation, and then the two numbers that say how errors go together.

    A missing truth is judged as if errors were independent. Otherwise the tasks of a whole answer can pass for hard
    tasks of another, on which everyone was lured, and the shares of the answers drift far from the truth.
    """
    if plain:
        return dawid_skene(labels)
    truths = _votes(labels)
    fitted = _given(labels, truths)
    for _ in range(_MOST_STEPS if len(labels.known) < labels.tasks else 0):
        pulse()
        before, truths = truths, _truths(labels, fitted)
        fitted = _given(labels, truths)
        if np.abs(truths - before).sum(axis=1).mean() < _SETTLED:
            break
    sample = _sample(labels)
    # With every truth known, neither of the two depends on the other.
    for _ in range((1 if len(sample.known) == sample.tasks else 2) if labels.shows_agreement else 0):
        fitted = replace(fitted, correlation=peak(_correlation_curve(sample, fitted), _HIGHEST))
        fitted = replace(fitted, lure=peak(_lure_curve(sample, fitted), _HIGHEST))
    return fitted


def dawid_skene(labels: Labels, steps: int = 2000) -> Confusions:
    """Maximise the likelihood under independent errors, starting from the vote (Dawid and Skene 1979, section 2)."""
    truths, last = _votes(labels), -np.inf
    for _ in range(steps):
        pulse()
        counts = _counts(labels, truths) + TINY
        fitted = Confusions(counts / counts.sum(axis=2, keepdims=True), _shares(labels, truths, TINY))
        joint = likelihood.log_joint(labels, fitted)
        if abs((now := likelihood.total(joint)) - last) < 1e-11 * len(labels):
            break
        truths, last = special.softmax(joint, axis=1), now
    return fitted


def measure_confusions(labels: Labels, plain: bool) -> NamedAccuracy:
    """Fit the model, and give its estimates their intervals."""
    fitted, sample, tasks = best_confusions(labels, plain), _sample(labels), labels.job.tasks
    truths = _truths(labels, fitted)
    is_checked, is_shared = 2 * len(labels.known) >= labels.tasks, not plain and labels.shows_agreement

    def told(value: float, estimate: Callable[[], Estimate]) -> Estimate:
        return replace(estimate(), mean=value) if is_checked else Estimate(value, None, None)

    def profiled(curve_of: Callable[[Labels, Confusions], Curve], best: float) -> Estimate:
        return told(best, lambda: around(curve_of(sample, fitted), best, _HIGHEST))

    right = np.bincount(labels.task, truths[labels.task, labels.label]).astype(float)
    correlation = lure = None
    if is_shared:
        correlation = profiled(_correlation_curve, fitted.correlation)
        lure = profiled(_lure_curve, fitted.lure)
    shares = [wilson(share * tasks, tasks) for share in fitted.shares.tolist()]
    return NamedAccuracy(
        fitted,
        _counts(labels, truths),
        shares if is_checked else [Estimate(share.mean, None, None) for share in shares],
        told(float(right.sum() / len(labels)), lambda: _share_of_labels(right, labels.per_task)),
        correlation,
        lure,
        likelihood.total(likelihood.log_joint(labels, fitted)),
    )


def _sample(labels: Labels) -> Labels:
    return labels.sample(_MOST_CELLS // len(labels.answers), np.random.default_rng(0))


def _votes(labels: Labels) -> Floats:
    """Give each task's first chances: its truth, or else the shares of its labels."""
    known = labels.truth[:, None] == np.arange(len(labels.answers))
    return np.where(labels.truth[:, None] == UNKNOWN, labels.votes / labels.per_task[:, None], known)


def _truths(labels: Labels, fitted: Confusions) -> Floats:
    return special.softmax(likelihood.log_joint(labels, replace(fitted, correlation=0, lure=0)), axis=1)


def _given(labels: Labels, truths: Floats) -> Confusions:
    return Confusions(shrink(_counts(labels, truths)).matrices, _shares(labels, truths, 0.5))


def _counts(labels: Labels, truths: Floats) -> Floats:
    count = len(labels.answers)
    cells = labels.worker * count + labels.label
    by_truth = [np.bincount(cells, chances[labels.task], labels.workers * count) for chances in truths.T]
    return np.array(by_truth, float).reshape(count, labels.workers, count).transpose(1, 0, 2)


def _shares(labels: Labels, truths: Floats, smoothing: float) -> Floats:
    """Test questions are picked by hand, so their mix of answers says nothing of the job's."""
    is_job = slice(None) if labels.is_test is None or labels.is_test.all() else ~labels.is_test
    tasks = truths[is_job].sum(axis=0) + smoothing
    return tasks / tasks.sum()


def _correlation_curve(labels: Labels, fitted: Confusions) -> Curve:
    """People are as their groups. Their own rates have taken up some of the noise, which would inflate the figure."""
    fitted = grouped(fitted, labels.per_worker)[1]
    rest = likelihood.log_prior(labels, fitted.shares) + likelihood.log_mistakes(labels, fitted, fitted.lure)
    return lambda correlation: likelihood.total(rest + likelihood.log_wrongness(labels, fitted, correlation))


def _lure_curve(labels: Labels, fitted: Confusions) -> Curve:
    """Everyone is given the mean row. A person's own, being fitted to these very mistakes, would explain them away."""
    mean = np.average(fitted.matrices, axis=0, weights=labels.per_worker)
    alike = replace(fitted, matrices=np.broadcast_to(mean, fitted.matrices.shape))
    rest = likelihood.log_prior(labels, fitted.shares) + likelihood.log_wrongness(labels, fitted, fitted.correlation)
    return lambda lure: likelihood.total(rest + likelihood.log_mistakes(labels, alike, lure))


def _share_of_labels(right: Floats, given: np.ndarray) -> Estimate:
    """The labels on one task go together, so it is the tasks that count as independent (Cochran 1977, Eq 3.31)."""
    share = float(right.sum() / given.sum())
    reach = NORMAL_975 * float(np.linalg.norm(right - share * given) / given.sum())
    apart = wilson(right.sum(), int(given.sum()))
    return Estimate(share, min(share - reach, apart.low or 0), max(share + reach, apart.high or 0)).within(0, 1)
