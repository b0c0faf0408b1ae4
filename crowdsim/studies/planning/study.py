"""A plan for each policy, and what a planner should know about the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.warnings import warnings_for
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution.compute import Compute
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_hour import Week
from crowdsim.studies.outcome import spending_among
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.explaining.after_backlog import AfterBacklog, after_backlog
from crowdsim.studies.planning.explaining.live_rule import LiveRule, live_rule
from crowdsim.studies.planning.explaining.margins import Margins, margins_of
from crowdsim.studies.planning.explaining.people import People, people_for, week_for
from crowdsim.studies.planning.explaining.search_warnings import search_warnings
from crowdsim.studies.planning.judging.requirements import Requirement
from crowdsim.studies.planning.judging.safety import over_futures
from crowdsim.studies.planning.judging.year import is_part_of_a_week, lasting, over_a_year
from crowdsim.studies.planning.planner import Plan, Planner
from crowdsim.studies.planning.rota import timeless_groups
from crowdsim.studies.planning.searching.forecast import start_forecast
from crowdsim.studies.planning.searching.ranges import value_of
from crowdsim.studies.planning.waivers import with_fewest_waivers
from crowdsim.studies.shift_design.comparison import Comparison, compare_with_erlang
from crowdsim.studies.shift_design.ranges import DesignRanges, design_ranges
from crowdsim.studies.variations import Settings, Vary


@dataclass(frozen=True)
class Safety:
    """What it costs to allow for `unsure`."""

    bare: Tested  # the cheapest plan for the stated values alone, under the best plan's policy
    extra: Estimate | None  # the best plan's spending beyond that, paired


@dataclass(frozen=True)
class PlanStudy:
    scenario: Scenario  # as the file has it
    criteria: Criteria
    plans: dict[str, Plan]
    best: Plan | None
    margins: Margins | None  # of the best
    safety: Safety | None
    erlang: Comparison | None
    people: People | None
    after_backlog: AfterBacklog | None
    week: Week | None
    live: LiveRule | None
    dropped: dict[str, Requirement]  # the parts of guards that no plan could keep
    lengthened: Settings  # the `duration` of a whole week, where the file's few days would have misled
    spending: str  # the figure that stands for cost
    ranges: DesignRanges
    runs: int

    @property
    def nearest(self) -> Plan:
        """The best plan, or else the one that misses by least."""
        return self.best or min(self.plans.values(), key=lambda plan: plan.tested.assessment.shortfall)

    @property
    def cheapest_unproven(self) -> tuple[str, Tested] | None:
        """Under any policy, with its name, if it would undercut the best plan."""
        if self.best is None:
            return None
        found = [(plan.policy, tested) for plan in self.plans.values() for tested in plan.unproven]
        found += [(p.policy, p.tested) for p in self.plans.values() if p.tested.assessment.verdict == "unclear"]
        cheaper = (one for one in found if self.criteria.price(one[1].outcome) < self.best.price)
        return min(cheaper, key=lambda one: self.criteria.price(one[1].outcome), default=None)

    @property
    def binding(self) -> dict[str, Requirement]:
        """What stops the best plan from being cheaper, the commonest first."""
        assert self.best and self.margins
        return self.margins.binding(self.best.cheaper)

    @property
    def impossible(self) -> dict[str, list[str]]:
        """For each group whose posts in the best plan no roster can fill, the rules that stand in the way."""
        return self.people.rosters.impossible if self.people else {}

    @property
    def timeless(self) -> list[str]:
        """The groups on the best plan's rota whose labels take no time, so that one post can do any amount of work."""
        return timeless_groups(self.best.tested.scenario, self.best.searched) if self.best else []

    def over_uni(self, plan: Plan) -> Estimate | None:
        """Its spending less that of UNI's plan, paired. None unless both are feasible."""
        uni = self.plans.get("uni")
        if uni is None or uni is plan or not (uni.feasible and plan.feasible):
            return None
        return _extra(plan.tested, uni.tested, self.spending)

    def settings(self, tested: Tested) -> Settings:
        """For `run --set`. A key that stays unset needs no mention."""
        own = tested.settings.items()
        return {k: v for k, v in own if v is not None or value_of(self.scenario, k) is not None} | self.lengthened

    @cached_property
    def warnings(self) -> list[str]:
        plans = list(self.plans.values())
        found = (warnings_for(one.tested.scenario, {one.policy: one.tested.sample}) for one in plans if one.feasible)
        of_runs = (sentence for own in found for sentence in own)
        idle = self.margins.idle_keys(self.best.tested) if self.best and self.margins else []
        of_search = search_warnings(self.ranges, plans, self.spending, idle)
        of_rosters = self.people.warnings if self.people else []
        return list(dict.fromkeys([*of_search, *of_rosters, *of_runs]))


def plan_study(
    scenario: Scenario,
    policies: Sequence[str | Policy],
    vary: Vary | None,
    lock: Sequence[str],
    compute: Compute,
    criteria: Criteria,
) -> PlanStudy:
    if compute.limits:
        refuse_if_too_large(scenario, tuple(map(policy_name, policies)))
    ranges = design_ranges(scenario, vary, lock, compute.limits, criteria)
    forecast = start_forecast(ranges, policies, compute)
    planners = [Planner(ranges, policy, compute) for policy in policies]
    lengthened = {}
    if _span_misleads(planners[0], criteria):
        lengthened = lasting(scenario, weeks=1)
        ranges = design_ranges(load(scenario, lengthened), vary, lock, compute.limits, criteria)
        planners = [Planner(ranges, policy, compute) for policy in policies]
    plans = {}
    for planner in planners:
        plans[planner.policy] = planner.plan(criteria)
        forecast.end_stage()
    guarded = with_fewest_waivers(planners, criteria, plans)
    plans = guarded.plans
    best = min((plan for plan in plans.values() if plan.feasible), key=lambda plan: plan.price, default=None)
    has_pay = any(team.is_paid for team in scenario.teams)
    spending = "cost" if has_pay else spending_among(plan.tested.outcome for plan in plans.values())
    has_today = not ranges.design.stand_ins
    margins = margins_of(best.tested, best.fresh, best.spaces, spending, has_today) if best else None
    safety = _safety(planners, best, spending) if best and scenario.unsure else None
    by_name = {policy_name(policy): policy for policy in policies}
    return PlanStudy(
        scenario=scenario,
        criteria=criteria,
        plans=plans,
        best=best,
        margins=margins,
        safety=safety,
        erlang=compare_with_erlang(best.tested, best.fresh, ranges.design) if best else None,
        people=people_for(best.tested.scenario, scenario) if best else None,
        after_backlog=after_backlog(best, spending) if best else None,
        week=week_for(best) if best else None,
        live=live_rule(best.tested.scenario, by_name[best.policy], compute) if best else None,
        dropped=guarded.dropped,
        lengthened=lengthened,
        spending=spending,
        ranges=ranges,
        runs=forecast.ordered,
    )


def _safety(planners: Sequence[Planner], best: Plan, spending: str) -> Safety | None:
    planner = next(one for one in planners if one.policy == best.policy)
    bare = planner.plan(replace(best.fresh.criteria, allows_for_doubt=False))
    if not bare.feasible:
        return None
    if bare.price >= best.price:
        return Safety(best.tested, None)
    tested = bare.tested.over(over_futures(best.fresh, bare.tested.trial, bare.tested.assessment.replications))
    return Safety(tested, _extra(best.tested, tested, spending))


def _extra(plan: Tested, other: Tested, spending: str) -> Estimate | None:
    common = min(len(plan.sample), len(other.sample))
    return amount_change(plan.scenario, plan.trial.first(common), other.trial.first(common), spending)


def _span_misleads(planner: Planner, criteria: Criteria) -> bool:
    """Tell whether the file measures only some days of the week, and the plan for those fails on the others."""
    if planner.ranges.design.groups:
        return is_part_of_a_week(planner.ranges.scenario)  # shifts are chosen for every day
    if "keeps_up" not in criteria.guards or not is_part_of_a_week(planner.ranges.scenario):
        return False
    search = planner.search(replace(criteria, allows_for_doubt=False))
    best = search.cheapest()
    year = best and over_a_year(search.evaluator, best.trial)
    return bool(year and not year.holds)
