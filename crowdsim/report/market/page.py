"""The page of `crowdsim buy`."""

from crowdsim.market.purchase import Purchase
from crowdsim.report.common import rendering
from crowdsim.report.market import charts, words as market_words


def purchase_page(purchase: Purchase, warnings: list[str], command: str | None) -> str:
    return rendering.render(
        "market/page.html.jinja",
        title=purchase.market.name,
        command=command,
        purchase=purchase,
        warnings=warnings,
        words=market_words,
        cost_chart=charts.cost_by_error(purchase),
        failure_chart=charts.failures_by_share(purchase),
        profit_charts=[charts.profit_by_bid(purchase, agent) for agent in purchase.agents],
    )
