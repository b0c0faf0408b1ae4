"""The recommendation in one sentence: whom to roster, under which rule, for how much."""

from collections.abc import Collection, Iterator
from itertools import groupby

from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common.description import days_text, period, target_limit
from crowdsim.report.common.names import NOUNS, policy_title
from crowdsim.report.common.outcomes import figure, spent
from crowdsim.report.common.settings import settings_text
from crowdsim.report.common.wording import capital, counted, listed, mean, share, stated_share
from crowdsim.report.plan.reasons import why_not
from crowdsim.report.plan.shifts import posts_by_times, weekly_hours
from crowdsim.report.roster.words import no_roster
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.criteria import MISTAKES
from crowdsim.studies.planning.rota import shifts_key, staffed_teams
from crowdsim.studies.planning.rules import AGREE, CONFIDENCE, QUOTA, THRESHOLD
from crowdsim.studies.planning.study import PlanStudy
from crowdsim.studies.variations import is_within


def headline(study: PlanStudy) -> str:
    plan, margins = study.best, study.margins
    if plan is None or margins is None:
        return why_not(study, study.nearest)[0]
    scenario = plan.tested.scenario
    lead = f"Roster {whom(scenario, study.ranges.design.groups)} under" if staffed_teams(scenario) else "Use"
    rule = stopping_rule(scenario, plan.policy) + _other_keys(plan.tested)
    cost = spent(scenario, study.spending, plan.tested.outcome)
    advice = f"{lead} {policy_title(plan.policy)}{rule}, for {cost}"
    if margins.today:
        advice += f": {against(study, study.spending, margins.change, margins.today, 'the scenario as it stands')}"
    unrosterable = [no_roster(study.people.rosters)] if study.people and study.impossible else []
    return " ".join([*unrosterable, *no_guide(scenario, study.timeless), f"{advice}."])


def whom(scenario: Scenario, with_new_shifts: Collection[str] = ()) -> str:
    """'physicians (4 on early, 3 on night) and 2 seniors'. New shifts are many, so they are left to their table."""
    parts = []
    for name, found in groupby(staffed_teams(scenario).values(), lambda team: team.group_name):
        teams, group = list(found), scenario.predictors[name]
        posts = sum(team.headcount for team in teams)
        if name in with_new_shifts and posts:
            shifts = counted(len(posts_by_times(group)), "shift")
            parts.append(f"{name} ({counted(weekly_hours(group), 'hour')} a week, on the {shifts} below)")
        elif teams[0].shift and posts:
            parts.append(f"{name} ({_on_shifts(teams)})")
        else:
            count = {0: "no", 1: "1 of the"}.get(posts, f"{posts:,}")
            parts.append(f"{count} {name}")
    return listed(parts)


def achievement(study: PlanStudy) -> Iterator[str]:
    """Say how low the plan brings the measure that it minimises, unless that is pay."""
    assert study.best and study.margins
    scenario, measure = study.scenario, study.criteria.minimise
    shown, ours, today = figure(scenario, measure), study.best.tested, study.margins.today
    if measure in MISTAKES:
        budget = target_limit(scenario, ours.outcome.judgements["cost"].target)
        found = mean(ours.outcome.figures[measure], share)
        before = f", against {mean(today.outcome.figures[measure], share)} today" if today else ""
        yield f"It is the best plan found for {budget}: “{shown.name}” is {found}{before}."
    elif measure == "total_cost":
        change = f", {against(study, measure, study.margins.change_in_total, today, 'today')}" if today else ""
        total = mean(ours.outcome.figures[measure], shown.unit)
        yield f"Pay and harm together, at your prices, are then the least found: {total} {period(scenario)}{change}."


def against(study: PlanStudy, measure: str, change: Estimate | None, other: Tested, name: str) -> str:
    """'12,400 (6.6%) less than NAME'."""
    base = other.outcome.mean(measure)
    if change is None or not change.excludes_zero:
        return f"{'about ' if change and change.mean else ''}the same as {name}"
    size = figure(study.scenario, measure).unit(abs(change.mean))
    part = f" ({share(abs(change.mean) / base)})" if base else ""
    return f"{size}{part} {'less' if change.mean < 0 else 'more'} than {name}"


def stopping_rule(scenario: Scenario, policy: str) -> str:
    """', stopping at 95% confidence or after 5 opinions'."""
    return "".join(f", {part}" for part in _rule(scenario, policy))


def no_guide(scenario: Scenario, groups: list[str]) -> Iterator[str]:
    """Warn of these groups, whose labels take no time."""
    if groups:
        labels = capital(NOUNS[scenario.domain].labels)
        yield f"{labels} take no time in this file, so this is no guide to staffing: give {listed(groups)} a `service`."


def _on_shifts(teams: list[Team]) -> str:
    """'4 on early, 3 on night', or where days differ, '7 on day, Monday to Friday; 2 on night, every day'."""
    if all(team.shift and len(team.shift.days) == 7 for team in teams):
        return ", ".join(f"{team.headcount:,} on {team.shift_name}" for team in teams)
    return "; ".join(f"{t.headcount:,} on {t.shift_name}, {days_text(t.shift.days)}" for t in teams if t.shift)


def _rule(scenario: Scenario, policy: str) -> Iterator[str]:
    rules, nouns = scenario.dispatch, NOUNS[scenario.domain]
    if is_uniform(policy) or scenario.has_budget:
        quota = f"{counted(rules.labels_per_task or 0, nouns.label)} per {nouns.task}"
        on_average = " on average" if (rules.labels_per_task or 0) % 1 else ""
        yield f"with {quota}{on_average}" if is_uniform(policy) else f"with a budget of {quota}"
    if not is_uniform(policy) and (stops := list(_stops(scenario))):
        at_least = f", but not before {counted(rules.min_labels, nouns.label)}" if rules.min_labels > 1 else ""
        yield f"stopping {listed(stops, 'or')}{at_least}"
    if rules.positive_above != 0.5:
        yield f"deciding positive where that is over {stated_share(rules.positive_above)} likely"


def _other_keys(tested: Tested) -> str:
    told = (*staffed_teams(tested.scenario), QUOTA, CONFIDENCE, THRESHOLD, AGREE, "dispatch.max_labels")
    told += tuple(map(shifts_key, tested.scenario.predictors))
    others = {key: value for key, value in tested.settings.items() if not any(is_within(key, k) for k in told)}
    return f", with {settings_text(tested.scenario, others)}" if others else ""


def _stops(scenario: Scenario) -> Iterator[str]:
    rules, label = scenario.dispatch, NOUNS[scenario.domain].label
    if sure := rules.confidence:
        sides = f" in a positive or {stated_share(sure.negative)} in a negative"
        yield f"at {stated_share(sure.positive)} confidence{sides if sure.negative != sure.positive else ''}"
    if rules.agree:
        yield f"once {rules.agree} agree" if rules.agree > 1 else f"after one {label}"
    if rules.max_labels:
        yield f"after {counted(rules.max_labels, label)}"
