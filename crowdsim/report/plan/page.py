"""The page of `crowdsim plan`."""

from crowdsim.execution.versions import versions
from crowdsim.report.common import description, rendering
from crowdsim.report.common.colours import GREY, policy_colours
from crowdsim.report.common.figures import Chart, canvas, chart, interval_rows, rows_height, ticks_in
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.outcomes import figure
from crowdsim.report.plan import reasons as plan_reasons
from crowdsim.report.plan import tables as plan_tables
from crowdsim.report.plan import words as plan_words
from crowdsim.studies.planning.study import PlanStudy


def plan_page(study: PlanStudy, command: str | None) -> str:
    return rendering.render(
        "plan/page.html.jinja",
        title=study.scenario.name,
        versions=versions(),
        command=command,
        study=study,
        cards=_cards(study),
        costs=_costs(study),
        words=plan_words,
        tables=plan_tables,
        reasons=plan_reasons,
        description=description,
    )


def _cards(study: PlanStudy) -> list[tuple[str, str, str, str | None]]:
    cards = []
    for one in plan_tables.figures(study, [study.spending]):
        cell, limit = one.cell(study.nearest.tested.outcome), plan_tables.limit(study, one)
        today = f"today: {one.cell(study.margins.today.outcome).text}" if study.margins else "in the nearest plan"
        notes = (cell.note, limit and f"target: {limit}", today)
        cards.append((one.name, cell.text, "\n".join(filter(None, notes)), cell.verdict))
    return cards


def _costs(study: PlanStudy) -> Chart | None:
    if study.margins is None or len(study.plans) == 1:
        return None
    spending, colours = figure(study.scenario, study.spending), policy_colours(study.plans)
    rows = [
        (policy_title(policy), plan.tested.outcome.figures[spending.key], colours[policy])
        for policy, plan in study.plans.items()
        if plan.feasible
    ]
    rows.append(("As it stands", study.margins.today.outcome.figures[spending.key], GREY))
    with canvas(rows_height(len(rows))) as ax:
        interval_rows(ax, rows)
        ax.set(xlabel=spending.name, xlim=(0, 1.08 * ax.get_xlim()[1]))
        ticks_in(ax.xaxis, spending.unit)
        return chart(
            ax,
            title="What it takes to meet the targets",
            alt=f"{spending.name} of each policy's cheapest plan, and of the scenario as it stands.",
            caption="Each policy's cheapest feasible plan. The grey dot is today's staffing and rule under the best "
            "plan's policy, whether or not that meets the targets.",
        )
