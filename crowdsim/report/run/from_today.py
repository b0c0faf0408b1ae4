"""How each key figure of a run differs from today's."""

from collections.abc import Collection
from dataclasses import replace

from crowdsim.analysis.measuring.measures import MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Target, judged_on, targets_of
from crowdsim.report.common.description import target_name
from crowdsim.report.common.grid import Cell
from crowdsim.report.common.runs.changes import change
from crowdsim.report.common.runs.results import row_name
from crowdsim.studies.compare import Comparison
from crowdsim.studies.from_today import PROPOSAL


def changes_from_today(comparison: Comparison, names: Collection[str]) -> dict[str, Cell]:
    """Give the paired change in each figure with one of these names, where today has the same figure."""
    study, pair = comparison.studies[PROPOSAL], comparison.featured_pair(PROPOSAL)
    scenario = study.scenario
    todays = [_what_it_measures(target) for target in targets_of(comparison.scenario)]

    def cell(measure: str, later: Sample, earlier: Sample) -> Cell | None:
        found = change(scenario, later, earlier, measure)
        return found.cell if found.value and not (later is pair.sample and measure in pair.unlike) else None

    named = {row_name(scenario, measure): measure for measure in MEASURES}
    cells = {name: cell(named[name], pair.sample, pair.baseline) for name in names if name in named}
    for judgement in study.judgements[study.featured].values():
        target, own = judgement.target, None
        if _what_it_measures(target) in todays or _what_it_measures(target) == Target(target.measure, 0):
            own = cell(judged_on(scenario, target), target.part_of(pair.sample), target.part_of(pair.baseline))
        if own and judgement.part:  # the figure is then that of the worst part of the week
            own = replace(own, text=f"{own.text} over the whole week")
        cells[target_name(scenario, target)] = own
    return {name: own for name, own in cells.items() if own}


def _what_it_measures(target: Target) -> Target:
    return replace(target, limit=0, each=None)
