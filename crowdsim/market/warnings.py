"""What a buyer should know before trusting a purchase."""

import math
from collections.abc import Iterator

from crowdsim.errors import shown
from crowdsim.market.mechanisms.offers import auction_in
from crowdsim.market.purchase import Purchase
from crowdsim.market.refusals import percent
from crowdsim.tables import a_few


def purchase_warnings(purchase: Purchase) -> list[str]:
    topics = (_about_the_goal, _about_the_guarantee, _about_the_order, _about_the_auction, _about_the_table)
    return [warning for topic in topics for warning in topic(purchase)]


def _about_the_goal(purchase: Purchase) -> Iterator[str]:
    """An accuracy or a confidence written in place of its complement buys far too few labels."""
    goal = purchase.market.goal
    for key, share, meaning, meant in (
        ("error", goal.error, "the share of items that the rule may get wrong", "its accuracy"),
        ("risk", goal.risk, "the chance of missing the goal", "your confidence"),
    ):
        if share > 1 / 2:
            yield f"`{key}` is {meaning}. If {percent(share)} is {meant}, write {percent(1 - share)}."


def _about_the_guarantee(purchase: Purchase) -> Iterator[str]:
    goal, rows, whole = purchase.market.goal, len(purchase.items.learner.truth), purchase.monte_carlo.whole
    if not purchase.guaranteed:
        wrong = round(purchase.best_rule.error * rows)
        outlook = (
            "That is more than the goal allows, so no number of labels can meet it."
            if purchase.best_rule.error > goal.error
            else "Go by the simulated failure rate alone."
        )
        direction = " Thresholds say yes only to high values; stumps face either way." * (goal.rules == "thresholds")
        yield (
            f"The guarantee is void: none of the {goal.rules} fits column {shown(goal.truth)}. "
            f"The best is wrong on {wrong:,} of {rows:,} rows. {outlook}{direction}"
        )
    if whole.verdict == "unclear":
        yield "Too few purchases were simulated to tell if failures stay within your risk. Raise `replications`."


def _about_the_order(purchase: Purchase) -> Iterator[str]:
    order, offers = purchase.order, purchase.offers
    for index, (name, supplier) in enumerate(purchase.market.suppliers.items()):
        if order.labels[index] > offers.capacity[index]:
            yield (
                f"{name} can deliver only {supplier.capacity:,} of these {order.labels[index]:,} labels: `noar` "
                "ignores capacity. Use the mechanism `posted` for an order that can be filled."
            )
        if supplier.price is not None and not math.isclose(supplier.price, offers.price[index], rel_tol=1e-6):
            yield (
                f"The price of {name}, {supplier.price:g}, is not used: its bid is its noise, "
                f"at which a label costs {offers.price[index]:.4g}."
            )
    if order.doubt > 1e-6 * order.cost:
        amount = f"{order.doubt:,.2f}" if order.doubt >= 0.1 else f"{order.doubt:.2g}"
        effect = "Each payment might be off by" if purchase.market.mechanism == "vcg" else "Another plan might save"
        yield f"The suppliers are so close in value that the search was cut short. {effect} up to {amount}."


def _about_the_auction(purchase: Purchase) -> Iterator[str]:
    if purchase.market.mechanism != "auction":
        return
    auction = auction_in(purchase.market, purchase.guarantee)
    ironed = [
        purchase.names[seller]
        for seller in purchase.sellers
        if not math.isclose(auction.scores[seller], auction.scoring(seller).unironed(auction.bids[[seller]])[0])
    ]
    if ironed:
        yield (
            f"To keep lying from paying, a range of bids had to be given one score, including the bid of "
            f"{a_few(ironed)}. Of suppliers who tie, the first listed wins, even if another is better value. "
            "If you can measure each `noise`, the mechanism `vcg` may cost less."
        )


def _about_the_table(purchase: Purchase) -> Iterator[str]:
    items = purchase.items
    if items.text_columns:
        yield f"Rules use only columns of numbers, so these were left out: {a_few(items.text_columns)}."
    if items.numbering_columns:
        yield f"These seem only to number the rows, and were left out: {a_few(items.numbering_columns)}."
    if len(items.negatives) > 1:
        yield f"Every right answer but {shown(items.positive)} counts as no: {a_few(items.negatives)}."
