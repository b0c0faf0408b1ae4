"""A plan for each policy, and what a planner should know about the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.targets import targets_of
from crowdsim.analysis.warnings import warnings_for
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.errors import InputError, Problem
from crowdsim.estimate.size import refuse_if_too_large
from crowdsim.execution.compute import Compute
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import spending_among
from crowdsim.studies.planning.confirmation import FRESH_SEED, Tested, confirm_cheapest
from crowdsim.studies.planning.forecast import start_forecast
from crowdsim.studies.planning.margins import Margins, margins_of, searched_values
from crowdsim.studies.planning.obstacles import Obstacle, obstacle_to
from crowdsim.studies.planning.ranges import Ranges, read_ranges, value_of
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.search import Search
from crowdsim.studies.planning.trials import Evaluator
from crowdsim.studies.variations import Settings, Vary


@dataclass(frozen=True)
class Plan:
    policy: str
    tested: Tested  # the plan, or if there is none, the nearest miss
    unproven: list[Tested]
    obstacle: Obstacle | None
    searched: dict[str, list[Any]]
    tried: int  # plans
    exhaustive: bool

    @property
    def feasible(self) -> bool:
        return self.obstacle is None


@dataclass(frozen=True)
class PlanStudy:
    scenario: Scenario
    plans: dict[str, Plan]
    best: Plan | None
    margins: Margins | None  # of the best
    spending: str  # the figure that stands for cost
    ranges: Ranges
    runs: int

    @property
    def nearest(self) -> Plan:
        """The best plan, or else the one that misses by least."""
        return self.best or min(self.plans.values(), key=lambda plan: plan.tested.assessment.shortfall)

    @property
    def cheapest_unproven(self) -> tuple[str, Tested] | None:
        """Under any policy, with its name, if it would undercut the best plan."""
        found = [(plan.policy, tested) for plan in self.plans.values() for tested in plan.unproven]
        found += [(p.policy, p.tested) for p in self.plans.values() if p.tested.assessment.verdict == "unclear"]
        cheaper = (one for one in found if self.best and one[1].outcome.price < self.best.tested.outcome.price)
        return min(cheaper, key=lambda one: one[1].outcome.price, default=None)

    def over_uni(self, plan: Plan) -> Estimate | None:
        """Its spending less that of UNI's plan, paired. None unless both are feasible."""
        uni = self.plans.get("uni")
        if uni is None or uni is plan or not (uni.feasible and plan.feasible):
            return None
        common = min(len(plan.tested.sample), len(uni.tested.sample))
        own, other = (one.tested.trial.first(common) for one in (plan, uni))
        return amount_change(self.scenario, own, other, self.spending)

    def settings(self, tested: Tested) -> Settings:
        """For `run --set`. A key that stays unset needs no mention."""
        return {k: v for k, v in tested.settings.items() if v is not None or value_of(self.scenario, k) is not None}

    @cached_property
    def warnings(self) -> list[str]:
        plans = [plan for plan in self.plans.values() if plan.feasible]
        found = (warnings_for(plan.tested.scenario, {plan.policy: plan.tested.sample}) for plan in plans)
        of_runs = (sentence for own in found for sentence in own)
        return list(dict.fromkeys([*self._on_search(), *self._on_span(), *self._on_pay(), *of_runs]))

    def _on_search(self) -> Iterator[str]:
        for key in self.ranges.given:
            if not any(key in plan.searched for plan in self.plans.values()):
                yield f"`{key}` has no effect under {', '.join(self.plans)}, so it was not searched."
        if not any(plan.searched for plan in self.plans.values()):
            yield "Nothing was left to search, so this is the scenario as it stands. It may not be the cheapest."

    def _on_pay(self) -> Iterator[str]:
        teams = staffed_teams(self.scenario)
        varied = (teams[key] for key in self.nearest.searched if key in teams)
        free = dict.fromkeys(team.group_name for team in varied if not (team.per_hour or team.group.cost.per_label))
        if free and self.spending == "cost":
            yield f"Some posts have no pay ({', '.join(free)}), so the plan takes them for free. Give them a `cost`."

    def _on_span(self) -> Iterator[str]:
        if unmeasured := self.ranges.unmeasured:
            yield (
                f"The measured part of the run holds no shift of {', '.join(unmeasured)}, so it says nothing "
                "about those posts. Make `duration` at least a week longer than `warmup`."
            )


def plan_study(
    scenario: Scenario, policies: Sequence[str | Policy], vary: Vary | None, lock: Sequence[str], compute: Compute
) -> PlanStudy:
    if not targets_of(scenario):
        remedy = "Add some, such as targets: {error: 5%, on_time: {share: 90%, within: 2h}}."
        raise InputError(
            Problem("A plan needs targets to meet, and there are none.", remedy, scenario.file, key="targets")
        )
    if compute.limits:
        refuse_if_too_large(scenario, tuple(map(policy_name, policies)))
    ranges = read_ranges(scenario, vary, lock, compute.limits)
    on_fresh_seeds = load(scenario, {"seed": scenario.seed + FRESH_SEED})
    forecast = start_forecast(ranges, policies, compute)
    plans, fresh, runs = {}, {}, 0
    for policy in policies:
        name, evaluator = policy_name(policy), Evaluator(scenario, policy, compute)
        fresh[name] = Evaluator(on_fresh_seeds, policy, compute)
        plans[name] = _plan(name, ranges, evaluator, fresh[name])
        runs += evaluator.runs
        forecast.end_stage()
    best = min((plan for plan in plans.values() if plan.feasible), key=lambda p: p.tested.outcome.price, default=None)
    has_pay = any(team.per_hour or team.group.cost.per_label for team in scenario.teams)
    spending = "cost" if has_pay else spending_among(plan.tested.outcome for plan in plans.values())
    margins = margins_of(best.tested, fresh[best.policy], ranges.spaces(best.policy), spending) if best else None
    runs += sum(evaluator.runs for evaluator in fresh.values())
    return PlanStudy(scenario, plans, best, margins, spending, ranges, runs)


def _plan(policy: str, ranges: Ranges, evaluator: Evaluator, fresh: Evaluator) -> Plan:
    search = Search(evaluator, ranges.spaces(policy))
    tested, unproven = confirm_cheapest(search, fresh)
    obstacle = None if tested.assessment.verdict == "met" else obstacle_to(tested, search, fresh)
    searched = searched_values(search.spaces)
    return Plan(policy, tested, unproven, obstacle, searched, len(search.candidates), search.is_exhaustive)
