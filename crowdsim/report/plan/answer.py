"""What a plan comes to, for any front end."""

from crowdsim.report.common.answer import Answer, KeyFigure
from crowdsim.report.plan import tables, words
from crowdsim.studies.planning.study import PlanStudy


def plan_answer(study: PlanStudy) -> Answer:
    """Say whom to roster, or why no plan meets the targets."""
    grids = (tables.rota(study), tables.by_policy(study))
    return Answer(
        headline=words.headline(study),
        tone="met" if study.best else "missed",
        sentences=words.follow_up(study),
        key_figures=_key_figures(study),
        details=[grid for grid in grids if grid.rows],
    )


def _key_figures(study: PlanStudy) -> list[KeyFigure]:
    found = []
    for one in tables.figures(study, [study.spending]):
        cell, limit = one.cell(study.nearest.tested.outcome), tables.limit(study, one)
        today = f"today: {one.cell(study.margins.today.outcome).text}" if study.margins else "in the nearest plan"
        notes = (cell.note, limit and f"target: {limit}", today)
        found.append(KeyFigure(one.name, cell.text, "\n".join(filter(None, notes)), cell.verdict))
    return found
