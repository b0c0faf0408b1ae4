"""A scenario and a policy as the plain numbers that the engines work with."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from crowdsim.dispatch import rules
from crowdsim.scenario.distributions import Fixed
from crowdsim.scenario.model import POLICIES, Group, Scenario
from crowdsim.scenario.units import HOUR, YEAR, milliseconds
from crowdsim.world.clock import NEVER
from crowdsim.world.draws import tabulate
from crowdsim.world.roster import team_stream
from crowdsim.world.tasks import labels_for_first
from crowdsim.world.world import World

LONGEST_BATCH = 10 * YEAR
HOPELESS_VISITS_PER_TASK = 10
NO_PATIENCE_LIMIT = -1


class TeamParameters(NamedTuple):
    key: int  # the source of its draws of patience
    service: int  # this and the next two are places in Parameters.durations
    other_work: int
    patience: int
    shift_length: int  # NEVER without shifts
    first_break: int  # a range of Parameters.breaks
    last_break: int
    first_band: int  # the range of bands whose labels it may give
    last_band: int
    recurring: int  # 0 where each walk-in is a new person
    is_staff: int


@dataclass(frozen=True)
class Parameters:
    rule: rules.StoppingRule
    correlation: float
    budget: int
    earliest_end: int  # paid time is measured up to here, even if the tasks run out sooner
    latest_end: int
    quotas: np.ndarray  # for each task
    priors: list[float]  # log-odds, for each class
    teams: list[TeamParameters]
    durations: list[float]
    breaks: list[int]
    band_starts: list[int]
    supply: list[int]  # for each band, the people who could give its labels; NEVER if new ones keep coming


def stopping_rule(scenario: Scenario, policy: str) -> rules.StoppingRule:
    """A name that is not built in stands for a user's own policy."""
    dispatch, sure = scenario.dispatch, scenario.dispatch.confidence
    return rules.StoppingRule(
        policy=POLICIES.index(policy) if policy in POLICIES else rules.OWN,
        threshold=rules.logit(dispatch.positive_above),
        sure_positive=math.log(sure.positive / (1 - sure.positive)) if sure else math.inf,
        sure_negative=-math.log(sure.negative / (1 - sure.negative)) if sure else -math.inf,
        agree=dispatch.agree or NEVER,
        max_labels=dispatch.max_labels or NEVER,
    )


def parameters_for(world: World, policy: str) -> Parameters:
    scenario, count = world.scenario, len(world.tasks)
    labels_per_task = scenario.dispatch.labels_per_task or 0
    if policy == "uni":
        quotas = np.diff(labels_for_first(np.arange(count + 1), labels_per_task))
    else:
        quotas = np.full(count, scenario.dispatch.min_labels)
    groups = scenario.predictors.values()
    band_starts = sorted({1} | {g.from_label for g in groups} | {g.to_label + 1 for g in groups if g.to_label})
    durations: list[float] = []
    breaks: list[int] = []
    return Parameters(
        rule=stopping_rule(scenario, policy),
        correlation=scenario.tasks.correlation,
        budget=min(int(labels_for_first(count, labels_per_task)), NEVER) if scenario.has_budget else NEVER,
        earliest_end=0 if scenario.is_batch else milliseconds(scenario.duration or 0),
        latest_end=_latest_end(scenario, policy),
        quotas=quotas,
        priors=[rules.logit(load.prevalence) for load in scenario.task_classes],
        teams=_teams(world, band_starts, durations, breaks),
        durations=durations,
        breaks=breaks,
        band_starts=band_starts,
        supply=[_supply(scenario, position) for position in band_starts],
    )


def _teams(world: World, band_starts: list[int], durations: list[float], breaks: list[int]) -> list[TeamParameters]:
    """Also fills `durations` and `breaks`."""
    teams = []
    for team in world.scenario.teams:
        group, first_break = team.group, len(breaks)
        breaks += [time * 1000 for pause in (team.shift.pauses if team.shift else ()) for time in pause]
        teams.append(
            TeamParameters(
                key=(team_stream(world.stream, team) / "patience").key,
                service=tabulate(group.service, durations),
                other_work=tabulate(group.other_work, durations),
                patience=tabulate(group.patience, durations) if group.arrivals else NO_PATIENCE_LIMIT,
                shift_length=team.shift.length * 1000 if team.shift else NEVER,
                first_break=first_break,
                last_break=len(breaks),
                first_band=rules.band_of(band_starts, group.from_label),
                last_band=rules.band_of(band_starts, group.to_label or NEVER) + 1,
                recurring=not team.one_time,
                is_staff=group.staff is not None,
            )
        )
    return teams


def _supply(scenario: Scenario, position: int) -> int:
    teams = [team for team in scenario.teams if team.can_come and team.group.may_give(position)]
    return NEVER if any(team.one_time for team in teams) else sum(team.headcount for team in teams)


def _latest_end(scenario: Scenario, policy: str) -> int:
    if scenario.duration:
        return milliseconds(scenario.duration) * (1 if scenario.is_batch else 2)
    newcomers = sum(team.group.arrivals.hourly for team in scenario.teams if team.one_time and team.group.arrivals)
    if newcomers and is_hopeless(scenario, policy):
        # Ten years of labels that move nothing would take long to simulate, and end the same way.
        visits = HOPELESS_VISITS_PER_TASK * (scenario.tasks.count or 0)
        return milliseconds(min(visits / newcomers * HOUR, LONGEST_BATCH)) + 1
    return milliseconds(LONGEST_BATCH)


def is_hopeless(scenario: Scenario, policy: str) -> bool:
    """Whether only `confidence` ends a task, while no label moves the log-odds."""
    dispatch = scenario.dispatch
    if policy == "uni" or scenario.has_budget or dispatch.agree or dispatch.max_labels:
        return False
    if any(load.decide_by for load in scenario.task_classes):
        return False
    return all(_tells_nothing(team.group) for team in scenario.teams if team.can_come)


def _tells_nothing(group: Group) -> bool:
    if group.assumed_accuracy is not None:
        return abs(2 * group.assumed_accuracy - 1) < rules.NO_GAIN
    rates = (group.sensitivity or group.accuracy, group.specificity or group.accuracy)
    fixed = [rate.value for rate in rates if isinstance(rate, Fixed)]
    return not group.gold and len(fixed) == 2 and abs(sum(fixed) - 1) < rules.NO_GAIN
