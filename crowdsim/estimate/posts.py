"""The posts on duty in each minute of the week, from Monday 00:00. Breaks and absence are left aside."""

from collections.abc import Iterator

import numpy as np

from crowdsim.estimate.capacity import on_duty
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import DAY, HOUR, MINUTE, WEEK, format_clock
from crowdsim.week import DAY_NAMES


def posts_by_minute(scenario: Scenario, task_class: str | None = None) -> np.ndarray:
    """Count all the posts, or those that may take one class."""
    able = (name for name, group in scenario.predictors.items() if task_class is None or group.skill(task_class))
    return np.sum([posts_of_group(scenario, name) for name in able], axis=0)


def posts_of_group(scenario: Scenario, name: str) -> np.ndarray:
    """Count one group's posts. Walk-ins have none."""
    teams = (team for team in scenario.teams if team.group_name == name and team.group.arrivals is None)
    return sum((team.headcount * on_duty(team) for team in teams), np.zeros(WEEK // MINUTE, int))


def least_posts(today: Scenario, name: str) -> np.ndarray:
    """Give the posts that a group's `at_least` asks for: when its shifts cover today, or else always."""
    group = today.predictors[name]
    staffed = posts_of_group(today, name) > 0 if group.shifts else np.ones(WEEK // MINUTE, bool)
    return (group.at_least or 0) * staffed


def on_too_few_posts(scenario: Scenario) -> Iterator[str]:
    """Give a sentence for each group whose rota breaks its own `at_least`."""
    for name, group in scenario.predictors.items():
        if not group.at_least or group.awaits_shifts:
            continue
        posts = posts_of_group(scenario, name)
        short = np.flatnonzero(posts < least_posts(scenario, name))
        if len(short):
            worst = int(short[posts[short].argmin()])
            day, time = divmod(worst * MINUTE, DAY)
            yield (
                f"The rota of {name} falls below its minimum of {group.at_least:,} on duty for "
                f"{len(short) * MINUTE / HOUR:.3g} of the week's 168 hours. "
                f"On {DAY_NAMES[day]} at {format_clock(time)} it has {posts[worst]:,}."
            )
