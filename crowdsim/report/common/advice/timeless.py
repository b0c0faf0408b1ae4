"""The caution that opens any advice on people whose work takes no time."""

from collections.abc import Iterator

from crowdsim.report.common.wording import capital, listed
from crowdsim.scenario.model import Scenario


def no_guide(scenario: Scenario, groups: list[str]) -> Iterator[str]:
    """Warn of these groups, whose labels take no time."""
    if groups:
        labels = capital(scenario.nouns.labels)
        yield f"{labels} take no time in this file, so this is no guide to staffing: give {listed(groups)} a `service`."
