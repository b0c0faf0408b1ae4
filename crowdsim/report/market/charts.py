"""The figures of a purchase."""

import seaborn as sns

from crowdsim.market.bidding import Agent
from crowdsim.market.purchase import Purchase
from crowdsim.report.common.colours import ALERT, INK, SERIES
from crowdsim.report.common.figures import Chart, canvas, chart, legend, target_line, ticks_in
from crowdsim.report.common.wording import money, share, stated_share
from crowdsim.report.market import words


def cost_by_error(purchase: Purchase) -> Chart:
    quotes = [(quote.guarantee.error, quote.order.cost) for quote in purchase.by_error if quote.order]
    errors, costs = zip(*quotes, strict=True)
    with canvas() as ax:
        sns.lineplot(x=errors, y=costs, marker="o", color=SERIES[0], errorbar=None, ax=ax)
        target_line(ax, purchase.guarantee.error, "your goal", upright=True)
        ax.set(xlabel="Error allowed", ylabel="Price of the order", xlim=(0, None), ylim=(0, 1.08 * max(costs) or 1))
        ax.tick_params(axis="x", pad=7)  # clear of the other axis's zero
        ticks_in(ax.xaxis, share)
        ticks_in(ax.yaxis, money)
        return chart(
            ax,
            title="Price against the error goal",
            alt="The price of the order falls as more error is allowed.",
            caption=words.price_of_precision(purchase),
        )


def failures_by_share(purchase: Purchase) -> Chart:
    outcomes, risk = purchase.monte_carlo.outcomes, purchase.guarantee.risk
    shares, rates = [outcome.share for outcome in outcomes], [outcome.failure_rate for outcome in outcomes]
    lows, highs = [rate.low or 0 for rate in rates], [rate.high or 0 for rate in rates]
    with canvas() as ax:
        ax.fill_between(shares, lows, highs, color=SERIES[0], alpha=0.18, linewidth=0)
        means = [rate.mean for rate in rates]
        sns.lineplot(x=shares, y=means, marker="o", color=SERIES[0], errorbar=None, clip_on=False, ax=ax)
        target_line(ax, risk, f"your risk, {stated_share(risk)}")
        ax.set(xlabel="Share of the order bought", ylabel="Purchases that miss the goal")
        ax.set(xlim=(0, 1.02), ylim=(0, min(1.15 * max(*highs, risk), 1.02)))
        ax.tick_params(axis="x", pad=7)  # clear of the other axis's zero
        ticks_in(ax.xaxis, share)
        ticks_in(ax.yaxis, share)
        return chart(
            ax,
            title="Failure rate against the share bought",
            alt="How often the goal is missed when only part of the order is bought, with a 95% band.",
            caption=words.caution(purchase) + " The band is a 95% interval.",
        )


def profit_by_bid(purchase: Purchase, agent: Agent) -> Chart:
    curve, auction = agent.curve, purchase.market.mechanism == "auction"
    with canvas(2.7) as ax:
        sns.lineplot(x=curve.bids, y=curve.profits, color=SERIES[0], label="As paid here", errorbar=None, ax=ax)
        if other := agent.closed_form:
            label = "Closed-form payment"
            sns.lineplot(x=other.bids, y=other.profits, color=ALERT, linestyle=":", label=label, errorbar=None, ax=ax)
            if other.gain:
                ax.scatter(
                    [other.best_bid], [other.best_profit], color=ALERT, marker="x", label="Its best lie", zorder=3
                )
        ax.scatter([curve.truth], [curve.honest_profit], color=INK, label="Honest bid", zorder=3)
        ax.set(xlabel="Noise claimed" if auction else "Price asked per label", ylabel="Profit")
        ticks_in(ax.xaxis, share if auction else money)
        ticks_in(ax.yaxis, money)
        legend(ax)
        return chart(
            ax,
            title=agent.name,
            alt=f"The profit of {agent.name} at every bid, with the honest bid marked.",
            caption=f"{words.honesty(purchase, agent)} {words.closed_form(purchase, agent)}".strip(),
        )
