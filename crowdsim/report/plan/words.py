"""A plan in sentences, for the page and the terminal."""

from itertools import groupby

from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common.names import NOUNS, measure_unit, policy_title
from crowdsim.report.common.outcomes import figure, spent
from crowdsim.report.common.settings import setting_name, setting_value, settings_text
from crowdsim.report.common.wording import (
    counted,
    estimate,
    interval,
    listed,
    share,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.report.plan.reasons import requirement_name, why_not
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.margins import MORE_DEMAND, Variant
from crowdsim.studies.planning.ranges import CONFIDENCE, QUOTA, THRESHOLD
from crowdsim.studies.planning.rota import staffed_teams
from crowdsim.studies.planning.study import Plan, PlanStudy
from crowdsim.studies.variations import is_within


def headline(study: PlanStudy) -> str:
    plan, margins = study.best, study.margins
    if plan is None or margins is None:
        return why_not(study, study.nearest)[0]
    scenario = plan.tested.scenario
    lead = f"Roster {whom(scenario)} under" if staffed_teams(scenario) else "Use"
    cost = spent(scenario, study.spending, plan.tested.outcome)
    change = _against(study, margins.change, margins.today, "the scenario as it stands")
    return f"{lead} {policy_title(plan.policy)}{_rule(plan)}, for {cost}: {change}."


def whom(scenario: Scenario) -> str:
    """'physicians (4 on early, 3 on night) and 2 seniors'."""
    parts = []
    for name, found in groupby(staffed_teams(scenario).values(), lambda team: team.group_name):
        teams = list(found)
        shifts = ", ".join(f"{team.headcount:,} on {team.shift_name}" for team in teams)
        count = {0: "no", 1: "1 of the"}.get(teams[0].headcount, f"{teams[0].headcount:,}")
        parts.append(f"{name} ({shifts})" if teams[0].shift else f"{count} {name}")
    return listed(parts)


def follow_up(study: PlanStudy) -> list[str]:
    if study.best is None or study.margins is None:
        reasons = why_not(study, study.nearest)[1:]
        return reasons + ([f"That is under {policy_title(study.nearest.policy)}."] if len(study.plans) > 1 else [])
    runs = counted(study.best.tested.assessment.replications, "run")
    return [
        f"It meets every target in {runs} on fresh seeds, which the search never saw. {_today(study.margins.today)}",
        binding(study),
        *_late_shifts(study),
        *_cheapest_unproven(study),
    ]


def binding(study: PlanStudy) -> str:
    assert study.best and study.margins
    scenario, margins, requirements = study.scenario, study.margins, study.best.tested.assessment.requirements
    if not margins.binding:
        return "No target binds: no step down from this plan was seen to break one."
    first, *others = (requirement_name(scenario, name, requirements[name]) for name in margins.binding)
    return f"What binds is {first}" + (f", and next {listed(others)}." if others else ".")


def _late_shifts(study: PlanStudy) -> list[str]:
    assert study.margins
    parts = [
        f"{share(on_time)} of those that arrive during {team.shift_name} ({team.group_name})"
        for team, on_time in study.margins.late_shifts
    ]
    lead = f"The target on time is for all {NOUNS[study.scenario.domain].tasks} together."
    return [f"{lead} Only {listed(parts)} are on time."] if parts else []


def unproven(study: PlanStudy, plan: Plan) -> list[str]:
    """The cheapest under this policy. summary.json lists any others."""
    return [_unproven(study, tested, plan) for tested in plan.unproven[:1]]


def _cheapest_unproven(study: PlanStudy) -> list[str]:
    if study.best is None or study.cheapest_unproven is None:
        return []
    policy, tested = study.cheapest_unproven
    return [_unproven(study, tested, study.best, "" if policy == study.best.policy else policy_title(policy))]


def _unproven(study: PlanStudy, tested: Tested, instead: Plan, policy: str = "") -> str:
    doubts = (
        f"{requirement_name(study.scenario, name, one)}, at {estimate(one.estimate, measure_unit(one.target.measure))}"
        for name, one in tested.assessment.unmet.items()
        if one.target
    )
    costs_less = study.spending != "cost" or tested.outcome.price[0] < instead.tested.outcome.price[0]
    which = "A cheaper plan" if costs_less else "A plan with less work for the same pay"
    what = ", ".join(filter(None, (settings_text(study.scenario, tested.settings), policy and f"under {policy}")))
    return (
        f"{which} is unproven: {what}, for {spent(tested.scenario, study.spending, tested.outcome)}. "
        f"{counted(tested.assessment.replications, 'run')} could not settle {listed(doubts)}."
    )


def single_runs(study: PlanStudy) -> str:
    assert study.margins
    scenario = study.scenario
    span = "batch" if scenario.is_batch else f"run of {stated_duration((scenario.duration or 0) - scenario.warmup)}"
    return (
        f"Targets are judged on the average over many runs. A single {span} meets all of them at once "
        f"{share(study.margins.single_runs.mean)} of the time ({interval(study.margins.single_runs, share)})."
    )


def harder_times(study: PlanStudy) -> list[str]:
    assert study.margins
    busier, harder = study.margins.more_demand, study.margins.more_correlation
    return [
        f"With {stated_share(MORE_DEMAND)} more demand, {_holds(busier)}.",
        f"If errors go together more (a correlation of {stated(harder.value)} "
        f"in place of {stated(study.scenario.tasks.correlation)}), {_holds(harder)}.",
    ]


def over_uni(study: PlanStudy) -> str:
    uni = study.plans.get("uni")
    adaptive = [plan for plan in study.plans.values() if plan is not uni and plan.feasible]
    if not adaptive:
        return ""
    if uni is None:
        return "To see what this saves over a fixed quota, add uni to the policies."
    plan = min(adaptive, key=lambda plan: plan.tested.outcome.price)
    if not uni.feasible:
        return f"{policy_title(plan.policy)} meets targets that no plan with a fixed quota (UNI) was found to meet."
    change = _against(study, study.over_uni(plan), uni.tested, "the best plan with a fixed quota (UNI)")
    return f"{policy_title(plan.policy)} takes {change}."


def method(study: PlanStudy) -> list[tuple[str, str]]:
    facts = []
    for plan in study.plans.values():
        ranges = "; ".join(
            f"{setting_name(study.scenario, key)} {_span(key, values)}" for key, values in plan.searched.items()
        )
        how = (
            "every one in range that could be cheaper"
            if plan.exhaustive
            else "going from each promising one to its neighbours, so a cheaper one may exist"
        )
        tried = f"Searched: {ranges}. {counted(plan.tried, 'plan')} tried, {how}."
        facts.append((policy_title(plan.policy), tried if ranges else "Nothing could be varied."))
    cheapest = {"cost": "Least pay", "paid_hours": "No pay is set, so fewest paid hours", "labels": "Fewest labels"}
    return [
        *facts,
        (
            "Cheapest",
            f"{cheapest[study.spending]}. A plan is ruled out if it is overloaded, or if the share of work that is "
            "unfinished, cut short or never seen is above both 1% and today's.",
        ),
        (
            "Runs",
            f"{study.runs:,} in all. The search used seed {study.scenario.seed}, and every figure on this page comes "
            f"from seed {study.nearest.tested.scenario.seed}.",
        ),
    ]


def _span(key: str, values: list[object]) -> str:
    texts = [setting_value(key, value) for value in values]
    return listed(texts, "or") if len(texts) <= 7 else f"{texts[0]} to {texts[-1]}"


def _rule(plan: Plan) -> str:
    """', stopping at 95% confidence'."""
    scenario, rules = plan.tested.scenario, plan.tested.scenario.dispatch
    nouns, parts = NOUNS[scenario.domain], []
    if plan.policy == "uni" or scenario.has_budget:
        quota = f"{counted(rules.labels_per_task or 0, nouns.label)} per {nouns.task}"
        parts.append(f"with {quota}" if plan.policy == "uni" else f"with a budget of {quota}")
    if plan.policy != "uni" and (sure := rules.confidence):
        sides = (
            f" in a positive or {stated_share(sure.negative)} in a negative" if sure.negative != sure.positive else ""
        )
        parts.append(f"stopping at {stated_share(sure.positive)} confidence{sides}")
    if plan.policy != "uni" and rules.agree:
        parts.append(f"stopping once {rules.agree} agree")
    if THRESHOLD in plan.tested.settings:
        parts.append(f"deciding positive where that is over {stated_share(rules.positive_above)} likely")
    told = (*staffed_teams(scenario), QUOTA, CONFIDENCE, THRESHOLD, "dispatch.agree")
    others = {key: value for key, value in plan.tested.settings.items() if not any(is_within(key, k) for k in told)}
    if others:
        parts.append(f"with {settings_text(scenario, others)}")
    return "".join(f", {part}" for part in parts)


def _against(study: PlanStudy, change: Estimate | None, other: Tested, name: str) -> str:
    """'12,400 (6.6%) less than NAME'."""
    base = other.outcome.mean(study.spending)
    if change is None or not change.excludes_zero or abs(change.mean) <= 1e-9 * base:
        return f"{'about ' if change and abs(change.mean) > 1e-9 * base else ''}the same as {name}"
    size = figure(study.scenario, study.spending).unit(abs(change.mean))
    part = f" ({share(abs(change.mean) / base)})" if base else ""
    return f"{size}{part} {'less' if change.mean < 0 else 'more'} than {name}"


def _today(today: Tested) -> str:
    return f"Under the same policy, the scenario as it stands {_standing(today, 'meets them too')}."


def _holds(variant: Variant) -> str:
    return (
        f"the plan {_standing(variant.tested, 'still meets every target')}"
        if variant.tested
        else "the run is too large"
    )


def _standing(tested: Tested, if_met: str) -> str:
    verdict, unmet = tested.assessment.verdict, tested.assessment.unmet
    names = [requirement_name(tested.scenario, name, one) for name, one in unmet.items() if one.verdict == verdict]
    return f"{'fails' if verdict == 'missed' else 'may fail'} {listed(names)}" if names else if_met
