"""A purchase as the keys of summary.json."""

from typing import Any

from crowdsim.market.bidding import ProfitCurve
from crowdsim.market.purchase import Purchase
from crowdsim.market.quotes import Quote
from crowdsim.market.voting import Voting


def purchase_summary(purchase: Purchase) -> dict[str, Any]:
    names, order, monte_carlo = purchase.names, purchase.order, purchase.monte_carlo
    return {
        "labels": dict(zip(names, order.labels.tolist(), strict=True)),
        "payments": dict(zip(names, order.payments.tolist(), strict=True)),
        "cost": order.cost,
        "failure_rate": monte_carlo.whole.failure_rate,
        "guaranteed": purchase.guaranteed,
        "candidates": purchase.guarantee.candidates,
        "needs_weights": purchase.needs_weights,
        "weights": {names[seller]: float(purchase.weights[seller]) for seller in purchase.sellers},
        "single_source": _single_source(purchase),
        "by_error": [{"error": quote.guarantee.error} | _quote(quote) for quote in purchase.by_error],
        "by_bound": {quote.guarantee.bound: _quote(quote) for quote in purchase.by_bound},
        "by_share": [
            {"share": outcome.share, "labels": outcome.labels, "failure_rate": outcome.failure_rate}
            for outcome in monte_carlo.outcomes
        ],
        "bidders": {
            agent.name: _profits(agent.curve) | {"closed_form": agent.closed_form and _profits(agent.closed_form)}
            for agent in purchase.agents
        },
        "voting": {policy: _voting(voting, names) for policy, voting in purchase.voting.items()},
        "market": purchase.market.resolved(),
    }


def _single_source(purchase: Purchase) -> dict[str, Any] | None:
    plan = purchase.single_source
    if plan is None:
        return None
    supplier = purchase.names[plan.labels.argmax()]
    return {"supplier": supplier, "labels": plan.labels.sum(), "cost": plan.cost, "floor": plan.floor}


def _quote(quote: Quote) -> dict[str, Any]:
    return {
        "labels": quote.order and quote.order.size,
        "cost": quote.order and quote.order.cost,
        "reason": quote.reason,
    }


def _profits(curve: ProfitCurve) -> dict[str, Any]:
    return {"profit": curve.honest_profit, "best_bid": curve.best_bid, "best_profit": curve.best_profit}


def _voting(voting: Voting, names: list[str]) -> dict[str, Any]:
    return {
        "best": None if voting.best is None else names[voting.best],
        "best_in_the_long_run": names[voting.best_in_the_long_run],
        "cost_per_task": dict(zip(names, voting.costs.tolist(), strict=True)),
    }
