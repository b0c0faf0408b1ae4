import numpy as np
import pytest
from pytest import approx

from crowdsim.market.guarantee import Guarantee
from crowdsim.market.mechanisms import plans, relaxation
from crowdsim.market.mechanisms.plans import Offers, cheapest, favour_first_listed, near_optimal

USUAL = Guarantee(100, 0.1, 0.05)


def offers(noise, price, capacity=None):
    return Offers(np.array(noise, float), np.array(price, float), np.array(capacity or [np.inf] * len(noise), float))


def best(guarantee, market):
    return favour_first_listed(guarantee, market, cheapest(guarantee, market))


def closely_priced(rng, guarantee, size, decimals):
    noise = rng.uniform(0, 0.3, size)
    return noise, (guarantee.worth(noise) / guarantee.worth(0.1) * rng.uniform(0.95, 1.05, size)).round(decimals)


@pytest.mark.parametrize("decimals", [1, 2, 15])
@pytest.mark.parametrize("guessing", [True, False], ids=["from a good guess", "by the solver alone"])
def test_the_optimum_equals_enumeration_and_ties_go_to_the_first_listed(decimals, guessing, monkeypatch):
    if not guessing:
        monkeypatch.setattr(relaxation, "_SUPPLIERS_MOVED", 0)
    rng, guarantee, compared = np.random.default_rng(decimals), Guarantee(4, 0.3, 0.2), 0
    while compared < 50:
        noise, price = closely_priced(rng, guarantee, 4, decimals)
        capacity = rng.integers(0, 15, 4)
        every = np.indices(capacity + 1).reshape(4, -1).T
        worth = -np.log(1 - 0.3 * (1 - 2 * np.sqrt(noise * (1 - noise))))
        feasible = every[every @ worth >= np.log(4 / 0.2)]
        if len(feasible):
            costs = feasible @ price
            plan = best(guarantee, Offers(noise, price, capacity.astype(float)))
            assert (plan.cost, plan.doubt) == (approx(costs.min(), rel=1e-10), 0)
            assert list(plan.labels) == list(feasible[costs < costs.min() + 1e-10][-1])
            compared += 1


def test_noar_stays_within_its_bound():
    rng = np.random.default_rng(0)
    for _ in range(60):
        guarantee = Guarantee(int(rng.integers(2, 1000)), rng.uniform(0.02, 0.3), rng.uniform(0.01, 0.2))
        market = offers(*closely_priced(rng, guarantee, 4, 3))
        noar, optimum = near_optimal(guarantee, market), cheapest(guarantee, market).cost
        chain = [noar.floor, optimum, noar.cost, optimum + market.price[noar.labels.argmax()]]
        assert np.diff([*chain, optimum * (1 + 1 / guarantee.fewest_labels)]).min() > -1e-9
        assert guarantee.is_met(market.noise, noar.labels)


@pytest.mark.parametrize("scale", [1e-9, 1e-4, 1e9])
def test_the_currency_does_not_change_the_plan(scale):
    assert list(best(USUAL, offers([0.05, 0.15, 0.3], np.array([1, 0.47, 0.16]) * scale)).labels) == [0, 262, 1]


def test_equal_suppliers_are_filled_in_order():
    assert list(best(USUAL, offers([0.1] * 3, [1] * 3, [100, 100, 100])).labels) == [100, 87, 0]


def test_free_labels_are_used_first_and_only_as_needed():
    assert list(best(USUAL, offers([0.1] * 3, [1, 0, 0], [500, 100, 500])).labels) == [0, 100, 87]
    assert list(best(USUAL, offers([0.1] * 2, [1, 0], [500, 100])).labels) == [87, 100]


def test_a_plan_that_falls_short_by_a_hair_is_not_accepted():
    noise = float(USUAL.noise_worth(np.array([USUAL.required / 200 * (1 - 1e-10)]))[0])
    plan = best(USUAL, offers([noise, 0.0], [1.0, 1000.0]))
    assert list(plan.labels) == [201, 0]


def test_an_unfinished_search_says_how_much_it_may_have_missed(monkeypatch):
    monkeypatch.setattr(plans, "NODE_LIMIT", 1)
    noise = np.random.default_rng(0).uniform(0.02, 0.35, 30)
    market = Offers(noise, USUAL.worth(noise), np.full(30, 20.0))
    plan = cheapest(USUAL, market)
    assert USUAL.is_met(noise, plan.labels)
    assert 0 < plan.doubt <= plan.cost - USUAL.required + 1e-12


@pytest.mark.parametrize("spread", [0.02, 0.3])
def test_the_optimum_among_200_suppliers_equals_dynamic_programming_over_cents(spread):
    rng = np.random.default_rng(0)
    noise, capacity = rng.uniform(0.02, 0.35, 200), rng.integers(1, 12, 200)
    worth = -np.log(1 - 0.1 * (1 - 2 * np.sqrt(noise * (1 - noise))))
    cents = np.ceil(2000 * worth * rng.uniform(1 - spread, 1 + spread, 200)).astype(int)
    evidence = np.zeros(20_000)  # the most that so many cents can buy
    for price, gain in zip(np.repeat(cents, capacity), np.repeat(worth, capacity), strict=True):
        evidence[price:] = np.maximum(evidence[price:], evidence[:-price] + gain)
    plan = best(USUAL, Offers(noise, cents / 100, capacity.astype(float)))
    assert (plan.labels @ cents, plan.doubt) == (np.argmax(evidence >= np.log(2000)), 0)
    assert (plan.labels @ worth >= np.log(2000), (plan.labels <= capacity).all()) == (True, True)
