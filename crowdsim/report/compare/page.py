"""The page of `crowdsim compare`."""

from typing import Any

from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.grid import Grid
from crowdsim.report.common.rendering import render
from crowdsim.report.common.runs.results import results_grid
from crowdsim.report.compare import words
from crowdsim.report.compare.answer import compare_answer
from crowdsim.report.compare.charts import changes_chart
from crowdsim.studies.compare import Comparison


def compare_page(comparison: Comparison, command: str | None) -> str:
    """Return the page as HTML."""
    scenario, studies = comparison.scenario, comparison.studies
    pairs = [comparison.pair(*key) for key in comparison.differences]
    return render(
        "compare/page.html.jinja",
        title=scenario.name,
        command=command,
        caveats=comparison.caveats,
        nouns=scenario.nouns,
        today=comparison.today,
        replications=scenario.replications,
        answer=compare_answer(comparison),
        warnings=comparison.warnings,
        overview=words.overview_grid(comparison),
        proposals={stem: _proposal(comparison, stem) for stem in comparison.proposals},
        charts=[changes_chart(comparison, measure) for measure in words.main_measures(comparison, pairs)],
        results=[results_grid(study, stem) for stem, study in studies.items()],
        assumptions={stem: assumptions(study.scenario, study.samples) for stem, study in studies.items()},
    )


def _proposal(comparison: Comparison, stem: str) -> dict[str, Any]:
    study, best = comparison.studies[stem], comparison.featured_pair(stem)
    return {
        "description": study.scenario.description,
        "edits": words.edits_table(comparison, stem),
        "title": words.pair_title(comparison, stem, best),
        "changes": words.changes(comparison, stem),
        "grids": _in_full(comparison, stem, best.policy),
        "others": {policy: _in_full(comparison, stem, policy) for policy in study.samples if policy != best.policy},
    }


def _in_full(comparison: Comparison, stem: str, policy: str) -> list[Grid]:
    """Return every measure before and after, and then each class's."""
    whole = words.measures_grid(comparison, stem, comparison.pair(stem, policy))
    return [whole, *words.class_grids(comparison, stem, policy)]
