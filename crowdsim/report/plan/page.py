"""The page of `crowdsim plan`."""

from typing import Any

from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.rendering import render
from crowdsim.report.common.rosters.parts import drawings
from crowdsim.report.plan import charts, reasons, tables, words
from crowdsim.report.plan.answer import first_tables, plan_answer
from crowdsim.report.plan.method import method
from crowdsim.report.plan.shifts import erlang_grids
from crowdsim.studies.planning.study import PlanStudy


def plan_page(study: PlanStudy, command: str | None) -> str:
    """Return the page as HTML."""
    return render(
        "plan/page.html.jinja",
        title=study.scenario.name,
        command=command,
        caveats=study.scenario.caveats,
        lead=study.scenario.description or "",
        policies=list(study.plans),
        answer=plan_answer(study),
        warnings=study.warnings,
        first_tables=first_tables(study),
        margins=_margins(study) if study.best else None,
        rosters=drawings(study.people.rosters) if study.people else [],
        erlang=erlang_grids(study),
        week=charts.through_the_week(study),
        policies_matter=study.scenario.has_choice_of_policy or len(study.plans) > 1,
        over_uni=words.over_uni(study),
        costs=charts.costs(study),
        by_policy=tables.by_policy(study),
        policy_notes=_policy_notes(study),
        method=method(study),
        assumptions=assumptions(study.scenario, study.plans),
    )


def _margins(study: PlanStudy) -> dict[str, Any]:
    return {
        "single_runs": words.single_runs(study),
        "neighbours": tables.neighbours(study),
        "year": tables.year(study),
        "harder_sentences": words.harder_times(study),
        "harder_grid": tables.harder_times(study),
    }


def _policy_notes(study: PlanStudy) -> dict[str, list[str]]:
    """Return each policy's unproven plan, or why it has no plan, unless the headline has said so."""
    notes = {
        policy: words.unproven(study, plan) if plan.feasible else reasons.why_not(study, plan)
        for policy, plan in study.plans.items()
        if study.best or plan is not study.nearest
    }
    return {policy: sentences for policy, sentences in notes.items() if sentences}
