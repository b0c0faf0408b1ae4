"""Sixteen cases whose answers were worked out independently of this code."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from crowdsim.errors import Infeasible
from crowdsim.market.guarantee import BOUNDS, Guarantee
from crowdsim.market.mechanisms import plans
from crowdsim.market.mechanisms.auction import Bidder
from crowdsim.market.mechanisms.offers import auction_in, offers_in
from crowdsim.market.mechanisms.orders import place_order
from crowdsim.market.voting import compare_voting
from crowdsim.scenario.market import load_market

CASES = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))["cases"]
KEYS = {"eta": "noise", "bids": "noise", "price": "price", "capacity": "capacity", "priors": "prior"}


def guarantee_of(given, bound=None):
    return Guarantee(given["N"], given["eps"], given["delta"], bound or given["psi"])


def keys_of(given, mechanism):
    columns = {key: given[name] for name, key in KEYS.items() if name in given}
    suppliers = {f"s{i}": {key: column[i] for key, column in columns.items()} for i in range(len(columns["noise"]))}
    goal = {"candidates": given["N"], "error": given["eps"], "risk": given["delta"]}
    keys = {"goal": goal, "bound": given["psi"], "mechanism": mechanism, "cost": given.get("cost")}
    return keys | {"suppliers": suppliers}


def market_of(given, mechanism):
    return load_market(keys_of(given, mechanism))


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


def cases(*kinds):
    chosen = [pytest.param(c["input"], c["expected"], id=c["id"]) for c in CASES if c["kind"] in kinds]
    return pytest.mark.parametrize(("given", "expected"), chosen)


@cases("psi")
def test_the_command_quotes_each_bound(given, expected, bought):
    for place, noise in enumerate(given["eta"]):
        quotes = bought(keys_of(given | {"psi": "chernoff", "eta": [noise], "price": [1]}, "posted"))["by_bound"]
        assert {bound: quote["labels"] for bound, quote in quotes.items()} == {
            bound: table["labels"][place] for bound, table in expected.items()
        }


@cases("feasibility")
def test_the_command_says_when_an_order_needs_weights(given, expected, bought):
    summary = bought(keys_of(given | {"price": [1, 1], "capacity": given["labels"]}, "posted"))
    assert summary["needs_weights"] != expected["feasible_plain"]
    assert summary["weights"] == approx({"s0": np.log(99), "s1": np.log(55 / 45)})


@cases("plan")
def test_the_command_plans_at_posted_prices(given, expected, bought, run_buy):
    if "refused" in expected:
        assert run_buy(keys_of(given, "posted")).exit_code == 3
        return
    for name, plan in expected.items():
        summary = bought(keys_of(given, "posted" if name == "optimum" else name))
        assert (list(summary["labels"].values()), summary["cost"]) == (plan["labels"], approx(plan["cost"]))
    if noar := expected.get("noar"):
        single = {"supplier": f"s{noar['winner']}", "labels": max(noar["labels"])}
        assert summary["single_source"] == single | {"cost": approx(noar["cost"]), "floor": approx(noar["lp_bound"])}


@cases("auction")
def test_the_command_runs_an_auction(given, expected, bought):
    summary, winner = bought(keys_of(given, "auction")), f"s{expected['winner']}"
    assert summary["labels"][winner] == sum(summary["labels"].values()) == expected["labels"]
    assert summary["payments"][winner] == summary["cost"] == approx(expected["payment"])
    bidder, spent = summary["bidders"][winner], expected["winner_cost"]
    assert bidder["profit"] == bidder["best_profit"] == approx(expected["payment"] - spent, abs=1e-6)
    assert bidder["closed_form"]["profit"] == approx(expected["closed_form_payment"] - spent, abs=1e-6)


@cases("capacity_auction", "vcg")
def test_the_command_pays_several_winners(given, expected, bought):
    summary = bought(keys_of(given, "auction" if "bids" in given else "vcg"))
    assert list(summary["labels"].values()) == expected["labels"]
    assert [*summary["payments"].values(), summary["cost"]] == approx(
        [*expected["payments"], sum(expected["payments"])]
    )


@cases("bridge")
def test_the_command_ranks_suppliers_for_voting(given, expected, bought):
    goal = {"N": 100, "eps": 0.1, "delta": 0.05, "psi": "chernoff", "eta": [1 - each for each in given["accuracy"]]}
    voting = bought(keys_of(given | goal, "posted"))["voting"]
    assert voting["uni"]["best_in_the_long_run"] == f"s{expected['best_uniform']}"
    assert voting["us"]["best_in_the_long_run"] == f"s{expected['best_adaptive']}"
