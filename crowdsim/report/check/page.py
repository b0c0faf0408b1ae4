"""The page of `crowdsim check`."""

from crowdsim.report.check import words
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
        capacity=words.capacity_tables(scenario, study.outlook),
        votes=words.vote_tables(scenario, study.outlook),
        votes_heading=words.VOTES_HEADING,
        votes_note=words.VOTES_NOTE,
    )
