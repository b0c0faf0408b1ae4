"""A scenario and a policy as the plain numbers that the dispatcher works with."""

import math
from dataclasses import dataclass

from crowdsim.dispatch.evidence import logit
from crowdsim.dispatch.rules import StoppingRule
from crowdsim.dispatch.state import UNLIMITED, ClassRules, Stage, TeamLanes
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import Traits, is_uniform, traits_of

Takers = tuple[int, ...]  # places in Scenario.teams


@dataclass(frozen=True)
class Setup:
    """The fields of a Job that are known before any task or person comes."""

    policy: Traits
    classes: list[ClassRules]
    stages: list[Stage]
    teams: list[TeamLanes]
    team_lanes: list[int]
    supply: list[int]


def set_up(scenario: Scenario, policy: str) -> Setup:
    """Tasks that the same teams may take share a lane, so most scenarios have only one."""
    lanes: dict[Takers, int] = {}
    classes: list[ClassRules] = []
    stages: list[Stage] = []
    teams = scenario.teams
    for priority, task_class in enumerate(scenario.task_classes):
        rule = stopping_rule(scenario, policy)
        classes.append(ClassRules(priority, logit(task_class.prevalence), rule, first_stage=len(stages)))
        for first, last in _runs_of_positions(scenario):
            takers = tuple(number for number, team in enumerate(teams) if team.group.may_give(first))
            stages.append(Stage(last, lanes.setdefault(takers, len(lanes))))
    takers_by_lane = list(lanes)
    ranges, team_lanes = _lanes_by_team(len(teams), takers_by_lane)
    supply = [_supply(scenario, takers) for takers in takers_by_lane]
    return Setup(traits_of(policy), classes, stages, ranges, team_lanes, supply)


def stopping_rule(scenario: Scenario, policy: str) -> StoppingRule:
    dispatch = scenario.dispatch
    sure = dispatch.confidence
    return StoppingRule(
        stops_at_quota=is_uniform(policy),
        threshold=logit(dispatch.positive_above),
        sure_positive=math.log(sure.positive / (1 - sure.positive)) if sure else math.inf,
        sure_negative=-math.log(sure.negative / (1 - sure.negative)) if sure else -math.inf,
        agree=dispatch.agree or UNLIMITED,
        max_labels=dispatch.max_labels or UNLIMITED,
    )


def _runs_of_positions(scenario: Scenario) -> list[tuple[int, int]]:
    """Return the first and last of each run of a task's labels that the same groups may give."""
    groups = scenario.predictors.values()
    firsts = {1} | {group.from_label for group in groups}
    firsts |= {group.to_label + 1 for group in groups if group.to_label}
    ordered = sorted(firsts)
    lasts = [first - 1 for first in ordered[1:]] + [UNLIMITED]
    return list(zip(ordered, lasts, strict=True))


def _lanes_by_team(teams: int, takers_by_lane: list[Takers]) -> tuple[list[TeamLanes], list[int]]:
    ranges: list[TeamLanes] = []
    listed: list[int] = []
    for team in range(teams):
        first = len(listed)
        listed += [lane for lane, takers in enumerate(takers_by_lane) if team in takers]
        ranges.append(TeamLanes(first, len(listed)))
    return ranges, listed


def _supply(scenario: Scenario, takers: Takers) -> int:
    teams = [team for number, team in enumerate(scenario.teams) if number in takers and team.can_come]
    if any(team.one_time for team in teams):
        return UNLIMITED
    return sum(team.headcount for team in teams)
