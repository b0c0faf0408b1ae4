"""The few figures that stand beside the headline of a run."""

from collections.abc import Sequence

from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.description import target_limit, target_name
from crowdsim.report.common.runs import futures
from crowdsim.report.common.runs.results import judged, main_measures, measured, row_name, telling
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy


def key_figures(study: RunStudy, beside: Sequence[Scenario] = ()) -> list[KeyFigure]:
    """Of the featured policy: each target, then the error and the cost unless they are targets.

    It also gives the main measures of the scenarios that it stands `beside`.
    """
    scenario, policy = study.scenario, study.featured
    sample, judgements = study.samples[policy], study.judgements[policy]
    figures: list[KeyFigure] = []
    for one in judgements.values():
        cell, limit = judged(one, scenario.currency), f"Target: {target_limit(scenario, one.target)}"
        note = f"{cell.note}\n{limit}".lstrip()
        figures.append(KeyFigure(target_name(scenario, one.target), cell.text, note, cell.verdict))
    if study.futures:
        figures.append(futures.key_figure(study.futures[policy]))
    others = ["error", *(["labels_per_task"] if len(figures) < 3 else []), *main_measures(scenario)]
    others += [measure for other in beside for measure in main_measures(other)]
    others += ["wait_mean"] if not scenario.has_accuracy and len(figures) < 3 else []
    shown = {*judgements, *({"backlog_cleared"} & {one.target.measure for one in judgements.values()})}
    for measure in telling((*others, "cost", "total_cost"), scenario, [sample]):
        if measure not in shown:
            cell = measured(scenario, sample, measure)
            figures.append(KeyFigure(row_name(scenario, measure), cell.text, cell.note))
    return figures
