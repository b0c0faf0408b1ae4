"""The page of `crowdsim check`."""

from crowdsim.report.check import tables
from crowdsim.report.check.answer import check_answer
from crowdsim.report.common.assumptions import assumptions
from crowdsim.report.common.rendering import render
from crowdsim.studies.check import CheckStudy


def check_page(study: CheckStudy, command: str | None) -> str:
    """Return the page as HTML."""
    scenario = study.scenario
    return render(
        "check/page.html.jinja",
        title=scenario.name,
        command=command,
        caveats=scenario.caveats,
        lead=scenario.description or "",
        answer=check_answer(study),
        warnings=study.warnings,
        assumptions=assumptions(scenario, scenario.policies),
        capacity=tables.capacity_tables(scenario, study.outlook),
        votes=tables.vote_tables(scenario, study.outlook),
        votes_heading=tables.VOTES_HEADING,
        votes_note=tables.VOTES_NOTE,
    )
