"""Run a market's mechanism: who supplies how many labels, and what each is paid."""

import math
from dataclasses import dataclass

from crowdsim.market import plans, refusals, vcg
from crowdsim.market.guarantee import Counts, Floats, Guarantee
from crowdsim.market.terms import auction_in, in_house, offers_in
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


def place_order(market: Market, guarantee: Guarantee, tolerance: float = 0) -> Order:
    """Raises InputError where the market must be refused. A `tolerance` gives a quick quote, not an order to place."""
    refusals.check(market, guarantee)
    if market.mechanism == "auction":
        return Order(*auction_in(market, guarantee).outcome())
    offers = offers_in(market)
    plan = (
        plans.near_optimal(guarantee, offers)
        if market.mechanism == "noar"
        else plans.cheapest(guarantee, offers, tolerance)
    )
    if market.mechanism != "noar" and not tolerance:
        plan = plans.favour_first_listed(guarantee, offers, plan)
    refusals.check_size(market, plan.labels.sum())
    if market.mechanism == "vcg":
        return Order(plan.labels, *vcg.payments(guarantee, offers, plan, in_house(market), tolerance))
    return Order(plan.labels, plan.labels * offers.price, plan.doubt if market.mechanism == "posted" else 0.0)
