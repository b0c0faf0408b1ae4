"""The page of `crowdsim check`."""

from crowdsim.analysis.demand import Outlook
from crowdsim.analysis.foresight import scenario_warnings
from crowdsim.report import description, page
from crowdsim.report import outlook as outlook_words
from crowdsim.scenario.model import Scenario
from crowdsim.studies.versions import versions


def check_page(scenario: Scenario, outlook: Outlook, command: str | None) -> str:
    return page.render(
        "check.html.jinja",
        title=scenario.name,
        versions=versions(),
        command=command,
        scenario=scenario,
        outlook=outlook,
        warnings=scenario_warnings(scenario),
        words=outlook_words,
        description=description,
    )
