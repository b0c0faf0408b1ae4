"""The posts that a group must fill in a week."""

import math
from collections import Counter
from typing import NamedTuple

from crowdsim.scenario.model import Group
from crowdsim.scenario.values.units import DAY, HOUR

SATURDAY, SUNDAY = 5, 6
_NIGHT_BEGINS, _NIGHT_LASTS, _LEAST_OF_A_NIGHT = 23 * HOUR, 7 * HOUR, 3 * HOUR


class Duty(NamedTuple):
    """A shift as the person who works it sees it. Times are in seconds."""

    name: str
    start: int
    length: int

    @property
    def end(self) -> int:
        """From the midnight before its start, so perhaps beyond a day."""
        return self.start + self.length

    @property
    def is_night(self) -> bool:
        nights = (_NIGHT_BEGINS + day * DAY for day in (-1, 0, 1))
        overlaps = (min(self.end, begins + _NIGHT_LASTS) - max(self.start, begins) for begins in nights)
        return sum(max(overlap, 0) for overlap in overlaps) >= _LEAST_OF_A_NIGHT

    @property
    def starts_before_noon(self) -> bool:
        return self.start < DAY / 2


Posts = list[Counter[Duty]]
"""For each weekday from Monday, the posts on the shifts that start on it."""

Days = list[Duty | None]
"""A rolling roster read line after line from a Monday, with None for a day off. After its last day comes its first."""


def posts_of(group: Group) -> Posts:
    shifts = {Duty(name, one.start, one.length): one for name, one in (group.shifts or {}).items() if one.staff}
    return [Counter({duty: one.staff for duty, one in shifts.items() if day in one.days}) for day in range(7)]


def lines_for_hours(posts: Posts, hours: float) -> int:
    """The fewest lines that hold the posts' hours, at so many a line."""
    seconds = sum(duty.length * count for day in posts for duty, count in day.items())
    return math.ceil(seconds / HOUR / hours - 1e-9)
