"""From a plan's posts to people, and what its hours look like, for the page and the workbook."""

from dataclasses import dataclass

from crowdsim.analysis.sample import Sample
from crowdsim.errors import InputError
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_hour import Week, week_of
from crowdsim.studies.planning.confirmation import FEWEST_TO_CONFIRM
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.rostering.study import Rosters, rosters_for


@dataclass(frozen=True)
class People:
    """For the groups that have a `contract`."""

    rosters: Rosters
    today: Rosters | None  # for today's posts, if every such group has shifts and a roster today
    warnings: list[str]


def people_for(plan: Scenario, today: Scenario) -> People:
    """A roster beyond the limits must not cost the user the plan, so it only warns."""
    groups = [name for name, group in plan.predictors.items() if group.contract]
    try:
        rosters = rosters_for(plan, groups)
        before = rosters_for(today, groups)
    except InputError as error:
        warnings = [f"No head count was worked out. {one.key}: {one.cause} {one.remedy}" for one in error.problems]
        return People(Rosters(plan, {}, {}), None, warnings)
    is_whole = not before.impossible and not any(today.predictors[name].awaits_shifts for name in groups)
    return People(rosters, before if is_whole and before.found else None, [])


def week_for(plan: Plan) -> Week | None:
    """The shares on time come from all the runs that confirmed the plan, and the rest from the first few again."""
    scenario, runs = plan.tested.scenario, plan.tested.sample.runs
    if scenario.is_batch:
        return None
    order = Order(scenario, [plan.fresh.policy], range(min(FEWEST_TO_CONFIRM, len(runs))), with_week=True)
    ((again,),) = (samples.values() for samples in replicate([order], plan.fresh.compute))
    return week_of(scenario, Sample(again.runs + runs[len(again) :]))
