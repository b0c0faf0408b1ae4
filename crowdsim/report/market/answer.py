"""What a purchase comes to, for any front end."""

from crowdsim.market.purchase import Purchase
from crowdsim.report.common.answer import Answer, KeyFigure, Topic
from crowdsim.report.common.wording import counted, interval, mean, share, stated_share
from crowdsim.report.market import words


def purchase_answer(purchase: Purchase) -> Answer:
    """Say what to order, and what that guarantees."""
    return Answer(
        headline=words.headline(purchase),
        tone="plain" if purchase.guaranteed else "missed",
        sentences=[sentence for sentence in (words.promise(purchase), words.weights(purchase)) if sentence],
        key_figures=_key_figures(purchase),
        details=[words.order_table(purchase), Topic("In simulation", [words.simulated(purchase)])],
    )


def _key_figures(purchase: Purchase) -> list[KeyFigure]:
    order, goal, simulated = purchase.order, purchase.guarantee, purchase.monte_carlo.whole
    risk = f"{interval(simulated.failure_rate, share)}; your risk is {stated_share(goal.risk)}"
    error = f"on average, in simulation; your goal is {stated_share(goal.error)}"
    return [
        KeyFigure("Price", words.amount(order.cost), counted(order.size, "label")),
        KeyFigure("Simulated failure rate", mean(simulated.failure_rate, share), risk, simulated.verdict),
        KeyFigure("Error of the learnt rule", share(simulated.mean_error), error),
    ]
