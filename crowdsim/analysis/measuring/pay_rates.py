"""What an hour of a team's time costs, at each time of the week."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from crowdsim.scenario.keys.employment import Extra
from crowdsim.scenario.model import Team
from crowdsim.scenario.values.units import DAY, HOUR, WEEK


def extra_pay(team: Team, starts: ArrayLike, ends: ArrayLike) -> np.ndarray:
    """What `cost.extra` adds to one person's pay for each of these spells, given in seconds from a Monday 00:00."""
    times, added = _added_hours(team.extra)

    def since_monday(time: ArrayLike) -> np.ndarray:
        weeks, rest = np.divmod(time, WEEK)
        return weeks * added[-1] + np.interp(rest, times, added)

    return (since_monday(ends) - since_monday(starts)) * team.per_hour


def mean_rate(team: Team) -> float:
    """The pay for an hour of one post, on average over the hours that it works in a week."""
    if team.shift:
        starts, length = np.array(team.shift.days) * DAY + team.shift.start, team.shift.length
    else:
        starts, length = np.array([0]), WEEK
    return team.per_hour + float(extra_pay(team, starts, starts + length).mean()) * HOUR / length


@lru_cache(maxsize=64)
def _added_hours(extras: tuple[Extra, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The times of the week at which the rate changes, and the hours' worth of extra pay from Monday up to each."""
    spells = [(start, length, extra.times) for extra in extras for start, length in extra.spells]
    times = np.unique([0, WEEK, *(edge % WEEK for start, length, _ in spells for edge in (start, start + length))])
    highest = np.ones(len(times) - 1)
    for start, length, multiple in spells:
        during = (times[:-1] - start) % WEEK < length
        highest[during] = np.maximum(highest[during], multiple)
    return times, np.concatenate(([0], np.cumsum((highest - 1) * np.diff(times) / HOUR)))
