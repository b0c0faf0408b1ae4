"""The charts of a fit."""

import seaborn as sns
from matplotlib.ticker import MaxNLocator

from crowdsim.fitting.fit import Fitted, FittedJob
from crowdsim.report.common.colours import GREY, INK, SERIES
from crowdsim.report.common.figures import Chart, canvas, chart, legend, ticks_in
from crowdsim.report.common.wording import share

_PEOPLE_DRAWN, _INTERVALS_DRAWN = 300, 20
_EVEN_VOTES = "An even vote is no better than the odd one before it, because a tie is settled by a coin."
_PLURALITY = "Among several answers, the majority is the answer with the most labels. A tie is settled by lot."


def votes_chart(fitted: FittedJob) -> Chart | None:
    """Draw the forecast error of each size of vote, beside the real one where that is known."""
    tested = fitted.backtest.majority if fitted.backtest else []
    points = [(vote.forecast, vote.if_independent) for vote in tested]
    points = points or [(each.error, each.if_independent) for each in fitted.forecasts]
    if len(points) < 2:
        return None
    forecast, independent = map(list, zip(*points, strict=True))
    sizes, real = list(range(1, len(points) + 1)), [vote.real for vote in tested]
    with canvas() as ax:
        sns.lineplot(x=sizes, y=forecast, color=SERIES[0], label="Forecast", ax=ax)
        sns.lineplot(x=sizes, y=independent, color=SERIES[2], linestyle="--", label="If independent", ax=ax)
        if real:
            ax.vlines(sizes, [each.low or 0 for each in real], [each.high or 0 for each in real], INK, linewidth=1)
            sns.scatterplot(x=sizes, y=[each.mean for each in real], color=INK, zorder=3, label="Real", ax=ax)
        ax.set(xlabel="Labels in the vote", ylabel="Wrong decisions", ylim=(0, None))
        ax.xaxis.set_major_locator(MaxNLocator(8, integer=True))
        ticks_in(ax.yaxis, share)
        legend(ax)
        return chart(
            ax,
            title="Error of a plain majority",
            alt="The forecast error of a majority vote against the number of labels in it.",
            caption=("The forecast should pass through the bars, which are 95% intervals. " if real else "")
            + "The dashed line is what the same people would achieve if they never stumbled on the same tasks. "
            + (_PLURALITY if fitted.export.labels.answers else _EVEN_VOTES),
        )


def rates_chart(fitted: Fitted) -> Chart:
    """Draw each person's two rates."""
    people = fitted.people[:_PEOPLE_DRAWN]
    with canvas() as ax:
        for person in people[:_INTERVALS_DRAWN]:
            across, up = person.specificity, person.sensitivity
            ax.hlines(up.mean, across.low or 0, across.high or 1, GREY, linewidth=0.6, alpha=0.6)
            ax.vlines(across.mean, up.low or 0, up.high or 1, GREY, linewidth=0.6, alpha=0.6)
        sns.scatterplot(
            x=[person.specificity.mean for person in people],
            y=[person.sensitivity.mean for person in people],
            s=[12 + 130 * person.labels / people[0].labels for person in people],
            color=SERIES[0],
            alpha=0.7,
            zorder=3,
            ax=ax,
        )
        ax.set(xlabel="Specificity: right on negative tasks", ylabel="Sensitivity: right on positive tasks")
        ticks_in(ax.xaxis, share)
        ticks_in(ax.yaxis, share)
        return chart(
            ax,
            title="Each person's two rates",
            alt="A dot for each person, placed by their specificity and their sensitivity.",
            caption="The best are at the top right, and a larger dot gave more labels. The crosses are 95% intervals"
            + (f", for the {_INTERVALS_DRAWN} busiest." if len(people) > _INTERVALS_DRAWN else "."),
        )


def workloads_chart(fitted: Fitted) -> Chart | None:
    """Draw accuracy against workload, if workloads differ."""
    people = fitted.people[:_PEOPLE_DRAWN]
    if len({person.labels for person in people}) <= 2:
        return None
    with canvas() as ax:
        for rate, colour in (("sensitivity", SERIES[0]), ("specificity", SERIES[1])):
            rates = [getattr(person, rate).mean for person in people]
            sns.scatterplot(x=[p.labels for p in people], y=rates, color=colour, s=22, label=rate.capitalize(), ax=ax)
        ax.set(xlabel="Labels given", ylabel="Right labels", xscale="log")
        ticks_in(ax.yaxis, share)
        legend(ax)
        return chart(
            ax,
            title="Are the busiest as good?",
            alt="Each person's sensitivity and specificity against the number of labels that they gave.",
            caption="The people on the right give the most labels, so they count for most in the figures above.",
        )


def hours_chart(weights: list[float] | None, title: str, what: str) -> Chart | None:
    """Draw a pattern over the hours of the day, if there is one."""
    if weights is None:
        return None
    with canvas(2.4) as ax:
        sns.barplot(x=range(24), y=weights, native_scale=True, color=SERIES[0], errorbar=None, ax=ax)
        ax.set(xlabel="Hour of the day, by the file's clock", ylabel="Times the average", xticks=range(0, 24, 3))
        ax.grid(visible=False, axis="x")
        return chart(
            ax,
            title=title,
            alt=f"{what} in each hour of the day.",
            caption=f"{what} in each hour, over all days, against the average hour.",
        )
