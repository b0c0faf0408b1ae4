"""What a plan comes to, for any front end."""

from crowdsim.report.common.advice.trade_off import trade_off_grid
from crowdsim.report.common.answer import Answer, KeyFigure
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.rosters.parts import key_figures as roster_figures
from crowdsim.report.common.runs.futures import key_figure as futures_figure
from crowdsim.report.plan import tables, words
from crowdsim.report.plan.headline import headline
from crowdsim.report.plan.shifts import chosen_shifts
from crowdsim.studies.planning.study import PlanStudy


def plan_answer(study: PlanStudy) -> Answer:
    """Say whom to roster, or why no plan meets the targets."""
    grids = first_tables(study)
    if study.scenario.has_choice_of_policy:
        grids.append(tables.by_policy(study))
    return Answer(
        headline=headline(study),
        tone=_tone(study),
        sentences=words.follow_up(study),
        key_figures=_key_figures(study),
        details=[grid for grid in grids if grid.rows],
    )


def first_tables(study: PlanStudy) -> list[Grid]:
    """Return the rota and what it gives up, which stand on the first screen."""
    if study.margins is None:
        return []
    return [*chosen_shifts(study), tables.rota(study), trade_off_grid(study.scenario, study.margins.trade_off)]


def _tone(study: PlanStudy) -> str:
    if study.best is None or study.impossible:
        return "missed"
    return "unclear" if study.dropped or study.timeless else "met"


def _key_figures(study: PlanStudy) -> list[KeyFigure]:
    found = []
    for one in tables.figures(study, tables.main_sums(study)):
        cell, limit = one.cell(study.nearest.tested.outcome), tables.limit(study, one)
        today = "" if study.margins else "in the nearest plan"
        if study.margins and study.margins.today:
            today = f"today: {one.cell(study.margins.today.outcome).text}"
        notes = (cell.note, limit and f"target: {limit}", today)
        found.append(KeyFigure(one.name, cell.text, "\n".join(filter(None, notes)), cell.verdict))
    if study.people:
        found += roster_figures(study.people.rosters, study.people.today)
    holding = study.nearest.tested.holding
    return found + ([futures_figure(holding)] if holding else [])
