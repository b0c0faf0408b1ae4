"""Markets in which no order could honestly be placed, each with its reason and a way out."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from crowdsim.errors import Infeasible, InputError, Problem, shown
from crowdsim.market.guarantee import BOUNDS, Floats, Guarantee
from crowdsim.market.mechanisms import vcg
from crowdsim.market.mechanisms.auction import Auction
from crowdsim.market.mechanisms.beliefs import support
from crowdsim.market.mechanisms.offers import auction_in, in_house, offers_in
from crowdsim.scenario.limits import LABELS, REPLICATIONS
from crowdsim.scenario.market import Market
from crowdsim.scenario.validation import MOST_SHOWN
from crowdsim.scenario.values.units import LARGEST

_COUNTABLE = 1e12  # labels: in a larger plan, one more or fewer is lost in round-off


def check(market: Market, guarantee: Guarantee, limits: bool) -> None:
    """Each stage may assume that those before it passed."""
    check_size(market, guarantee.fewest_labels, limits)
    offers = offers_in(market)
    if market.mechanism == "auction":
        auction = auction_in(market, guarantee)
        _refuse(_bad_bids(market, auction))
        noisiest = np.array([support(prior)[1] for prior in auction.priors])
        _refuse(_out_of_range(market, guarantee, noisiest, "prior"))
        _check_capacity(market, guarantee, noisiest, offers.capacity)
        check_size(market, np.minimum(offers.capacity, guarantee.labels_for(noisiest)).max(), limits)
        return
    _refuse(_out_of_range(market, guarantee, offers.noise, "noise"))
    _check_capacity(market, guarantee, offers.noise, offers.capacity)
    if market.mechanism == "vcg":
        names = list(market.suppliers)
        _refuse(
            market.problem(
                ("suppliers", names[bidder]),
                f"{shown(names[bidder])} is indispensable: the goal cannot be met without it, so under VCG it could "
                "name any price.",
                "Add suppliers, or a source of your own at a fixed price, with `in_house: true` and no `capacity`.",
            )
            for bidder in vcg.indispensable(guarantee, offers, in_house(market))
        )


def check_size(market: Market, labels: float, limits: bool) -> None:
    most = LABELS if limits else _COUNTABLE
    if labels > most:
        size = f"{labels:,.0f}" if labels <= _COUNTABLE else f"more than {_COUNTABLE:,.0f}"
        cause = f"This goal could take {size} labels, and the limit is {most:,.0f}."
        remedy = "Allow more `error`, or leave out the noisiest suppliers"
        remedy += ", or pass --no-limits." if labels <= _COUNTABLE else "."
        raise InputError(market.problem(("goal",), cause, remedy))


def check_replications(market: Market) -> None:
    if market.replications > REPLICATIONS:
        cause = f"{market.replications:,} replications is over the limit of {REPLICATIONS:,}."
        raise InputError(market.problem(("replications",), cause, "Ask for fewer, or pass --no-limits."))


def _refuse(problems: Iterable[Problem]) -> None:
    if found := list(islice(problems, MOST_SHOWN)):
        raise InputError(*found)


def _out_of_range(market: Market, guarantee: Guarantee, noise: Floats, key: str) -> Iterator[Problem]:
    limit = BOUNDS[guarantee.bound].noise_limit
    for name, rate in zip(market.suppliers, noise, strict=True):
        if rate < limit and guarantee.labels_for(rate) <= LARGEST:
            continue
        found = f"The {key} of {shown(name)} {'reaches' if key == 'prior' else 'is'} {100 * rate:.10g}%"
        room = "" if rate >= limit else "clearly "
        cause = f"{found}, and the `{guarantee.bound}` bound needs noise {room}below {percent(limit)}."
        if rate > 1 / 2 and key == "noise":
            remedy = f"Noise is the share of labels that are wrong. If this is its accuracy, write {percent(1 - rate)}."
        elif limit < 1 / 2 and rate < 1 / 2:
            remedy = "Use `bound: chernoff`, which holds up to 50%, or leave this supplier out."
        else:
            remedy = "Labels that are wrong half of the time are guesses. Lower it, or leave this supplier out."
        yield market.problem(("suppliers", name, key), cause, remedy)


def _bad_bids(market: Market, auction: Auction) -> Iterator[Problem]:
    for (name, supplier), prior, bid in zip(market.suppliers.items(), auction.priors, auction.bids, strict=True):
        low, high = support(prior)
        dearest, cheapest = auction.cost.at(np.array([low, high]))
        allowed = f"its prior, {percent(low)} to {percent(high)}"
        remedy = "Ask for a bid within that range. Changing the prior after seeing a bid would reward lying."
        if cheapest < -1e-12 * auction.cost.flawless:
            cause = f"At noise {percent(high)} the `cost` of a label would be negative ({cheapest:.4g})."
            yield market.problem(("suppliers", name, "prior"), cause, "Narrow the prior, or let the cost fall less.")
        elif not low <= bid <= high and supplier.noise is None:
            cause = (
                f"The price {supplier.price:g} is outside {cheapest:.4g} to {dearest:.4g}, the costs over {allowed}."
            )
            yield market.problem(("suppliers", name, "price"), cause, remedy)
        elif not low <= bid <= high:
            yield market.problem(("suppliers", name, "noise"), f"The bid {percent(bid)} is outside {allowed}.", remedy)


def _check_capacity(market: Market, guarantee: Guarantee, noise: Floats, capacity: Floats) -> None:
    if guarantee.is_met(noise, capacity):
        return
    reached = math.floor(100 * guarantee.evidence(noise, capacity) / guarantee.required)
    cause = f"Too little capacity: all {capacity.sum():,.0f} labels on offer give {reached}% of what the goal needs"
    cause += ", at the top of each prior, which an auction must allow for." if market.mechanism == "auction" else "."
    error, risk = _rounded_up(guarantee.best_error(noise, capacity)), _rounded_up(guarantee.best_risk(noise, capacity))
    goals = [
        f"error {percent(best_error)} at risk {percent(best_risk)}"
        for best_error, best_risk in ((error, guarantee.risk), (guarantee.error, risk))
        if best_error and best_risk
    ]
    remedy = f"The best goal within reach is {', or '.join(goals)}. Ask for that, or add" if goals else "Add"
    spare = " VCG also needs enough to spare any one bidder; `mechanism: posted` does not."
    remedy += " capacity." + spare * (market.mechanism == "vcg")
    raise Infeasible(market.problem(("suppliers",), cause, remedy))


def _rounded_up(share: float | None) -> float | None:
    """To three digits, so that the goal as printed can be bought. None if that promises nothing."""
    if share is None:
        return None
    step = 10 ** (math.floor(math.log10(share)) - 2)
    rounded = math.ceil(share / step) * step
    return rounded if rounded < 1 else None


def percent(share: float) -> str:
    return f"{100 * share:.4g}%"
