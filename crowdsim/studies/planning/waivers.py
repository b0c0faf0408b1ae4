"""Where no plan under any policy can keep the guard on hours or on misses, give up as little of it as will do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from crowdsim.studies.planning.confirmation import Tested, distance, measure_at, shortlist
from crowdsim.studies.planning.criteria import WAIVABLE, Criteria, Guard
from crowdsim.studies.planning.judging.requirements import Assessment, Requirement
from crowdsim.studies.planning.planner import Plan, Planner

_RUNS_TO_WAIVE = 80


@dataclass(frozen=True)
class Guarded:
    plans: dict[str, Plan]  # by policy
    dropped: dict[str, Requirement]  # the parts of guards that were given up, as the plan nearest to them stands


def with_fewest_waivers(planners: Sequence[Planner], criteria: Criteria, plans: dict[str, Plan]) -> Guarded:
    """Search again if `plans` are all infeasible. One hopeless block of hours does not free all the others."""
    tried = [one.assessment for plan in plans.values() for one in plan.search.candidates]
    stopped = {failure.guard for assessment in tried for failure in waivable_failures(assessment).values()}
    if _any_feasible(plans) or not stopped:
        return Guarded(plans, {})
    # Misses go last: a rule that closes positives unseen has them all on time, and must not win by that.
    for waivable in (("hours",), WAIVABLE) if "hours" in stopped else (WAIVABLE,):
        firm = criteria.without(*waivable)
        unguarded = {planner.policy: planner.plan(firm) for planner in planners}
        if _any_feasible(unguarded):
            break
    else:
        return Guarded(unguarded, {})
    attempts = [tested for plan in plans.values() if (tested := _best_attempt(plan, waivable))]
    if attempts:
        dropped = waivable_failures(min(attempts, key=lambda tested: tested.assessment.shortfall).assessment)
        again = {planner.policy: planner.plan(replace(criteria, waived=frozenset(dropped))) for planner in planners}
        if _any_feasible(again):
            return Guarded(again, dropped)
    # No part could be told from the rest, so the plan is one without these guards, and all that it breaks is named.
    best = min((plan for plan in unguarded.values() if plan.feasible), key=lambda plan: plan.price)
    judged = measure_at(plans[best.policy].fresh, best.tested.trial, _RUNS_TO_WAIVE)
    return Guarded(unguarded, waivable_failures(judged.assessment))


def waivable_failures(assessment: Assessment) -> dict[str, Requirement]:
    return {name: one for name, one in assessment.unmet.items() if one.guard in WAIVABLE and one.shortfall}


def _any_feasible(plans: dict[str, Plan]) -> bool:
    return any(plan.feasible for plan in plans.values())


def _best_attempt(plan: Plan, waivable: Sequence[Guard]) -> Tested | None:
    """Find the plan that meets everything else, and comes nearest to the guards that may be waived."""
    sound = [one for one in plan.search.candidates if _meets_the_rest(one.assessment, waivable)]
    sound = [one for one in shortlist(plan.search, sound) if _meets_the_rest(one.assessment, waivable)]
    if not sound:
        return None
    trial = plan.fresh.trial(min(sound, key=distance).trial.settings)
    assert trial
    return measure_at(plan.fresh, trial, _RUNS_TO_WAIVE)


def _meets_the_rest(assessment: Assessment, waivable: Sequence[Guard]) -> bool:
    return not any(one.shortfall for one in assessment.requirements.values() if one.guard not in waivable)
