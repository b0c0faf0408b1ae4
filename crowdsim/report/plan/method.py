"""How a plan was searched for, as terms with a sentence or two each."""

from crowdsim.analysis.cohorts import LEEWAY
from crowdsim.report.common.advice.outcomes import figure
from crowdsim.report.common.advice.requirements import (
    GUARD_NAMES,
)
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.settings import setting_name, setting_value
from crowdsim.report.common.wording import counted, listed, quoted, stated, stated_share
from crowdsim.studies.planning.judging.guards import MAY_DROP, MISSES_OVER_ERROR
from crowdsim.studies.planning.study import PlanStudy


def method(study: PlanStudy) -> list[tuple[str, str]]:
    facts = []
    for plan in study.plans.values():
        ranges = "; ".join(
            f"{setting_name(study.scenario, key)} {_span(key, values)}" for key, values in plan.searched.items()
        )
        how = (
            "including every one in range that could be cheaper"
            if plan.search.is_exhaustive
            else "going from each promising one to its neighbours, so a cheaper one may exist"
        )
        if plan.search.finer:
            ranges += "; then fractions of a label"
        tried = f"The search covered {ranges}. It tried {counted(len(plan.search.candidates), 'plan')}, {how}."
        term = policy_title(plan.policy) if study.scenario.has_choice_of_policy else "Plans"
        facts.append((term, tried if ranges else "Nothing could be varied."))
    return [
        *facts,
        ("Chosen by", _objective(study)),
        ("Guards", _guards(study)),
        (
            "Runs",
            f"There were {study.runs:,} in all. The search used seed {study.scenario.seed}, and every figure on "
            f"this page comes from seed {study.nearest.tested.scenario.seed}.",
        ),
    ]


def _span(key: str, values: list[object]) -> str:
    texts = [setting_value(key, value) for value in values]
    return listed(texts, "or") if len(texts) <= 7 else f"{texts[0]} to {texts[-1]}"


def _objective(study: PlanStudy) -> str:
    if study.criteria.minimise != "cost":
        name = figure(study.scenario, study.criteria.minimise).name
        return f"The plan has the least {quoted(name)}, and then least pay."
    return {
        "cost": "The plan is the one with the least pay.",
        "paid_hours": "No pay is set, so the plan is the one with the fewest paid hours.",
        "labels": study.scenario.nouns.fill("The plan is the one with the fewest {labels}."),
    }[study.spending]


def _guards(study: PlanStudy) -> str:
    if not study.criteria.guards:
        return "The guards are off. Only an overloaded plan is ruled out."
    little = stated_share(MAY_DROP)
    meanings = {
        "keeps_up": "it is not overloaded, and meets its targets over a year",
        "hours": f"each time target holds to within {100 * LEEWAY:g} points in every four hours that are staffed today",
        "misses": "unless they have a target, they are not clearly above both today's and "
        f"{stated(MISSES_OVER_ERROR)} times the error target",
        "work": f"at most {little} goes unseen, and no more is unfinished or cut short than {little} or today's share",
        "sites": "few checks are skipped, at any site, and hot sites do not carry the target on finding trouble",
    }
    applies = {"misses": study.scenario.has_accuracy, "sites": bool(study.scenario.check_intervals)}
    guards = (guard for guard in study.criteria.guards if applies.get(guard, True))
    return " ".join(f"{GUARD_NAMES[guard]}: {meanings[guard]}." for guard in guards)
