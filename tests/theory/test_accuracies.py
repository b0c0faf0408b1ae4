from math import exp, log

import numpy as np
import pytest
from scipy.special import betaln, logit

from crowdsim.scenario.values import distributions as dist
from crowdsim.theory.accuracies import midpoint, tabulate
from crowdsim.theory.constants import constants
from crowdsim.theory.population import known, spread


def variance(table):
    return table.masses @ (table.values - table.mean) ** 2


@pytest.mark.parametrize(
    ("accuracy", "mean", "sd"),
    [
        (dist.Uniform(0.6, 0.9), 0.75, 0.3 / 12**0.5),
        (dist.Uniform(0.8, 0.800001), 0.8000005, 1e-6 / 12**0.5),
        (dist.Triangular(0.0, 0.9, 1.0), 1.9 / 3, (0.91 / 18) ** 0.5),
        (dist.Beta(0.5, 0.5), 0.5, 0.125**0.5),
        (dist.Beta(0.01, 0.03), 0.25, (0.1875 / 1.04) ** 0.5),
        (dist.Beta(9e5, 1e5), 0.9, (0.09 / 1000001) ** 0.5),
        (dist.Lognormal(0.6, 0.02), 0.6, 0.02),
        (dist.Gamma(0.6, 0.02), 0.6, 0.02),
        (dist.Empirical((0.6, 0.6, 0.9)), 0.7, 0.02**0.5),
        (dist.Mixture((0.5, 0.5, 0.0), (dist.Fixed(0.6), dist.Fixed(0.8), dist.Beta(1, 1))), 0.7, 0.1),
    ],
)
def test_a_table_has_its_distributions_mean_and_sd(accuracy, mean, sd):
    table = tabulate(accuracy)
    assert (table.masses.sum(), table.mean, variance(table) ** 0.5) == pytest.approx((1, mean, sd), rel=1e-6)


def test_mass_above_one_is_clipped_as_the_simulator_clips_it():
    table = tabulate(dist.Exponential(0.8))
    assert table.masses[table.values == 1 - 1e-9].sum() == pytest.approx(exp(-1 / 0.8))
    assert table.mean == pytest.approx(0.8 * (1 - exp(-1 / 0.8)))


@pytest.mark.parametrize(("a", "b"), [(4, 3), (200, 3), (1.5, 1.2), (5000, 4000)])
def test_equation_17_for_beta_workers(a, b):
    table = tabulate(dist.Beta(a, b))
    expected = log(2) + betaln(a + 0.5, b + 0.5) - betaln(a, b)
    assert log(table.masses @ spread(table.values)) == pytest.approx(expected, rel=1e-6)


def test_the_largest_step_is_at_the_very_end_of_the_range():
    assert constants(known(tabulate(dist.Uniform(0.3, 0.7)))).kappa == pytest.approx(logit(0.7), rel=1e-12)


def test_the_mean_of_two_uniform_rates_is_triangular():
    rate = tabulate(dist.Uniform(0.6, 1.0))
    found = constants(known(midpoint(rate, rate)))
    expected = constants(known(tabulate(dist.Triangular(0.6, 0.8, 1.0))))
    assert (found.c_uni, found.c_ada) == pytest.approx((expected.c_uni, expected.c_ada), rel=2e-5)


def test_the_mean_of_two_listed_rates_is_exact():
    table = midpoint(tabulate(dist.Empirical((0.5, 0.75))), tabulate(dist.Empirical((0.625, 0.875))))
    np.testing.assert_allclose([table.values, table.masses], [[0.5625, 0.6875, 0.8125], [0.25, 0.5, 0.25]])
