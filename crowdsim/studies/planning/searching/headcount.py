"""How many people the demand asks for on each team: an estimate from averages, where a search starts."""

import math
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.targets import targets_of
from crowdsim.estimate.capacity import Capacity
from crowdsim.estimate.demand import Demand, Outlook, outlook
from crowdsim.scenario.classes import tasks_a_week
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.usage import NoEstimateError
from crowdsim.scenario.values.units import HOUR, WEEK, format_duration
from crowdsim.studies.planning.rota import post_hours, staff_key, staffed_teams

_BUSY = 0.85  # a queue needs slack
_SOME_LABELS = 3  # on a task, under a rule that sets no limit
_ENOUGH_PEOPLE = 10  # on each team, so that a small roster does not cap a task's labels in the estimate


class Headcount(NamedTuple):
    alone: int  # if the team's group gave every label that it may give
    likely: int  # if the groups shared the work as they do now


def headcounts(scenario: Scenario, policy: str) -> dict[str, Headcount]:
    """By the key of each team's count. Where groups cannot stand in for each other, today's count is the likeliest."""
    teams = staffed_teams(scenario)
    today = {key: team.headcount for key, team in teams.items()}
    seen = _outlook_with_enough_people(scenario, policy)
    if seen is None:
        return {key: Headcount(_most_needed(scenario, team), team.headcount) for key, team in teams.items()}
    (demand,) = seen.demands
    if demand.open_ended:
        return {key: Headcount(count, count) for key, count in today.items()}
    supply = dict.fromkeys(scenario.predictors, 0.0)
    for capacity, labels in seen.teams:
        team = capacity.team
        scale = 1 if team.group.arrivals else max(today[staff_key(team)], 0.5) / team.headcount
        supply[team.group_name] += min(labels * scale, 1e18)
    found = {}
    for name, group in scenario.predictors.items():
        own = [(capacity, labels) for capacity, labels in seen.teams if capacity.team.group_name == name]
        if group.arrivals:
            continue
        needed = _labels_open_to(name, scenario, demand)
        rivals = sum(supply[other] for other, peer in scenario.predictors.items() if peer.may_give(group.from_label))
        share = supply[name] / rivals if rivals else 1.0
        different = needed / seen.tasks  # nobody labels a task twice
        for (capacity, labels), part in zip(own, _shares_of_work(scenario, own), strict=True):
            posts = needed * part / labels * capacity.team.headcount if labels else 0.0
            alone, likely = max(posts, different), max(posts / _BUSY, different / len(own)) * share
            found[staff_key(capacity.team)] = Headcount(math.ceil(alone - 1e-9), math.ceil(likely - 1e-9))
    return found


def first_rotas(scenario: Scenario, counts: dict[str, Headcount]) -> list[dict[str, int]]:
    """The groups sharing the work as they do now, and then each group by itself.

    A search that moves a few posts at a time would take thousands of steps to find that one group is the best buy.
    """
    teams = staffed_teams(scenario)
    groups = dict.fromkeys(teams[key].group_name for key in counts)
    rotas = [{key: count.likely for key, count in counts.items()}]
    for name in groups if len(groups) > 1 else ():
        own = {key: math.ceil(count.alone / _BUSY) for key, count in counts.items() if teams[key].group_name == name}
        rotas.append(dict.fromkeys(counts, 0) | own)
    return rotas


def _outlook_with_enough_people(scenario: Scenario, policy: str) -> Outlook | None:
    has_skills = any(group.takes for group in scenario.predictors.values())
    if has_skills or scenario.has_steps or not scenario.tasks.has_demand:
        return None
    enough = {key: max(team.headcount, _ENOUGH_PEOPLE) for key, team in staffed_teams(scenario).items()}
    try:
        return outlook(load(scenario, enough | _window(scenario)), [policy])
    except NoEstimateError:
        return None


def _most_needed(scenario: Scenario, team: Team) -> int:
    """Reckon generously the posts on each shift, if the group gave every label open to it. It only sets a range."""
    span = scenario.duration or WEEK
    a_week = math.fsum(tasks_a_week(demand, scenario.duration, scenario.map) for demand in scenario.tasks.demands)
    work, most_labels = 0.0, 0
    for stage in scenario.stages:
        if team.group_name in stage.groups:
            kind, rules = stage.task_class, stage.task_class.dispatch
            tasks = a_week * kind.share + kind.backlog * WEEK / span
            labels = stage.step.labels if stage.step else rules.labels_per_task or rules.max_labels or _SOME_LABELS
            work += tasks * labels * (stage.service(team.group).mean + team.group.other_work.mean) / HOUR
            most_labels = max(most_labels, math.ceil(labels))
    hours = sum(post_hours(one) for one in scenario.teams if one.group_name == team.group_name)
    return max(math.ceil(work / hours / _BUSY), most_labels)


def _window(scenario: Scenario) -> dict[str, str]:
    """Work that comes all at once must be done within its target time, as if that were a deadline."""
    times = [
        target.limit if target.measure == "makespan" else target.within
        for target in targets_of(scenario)
        if target.task_class is None
    ]
    allowed = [time for time in (*times, scenario.tasks.decide_by) if time]
    return {"tasks.decide_by": format_duration(min(allowed))} if allowed and not scenario.tasks.arrivals else {}


def _labels_open_to(name: str, scenario: Scenario, demand: Demand) -> float:
    group = scenario.predictors[name]
    bands = [band.load.needed for band in demand.bands if name in band.groups]
    restricted = group.from_label > 1 or group.to_label
    return min(sum(bands), demand.load.needed) if restricted and bands else demand.load.needed


def _shares_of_work(scenario: Scenario, teams: list[tuple[Capacity, float]]) -> np.ndarray:
    """A stream's work goes to the shifts on duty as it comes. Other work is spread by what a post can do."""
    by_post = np.array([min(labels, 1e18) / capacity.team.headcount for capacity, labels in teams])
    spread = by_post / (by_post.sum() or 1)
    if not scenario.tasks.arrivals:
        return spread
    work = np.repeat(scenario.tasks.arrivals.week, 60)
    on_duty = np.array([capacity.by_minute > 0 for capacity, _ in teams])
    at_once = on_duty / np.maximum(on_duty.sum(axis=0), 1) @ work / work.sum()
    return at_once + (1 - at_once.sum()) * spread
