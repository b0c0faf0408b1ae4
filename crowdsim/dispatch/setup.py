"""A scenario and a policy as the plain numbers that the dispatcher works with."""

import math
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

from crowdsim.dispatch.evidence import TOLERANCE, logit
from crowdsim.dispatch.rules import StoppingRule
from crowdsim.dispatch.state import UNLIMITED, ClassRules, Route, Stage, TeamRules
from crowdsim.scenario import classes as scenario_classes
from crowdsim.scenario.answers import in_order, matrix, stated_confusions
from crowdsim.scenario.keys.dispatch import ConfidenceByAnswer
from crowdsim.scenario.model import Dispatch, Gold, Scenario, Step, Team
from crowdsim.scenario.policies import Traits, is_uniform, traits_of
from crowdsim.scenario.values.units import HOUR, milliseconds

ASSUMPTION_WEIGHT = 10.0  # an assumed accuracy counts for so many tasks, once the dispatcher learns


@dataclass(frozen=True)
class Setup:
    """The fields of a Job that are known before any task or person comes."""

    policy: Traits
    classes: list[ClassRules]
    stages: list[Stage]
    routes: list[Route]
    teams: list[TeamRules]
    team_lanes: list[int]
    supply: list[int]
    profiles: int
    first_above: float
    sites: int
    metres: list[float]
    mean_services: list[float]
    answers: int
    log_priors: list[float]
    sure: list[float]
    confusions: list[float]
    row_entropies: list[float]
    beliefs_change: bool
    learns_from_tasks: bool


class _LaneKey(NamedTuple):
    """Tasks share a lane if the same groups may take them and each person ranks them alike. Most have only one."""

    groups: tuple[str, ...]
    profile: int
    threshold: float


def set_up(scenario: Scenario, policy: str) -> Setup:
    lanes: dict[_LaneKey, int] = {}
    classes: list[ClassRules] = []
    stages: list[Stage] = []
    routes: list[Route] = []
    ranks = {priority: rank for rank, priority in enumerate(sorted({one.priority for one in scenario.task_classes}))}
    profiles = {name: number for number, name in enumerate(scenario.classes_with_own_accuracy, 1)}
    for _, grouped in groupby(scenario.stages, lambda stage: stage.class_number):
        own = list(grouped)
        task_class = own[0].task_class
        rules = ClassRules(
            priority=ranks[task_class.priority],
            prior=0.0 if scenario.trouble else logit(task_class.prevalence),  # each check then has its site's
            rule=rule_from(task_class.dispatch, policy),
            first_stage=len(stages),
            end_stage=len(stages) + len(own),
            profile=profiles.get(task_class.name or "", 0),
            has_steps=bool(task_class.dispatch.steps),
            decides_by_majority=bool(task_class.dispatch.steps) and not task_class.dispatch.confidence,
            checks_for_trouble=task_class.checks_sites and scenario.trouble is not None,
            machine_may_close=bool(scenario.machine) and not task_class.dispatch.min_labels and not is_uniform(policy),
        )
        classes.append(rules)
        for place, given in enumerate(own):
            first_route = len(routes)
            for groups, until_age in _takers_by_age(scenario, given):
                key = _LaneKey(groups, rules.profile, rules.rule.threshold)
                routes.append(Route(lanes.setdefault(key, len(lanes)), until_age))
            stage = Stage(first_route, widest_lane=routes[-1].lane, last_label=given.last_label or UNLIMITED)
            stages.append(_with_step(stage, given.step, place, given.by_machine) if given.step else stage)
    teams = scenario.teams
    ranges, team_lanes = _team_rules(scenario, list(lanes), len(stages))
    priors = [in_order(scenario, one.answers) for one in scenario.task_classes if one.answers]
    rows = [row for rates in stated_confusions(scenario) for row in matrix(scenario, rates)]
    rows = [[max(share, TOLERANCE) for share in row] for row in rows]  # so that no label is infinite evidence
    return Setup(
        policy=traits_of(policy),
        classes=classes,
        stages=stages,
        routes=routes,
        teams=ranges,
        team_lanes=team_lanes,
        supply=[_supply([team for team in teams if team.group_name in lane.groups]) for lane in lanes],
        profiles=1 + len(profiles),
        first_above=(scenario.machine and scenario.machine.first_above) or math.inf,
        sites=len(scenario.map.sites) if scenario.map else 0,
        metres=_metres(scenario),
        mean_services=_mean_services(scenario),
        beliefs_change=scenario.beliefs_change,
        learns_from_tasks=bool(scenario.dispatch.learn),
        answers=len(scenario.answers),
        log_priors=[math.log(max(share, TOLERANCE)) for row in priors for share in row],
        sure=[_sure_of(one.dispatch, answer) for one in scenario.task_classes for answer in scenario.answers],
        confusions=[share for row in rows for share in row],
        row_entropies=[-sum(share * math.log(share) for share in row) for row in rows],
    )


def stopping_rule(scenario: Scenario, policy: str) -> StoppingRule:
    """Return the rule for tasks whose class has none of its own."""
    return rule_from(scenario.dispatch, policy)


def rule_from(dispatch: Dispatch, policy: str) -> StoppingRule:
    sure = dispatch.confidence
    return StoppingRule(
        stops_at_quota=is_uniform(policy),
        threshold=logit(dispatch.positive_above),
        sure_positive=math.log(sure.positive / (1 - sure.positive)) if sure else math.inf,
        sure_negative=-math.log(sure.negative / (1 - sure.negative)) if sure else -math.inf,
        agree=dispatch.agree or UNLIMITED,
        max_labels=dispatch.max_labels or UNLIMITED,
    )


def _sure_of(dispatch: Dispatch, answer: str) -> float:
    confidence = dispatch.confidence
    return logit(confidence.by_answer[answer]) if isinstance(confidence, ConfidenceByAnswer) else math.inf


def _with_step(stage: Stage, step: Step, place: int, by_machine: bool) -> Stage:
    when = step.conditions
    return replace(
        stage,
        bit=1 << place,
        labels=step.labels,
        by_machine=by_machine,
        is_final=step.final,
        if_any_yes=when.any_positive or when.disagree,
        if_any_no=when.disagree,
        if_no_yes=when.all_negative,
        if_unsure=when.unsure,
        score_above=when.score_above or -math.inf,
        score_below=when.score_below or math.inf,
    )


def _takers_by_age(scenario: Scenario, stage: scenario_classes.Stage) -> list[tuple[tuple[str, ...], int]]:
    """List the groups that may take a task at first, then once it is older, each with the age at which that ends."""
    skills = {name: scenario.predictors[name].skill(stage.task_class.name) for name in stage.groups}
    waits = {name: milliseconds(skill.after) for name, skill in skills.items() if skill}
    ages = sorted({0, *waits.values()})
    return [
        (tuple(name for name, wait in waits.items() if wait <= age), until)
        for age, until in zip(ages, [*ages[1:], UNLIMITED], strict=True)
    ]


def _team_rules(scenario: Scenario, lanes: list[_LaneKey], stages: int) -> tuple[list[TeamRules], list[int]]:
    """Also return the list of lanes that their ranges refer to."""
    groups, sites = list(scenario.predictors), list(scenario.map.sites if scenario.map else ())
    teams: list[TeamRules] = []
    listed: list[int] = []
    for team in scenario.teams:
        first, group = len(listed), team.group
        listed += [number for number, lane in enumerate(lanes) if team.group_name in lane.groups]
        gold, has_one_rate = group.gold or Gold(), len(group.laws) < 2
        weights = _first_weights(group.gold, has_one_rate)
        teams.append(
            TeamRules(
                first=first,
                end=len(listed),
                first_service=groups.index(team.group_name) * stages,
                base=0 if group.base is None else sites.index(group.base),
                time_per_metre=HOUR / group.speed if group.speed else 0.0,  # milliseconds, from km/h
                has_one_rate=has_one_rate,
                first_positives=weights[0],
                first_negatives=weights[1],
                trials=gold.trials,
                prior_right=gold.prior[0],
                test_share=gold.hidden or 0.0,
                pass_mark=gold.pass_mark or 0.0,
            )
        )
    return teams, listed


def _first_weights(gold: Gold | None, has_one_rate: bool) -> tuple[float, float]:
    """Return the number of tasks that a first belief about each rate rests on. With two rates, trials alternate."""
    if gold is None:
        return ASSUMPTION_WEIGHT, ASSUMPTION_WEIGHT
    if has_one_rate:
        return gold.trials + sum(gold.prior), gold.trials + sum(gold.prior)
    return (gold.trials + 1) // 2 + sum(gold.prior), gold.trials // 2 + sum(gold.prior)


def _metres(scenario: Scenario) -> list[float]:
    if scenario.map is None:
        return []
    from crowdsim.scenario.maps.network import network_of  # slow to import, and seldom needed

    return network_of(scenario.map).metres.ravel().tolist()


def _mean_services(scenario: Scenario) -> list[float]:
    stages = scenario.stages if scenario.map else []
    return [1000 * stage.service(group).mean for group in scenario.predictors.values() for stage in stages]


def _supply(teams: list[Team]) -> int:
    coming = [team for team in teams if team.can_come]
    if any(team.one_time for team in coming):
        return UNLIMITED
    return sum(team.headcount for team in coming)
