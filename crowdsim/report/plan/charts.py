"""A plan's figures."""

from crowdsim.report.common.advice.outcomes import figure
from crowdsim.report.common.colours import GREY, policy_colours
from crowdsim.report.common.figures import Chart, canvas, chart, interval_rows, rows_height, ticks_in
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.runs.week_charts import demand_and_capacity
from crowdsim.studies.planning.criteria import MISTAKES
from crowdsim.studies.planning.study import PlanStudy


def costs(study: PlanStudy) -> Chart | None:
    """Draw the cost of each policy's plan beside today's, if there are policies whose costs decide between them."""
    if study.margins is None or len(study.plans) == 1 or study.criteria.minimise in MISTAKES:
        return None
    spending, colours = figure(study.scenario, study.spending), policy_colours(study.plans)
    rows = [
        (policy_title(policy), plan.tested.outcome.figures[spending.key], colours[policy])
        for policy, plan in study.plans.items()
        if plan.feasible
    ]
    caption = "Each policy's cheapest feasible plan."
    if today := study.margins.today:
        rows.append(("As it stands", today.outcome.figures[spending.key], GREY))
        caption += (
            " The grey dot is today's staffing and rule under the best plan's policy, "
            "whether or not that meets the targets."
        )
    with canvas(rows_height(len(rows))) as ax:
        interval_rows(ax, rows)
        ax.set(xlabel=spending.name, xlim=(0, 1.08 * ax.get_xlim()[1]))
        ticks_in(ax.xaxis, spending.unit)
        return chart(
            ax,
            title="What it takes to meet the targets",
            alt=f"{spending.name} of each policy's cheapest plan{', and of the scenario as it stands' * bool(today)}.",
            caption=caption,
        )


def through_the_week(study: PlanStudy) -> Chart | None:
    """Draw the people on new shifts against the work. The shifts are too many for bars, and have their own table."""
    if not (study.best and study.week and study.ranges.design.groups):
        return None
    return demand_and_capacity(study.best.tested.scenario, study.best.policy, study.week, with_shifts=False)
