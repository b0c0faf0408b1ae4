"""What can be said of a scenario without simulating it."""

from dataclasses import dataclass
from typing import Literal

from crowdsim.analysis.targets import targets_of
from crowdsim.estimate.demand import Demand, Outlook, outlook
from crowdsim.estimate.scenario_warnings import scenario_warnings
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.usage import NoEstimateError

TIGHT = 0.85  # the load from which queues grow quickly

Staffing = Literal["short", "ends_early", "tight", "short_hours", "enough", "unknown"]


@dataclass(frozen=True)
class CheckStudy:
    """All that the page of `check` shows."""

    scenario: Scenario
    outlook: Outlook
    staffing: Staffing  # the worst that is found under any stopping rule
    warnings: list[str]
    no_estimate: str | None = None  # why the outlook is empty


def check_study(scenario: Scenario) -> CheckStudy:
    """Estimate demand against capacity, and judge whether there are enough people."""
    try:
        found = outlook(scenario)
    except NoEstimateError as error:
        return CheckStudy(scenario, Outlook(0, [], []), "unknown", scenario_warnings(scenario), str(error))
    return CheckStudy(scenario, found, _staffing(scenario, found), scenario_warnings(scenario))


def is_tight(demand: Demand) -> bool:
    """Whether some group is so busy that queues are to be expected."""
    return demand.tightest >= TIGHT


def _staffing(scenario: Scenario, found: Outlook) -> Staffing:
    if any(demand.is_short for demand in found.demands):
        return "short"
    if any(demand.open_ended or demand.exhausted for demand in found.demands):
        return "ends_early"
    if not scenario.is_batch and any(map(is_tight, found.demands)):
        return "tight"
    is_timed = any(target.is_on_time for target in targets_of(scenario))
    return "short_hours" if is_timed and any(demand.short_hours for demand in found.demands) else "enough"
