"""Everything that `crowdsim buy` finds out about a market."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.market import plans
from crowdsim.market.bidding import Agent, try_bids
from crowdsim.market.guarantee import Floats, Guarantee
from crowdsim.market.items import made_up_items, table_items
from crowdsim.market.learner import Learner, Rule, label_weights
from crowdsim.market.orders import Order, place_order
from crowdsim.market.quotes import Quote, quotes_by_bound, quotes_by_error
from crowdsim.market.refusals import check_replications
from crowdsim.market.rehearsal import Rehearsal, rehearse
from crowdsim.market.terms import offers_in
from crowdsim.market.voting import Voting, compare_voting
from crowdsim.scenario.market import Market
from crowdsim.scenario.problems import shown
from crowdsim.studies.compute import Compute
from crowdsim.tables import listed


@dataclass(frozen=True)
class Purchase:
    market: Market
    guarantee: Guarantee
    offers: plans.Offers
    order: Order
    learner: Learner
    text_columns: list[str]  # of the table, which no rule uses
    rehearsal: Rehearsal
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
        """Whether the order holds labels of more than one noise."""
        return self.rehearsal.unweighted is not None

    @cached_property
    def needs_weights(self) -> bool:
        return self.guarantee.needs_weights(self.offers.noise, self.order.labels)

    @cached_property
    def best_rule(self) -> Rule:
        return self.learner.best_rule()

    @property
    def guaranteed(self) -> bool:
        """The bounds assume that one candidate rule is the truth."""
        return self.best_rule.error == 0

    @cached_property
    def single_source(self) -> plans.Plan | None:
        """What the paper's rule would buy, where prices are posted."""
        if self.market.mechanism not in ("posted", "noar"):
            return None
        return plans.near_optimal(self.guarantee, self.offers)

    @cached_property
    def warnings(self) -> list[str]:
        return [*_about_the_table(self), *_about_the_order(self)]


def make_purchase(market: Market, compute: Compute) -> Purchase:
    if compute.limits:
        check_replications(market)
    goal, offers = market.goal, offers_in(market)
    if goal.candidates:
        learner, text_columns = made_up_items(goal.rules or "thresholds", goal.candidates), list[str]()
    else:
        learner, text_columns = table_items(market)
    guarantee = Guarantee(goal.candidates or learner.candidates, goal.error, goal.risk, market.bound)
    order = place_order(market, guarantee)
    return Purchase(
        market,
        guarantee,
        offers,
        order,
        learner,
        text_columns,
        rehearse(market, learner, offers.noise, order.labels, compute.progress),
        quotes_by_error(market, guarantee, order),
        quotes_by_bound(market, guarantee, order),
        try_bids(market, guarantee, order),
        compare_voting(offers.noise, offers.price, goal.error),
    )


def _about_the_table(purchase: Purchase) -> Iterator[str]:
    goal, rows = purchase.market.goal, len(purchase.learner.truth)
    if not purchase.guaranteed:
        wrong = round(purchase.best_rule.error * rows)
        outlook = (
            "That is more than the goal allows, so no number of labels can meet it."
            if purchase.best_rule.error > goal.error
            else "Go by the simulated failure rate alone."
        )
        yield (
            f"The guarantee is void: none of the {goal.rules} fits column {shown(goal.truth)}. "
            f"The best is wrong on {wrong:,} of {rows:,} rows. {outlook}"
        )
    if purchase.text_columns:
        yield f"Rules use only columns of numbers, so these were left out: {listed(purchase.text_columns)}."
    if purchase.rehearsal.whole.verdict == "unclear" and not purchase.rehearsal.whole.failures:
        yield "No simulated purchase failed, but there were too few to confirm so low a risk. Raise `replications`."


def _about_the_order(purchase: Purchase) -> Iterator[str]:
    order, offers = purchase.order, purchase.offers
    for index, (name, supplier) in enumerate(purchase.market.suppliers.items()):
        if order.labels[index] > offers.capacity[index]:
            yield (
                f"{name} can deliver only {supplier.capacity:,} of these {order.labels[index]:,} labels: `noar` "
                "ignores capacity. Use `mechanism: posted` for an order that can be filled."
            )
        if supplier.price is not None and not math.isclose(supplier.price, offers.price[index], rel_tol=1e-6):
            yield (
                f"The price of {name}, {supplier.price:g}, is not used: its bid is its noise, "
                f"at which a label costs {offers.price[index]:.4g}."
            )
    if order.doubt > 1e-6 * order.cost:
        yield (
            "The suppliers are so close in value that the search for the cheapest plan was cut short. "
            f"Another might cost up to {order.doubt:.2g} less."
        )
