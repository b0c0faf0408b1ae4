"""The recommendation in one sentence: whom to roster, under which rule, for how much."""

from collections.abc import Collection, Iterator
from itertools import groupby

from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common.advice.outcomes import figure, spent
from crowdsim.report.common.advice.rule import stopping_rule
from crowdsim.report.common.advice.timeless import no_guide
from crowdsim.report.common.description import days_text, period, target_limit, under
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.rosters.words import no_roster
from crowdsim.report.common.settings import settings_text
from crowdsim.report.common.wording import counted, listed, mean, quoted, share
from crowdsim.report.plan import rounds, staffing
from crowdsim.report.plan.reasons import why_not
from crowdsim.report.plan.shifts import posts_by_times, weekly_hours
from crowdsim.scenario.model import Scenario, Shift, Team
from crowdsim.studies.planning.confirmation import Tested
from crowdsim.studies.planning.criteria import MISTAKES
from crowdsim.studies.planning.rota import shifts_key, staffed_teams
from crowdsim.studies.planning.rounds import interval_values
from crowdsim.studies.planning.searching.rules import rule_name
from crowdsim.studies.planning.study import PlanStudy


def headline(study: PlanStudy) -> str:
    plan, margins = study.best, study.margins
    if plan is None or margins is None:
        return why_not(study, study.nearest)[0]
    scenario = plan.tested.scenario
    lead = f"Roster {whom(scenario, study.ranges.design.groups)}{under(scenario, plan.policy)}"
    if not staffed_teams(scenario):
        lead = f"Use {policy_title(plan.policy)}" if under(scenario, plan.policy) else "Run the service"
    rule = rounds.interval_clause(scenario) + stopping_rule(scenario, plan.policy) + _other_keys(plan.tested)
    cost = spent(scenario, study.spending, plan.tested.outcome)
    advice = f"{lead}{rule}, for {cost}"
    if margins.today:
        advice += f". That is {against(study, study.spending, margins.change, margins.today, 'today')}"
    unrosterable = [no_roster(study.people.rosters)] if study.people and study.impossible else []
    cautions = [*unrosterable, *no_guide(scenario, study.timeless)]
    return " ".join([*cautions, *staffing.on_employing(study), f"{advice}."])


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
        yield f"It is the best plan found for {budget}: {quoted(shown.name)} is {found}{before}."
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


def _on_shifts(teams: list[Team]) -> str:
    """'4 on early, 3 on night', or where days differ, '7 on day, Monday to Friday; 2 on night, every day'."""
    if all(team.shift and len(team.shift.days) == 7 for team in teams):
        return ", ".join(f"{team.headcount:,} on {team.shift_name}" for team in teams)
    return "; ".join(f"{t.headcount:,} on {t.shift_name}, {_days(t.shift)}" for t in teams if t.shift)


def _days(shift: Shift) -> str:
    return days_text(shift.days).removeprefix("on ")


def _other_keys(tested: Tested) -> str:
    """Give the settings that neither the rota nor the stopping rule has told."""
    posts = {*staffed_teams(tested.scenario), *map(shifts_key, tested.scenario.predictors)}
    posts |= interval_values(tested.scenario).keys()
    told = ["labels_per_task", "agree", "max_labels"]
    if not tested.scenario.has_steps:
        told += ["confidence", "positive_above"]
    others = {key: value for key, value in tested.settings.items() if key not in posts and rule_name(key) not in told}
    return f", with {settings_text(tested.scenario, others)}" if others else ""
