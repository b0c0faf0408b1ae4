"""The page of `crowdsim roster`."""

from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.rendering import render
from crowdsim.report.common.rosters import parts
from crowdsim.report.common.runs.results import results_grid
from crowdsim.report.roster.answer import roster_answer
from crowdsim.studies.rostering.study import RosterStudy


def roster_page(study: RosterStudy, command: str | None) -> str:
    """Return the page as HTML."""
    scenario = study.run.scenario
    return render(
        "roster/page.html.jinja",
        title=scenario.name,
        command=command,
        caveats=scenario.caveats,
        lead=scenario.description or "",
        answer=roster_answer(study),
        warnings=study.run.warnings,
        rosters=parts.drawings(study.rosters),
        results=results_grid(study.run),
        policies=list(study.run.samples),
        assumptions=assumptions(scenario, study.run.samples),
    )
