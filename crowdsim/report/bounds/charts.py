"""The figures of the theory's page."""

from math import exp

from crowdsim.report.common.colours import GREY
from crowdsim.report.common.figures import Chart, canvas, chart, legend
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.theory.charts import draw_bounds, draw_exact, frame
from crowdsim.studies.bounds import TheoryStudy
from crowdsim.theory.bounds import BOUNDS
from crowdsim.theory.curves import Curves

_CAPTIONS = {
    "uni": "The solid line is the twin's exact error. It lies below every dashed bound and above every dotted one.",
    "us": "The solid line is the twin's exact error with endlessly many {tasks}, and that of most informative first "
    "too. The published upper bound fails for some populations; the corrected one always holds.",
}


def curves_chart(study: TheoryStudy, curves: Curves, policy: str) -> Chart:
    """Draw one policy's exact error and its bounds."""
    scenario, nouns = study.scenario, study.scenario.nouns
    labels, target = scenario.dispatch.labels_per_task, scenario.targets.error
    with canvas(3.3) as ax:
        draw_exact(ax, curves, policy, "Exact")
        draw_bounds(ax, curves, [key for key, bound in BOUNDS.items() if bound.policy == policy])
        # Both charts share their axes, so that the eye can compare the slopes.
        frame(ax, curves, nouns, exp(curves.exact["us"][-1]), target)
        if labels:
            ax.axvline(labels, color=GREY, linewidth=0.9)
        legend(ax)
        return chart(
            ax,
            title=f"{policy_title(policy)}, in the idealised twin",
            alt=nouns.fill("The exact error and its bounds against {labels} per {task}, on a logarithmic scale."),
            caption=nouns.fill(
                _CAPTIONS[policy] + (" The upright line marks the scenario's {labels} per {task}." if labels else "")
            ),
        )
