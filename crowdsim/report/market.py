"""The page of `crowdsim buy`."""

from crowdsim.market.purchase import Purchase
from crowdsim.report import market_charts as charts
from crowdsim.report import market_words, page
from crowdsim.studies.versions import versions


def purchase_page(purchase: Purchase, warnings: list[str], command: str | None) -> str:
    return page.render(
        "market.html.jinja",
        title=purchase.market.name,
        versions=versions(),
        command=command,
        purchase=purchase,
        warnings=warnings,
        words=market_words,
        cost_chart=charts.cost_by_error(purchase),
        failure_chart=charts.failures_by_share(purchase),
        profit_charts=[charts.profit_by_bid(purchase, agent) for agent in purchase.agents],
    )
