"""The page of `crowdsim buy`. Each function gathers the values of one section."""

from typing import Any

from crowdsim.market.purchase import Purchase
from crowdsim.market.voting import Voting
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import number
from crowdsim.report.market import charts, words
from crowdsim.report.market.answer import purchase_answer


def purchase_page(purchase: Purchase, warnings: list[str], command: str | None) -> str:
    """Return the page as HTML."""
    return render(
        "market/page.html.jinja",
        title=purchase.market.name,
        command=command,
        lead=purchase.market.description or "",
        answer=purchase_answer(purchase),
        warnings=warnings,
        order=words.order_table(purchase),
        cost_chart=charts.cost_by_error(purchase),
        bounds=_bounds_grid(purchase),
        supplier_count=len(purchase.names),
        single_source=words.single_source(purchase),
        suppliers=words.suppliers_table(purchase),
        check=_check(purchase),
        honesty=_honesty(purchase),
        voting=_voting(purchase),
    )


def _bounds_grid(purchase: Purchase) -> Grid:
    rows, bounds = [], [quote.guarantee.bound for quote in purchase.by_bound]
    for bound, quote in zip(bounds, purchase.by_bound, strict=True):
        if order := quote.order:
            rows.append([Cell(bound, words.BOUNDS[bound]), Cell(number(order.size)), Cell(words.amount(order.cost))])
        else:
            rows.append([Cell(bound, (quote.reason or "").replace("`", "")), Cell(""), Cell("no order")])
    return Grid(
        caption="What each bound would cost",
        head=[Cell("Bound"), Cell("Labels"), Cell("Price")],
        rows=rows,
        note="A bound is a proof of how many labels are enough. All three give the same guarantee. "
        "The marked one is in use.",
        marked=[bounds.index(purchase.guarantee.bound)],
    )


def _check(purchase: Purchase) -> dict[str, Any]:
    learner, unweighted = purchase.items.learner, purchase.monte_carlo.unweighted
    values: dict[str, Any] = {
        "simulated": words.simulated(purchase),
        "unweighted": unweighted.failure_rate if unweighted else None,
        "chart": charts.failures_by_share(purchase),
        "candidates": f"{number(learner.candidates)} {learner.rules}",
        "table": None,
    }
    if purchase.market.goal.table:
        values["table"] = {
            "rows": len(learner.truth),
            "columns": learner.columns,
            "best_rule": words.rule(purchase.best_rule),
            "best_error": purchase.best_rule.error,
            "is_redrawn": purchase.order.size > len(learner.truth),
        }
    return values


def _honesty(purchase: Purchase) -> dict[str, Any] | None:
    if not purchase.agents:
        return None
    return {
        "is_auction": purchase.market.mechanism == "auction",
        "all_tried": purchase.all_bidders_tried,
        "has_closed_form": bool(purchase.agents[0].closed_form),
        "charts": [charts.profit_by_bid(purchase, agent) for agent in purchase.agents],
    }


def _voting(purchase: Purchase) -> dict[str, Any]:
    rows = [
        [Cell(name), _voting_cell(purchase.voting["uni"], supplier), _voting_cell(purchase.voting["us"], supplier)]
        for supplier, name in enumerate(purchase.names)
    ]
    head = [Cell("Supplier"), Cell("Fixed number of votes"), Cell("Stop when confident")]
    note = "Exact for independent votes on tasks that are as often yes as no. Capacities are ignored"
    note += ", and prices are those bid." if purchase.market.takes_bids else "."
    return {
        "error": purchase.guarantee.error,
        "best": words.best_for_voting(purchase),
        "grid": Grid("Cost of one task", head, rows, note),
    }


def _voting_cell(voting: Voting, supplier: int) -> Cell:
    cheapest = ", the cheapest" if supplier == voting.best else ""
    return Cell(words.amount(voting.costs[supplier]), words.votes(voting.votes[supplier]) + cheapest)
