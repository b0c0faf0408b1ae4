"""Suppliers as agents: each takes its bid in the file for the truth, and tries every other while the rest stand."""

from dataclasses import dataclass

import numpy as np

from crowdsim.market.guarantee import Counts, Floats, Guarantee
from crowdsim.market.mechanisms import vcg
from crowdsim.market.mechanisms.auction import Auction, Bidder
from crowdsim.market.mechanisms.beliefs import support
from crowdsim.market.mechanisms.offers import auction_in, in_house, offers_in
from crowdsim.market.mechanisms.orders import Order
from crowdsim.market.mechanisms.plans import Offers
from crowdsim.market.simulation.learner import Flags
from crowdsim.scenario.market import Market
from crowdsim.scenario.values.distributions import Fixed

MOST_AGENTS = 8
_BIDS = 201


@dataclass(frozen=True)
class ProfitCurve:
    """Profit at each bid: a noise rate in an auction, a price under VCG."""

    bids: Floats
    profits: Floats
    truth: float

    @property
    def honest_profit(self) -> float:
        return float(self.profits[self.bids == self.truth][0])

    @property
    def gain(self) -> float:
        """What the best lie adds to the honest profit, beyond round-off."""
        gain = float(self.profits.max()) - self.honest_profit
        return gain if gain > 1e-8 * max(float(np.abs(self.profits).max()), 1) else 0.0

    @property
    def best_bid(self) -> float:
        return float(self.bids[self.profits.argmax()]) if self.gain else self.truth

    @property
    def best_profit(self) -> float:
        return self.honest_profit + self.gain


@dataclass(frozen=True)
class Agent:
    name: str
    curve: ProfitCurve
    closed_form: ProfitCurve | None = None  # had the slides' payment been used, which knows no capacities


def can_lie(market: Market) -> Flags:
    """The suppliers that have a choice of bids: not one's own, nor those whose noise the buyer already knows."""
    if market.mechanism == "auction":
        return np.array([not isinstance(supplier.prior, Fixed) for supplier in market.suppliers.values()])
    return ~in_house(market) & (market.mechanism == "vcg")


def try_bids(market: Market, guarantee: Guarantee, order: Order) -> list[Agent]:
    """For the largest sellers and then the nearest losers."""

    def leading(scores: Floats) -> Counts:
        ranked = np.lexsort((scores, -order.labels))
        return ranked[can_lie(market)[ranked]][:MOST_AGENTS]

    names, offers = list(market.suppliers), offers_in(market)
    if market.mechanism == "auction":
        auction = auction_in(market, guarantee)
        return [_claim_noise(names[supplier], auction, supplier) for supplier in leading(auction.scores)]
    bidders = leading(offers.evidence_prices(guarantee))
    return [_claim_price(names[supplier], guarantee, offers, supplier, order) for supplier in bidders]


def _claim_noise(name: str, auction: Auction, supplier: int) -> Agent:
    truth = auction.bids[[supplier]]
    bids = np.union1d(np.linspace(*support(auction.priors[supplier]), _BIDS), truth)
    bidder = Bidder(auction, supplier)
    labels, paid = bidder.outcome(bids)
    spent = labels * auction.cost.at(truth)
    curve = ProfitCurve(bids, _profits(paid, spent), float(truth[0]))
    if np.isfinite(auction.capacity).any():
        return Agent(name, curve)
    return Agent(name, curve, ProfitCurve(bids, _profits(bidder.closed_form_payment(bids), spent), curve.truth))


def _profits(paid: Floats, spent: Floats) -> Floats:
    """A bidder who only just wins makes nothing, and round-off must not show that as a loss."""
    return np.where(np.isclose(paid, spent, rtol=1e-10, atol=0), 0.0, paid - spent)


def _claim_price(name: str, guarantee: Guarantee, offers: Offers, supplier: int, order: Order) -> Agent:
    truth = float(offers.price[supplier])
    earned = order.payments[supplier] / max(order.labels[supplier], 1)
    # Round bids keep the prices' common step, which lets each search end early.
    step = 10 ** np.floor(np.log10(max(truth, earned) or offers.price.max() or 1) - 1.3)
    bids = np.union1d((step * np.arange(2 * max(truth, earned, step) / step + 1)).round(12), [truth])
    return Agent(name, ProfitCurve(bids, vcg.profits(guarantee, offers, supplier, bids), truth))
