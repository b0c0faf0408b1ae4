"""Everything that `crowdsim buy` finds out about a market."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.execution.compute import Compute
from crowdsim.market.bidding import Agent, can_lie, try_bids
from crowdsim.market.guarantee import Floats, Guarantee, mixes_noise
from crowdsim.market.mechanisms import plans
from crowdsim.market.mechanisms.offers import auction_in, offers_in
from crowdsim.market.mechanisms.orders import Order, place_order
from crowdsim.market.quotes import Quote, quotes_by_bound, quotes_by_error
from crowdsim.market.refusals import check_replications
from crowdsim.market.simulation.items import Items, items_for
from crowdsim.market.simulation.learner import Rule, label_weights
from crowdsim.market.simulation.monte_carlo import MonteCarlo, simulate_order
from crowdsim.market.voting import Voting, compare_voting
from crowdsim.scenario.market import Market


@dataclass(frozen=True)
class Purchase:
    market: Market
    guarantee: Guarantee
    offers: plans.Offers
    order: Order
    items: Items
    monte_carlo: MonteCarlo
    by_error: list[Quote]
    by_bound: list[Quote]
    agents: list[Agent]
    voting: dict[str, Voting]

    @cached_property
    def names(self) -> list[str]:
        return list(self.market.suppliers)

    @cached_property
    def sellers(self) -> list[int]:
        return np.flatnonzero(self.order.labels).tolist()

    @cached_property
    def weights(self) -> Floats:
        return label_weights(self.offers.noise)

    @property
    def mixed(self) -> bool:
        return mixes_noise(self.offers.noise, self.order.labels)

    @property
    def all_bidders_tried(self) -> bool:
        return len(self.agents) == can_lie(self.market).sum()

    @cached_property
    def needs_weights(self) -> bool:
        return self.guarantee.needs_weights(self.offers.noise, self.order.labels)

    @cached_property
    def best_rule(self) -> Rule:
        return self.items.learner.best_rule()

    @property
    def guaranteed(self) -> bool:
        """The bounds assume that one candidate rule is the truth."""
        return self.best_rule.error == 0

    @cached_property
    def single_source(self) -> plans.Plan | None:
        """What the paper's rule would buy, where prices are posted."""
        return None if self.market.takes_bids else plans.near_optimal(self.guarantee, self.offers)

    @cached_property
    def labels_alone(self) -> Floats:
        """The labels that each supplier would need to meet the goal by itself."""
        return self.guarantee.labels_for(self.offers.noise)

    @cached_property
    def scores(self) -> Floats:
        """What suppliers are ranked by, lowest first: the price of the evidence that the goal needs.

        In an auction the price is the virtual cost, which adds what it takes to keep the supplier honest.
        """
        if self.market.mechanism == "auction":
            return self.guarantee.required * auction_in(self.market, self.guarantee).scores
        return self.guarantee.required * self.offers.evidence_prices(self.guarantee)


def make_purchase(market: Market, compute: Compute) -> Purchase:
    if compute.limits:
        check_replications(market)
    goal, offers, items = market.goal, offers_in(market), items_for(market)
    guarantee = Guarantee(goal.candidates or items.learner.candidates, goal.error, goal.risk, market.bound)
    order = place_order(market, guarantee, compute.limits)
    return Purchase(
        market,
        guarantee,
        offers,
        order,
        items,
        simulate_order(market, items.learner, offers.noise, order.labels, compute.progress),
        quotes_by_error(market, guarantee, order, compute.limits),
        quotes_by_bound(market, guarantee, order, compute.limits),
        try_bids(market, guarantee, order),
        compare_voting(offers.noise, offers.price, goal.error),
    )
