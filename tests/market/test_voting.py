import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from crowdsim.market.voting import compare_voting


@pytest.mark.parametrize("error", [0.6, 0.1, 0.05, 1e-4])
def test_votes_needed_match_the_binomial_tail_and_the_gamblers_ruin(error):
    noise = np.array([0.3, 0.1, 0.02, 0.15, 0.16, 0.17, 0.1, 0.4])
    voting = compare_voting(noise, np.full(len(noise), 2.0), error)
    for supplier, rate in enumerate(noise):
        quota = next(n for n in range(1, 999, 2) if stats.binom.sf(n // 2, n, rate) <= error * (1 + 1e-9))
        odds = (1 - rate) / rate
        lead = next(n for n in range(1, 99) if 1 / (1 + odds**n) <= error * (1 + 1e-9))
        votes = lead * math.tanh(lead * math.log(odds) / 2) / (1 - 2 * rate)
        assert (voting["uni"].costs[supplier], voting["us"].costs[supplier]) == approx((2 * quota, 2 * votes))


def test_flawless_and_hopeless_suppliers():
    for voting in compare_voting(np.array([0.49999, 0.0]), np.array([0.0, 5.0]), 0.01).values():
        assert (list(voting.costs), voting.best) == ([math.inf, approx(5)], 1)


def test_in_the_long_run_the_cheapest_flawless_supplier_wins_at_any_price():
    for voting in compare_voting(np.array([0.1, 0.0, 0.0]), np.array([1.0, 90.0, 80.0]), 0.01).values():
        assert (voting.best, voting.best_in_the_long_run) == (0, 2)
