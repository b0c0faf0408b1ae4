"""The page of `crowdsim run`. Each function gathers the values of one section, or None if there is nothing to show."""

from typing import Any

from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.names import policy_meaning
from crowdsim.report.common.rendering import render
from crowdsim.report.common.runs import futures, results, shifts
from crowdsim.report.common.runs.week_charts import demand_and_capacity, lateness_map
from crowdsim.report.player.page import player_values
from crowdsim.report.run import answers, graph, learning, places, skills, steps
from crowdsim.report.run.answer import run_answer
from crowdsim.report.run.charts import quality
from crowdsim.report.run.charts.flow import flow
from crowdsim.report.run.charts.tornado import tornado
from crowdsim.report.run.differences import differences_grid
from crowdsim.report.run.theory import theory_section
from crowdsim.studies.run import RunStudy

Values = dict[str, Any]


def run_page(study: RunStudy, command: str | None) -> str:
    """Return the page as HTML."""
    scenario = study.scenario
    return render(
        "run/page.html.jinja",
        title=scenario.name,
        command=command,
        caveats=scenario.caveats,
        lead=scenario.description or "",
        nouns=scenario.nouns,
        policies=list(study.samples),
        featured=study.featured,
        answer=run_answer(study),
        warnings=study.warnings,
        assumptions=assumptions(scenario, study.samples),
        measured=study.is_measured,
        **(_sections(study) if study.is_measured else {}),
    )


def _sections(study: RunStudy) -> Values:
    networks = {policy: detail.network for policy, detail in study.details.items() if detail.network}
    return {
        "runs_note": results.runs_note(study.scenario),
        "has_warmup": bool(study.scenario.warmup),
        "choice": _choice(study),
        "places": places.section(study),
        "week": _week(study),
        "player": player_values(study.day) if study.day else None,
        "futures": _futures(study),
        "classes": _classes(study),
        "steps": _steps(study),
        "quality": _quality(study) if study.scenario.has_accuracy else None,
        "learning": learning.section(study, _featured_first(study)),
        "service": _service(study),
        "workload": _workload(study),
        "collisions": _collisions(study, networks),
        "graph": _graph(study, networks),
        "theory": theory_section(study),
        "has_accuracy": study.scenario.has_accuracy and not study.scenario.answers,
        "no_theory": study.no_theory,
        "measures": results.measures_grid(study.scenario, study.samples),
    }


def _featured_first(study: RunStudy) -> list[str]:
    return sorted(study.samples, key=lambda policy: policy != study.featured)


def _choice(study: RunStudy) -> Values | None:
    if study.rival is None:
        return None
    nouns = study.scenario.nouns
    return {
        "results": results.results_grid(study, "All policies"),
        "meanings": {policy: policy_meaning(policy, nouns) for policy in study.samples},
        "differences": differences_grid(study),
    }


def _week(study: RunStudy) -> Values:
    scenario, policy = study.scenario, study.featured
    posts = shifts.posts_grid(scenario, study.shortage) if study.shortage else None
    week = study.weeks.get(policy)
    if week is None:
        return {"heading": "Who is short?", "charts": [], "grids": [], "posts": posts}
    return {
        "heading": "When is it late, and who is short?" if week.on_time else "Through the week",
        "charts": [
            demand_and_capacity(scenario, policy, week),
            lateness_map(scenario, policy, week),
        ],
        "grids": [shifts.shifts_grid(scenario, one, study.weeks[one]) for one in _featured_first(study) if week.shifts],
        "posts": posts,
    }


def _futures(study: RunStudy) -> Values | None:
    if not study.futures:
        return None
    return {"chart": tornado(study, study.featured), "grid": futures.futures_grid(study) if study.rival else None}


def _classes(study: RunStudy) -> Values | None:
    if not study.scenario.tasks.classes:
        return None
    return {
        "grids": [results.classes_grid(study, policy) for policy in _featured_first(study)],
        "who": skills.who_did_what_grid(study, study.featured),
        "charts": quality.class_on_time(study),
    }


def _steps(study: RunStudy) -> Values | None:
    if not study.scenario.has_steps:
        return None
    grids = [steps.steps_grid(study, policy) for policy in _featured_first(study)]
    return {"chart": flow(study, study.featured), "grids": grids}


def _quality(study: RunStudy) -> Values:
    drawn = [quality.error(study), quality.spread(study)]
    if study.rival:
        kinds = () if study.scenario.answers else ("missed", "false_alarms")
        drawn += [*(quality.mistakes(study, kind) for kind in kinds), quality.labels(study)]
    return {
        "confusions": [answers.confusion_grid(study, one) for one in _featured_first(study) if study.scenario.answers],
        "grid": results.mistakes_grid(study.scenario, study.samples),
        "charts": drawn,
    }


def _service(study: RunStudy) -> Values:
    detail = study.details.get(study.featured)
    drawn = [
        quality.backlog(study, study.details),
        quality.present(study, study.featured, detail) if detail and not study.weeks else None,
        quality.turnaround(study),
        quality.backlog(study, study.details, whole_run=True),
    ]
    grid = results.service_grid(study.scenario, study.samples)
    return {"grid": grid, "charts": drawn, "has_trouble": study.scenario.trouble is not None}


def _workload(study: RunStudy) -> Values:
    is_paid = results.telling(["cost"], study.scenario, study.samples.values())
    return {
        "heading": "Workload and cost" if is_paid else "Workload",
        "grids": [results.groups_grid(study, policy) for policy in _featured_first(study)],
    }


def _collisions(study: RunStudy, networks: graph.Networks) -> Values | None:
    drawn = graph.collision_charts(study, networks)
    if not drawn:
        return None
    return {"finding": graph.on_collisions(study), "grid": graph.collisions_grid(study, networks), "charts": drawn}


def _graph(study: RunStudy, networks: graph.Networks) -> Values | None:
    if not networks:
        return None
    shown = study.featured if study.featured in networks else next(iter(networks))
    return {
        "finding": graph.on_network(study, networks[shown]),
        "coverage": graph.coverage(networks),
        "drawing": graph.drawing(study, shown, networks[shown]),
        "grid": graph.network_grid(study, networks),
        "charts": graph.degree_charts(study, networks),
    }
