"""The chart of a replay."""

import seaborn as sns

from crowdsim.fitting.replaying.study import Replayed
from crowdsim.report.common.colours import INK, policy_colours
from crowdsim.report.common.figures import Chart, canvas, chart, legend, ticks_in
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.wording import share
from crowdsim.report.replay.answer import error_name


def curves_chart(replayed: Replayed) -> Chart:
    """Draw each policy's error against the labels that it used."""
    with canvas(3.3) as ax:
        for policy, colour in policy_colours(replayed.curves).items():
            labels = [point.labels_per_task for point in replayed.curves[policy]]
            errors = [point.error for point in replayed.curves[policy]]
            means = [error.mean for error in errors]
            sns.lineplot(x=labels, y=means, color=colour, marker="o", label=policy_title(policy), ax=ax)
            if replayed.replications > 1:
                lows, highs = [error.low or 0 for error in errors], [error.high or 0 for error in errors]
                ax.fill_between(labels, lows, highs, color=colour, alpha=0.15, linewidth=0)
        for saving in (replayed.savings or [])[:1]:
            arrow = {"arrowstyle": "->", "color": INK, "linewidth": 1.5, "connectionstyle": "arc3,rad=-0.4"}
            ax.annotate("", (saving.us, saving.error), (saving.uni, saving.error), arrowprops=arrow)
        ax.set(xlabel="Labels per task", ylabel=error_name(replayed), ylim=(0, None))
        ticks_in(ax.yaxis, share)
        legend(ax)
        return chart(
            ax,
            title="What each policy makes of the same labels",
            alt="Error against labels per task, with a line for each policy.",
            caption="Lower is better. The lines meet at the right, where every recorded label is used. The bands are "
            "95% intervals over the shuffles." + (" The arrow is the saving." if replayed.savings else ""),
        )
