"""A purchase in plain words, for its page and for the terminal."""

import math

from crowdsim.market.bidding import Agent
from crowdsim.market.purchase import Purchase
from crowdsim.market.simulation.learner import Rule
from crowdsim.report.common import wording
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import counted, listed, number, share, stated, stated_share

MECHANISMS = {
    "posted": "The cheapest mix at the posted prices.",
    "noar": "Everything from the one supplier whose labels are best value (the near-optimal allocation rule).",
    "auction": "By auction: suppliers state their own noise, and are paid so that stating it truly earns the most.",
    "vcg": "By VCG auction: noise was measured, and suppliers are paid so that asking their true cost earns the most.",
}
BOUNDS = {
    "chernoff": "the tightest; noise below 50%",
    "angluin_laird": "Angluin and Laird's; noise below 50%",
    "unweighted": "needs no weights; noise below one third",
}
_NAMED = 4  # suppliers in a sentence; a longer order is left to its table


def amount(value: float) -> str:
    """Money to the cent, since an order is paid and not estimated."""
    if not math.isfinite(value):
        return "out of reach"
    return f"{value:,.2f}".replace("-", wording.MINUS) if abs(value) >= 0.1 else wording.money(round(value, 12))


def unit_price(value: float) -> str:
    return amount(value) if value >= 0.1 and math.isclose(value, round(value, 2)) else stated(float(f"{value:.4g}"))


def noise(rate: float) -> str:
    return stated_share(round(rate, 5))


def headline(purchase: Purchase) -> str:
    order, names = purchase.order, purchase.names
    total, price = counted(order.size, "label"), amount(order.cost)
    if len(purchase.sellers) == 1:
        return f"Buy {total} from {names[purchase.sellers[0]]} for {price}."
    if len(purchase.sellers) > _NAMED:
        return f"Buy {total} from {len(purchase.sellers)} suppliers for {price}."
    parts = (f"{order.labels[seller]:,} from {names[seller]}" for seller in purchase.sellers)
    return f"Buy {total} for {price}: {listed(parts)}."


def promise(purchase: Purchase) -> str:
    goal = purchase.guarantee
    aim = f"wrong on at most {stated_share(goal.error)} of items"
    if not purchase.guaranteed:
        return f"The order is sized for a rule that is {aim}, but on this table nothing guarantees one."
    return (
        f"With a chance of at least {stated_share(1 - goal.risk)}, the rule learnt from them will be {aim}, provided "
        f"that the true rule is one of the {goal.candidates:,} candidates and no supplier is noisier than stated."
    )


def weights(purchase: Purchase) -> str | None:
    if not purchase.needs_weights:
        return None
    return "Train with each supplier's weight: if all labels count alike, the guarantee does not cover this order."


def simulated(purchase: Purchase) -> str:
    whole, items = purchase.monte_carlo.whole, "your table" if purchase.market.goal.table else "a made-up table"
    return (
        f"In {counted(purchase.market.replications, 'simulated purchase')} on {items}, the goal was missed "
        f"{counted(whole.failures, 'time')}: a failure rate of {wording.estimate(whole.failure_rate, share)}."
    )


def caution(purchase: Purchase) -> str:
    enough = purchase.monte_carlo.least_enough
    if enough is None:
        return "Even with the whole order, the simulation does not show the failure rate to be within your risk."
    if enough.share == 1:
        return "No smaller share that was tried stays clearly within your risk."
    where = "this table" if purchase.market.goal.table else "the made-up table, which may well be easier than yours"
    return (
        f"On {where}, {stated_share(enough.share)} of the order ({counted(enough.labels, 'label')}) stayed within "
        "your risk." + " The whole order is sized for the hardest set of rules." * purchase.guaranteed
    )


def rule(best: Rule) -> str:
    if best.low == best.high:
        return "always no"
    limits = {"at least": best.low, "below": best.high}
    ends = [f"{side} {limit:.10g}" for side, limit in limits.items() if math.isfinite(limit)]
    return f"yes where {best.column} is {listed(ends)}" if ends else "always yes"


def price_name(purchase: Purchase) -> str:
    return {"auction": "Its cost per label", "vcg": "Bid per label"}.get(purchase.market.mechanism, "Price per label")


def order_table(purchase: Purchase) -> Table:
    """A row for each supplier that sells."""
    bids = purchase.market.takes_bids
    head = ["Supplier", "Noise", "Labels", price_name(purchase), "Payment"]
    head += ["Paid per label"] * bids + ["Weight"] * purchase.mixed
    rows = []
    for seller in purchase.sellers:
        labels, payment, weight = (
            purchase.order.labels[seller],
            purchase.order.payments[seller],
            purchase.weights[seller],
        )
        row = [purchase.names[seller], noise(purchase.offers.noise[seller]), f"{labels:,}"]
        row += [unit_price(purchase.offers.price[seller]), amount(payment)] + [unit_price(payment / labels)] * bids
        rows.append(row + [number(weight) if math.isfinite(weight) else "overrules all"] * purchase.mixed)
    note = f"{MECHANISMS[purchase.market.mechanism]} Noise is the share of labels that are wrong."
    return Table("The order", head, rows, note + " A weight is how much a label counts in training." * purchase.mixed)


def suppliers_table(purchase: Purchase) -> Table:
    """Every supplier, best value first."""
    offers, auction = purchase.offers, purchase.market.mechanism == "auction"
    head = ["Supplier", "Noise", price_name(purchase), "Labels needed alone", "Score", "Capacity", "Ordered"]
    rows = [
        [
            purchase.names[supplier],
            noise(offers.noise[supplier]),
            unit_price(offers.price[supplier]),
            f"{purchase.labels_alone[supplier]:,.0f}",
            amount(purchase.scores[supplier]),
            f"{offers.capacity[supplier]:,.0f}" if math.isfinite(offers.capacity[supplier]) else "no limit",
            f"{purchase.order.labels[supplier]:,}",
        ]
        for supplier in purchase.scores.argsort(kind="stable")
    ]
    note = "A noisier label teaches less, so more are needed. The score is what the whole goal would cost from that "
    note += "supplier alone, before rounding up to a whole label"
    if auction:
        note += ", with the premium that keeps its bid honest. Where more noise would score worse, it is an average "
        note += "over a range of bids"
    note += "."
    return Table("Best value first", head, rows, note)


def single_source(purchase: Purchase) -> str | None:
    """The near-optimal allocation rule's order, and how far from the cheapest it can be."""
    plan = purchase.single_source
    if plan is None:
        return None
    return (
        f"If capacities had no limit, buying everything from {purchase.names[plan.labels.argmax()]} would take "
        f"{counted(plan.labels.sum(), 'label')} and cost {amount(plan.cost)}. No mix could then save as much as one "
        f"of those labels costs: under this bound, none comes to less than {amount(plan.floor)}."
    )


def price_of_precision(purchase: Purchase) -> str:
    """The nearest quote on either side of the goal, and the reason for the nearest gap in the curve."""
    goal, quotes = purchase.guarantee.error, purchase.by_error
    place = next(place for place, quote in enumerate(quotes) if quote.guarantee.error == goal)
    sentences = [
        f"An error of {stated_share(quote.guarantee.error)} would cost {amount(quote.order.cost)}."
        for quote in quotes[max(place - 1, 0) : place + 2]
        if quote.order and quote is not quotes[place]
    ]
    if refused := [quote for quote in quotes if quote.order is None]:
        nearest = min(refused, key=lambda quote: abs(quote.guarantee.error - goal))
        sentences.append(f"At {stated_share(nearest.guarantee.error)} there is no order. {nearest.reason}")
    return " ".join(sentences)


def bid(purchase: Purchase, value: float) -> str:
    return noise(value) if purchase.market.mechanism == "auction" else unit_price(value)


def honesty(purchase: Purchase, agent: Agent) -> str:
    curve = agent.curve
    truth = f"The honest bid, {bid(purchase, curve.truth)}, earns {amount(curve.honest_profit)}"
    if curve.gain:
        return f"{truth}; {bid(purchase, curve.best_bid)} earns {amount(curve.best_profit)}."
    return f"{truth}, and no other bid earns more."


def closed_form(purchase: Purchase, agent: Agent) -> str:
    curve = agent.closed_form
    if curve is None or not curve.gain:
        return ""
    return (
        f"Under the closed-form payment, claiming {bid(purchase, curve.best_bid)} would lift its profit from "
        f"{amount(curve.honest_profit)} to {amount(curve.best_profit)}."
    )


def best_for_voting(purchase: Purchase) -> str:
    """One sentence for each way of voting."""
    sentences = []
    for policy, way in (("uni", "With a fixed number of votes"), ("us", "Stopping when confident")):
        voting = purchase.voting[policy]
        if voting.best is None:
            sentences.append(f"{way}, no supplier gets there.")
            continue
        sentence = (
            f"{way}, the best value is {purchase.names[voting.best]}, at {amount(voting.costs[voting.best])} a task"
        )
        if voting.best_in_the_long_run != voting.best:
            sentence += f" (for far smaller errors it would be {purchase.names[voting.best_in_the_long_run]})"
        sentences.append(sentence + ".")
    return " ".join(sentences)


def votes(count: float) -> str:
    return counted(round(count, 1), "vote") if math.isfinite(count) else ""
