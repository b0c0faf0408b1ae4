"""The page of `crowdsim check`."""

from crowdsim.estimate.demand import Outlook
from crowdsim.estimate.scenario_warnings import scenario_warnings
from crowdsim.execution.versions import versions
from crowdsim.report.check import words as outlook_words
from crowdsim.report.common import description, rendering
from crowdsim.scenario.model import Scenario


def check_page(scenario: Scenario, outlook: Outlook, command: str | None) -> str:
    return rendering.render(
        "check/page.html.jinja",
        title=scenario.name,
        versions=versions(),
        command=command,
        scenario=scenario,
        outlook=outlook,
        warnings=scenario_warnings(scenario),
        words=outlook_words,
        description=description,
    )
