"""The teams whose `staff` count a plan can change, and the hours that their posts stand for."""

import math
from collections.abc import Collection
from typing import NamedTuple

from crowdsim.estimate.capacity import passing_share
from crowdsim.estimate.span import periods
from crowdsim.scenario.classes import Stage
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.values.units import DAY, HOUR, WEEK

FULL_TIME = 40  # hours a week


def staffed_teams(scenario: Scenario) -> dict[str, Team]:
    """By the dotted key of their count."""
    return {staff_key(team): team for team in scenario.teams if team.group.arrivals is None}


def staff_key(team: Team) -> str:
    return f"predictors.{team.group_name}.{f'shifts.{team.shift_name}.' if team.shift else ''}staff"


def shifts_key(group: str) -> str:
    return f"predictors.{group}.shifts"


def is_shifts_key(scenario: Scenario, key: str) -> bool:
    """Whether the key holds all the shifts of a group, as in a plan that chose them."""
    return key in map(shifts_key, scenario.predictors)


def timeless_groups(scenario: Scenario, keys: Collection[str]) -> list[str]:
    """Name the groups whose posts these keys set, and where nothing limits how many labels one post can give."""
    chosen = (
        team
        for key, team in staffed_teams(scenario).items()
        if team.headcount and (key in keys or shifts_key(team.group_name) in keys)
    )
    groups = {team.group_name: team.group for team in chosen}
    timed = {name for stage in scenario.stages for name in stage.groups if _takes_time(scenario, stage, name)}
    return [name for name, one in groups.items() if not (name in timed or one.other_work.mean or one.capacity)]


def _takes_time(scenario: Scenario, stage: Stage, group: str) -> bool:
    return stage.service(scenario.predictors[group]).mean > 0


def post_hours(team: Team) -> float:
    """A week, as rostered."""
    return team.shift.hours_a_week if team.shift else WEEK / HOUR


def measured_hours(scenario: Scenario, team: Team) -> float:
    """One post's rostered hours in the measured part of a run, scaled to a week. A batch has no such span."""
    if scenario.is_batch or not team.shift:
        return post_hours(team)
    since, until = scenario.starts + scenario.warmup, scenario.starts + (scenario.duration or 0)
    days = range(int(since // DAY) - 1, math.ceil(until / DAY))
    starts = (day * DAY + team.shift.start for day in days if day % 7 in team.shift.days)
    seconds = sum(max(0, min(start + team.shift.length, until) - max(start, since)) for start in starts)
    return seconds / HOUR / periods(scenario)


def paid_post_hours(scenario: Scenario, team: Team) -> float:
    """What one post is expected to add to the paid hours of a week."""
    return measured_hours(scenario, team) * (1 - team.group.absence) * passing_share(team.group)


class RotaLine(NamedTuple):
    key: str
    team: Team | None  # None for the total
    today: int
    posts: int
    hours: float  # a week

    @property
    def full_time(self) -> float:
        return self.hours / FULL_TIME


def rota_of(plan: Scenario, today: Scenario, left_out: Collection[str] = ()) -> list[RotaLine]:
    """A line for each team but those of the groups `left_out`, and if there are several, their total."""
    before = {key: team.headcount for key, team in staffed_teams(today).items() if team.group_name not in left_out}
    lines = [
        RotaLine(key, team, before.get(key, 0), team.headcount, team.headcount * post_hours(team))
        for key, team in staffed_teams(plan).items()
        if team.group_name not in left_out
    ]
    posts, hours = sum(line.posts for line in lines), sum(line.hours for line in lines)
    return [*lines, RotaLine("", None, sum(before.values()), posts, hours)] if len(lines) > 1 else lines
