"""Irregular auctions, against Myerson's construction and payments worked out by hand."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, optimize, stats

import crowdsim
from crowdsim.market.guarantee import Guarantee
from crowdsim.market.mechanisms.auction import Auction, Bidder
from crowdsim.market.mechanisms.beliefs import LinearCost
from crowdsim.market.mechanisms.scoring import Scoring
from crowdsim.scenario.values.distributions import Triangular, Uniform

USUAL = Guarantee(100, 0.1, 0.05)
TOP = 0.3333
SLIDES = LinearCost(1, 2.9)


def evidence(noise):
    return -math.log(1 - 0.1 * (1 - 2 * math.sqrt(noise * (1 - noise))))


def labels_needed(noise):
    return math.ceil(math.log(2000) / evidence(noise))


def score(noise, law):
    return (1 - 2.9 * noise + 2.9 * law.sf(noise) / law.pdf(noise)) / evidence(noise)


def level_range(law, peak):
    """Myerson's conditions: the level is the range's mean score, and the score at each end inside the prior."""

    def ends(level):
        trough = optimize.minimize_scalar(score, bounds=(1e-9, peak), args=(law,)).x
        starts_inside = score(1e-9, law) > level
        start = optimize.brentq(lambda noise: score(noise, law) - level, 1e-9, trough) if starts_inside else 0
        return start, optimize.brentq(lambda noise: score(noise, law) - level, peak, TOP - 1e-9)

    def excess(level):
        return integrate.fixed_quad(
            lambda noise: (np.vectorize(score)(noise, law) - level) * law.pdf(noise), *ends(level), n=60
        )[0]

    lowest = optimize.minimize_scalar(score, bounds=(1e-9, peak), args=(law,)).fun
    level = optimize.brentq(excess, lowest + 1e-3, score(peak, law), xtol=1e-5)
    return level, *ends(level)


@pytest.mark.parametrize(
    ("prior", "law"),
    [(Uniform(0, TOP), stats.uniform(0, TOP)), (Triangular(0, 0, TOP), stats.triang(0, 0, TOP))],
)
def test_the_ironed_score_is_the_mean_over_its_range_and_exact_outside(prior, law):
    level, start, end = level_range(law, peak=0.2)
    scoring = Scoring(USUAL, SLIDES, prior)
    assert scoring.ironed(np.linspace(start, end - 1e-3, 50)) == approx(level, rel=1e-4)
    assert scoring.ironed(np.array([end + 0.01]))[0] == approx(score(end + 0.01, law))
    assert np.diff(scoring.ironed(np.linspace(0, TOP, 30_001))).max() <= 0


def test_the_second_listed_must_bid_past_the_tie_and_is_paid_from_its_end():
    _, _, end = level_range(stats.uniform(0, TOP), peak=0.2)
    auction = Auction(USUAL, SLIDES, (Uniform(0, TOP),) * 2, np.array([0.1, 0.32]), np.full(2, np.inf))
    assert Bidder(auction, 1).critical_bids() == approx([end], abs=1e-4)
    assert list(auction.outcome()[0]) == [0, labels_needed(0.32)]


def test_the_slides_own_setting_runs_and_pays_myersons_integral():
    priors = {f"suppliers.{name}.prior": {"uniform": [0, TOP]} for name in ("north", "south")}
    purchase = crowdsim.buy("auction", {"cost.linear": [1, 2.9], "replications": 10} | priors)
    summary = purchase.to_dict()
    # North wins the tie with any bid from 0 to its own 15%, so its rent is 2.9 times the integral of its sales.
    rent = 2.9 * 0.15 * np.mean([labels_needed(noise) for noise in 0.15 * (np.arange(20_000) + 0.5) / 20_000])
    assert summary["labels"] == {"north": labels_needed(0.15), "south": 0}
    assert summary["cost"] == approx(labels_needed(0.15) * (1 - 2.9 * 0.15) + rent, rel=1e-5)
    assert [bidder["best_bid"] for bidder in summary["bidders"].values()] == [0.15, 0.12]
    assert any("one score" in warning and "north" in warning for warning in purchase.warnings)
