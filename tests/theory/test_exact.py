"""The exact curves against closed forms, enumeration and a plain simulation, none of which shares their code."""

from itertools import product
from math import comb, exp, log, pi, prod, tanh

import numpy as np
import pytest
from scipy import integrate, stats
from scipy.linalg import solve_banded
from scipy.special import expit, log_expit, loggamma, logit, logsumexp

from crowdsim.scenario.values import distributions as dist
from crowdsim.theory import population
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.sizing import uni_labels_needed, us_labels_needed
from crowdsim.theory.uni import COARSE_CELLS, panel_log_error, uni_log_error
from crowdsim.theory.us import COARSE_STATES, FINE_STATES, us_curve


def everyone(accuracy, believed=None):
    table = tabulate(dist.Fixed(accuracy))
    return population.known(table) if believed is None else population.assumed(table, believed)


def majority_log_error(p, labels):
    right = np.arange(labels // 2 + 1)
    return logsumexp(stats.binom.logpmf(right, labels, p), b=np.where(2 * right == labels, 0.5, 1))


@pytest.mark.parametrize(("p", "labels"), [(0.8, 1), (0.8, 2), (0.8, 3), (0.51, 1000), (0.9, 1000), (0.999, 10_000)])
def test_uni_with_equal_workers_is_a_majority_vote(p, labels):
    assert uni_log_error(everyone(p), labels) == pytest.approx(majority_log_error(p, labels), abs=1e-3)


@pytest.mark.parametrize(("p", "believed"), [(0.7, 0.95), (0.9, 0.5001), (0.3, 0.8), (0.5, 0.8)])
def test_an_assumed_accuracy_gives_a_majority_vote_however_wrong_it_is(p, believed):
    assert uni_log_error(everyone(p, believed), 10) == pytest.approx(majority_log_error(p, 10), abs=1e-4)


@pytest.mark.parametrize(("a", "b", "labels"), [(2, 5, 7), (43, 7, 4), (4, 3, 1000)])
def test_uni_agrees_with_the_fourier_integral_for_beta_workers(a, b, labels):
    def log_transform(x):  # log E[r(p) exp(ixw)], from the Beta function
        return loggamma(a + 0.5 + 1j * x) + loggamma(b + 0.5 - 1j * x)

    rho = 2 * exp(log_transform(0).real - loggamma(a + b + 1) - loggamma(a) - loggamma(b) + loggamma(a + b))
    area = integrate.quad(lambda x: np.exp(log_transform(x) - log_transform(0)).real ** labels / (x * x + 0.25), 0, 40)
    expected = labels * log(rho) + log(area[0] / 2 / pi)
    assert uni_log_error(population.known(tabulate(dist.Beta(a, b))), labels) == pytest.approx(expected, abs=1e-4)


def enumerated_error(answers):
    """`answers` holds, for each label, its possible (step, chance) pairs."""
    error = 0.0
    for walk in product(*answers):
        z = sum(step for step, _ in walk)
        error += prod(chance for _, chance in walk) * (0.5 if abs(z) < 1e-9 else z < 0)
    return error


def test_ties_between_different_weights_survive_the_grid():
    # Believed odds of 2, 3 and 6: the third worker cancels the other two, though in truth they are much the best.
    workers = [(0.6, 2 / 3), (0.55, 3 / 4), (0.99, 6 / 7)]
    expected = enumerated_error([[(logit(q), p), (-logit(q), 1 - p)] for p, q in workers])
    for cells in (COARSE_CELLS, 2**15, 2**16, 2**17):
        found = panel_log_error([(everyone(p, q), 1) for p, q in workers], cells)
        assert exp(found) == pytest.approx(expected, rel=1e-3)


def test_a_pass_mark_removes_the_low_scores():
    p, scores = 0.7, range(5, 9)
    chances = [comb(8, k) * p**k * (1 - p) ** (8 - k) for k in scores]
    label = [
        (sign * logit((k + 1) / 10), chance / sum(chances) * (p if sign > 0 else 1 - p))
        for k, chance in zip(scores, chances, strict=True)
        for sign in (1, -1)
    ]
    table = tabulate(dist.Fixed(p))
    assert population.pass_rate(table, 8, 5) == pytest.approx(sum(chances))
    found = uni_log_error(population.tested(table, 8, (1, 1), pass_score=5), 4)
    assert exp(found) == pytest.approx(enumerated_error([label] * 4), rel=1e-4)


@pytest.mark.parametrize(("labels", "error"), [(0.25, 0.425), (2.5, 0.152)])
def test_a_fractional_quota_mixes_its_two_neighbours(labels, error):
    assert exp(uni_log_error(everyone(0.8), labels)) == pytest.approx(error, rel=1e-4)


@pytest.mark.parametrize(("p", "believed", "n"), [(0.7, None, 1), (0.7, None, 6), (0.7, 0.9, 6), (0.9, None, 800)])
def test_us_with_equal_workers_is_a_gamblers_ruin(p, believed, n):
    def corner(n):
        return n * tanh(n * logit(p) / 2) / (2 * p - 1), log_expit(-n * logit(p))

    (labels, log_error), (more, less) = corner(n), corner(n + 1)
    curve = us_curve(everyone(p, believed), more)
    assert curve.log_error(labels) == pytest.approx(log_error, abs=1e-6)
    assert curve.log_error((labels + more) / 2) == pytest.approx(np.logaddexp(log_error, less) - log(2), abs=1e-6)


def test_us_is_misled_by_workers_who_are_worse_than_chance_unawares():
    assert exp(us_curve(everyone(0.3, 0.8), 10).log_error(2 / 0.58)) == pytest.approx(0.49 / 0.58)


def us_corners(answers, most_labels):
    """US on the mass of tasks at each log-odds: labels and error whenever the least |log-odds| sets a record."""
    tasks, labels, record, corners = {0.0: (0.0, 1.0)}, 0.0, -1.0, []
    while not corners or corners[-1][0] < most_labels:
        least = min(tasks, key=abs)
        if abs(least) > record:
            record = abs(least)
            corners.append((labels, sum(mass * (0.5 if not key else key < 0) for key, (_, mass) in tasks.items())))
        z, mass = tasks.pop(least)
        labels += mass
        for step, chance in answers if mass > 1e-7 else ():
            key = round(z + step, 7)
            tasks[key] = (z + step, tasks.get(key, (0, 0))[1] + mass * chance)
    return np.transpose(corners)


@pytest.mark.parametrize(("believed", "labels"), [(0.75, 3), (0.75, 6), (0.8, 2), (0.501, 1)])
def test_us_keeps_ties_between_misjudged_workers(believed, labels):
    kinds = [(0.75, 0.9, 0.9), (0.25, 0.2, believed)]
    answers = [(way * logit(q), part * (p if way > 0 else 1 - p)) for part, p, q in kinds for way in (1, -1)]
    workers = population.mixed([part for part, *_ in kinds], [everyone(p, q) for _, p, q in kinds])
    expected = np.interp(labels, *us_corners(answers, labels))
    for states in (COARSE_STATES, FINE_STATES):
        assert exp(us_curve(workers, labels, states).log_error(labels)) == pytest.approx(expected, rel=1e-3)


def test_us_agrees_with_simulated_walks_for_a_mixture_of_known_and_misjudged_workers():
    random, walks, threshold = np.random.default_rng(0), 200_000, 2.5
    z, labels = np.zeros(walks), np.zeros(walks)
    while (going := np.flatnonzero(np.abs(z) < threshold)).size:
        p = random.beta(5, 2, going.size)
        misjudged = random.random(going.size) < 0.3
        weight = np.where(misjudged, logit(0.9), logit(p))
        z[going] += np.where(random.random(going.size) < np.where(misjudged, 0.6, p), weight, -weight)
        labels[going] += 1
    workers = population.mixed([0.7, 0.3], [population.known(tabulate(dist.Beta(5, 2))), everyone(0.6, 0.9)])
    wrong = z < 0
    assert exp(us_curve(workers, 10).log_error(labels.mean())) == pytest.approx(
        wrong.mean(), abs=4 * stats.sem(wrong.astype(float))
    )


@pytest.mark.parametrize(
    ("p", "believed", "experts", "labels"), [(0.51, None, 0.02, 40), (0.52, None, 0.01, 80), (0.52, 0.51, 0.02, 40)]
)
def test_rare_flawless_experts_do_not_blur_the_small_steps_of_a_weak_crowd(p, believed, experts, labels):
    """An expert ends a task, and rightly, so the rest is a walk on whole steps."""
    up, down, corners = (1 - experts) * p, (1 - experts) * (1 - p), []
    for lead in range(1, 100):
        states = 2 * lead - 1
        bands = np.repeat([[-up], [1], [-down]], states, axis=1)
        corners.append(solve_banded((1, 1), bands, np.c_[np.ones(states), down * np.eye(states, 1)])[lead - 1])
    workers = population.mixed([1 - experts, experts], [everyone(p, believed), everyone(1)])
    drawn = us_curve(workers, 2 * labels, COARSE_STATES).log_error(labels)
    assert exp(drawn) == pytest.approx(np.interp(labels, *np.transpose(corners)), rel=0.02)
    expected = labels * log(1 - experts) + majority_log_error(p, labels)
    assert uni_log_error(workers, labels, COARSE_CELLS) == pytest.approx(expected, abs=1e-3)


def test_us_falls_at_its_rate_far_beyond_the_smallest_float():
    curve = us_curve(population.known(tabulate(dist.Beta(1, 1))), 1000, COARSE_STATES)
    assert curve.log_error(1000) - curve.log_error(200) == pytest.approx(-800, abs=0.02)  # c_ada is 1


def test_an_ensembles_size_is_the_smallest_majority_that_reaches_the_target():
    needed = uni_labels_needed(everyone(0.7), 0.01)
    assert needed.exact == next(n for n in range(1, 99) if majority_log_error(0.7, n) <= log(0.01)) == 31
    assert needed.sufficient == np.ceil(log(0.02) / log(2 * 0.21**0.5))
    assert needed.necessary < needed.exact


@pytest.mark.parametrize(("p", "believed"), [(0.505, None), (0.51, 0.9)])
def test_the_smallest_majority_is_exact_among_thousands_of_weak_voters_too(p, believed):
    needed = uni_labels_needed(everyone(p, believed), 0.01).exact
    assert majority_log_error(p, needed) <= log(0.01) < majority_log_error(p, needed - 1)


def test_a_target_that_is_met_exactly_needs_no_extra_label():
    assert uni_labels_needed(everyone(0.9), 0.1).exact == 1
    assert uni_labels_needed(everyone(0.8), 0.104).exact == 3


def test_us_needs_the_labels_of_the_corner_that_has_the_target_error():
    needed = us_labels_needed(everyone(0.8), expit(-3 * log(4)))
    assert needed.necessary == pytest.approx(needed.exact) == 3 * (63 / 65) / 0.6
    assert needed.sufficient == pytest.approx(4 / 0.6)


@pytest.mark.parametrize("labels_needed", [uni_labels_needed, us_labels_needed])
def test_no_number_of_labels_helps_guessers_and_none_is_needed_for_a_coin_toss(labels_needed):
    for useless in (everyone(0.5), everyone(0.5, 0.8), everyone(0.3, 0.8), everyone(0.9, 0.5)):
        needed = labels_needed(useless, 0.1)
        assert (needed.exact, needed.sufficient) == (None, None)
    assert labels_needed(everyone(0.8), 0.5).exact == 0
