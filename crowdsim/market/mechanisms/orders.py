"""Run a market's mechanism: who supplies how many labels, and what each is paid."""

import math
from dataclasses import dataclass

from crowdsim.market import refusals
from crowdsim.market.guarantee import Counts, Floats, Guarantee
from crowdsim.market.mechanisms import plans, vcg
from crowdsim.market.mechanisms.offers import auction_in, in_house, offers_in
from crowdsim.scenario.market import Market


@dataclass(frozen=True)
class Order:
    """One entry per supplier, in the order listed."""

    labels: Counts
    payments: Floats
    doubt: float = 0.0  # money that an unfinished search may have left unsaved

    @property
    def cost(self) -> float:
        return math.fsum(self.payments)

    @property
    def size(self) -> int:
        return int(self.labels.sum())


def place_order(market: Market, guarantee: Guarantee, limits: bool = True) -> Order:
    """Raises InputError where the market must be refused."""
    refusals.check(market, guarantee, limits)
    if market.mechanism == "auction":
        return Order(*auction_in(market, guarantee).outcome())
    offers = offers_in(market)
    if market.mechanism == "noar":
        plan = plans.near_optimal(guarantee, offers)
    else:
        plan = plans.favour_first_listed(guarantee, offers, plans.cheapest(guarantee, offers))
    refusals.check_size(market, plan.labels.sum(), limits)
    if market.mechanism == "vcg":
        return Order(plan.labels, *vcg.payments(guarantee, offers, plan, in_house(market)))
    return Order(plan.labels, plan.labels * offers.price, plan.doubt if market.mechanism == "posted" else 0.0)
