"""Sixteen cases whose answers were worked out independently of this code."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from crowdsim.market import plans
from crowdsim.market.auction import Bidder
from crowdsim.market.guarantee import BOUNDS, Guarantee
from crowdsim.market.orders import place_order
from crowdsim.market.refusals import Infeasible
from crowdsim.market.terms import auction_in, offers_in
from crowdsim.market.voting import compare_voting
from crowdsim.scenario.market import load_market
from crowdsim.scenario.problems import InputError

CASES = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))["cases"]
KEYS = {"eta": "noise", "bids": "noise", "price": "price", "capacity": "capacity", "priors": "prior"}


def guarantee_of(given, bound=None):
    return Guarantee(given["N"], given["eps"], given["delta"], bound or given["psi"])


def market_of(given, mechanism):
    columns = {key: given[name] for name, key in KEYS.items() if name in given}
    suppliers = {f"s{i}": {key: column[i] for key, column in columns.items()} for i in range(len(columns["noise"]))}
    keys = {"goal": {"candidates": given["N"]}, "mechanism": mechanism, "cost": given.get("cost")}
    return load_market(keys | {"suppliers": suppliers})


def order_of(given, mechanism):
    return place_order(market_of(given, mechanism), guarantee_of(given))


def check_psi(given, expected):
    for bound, table in expected.items():
        guarantee = guarantee_of(given, bound)
        for noise, worth, labels in zip(given["eta"], table["psi"], table["labels"], strict=True):
            assert (noise >= BOUNDS[bound].noise_limit) == (worth is None)
            if worth is not None:
                assert (guarantee.worth(noise), guarantee.labels_for(noise)) == (approx(worth), labels)
                assert guarantee.noise_worth(np.array([worth])) == approx(noise, abs=1e-9)


def check_feasibility(given, expected):
    guarantee, noise, labels = guarantee_of(given), np.array(given["eta"]), np.array(given["labels"])
    assert guarantee.required == approx(expected["required"])
    assert guarantee.evidence(noise, labels) == approx(expected["sum_m_psi"])
    assert guarantee.is_met(noise, labels) == expected["feasible_weighted"]
    assert guarantee.plain_evidence(noise, labels) == approx(expected["plain_exponent"])
    assert guarantee.needs_weights(noise, labels) != expected["feasible_plain"]


def check_plan(given, expected):
    if "refused" in expected:
        with pytest.raises(Infeasible):
            order_of(given, "posted")
        return
    for name, plan in expected.items():
        order = order_of(given, "posted" if name == "optimum" else name)
        assert (list(order.labels), order.cost) == (plan["labels"], approx(plan["cost"]))
    if "noar" in expected:
        guarantee = guarantee_of(given)
        floor = plans.near_optimal(guarantee, offers_in(market_of(given, "noar"))).floor
        assert (floor, guarantee.fewest_labels) == approx((expected["noar"]["lp_bound"], expected["noar"]["m0"]))


def check_auction(given, expected):
    if "refused" in expected:
        with pytest.raises(InputError, match=r"irregular.*vcg"):
            order_of(given, "auction")
        return
    order, winner = order_of(given, "auction"), expected["winner"]
    assert order.labels[winner] == order.size == expected["labels"]
    assert order.payments[winner] == order.cost == approx(expected["payment"])
    auction = auction_in(market_of(given, "auction"), guarantee_of(given))
    bidder, bid = Bidder(auction, winner), auction.bids[[winner]]
    assert auction.scores == approx(expected["scores"])
    assert bidder.critical_bids() == approx([expected["critical_eta"]])
    assert auction.guarantee.labels_for(bidder.critical_bids()) == expected["labels_at_critical"]
    assert bidder.closed_form_payment(bid) == approx(expected["closed_form_payment"])
    assert order.size * auction.cost.at(bid) == approx(expected["winner_cost"])


def check_capacity_auction(given, expected):
    order = order_of(given, "auction")
    assert (list(order.labels), order.payments) == (expected["labels"], approx(expected["payments"]))


def check_vcg(given, expected):
    order = order_of(given, "vcg")
    assert (list(order.labels), order.payments) == (expected["labels"], approx(expected["payments"]))
    assert order.labels @ given["price"] == approx(expected["cost"])


def check_bridge(given, expected):
    voting = compare_voting(1 - np.array(given["accuracy"]), np.array(given["price"]), 0.05)
    assert (voting["uni"].rates, voting["us"].rates) == (approx(expected["c_uni"]), approx(expected["c_ada"]))
    assert voting["uni"].best_in_the_long_run == expected["best_uniform"]
    assert voting["us"].best_in_the_long_run == expected["best_adaptive"]


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_reference_case(case):
    globals()[f"check_{case['kind']}"](case["input"], case["expected"])
