"""A market file's suppliers as the arrays that the mechanisms work on."""

import numpy as np
from numpy.typing import NDArray

from crowdsim.market.guarantee import Guarantee
from crowdsim.market.mechanisms.auction import Auction
from crowdsim.market.mechanisms.beliefs import cost_curve
from crowdsim.market.mechanisms.plans import Offers
from crowdsim.scenario.market import Market


def offers_in(market: Market) -> Offers:
    """In an auction, each bid with the cost that goes with it: a bid may be given as either."""
    suppliers = market.suppliers.values()
    capacity = np.array([np.inf if supplier.capacity is None else supplier.capacity for supplier in suppliers], float)
    if market.mechanism != "auction":
        noise, price = np.array([(supplier.noise, supplier.price) for supplier in suppliers], float).T
        return Offers(noise, price, capacity)
    assert market.cost
    cost = cost_curve(market.cost)
    # Rounding keeps a price at the very end of its prior inside it.
    bids = np.array(
        [round(cost.noise_at(each.price or 0), 14) if each.noise is None else each.noise for each in suppliers]
    )
    return Offers(bids, cost.at(bids), capacity)


def auction_in(market: Market, guarantee: Guarantee) -> Auction:
    assert market.cost
    offers = offers_in(market)
    priors = tuple(supplier.prior for supplier in market.suppliers.values() if supplier.prior)
    return Auction(guarantee, cost_curve(market.cost), priors, offers.noise, offers.capacity)


def in_house(market: Market) -> NDArray[np.bool_]:
    return np.array([supplier.in_house for supplier in market.suppliers.values()])
