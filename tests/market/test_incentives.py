"""No lie pays, and no honest supplier loses."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from crowdsim.market.bidding import try_bids
from crowdsim.market.guarantee import BOUNDS, Guarantee
from crowdsim.market.mechanisms import vcg
from crowdsim.market.mechanisms.auction import Auction, Bidder
from crowdsim.market.mechanisms.beliefs import ExponentialCost, LinearCost, inverse_hazard, support
from crowdsim.market.mechanisms.orders import place_order
from crowdsim.market.mechanisms.plans import Offers, cheapest
from crowdsim.scenario.market import load_market
from crowdsim.scenario.values.distributions import Fixed, Triangular, Uniform

USUAL = Guarantee(100, 0.1, 0.05)


def random_auctions(count, limited, seed=0):
    rng = np.random.default_rng(seed)
    while count:
        size = int(rng.integers(1, 5))
        guarantee = Guarantee(int(rng.integers(2, 500)), rng.uniform(0.05, 0.3), 0.05, rng.choice(list(BOUNDS)))
        cost = LinearCost(1, rng.uniform(1, 4)) if rng.random() < 0.5 else ExponentialCost(2, rng.uniform(2, 15))
        lows, highs = rng.uniform(-0.04, 0.12, size).clip(0), rng.uniform(0.15, 0.24, size)
        priors = tuple(
            Uniform(low, high) if rng.random() < 0.7 else Triangular(low, rng.uniform(low, high), high)
            for low, high in zip(lows, highs, strict=True)
        )
        if rng.random() < 0.4:  # equal priors, whose ironed scores tie
            priors, lows, highs = priors[:1] * size, np.full(size, lows[0]), np.full(size, highs[0])
        capacity = np.ceil(guarantee.labels_for(highs) * rng.uniform(0.1, 0.8, size) if limited else highs * np.inf)
        auction = Auction(guarantee, cost, priors, rng.uniform(lows, highs), capacity)
        if guarantee.is_met(highs, capacity):
            count -= 1
            yield auction


def with_bid(auction, supplier, bid):
    return replace(auction, bids=np.where(np.arange(len(auction.bids)) == supplier, bid, auction.bids))


@pytest.mark.parametrize("limited", [False, True])
def test_no_lie_about_noise_pays_for_any_true_noise(limited):
    for auction in random_auctions(60, limited):
        for supplier, prior in enumerate(auction.priors):
            grid = np.linspace(*support(prior), 101)
            labels, paid = Bidder(auction, supplier).outcome(grid)
            profit = paid - labels * auction.cost.at(grid)[:, None]  # a row for each true noise
            assert (profit.max(axis=1) - profit.diagonal()).max() < 1e-8
            assert profit.diagonal().min() > -1e-8
            assert profit[0, 0] == approx(0, abs=1e-8)  # nobody is paid more than honesty takes


@pytest.mark.parametrize("limited", [False, True])
def test_the_auction_serves_in_score_order_and_pays_what_a_bidder_foresees(limited):
    for auction in random_auctions(25, limited, seed=1):
        labels, payments = auction.outcome()
        unmet = auction.guarantee.required
        for supplier in np.argsort(auction.scores, kind="stable"):
            worth = auction.guarantee.worth(auction.bids[supplier])
            assert labels[supplier] == max(0, min(auction.capacity[supplier], np.ceil(unmet / worth)))
            unmet = max(unmet - labels[supplier] * worth, 0)
        assert unmet == 0
        foreseen = Bidder(with_bid(auction, 0, support(auction.priors[0])[0]), 0).outcome(auction.bids[:1])
        assert (labels[0], payments[0]) == approx(np.concatenate(foreseen))


def test_expected_payment_equals_expected_virtual_cost():
    """Myerson's identity, for one bidder against a fixed rival, by the midpoint rule over its quantiles."""
    for prior, law in (
        (Uniform(0.1, 0.2), stats.uniform(0.1, 0.1)),
        (Triangular(0.1, 0.13, 0.2), stats.triang(0.3, 0.1, 0.1)),
    ):
        auction = Auction(
            USUAL, LinearCost(1, 4), (prior, Uniform(0.1, 0.2)), np.array([0.15, 0.14]), np.full(2, np.inf)
        )
        noise = law.ppf((np.arange(20_000) + 0.5) / 20_000)
        assert inverse_hazard(prior, noise) == approx(law.sf(noise) / law.pdf(noise))
        labels, paid = Bidder(auction, 0).outcome(noise)
        assert paid.mean() == approx((labels * (1 - 4 * noise + 4 * law.sf(noise) / law.pdf(noise))).mean(), rel=1e-3)


def test_a_supplier_of_known_noise_is_paid_its_cost():
    labels, paid = Auction(USUAL, LinearCost(1, 4), (Fixed(0.1),), np.array([0.1]), np.array([np.inf])).outcome()
    assert (labels[0], paid[0]) == approx((187, 187 * 0.6))


def test_only_suppliers_with_a_choice_try_bids_and_a_tie_earns_exactly_nothing():
    tied = {"noise": 0.15, "prior": {"uniform": [0.1, 0.2]}}
    market = load_market("auction", {"suppliers": {"known": {"noise": 0.1, "prior": 0.1}, "a": tied, "b": tied}})
    agents = try_bids(market, USUAL, place_order(market, USUAL))
    assert [(agent.name, agent.curve.honest_profit) for agent in agents] == [("a", 0), ("b", 0)]


def test_the_closed_form_payment_is_beaten_by_claiming_more_noise():
    market = load_market("auction")
    north, south = try_bids(market, USUAL, place_order(market, USUAL))
    closed = north.closed_form
    assert (closed.honest_profit, closed.best_bid, closed.best_profit) == approx((31.56, 0.2, 45.24))
    assert (north.curve.honest_profit, north.curve.profits[-1]) == approx((28.47, 16.15), abs=0.005)
    assert (north.curve.gain, south.curve.gain, south.curve.honest_profit) == (0, 0, 0)


def test_the_closed_form_payment_is_beaten_within_the_papers_own_assumptions():
    guarantee, priors = replace(USUAL, bound="angluin_laird"), (Uniform(0, 1 / 3),) * 2
    bidder = Bidder(Auction(guarantee, ExponentialCost(1, 6), priors, np.array([0.15, 0.12]), np.full(2, np.inf)), 0)
    bids = np.array([0.15, 0.3])
    assert bidder.closed_form_payment(bids) - bidder.labels(bids) * np.exp(-0.9) == approx([27.74, 78.98], abs=0.005)


def vcg_profit(guarantee, offers, bidder, true_price):
    plan = cheapest(guarantee, offers)
    only_bidder = np.arange(len(offers.price)) != bidder
    return vcg.payments(guarantee, offers, plan, only_bidder)[0][bidder] - plan.labels[bidder] * true_price


def test_no_lie_about_price_or_capacity_pays_under_vcg():
    rng, guarantee, winners = np.random.default_rng(0), Guarantee(10, 0.2, 0.1), 0
    for _ in range(12):
        noise = rng.uniform(0.02, 0.3, 4)
        price = (10 * guarantee.worth(noise) * rng.uniform(0.8, 1.2, 4)).round(2)
        offers = Offers(noise, price, np.ceil(guarantee.labels_for(noise) * rng.uniform(0.4, 0.7, 4)))
        for bidder in price.argsort()[[0, -1]]:
            honest = vcg_profit(guarantee, offers, bidder, price[bidder])
            bids = (price[bidder] * np.array([0, 0.7, 0.9, 1.05, 1.2, 2])).round(2)
            lies = [vcg_profit(guarantee, offers.repriced(bidder, bid), bidder, price[bidder]) for bid in bids]
            assert vcg.profits(guarantee, offers, bidder, bids) == approx(lies, abs=1e-9)
            shy = replace(offers, capacity=np.where(np.arange(4) == bidder, offers.capacity // 2, offers.capacity))
            assert max(*lies, vcg_profit(guarantee, shy, bidder, price[bidder]), 0) <= honest + 1e-9
            winners += honest > 0
    assert winners > 8


def test_an_in_house_source_makes_vcg_possible_and_is_paid_only_its_price():
    suppliers = {"a": {"noise": 0.1, "price": 1, "capacity": 100}, "us": {"noise": 0.1, "price": 3, "in_house": True}}
    market = load_market({"goal": {"candidates": 100}, "mechanism": "vcg", "suppliers": suppliers})
    order = place_order(market, USUAL)
    assert (list(order.labels), order.payments) == ([100, 87], approx([300, 261]))
    (agent,) = try_bids(market, USUAL, order)
    assert (agent.name, agent.curve.honest_profit, agent.curve.gain, agent.curve.profits[-1]) == ("a", 200, 0, 0)
