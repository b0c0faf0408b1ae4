"""Whether a plan still meets its targets over a year. A backlog that grows slowly does not show in a few weeks."""

from dataclasses import dataclass, replace

from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measuring.backlog import cycle_of
from crowdsim.analysis.targets import ON_TIME, judge
from crowdsim.estimate.span import periods
from crowdsim.scenario import limits
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import WEEK, format_duration
from crowdsim.studies.planning.judging.guards import KEEPING_UP, on_keeping_up
from crowdsim.studies.planning.judging.requirements import Requirement, on_target
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.studies.variations import Settings
from crowdsim.world.tasks import expected_tasks

YEAR = "year."  # before the name of a requirement that is judged over the year
YEAR_WEEKS = 52
_WEEKS = (YEAR_WEEKS, 26, 13, 6, 3, 1)  # a service too large to simulate for a year gets the longest of these that fits
_LOOKS = (3, 6, 12, 24)  # replications


@dataclass(frozen=True)
class Year:
    weeks: int
    replications: int
    requirements: dict[str, Requirement]

    @property
    def holds(self) -> bool:
        return all(one.verdict == "met" for one in self.requirements.values())

    def estimate(self, target: str) -> Estimate | None:
        return self.requirements[YEAR + target].estimate


def over_a_year(evaluator: Evaluator, trial: Trial) -> Year | None:
    """None where the guard is off, for a batch, and where the run is as long already."""
    if "keeps_up" not in evaluator.criteria.guards or trial.scenario.is_batch:
        return None
    for weeks in _WEEKS:
        if (trial.scenario.duration or 0) >= trial.scenario.warmup + weeks * WEEK:
            return None
        longer = evaluator.trial(trial.settings | lasting(trial.scenario, weeks))
        if longer and expected_tasks(longer.scenario) <= limits.TASKS:
            return _settle(evaluator, longer, weeks)
    return None


def is_part_of_a_week(scenario: Scenario) -> bool:
    """Tell whether the measured span leaves out some days or hours that differ from the rest."""
    return not scenario.is_batch and periods(scenario) * WEEK < min(cycle_of(scenario) or 0, WEEK)


def lasting(scenario: Scenario, weeks: int) -> Settings:
    """The settings that measure so many whole weeks."""
    return {"duration": format_duration(scenario.warmup + weeks * WEEK)}


def _settle(evaluator: Evaluator, trial: Trial, weeks: int) -> Year:
    for replications in _LOOKS:
        found = _requirements(evaluator, trial, replications)
        verdicts = {one.verdict for one in found.values()}
        # Near full load, years differ so much that a plan which seems well short would take long to prove so.
        is_well_short = any(_drifts(one) and one.shortfall > 1 / replications for one in found.values())
        if "missed" in verdicts or "unclear" not in verdicts or is_well_short:
            break
    settled = {YEAR + name: _settled(one) for name, one in found.items()}
    return Year(weeks, replications, settled)


def _requirements(evaluator: Evaluator, trial: Trial, replications: int) -> dict[str, Requirement]:
    sample = evaluator.sample(trial, replications)
    found = {name: on_target(judgement) for name, judgement in judge(trial.scenario, sample).items()}
    for name, one in found.items():
        if one.verdict == "unclear" and not _drifts(one) and not one.shortfall:
            found[name] = replace(one, verdict="met")
    return found | {KEEPING_UP: on_keeping_up(sample)}


def _settled(requirement: Requirement) -> Requirement:
    """What the runs leave unclear goes by its mean if it can drift, and else by the confirmation's many runs."""
    if requirement.verdict == "unclear":
        falls_short = requirement.shortfall and _drifts(requirement)
        requirement = replace(requirement, verdict="missed" if falls_short else "met")
    shortfall = requirement.shortfall if requirement.verdict == "missed" else 0.0
    return replace(requirement, shortfall=shortfall, guard="keeps_up")


def _drifts(requirement: Requirement) -> bool:
    """Whether a slowly growing backlog would change it."""
    return bool(requirement.target and requirement.estimate and requirement.target.measure in ON_TIME)
