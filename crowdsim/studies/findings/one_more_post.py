"""Who is short? Where a time target is missed, the teams that take its work are each tried with one more post."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate, student
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import ON_TIME, Judgement, Target, judge, target_values
from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario, Team

_MOST_TEAMS = 6  # get all the replications; of more, the first few runs pick those
_FIRST_RUNS = 4


@dataclass(frozen=True)
class ExtraPost:
    """What one more post on a team would bring."""

    team: Team
    judgements: dict[str, Judgement]  # of the time targets
    overloaded: bool
    load: float
    helps: bool  # clearly, with the shortage's target
    cost: Estimate | None  # the extra pay for a week, or for the batch


@dataclass(frozen=True)
class Shortage:
    policy: str
    today: Judgement  # of the worst time target that a post helps, or else of the worst
    posts: list[ExtraPost]  # the most helpful first
    unhelped: list[Judgement]  # time targets that are short, fare as badly or worse, and that no post helps
    teams_tried: int  # of which only the most helpful are among `posts`

    @property
    def best(self) -> ExtraPost | None:
        """The post that helps most, unless even that makes no clear difference."""
        return self.posts[0] if self.posts[0].helps else None

    def outcome(self, post: ExtraPost) -> Judgement:
        return post.judgements[self.today.target.name]

    def summary(self) -> dict[str, Any]:
        """Return its keys in summary.json."""
        posts = [
            {"group": post.team.group_name, "shift": post.team.shift_name, "estimate": self.outcome(post).estimate}
            | {"verdict": self.outcome(post).verdict, "helps": post.helps, "cost": post.cost}
            for post in self.posts
        ]
        return {"policy": self.policy, "target": self.today.target.name, "posts": posts}


class _Tried(NamedTuple):
    """The scenario with one more post on a team, and its runs."""

    team: Team
    scenario: Scenario
    sample: Sample


def find_shortage(scenario: Scenario, policy: str | Policy, sample: Sample, compute: Compute) -> Shortage | None:
    """Try the posts under one policy, which gave this sample. Return None if there is no time target or no post."""
    timed = _on_time(judge(scenario, sample)).values()
    worst_first = sorted(timed, key=lambda one: (one.verdict != "missed", -one.strain))
    late = list(filter(_is_short, worst_first)) or worst_first[:1]
    teams = candidates = _teams_that_take(scenario, late)
    if not teams:
        return None
    name = policy_name(policy)

    def simulated(teams: Sequence[Team], runs: int) -> list[_Tried]:
        larger = [load(scenario, {str(team.staff_key): team.headcount + 1}) for team in teams]
        found = replicate([Order(one, [policy], range(runs)) for one in larger], compute)
        return [_Tried(team, one, samples[name]) for team, one, samples in zip(teams, larger, found, strict=True)]

    if len(teams) > _MOST_TEAMS and len(sample) > _FIRST_RUNS:
        teams = [one.team for one in _ranked(simulated(teams, _FIRST_RUNS), late[0])[:_MOST_TEAMS]]
    tried = simulated(teams, len(sample))
    unhelped = list(takewhile(lambda one: not any(_helps(scenario, own.sample, sample, one) for own in tried), late))
    today = next((one for one in late if one not in unhelped), late[0])
    posts = [
        ExtraPost(
            team,
            judgements=_on_time(judge(larger, own)),
            overloaded=own.overloaded,
            load=own.load,
            helps=_helps(scenario, own, sample, today),
            cost=amount_change(scenario, own, sample, "cost"),
        )
        for team, larger, own in _ranked(tried, today)
    ]
    return Shortage(name, today, posts, list(filter(_is_short, unhelped)), len(candidates))


def _teams_that_take(scenario: Scenario, late: Sequence[Judgement]) -> list[Team]:
    """List the teams with posts that may take a late class, or all of them if the worst target is about no class."""
    teams = [team for team in scenario.teams if team.staff_key]
    if late and late[0].target.task_class is None:
        return teams
    classes = {one.target.task_class for one in late} - {None}
    return [team for team in teams if any(team.group.skill(name) for name in classes)]


def _ranked(tried: Sequence[_Tried], today: Judgement) -> list[_Tried]:
    return sorted(tried, key=lambda one: _shortfall(one.scenario, one.sample, today.target))


def falls_short(judgements: Mapping[str, Judgement]) -> bool:
    """Tell whether a time target is missed, or unclear with its mean on the wrong side."""
    return any(map(_is_short, _on_time(judgements).values()))


def _is_short(judgement: Judgement) -> bool:
    return judgement.verdict == "missed" or judgement.excess > 0


def _on_time(judgements: Mapping[str, Judgement]) -> dict[str, Judgement]:
    return {name: one for name, one in judgements.items() if one.target.measure in (*ON_TIME, "found")}


def _shortfall(scenario: Scenario, sample: Sample, worst: Target) -> tuple[float, ...]:
    """Order posts: first out of overload, then nearest to all time targets, then best on the one that fares worst."""
    overload = 1 + (sample.load if math.isfinite(sample.load) else 0) if sample.overloaded else 0
    excess = sum(one.excess for one in _on_time(judge(scenario, sample)).values())
    figure = student(target_values(scenario, sample, worst))
    return overload, excess, (figure.mean if figure else 0) * (-1 if worst.at_least else 1)


def _helps(scenario: Scenario, larger: Sample, sample: Sample, today: Judgement) -> bool:
    if sample.overloaded and (not larger.overloaded or larger.load < sample.load - 0.005):
        return True
    target = today.target
    gain = student(target_values(scenario, larger, target) - target_values(scenario, sample, target))
    return bool(gain and gain.excludes_zero and (gain.mean > 0) == target.at_least)
