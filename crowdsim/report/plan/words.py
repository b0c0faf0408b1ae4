"""A plan in sentences, for the page and the terminal."""

from collections.abc import Iterator

from crowdsim.analysis.amounts import WEEKS_A_YEAR
from crowdsim.report.common.advice.outcomes import amount_text, figure, spent
from crowdsim.report.common.advice.requirements import (
    binding,
    dropped_guards,
    requirement_name,
    requirement_names,
    unit_of,
)
from crowdsim.report.common.advice.trade_off import trade_off_sentences
from crowdsim.report.common.description import period
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.rosters.parts import sentences as roster_sentences
from crowdsim.report.common.runs.futures import percent
from crowdsim.report.common.said_back.answers import confidence_text
from crowdsim.report.common.settings import setting_name, settings_text
from crowdsim.report.common.wording import (
    capital,
    counted,
    estimate,
    interval,
    listed,
    quoted,
    rounded,
    share,
    stated,
    stated_duration,
    stated_share,
)
from crowdsim.report.plan import rounds, staffing
from crowdsim.report.plan.headline import achievement, against
from crowdsim.report.plan.reasons import why_not
from crowdsim.report.plan.shifts import on_erlang
from crowdsim.report.plan.skills import too_few_takers
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.criteria import MISTAKES
from crowdsim.studies.planning.explaining.margins import MORE_DEMAND, Variant
from crowdsim.studies.planning.judging.year import YEAR_WEEKS
from crowdsim.studies.planning.planner import Plan
from crowdsim.studies.planning.study import PlanStudy


def follow_up(study: PlanStudy) -> list[str]:
    """The paragraphs below the headline, the most important first."""
    if study.best is None or study.margins is None:
        reasons = [*too_few_takers(study), *why_not(study, study.nearest)[1:]]
        return reasons + ([f"That is under {policy_title(study.nearest.policy)}."] if len(study.plans) > 1 else [])
    people = staffing.rostered(study.people)
    paragraphs = (
        dropped_guards(study.scenario, study.dropped, "plan"),
        staffing.on_temporary_posts(study),
        [*achievement(study), *_a_year(study), *_proof(study)],
        staffing.on_todays_people(study),
        rounds.sentences(study),
        too_few_takers(study),
        _safety(study),
        [*trade_off_sentences(study.scenario, study.margins.trade_off), *_remedy(study)],
        _room_to_spare(study),
        *([sentence] for sentence in (roster_sentences(people.rosters) if people else ())),
        on_erlang(study),
        _on_a_live_queue(study),
        _binding(study),
        _cheapest_unproven(study),
    )
    return list(filter(None, map(" ".join, paragraphs)))


def _room_to_spare(study: PlanStudy) -> list[str]:
    """Where people are busy, what more demand would do belongs in the answer."""
    busy = list(staffing.on_workload(study))
    return busy and [*busy, *_with_more_demand(study)]


def _on_a_live_queue(study: PlanStudy) -> Iterator[str]:
    if study.live:
        nouns, sample = study.scenario.nouns, study.live.sample
        yield (
            f"A live queue has no budget to share out. There, stop at "
            f"{confidence_text(study.live.confidence, 'confidence in')} instead, which takes "
            f"{estimate(sample.estimate('labels_per_task'))} {nouns.labels} for each {nouns.task}, and decides "
            f"{estimate(sample.estimate('error'), share)} wrongly."
        )


def _safety(study: PlanStudy) -> Iterator[str]:
    assert study.best
    holding, safety = study.best.tested.holding, study.safety
    if holding is None:
        return
    yield (
        f"It holds in {percent(holding.holds.mean)} of the futures that your guesses allow, where "
        f"{stated_share(holding.wanted)} is wanted. The other figures here are for the stated values."
    )
    if safety and safety.extra and safety.bare.holding:
        bare, own = safety.bare, study.best.tested.settings
        changes = {key: value for key, value in bare.settings.items() if value != own[key]}
        extra = against(study, study.spending, safety.extra, bare, "a plan for those values alone")
        yield (
            f"{capital(period(study.scenario))}, that safety takes {extra} "
            f"({settings_text(study.scenario, changes)}), which holds in {percent(safety.bare.holding.holds.mean)}."
        )
    elif safety:
        yield "That safety costs nothing: no cheaper plan was found even for the stated values alone."


def _remedy(study: PlanStudy) -> Iterator[str]:
    assert study.best and study.margins
    if remedy := study.margins.remedy:
        who = setting_name(study.best.tested.scenario, remedy.key)
        price = amount_text(study.scenario, study.spending, max(remedy.extra.mean, 0))
        yield f"One more post for {who} would bring those hours back to {share(remedy.on_time.mean)}, for {price} more."


def _binding(study: PlanStudy) -> Iterator[str]:
    yield from binding(study.scenario, study.binding)
    if not study.binding and study.criteria.minimise == "cost":
        yield "None of the slightly smaller plans that were tried was seen to fail a target."


def _a_year(study: PlanStudy) -> Iterator[str]:
    assert study.best and study.margins
    if study.spending != "cost" or study.scenario.is_batch:
        return
    money, change = figure(study.scenario, "cost").unit, study.margins.change
    difference = ""
    if change and change.excludes_zero:
        direction = "less" if change.mean < 0 else "more"
        difference = f", which is {money(rounded(WEEKS_A_YEAR * abs(change.mean)))} {direction} than today"
    pay = "Pay for the hours worked in a year" if study.people and study.people.rosters.found else "Pay for a year"
    yield f"{pay} is about {money(rounded(WEEKS_A_YEAR * study.best.tested.outcome.mean('cost')))}{difference}."


def _proof(study: PlanStudy) -> Iterator[str]:
    assert study.best and study.margins
    tested, year = study.best.tested, study.best.tested.year
    longer = ""
    if year:
        longer = ", and over a simulated year"
        if year.weeks < YEAR_WEEKS:
            longer = f", and over {counted(year.weeks, 'week')} (a year of this service is too large to simulate)"
    yield f"The plan {_claim(tested)} in {counted(tested.assessment.replications, 'fresh run')}{longer}."
    if study.lengthened:
        yield "The file's few days would have misled, so `duration` was lengthened to a whole week."
    if study.margins.today:
        yield _today(study.margins.today)
    if not study.criteria.guards:
        yield "The guards are off, so the plan saves on whatever the targets do not name."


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
        f"{requirement_name(study.scenario, one)}, at {estimate(one.estimate, unit_of(study.scenario, one))}"
        for one in tested.assessment.unmet.values()
        if one.target
    )
    costs_less = study.spending != "cost" or tested.outcome.price[0] < instead.tested.outcome.price[0]
    which = "A cheaper plan" if costs_less else "A plan with less work for the same pay"
    if study.criteria.minimise != "cost":
        which = "A plan that may be better"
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


def _with_more_demand(study: PlanStudy) -> Iterator[str]:
    assert study.margins
    if busier := study.margins.more_demand:
        yield f"With {stated_share(MORE_DEMAND)} more demand, {_holds(busier)}."


def harder_times(study: PlanStudy) -> list[str]:
    assert study.margins
    sentences = list(_with_more_demand(study))
    if harder := study.margins.more_correlation:
        (correlation,) = harder.changes.values()
        sentences.append(
            f"If errors go together more (a correlation of {stated(correlation)} "
            f"in place of {stated(study.scenario.tasks.correlation)}), {_holds(harder)}."
        )
    return sentences


def over_uni(study: PlanStudy) -> str:
    uni = study.plans.get("uni")
    adaptive = [plan for plan in study.plans.values() if plan is not uni and plan.feasible]
    if not adaptive:
        return ""
    if uni is None and (study.scenario.has_steps or not study.scenario.has_accuracy):
        return ""
    if uni is None:
        return "To see what this saves over a fixed quota, add uni to the policies."
    plan = min(adaptive, key=lambda plan: plan.price)
    if not uni.feasible:
        return f"{policy_title(plan.policy)} meets targets that no plan with a fixed quota (UNI) was found to meet."
    if (measure := study.criteria.minimise) in MISTAKES:
        own, theirs = (share(one.tested.outcome.mean(measure)) for one in (plan, uni))
        name = quoted(figure(study.scenario, measure).name)
        return f"Within the budget, {name} is {own} under {policy_title(plan.policy)}, and {theirs} with a fixed quota."
    change = against(study, study.spending, study.over_uni(plan), uni.tested, "the best plan with a fixed quota (UNI)")
    return f"{policy_title(plan.policy)} takes {change}."


def _today(today: Tested) -> str:
    lead = "Under the same policy, the scenario" if today.scenario.has_choice_of_policy else "The scenario"
    return f"{lead} as it stands {_standing(today, 'does too')}."


def _holds(variant: Variant) -> str:
    if variant.tested is None:
        return "the service is too large to simulate"
    return f"the plan {_standing(variant.tested, f'still {_claim(variant.tested)}')}"


def _claim(tested: Tested) -> str:
    return "meets every target" if tested.outcome.judgements else "keeps up"


def _standing(tested: Tested, if_met: str) -> str:
    """Where a target fails, the guards that fail with it are no news."""
    verdict = tested.assessment.verdict
    unmet = {name: one for name, one in tested.assessment.unmet.items() if one.verdict == verdict}
    named = {name: one for name, one in unmet.items() if one.guard in (None, "keeps_up")} or unmet
    if not named:
        return if_met
    return f"{'fails' if verdict == 'missed' else 'may fail'} {requirement_names(tested.scenario, named)}"
