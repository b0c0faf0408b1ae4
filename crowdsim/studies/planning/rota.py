"""The teams whose `staff` count a plan can change, and the hours that their posts stand for."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from crowdsim.estimate.capacity import on_duty, passing_share
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.units import DAY, HOUR, MINUTE, WEEK

FULL_TIME = 40  # hours a week


def staffed_teams(scenario: Scenario) -> dict[str, Team]:
    """By the dotted key of their count."""
    return {staff_key(team): team for team in scenario.teams if team.group.arrivals is None}


def staff_key(team: Team) -> str:
    return f"predictors.{team.group_name}.{f'shifts.{team.shift_name}.' if team.shift else ''}staff"


def timeless_groups(scenario: Scenario, keys: Collection[str]) -> list[str]:
    """Name the groups whose posts these keys set, and where nothing limits how many labels one post can give."""
    chosen = (team for key, team in staffed_teams(scenario).items() if key in keys and team.headcount)
    groups = {team.group_name: team.group for team in chosen}
    return [name for name, one in groups.items() if not (one.service.mean or one.other_work.mean or one.capacity)]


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


def rota_of(plan: Scenario, today: Scenario) -> list[RotaLine]:
    """A line for each team, and if there are several, their total."""
    before = {key: team.headcount for key, team in staffed_teams(today).items()}
    lines = [
        RotaLine(key, team, before.get(key, 0), team.headcount, team.headcount * post_hours(team))
        for key, team in staffed_teams(plan).items()
    ]
    posts, hours = sum(line.posts for line in lines), sum(line.hours for line in lines)
    return [*lines, RotaLine("", None, sum(before.values()), posts, hours)] if len(lines) > 1 else lines


def posts_by_minute(scenario: Scenario) -> np.ndarray:
    """Count the posts on duty in each minute of the week, from Monday 00:00. Breaks and absence are left aside."""
    posts = np.zeros(WEEK // MINUTE, int)
    for team in staffed_teams(scenario).values():
        posts += team.headcount * on_duty(team)
    return posts
