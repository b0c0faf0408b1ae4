"""Shares on time by the hour of the week in which tasks arrive, pooled over replications."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from crowdsim.analysis.estimates import Estimate, pooled_share
from crowdsim.errors import listed
from crowdsim.scenario.model import Scenario
from crowdsim.week import DAY_NAMES, HOUR

HOURS_A_WEEK = 168
ENOUGH_TASKS = 100  # to judge a part of the week by itself
WEEKDAYS, WEEKENDS, EVERY_DAY = (0, 1, 2, 3, 4), (5, 6), (0, 1, 2, 3, 4, 5, 6)


def hour_of_week(scenario: Scenario, moments: np.ndarray) -> np.ndarray:
    """Give the hour from Monday 00:00 in which each moment of a run, in milliseconds, falls."""
    return (moments + 1000 * scenario.starts) // (1000 * HOUR) % HOURS_A_WEEK


@dataclass(frozen=True)
class Part:
    """The same hours on some days of the week. Monday is day 0, and `end` is the first hour that is left out."""

    days: tuple[int, ...]
    start: int = 0
    end: int = 24

    @property
    def hours(self) -> list[int]:
        """Its hours of the week, from Monday 00:00."""
        return [24 * day + hour for day in self.days for hour in range(self.start, self.end)]

    @property
    def name(self) -> str:
        """'03:00 to 04:00 on weekdays', or 'all day on Sundays'."""
        usual = {WEEKDAYS: "on weekdays", WEEKENDS: "at weekends", EVERY_DAY: "every day"}
        days = usual.get(self.days) or "on " + listed(f"{DAY_NAMES[day]}s" for day in self.days)
        return f"{self.start:02}:00 to {self.end:02}:00 {days}" if self.end - self.start < 24 else f"all day {days}"


def as_parts(hours: Iterable[int]) -> list[Part]:
    """Join hours of the week into spans, and the days that have the same span into one part."""
    days_of: dict[tuple[int, int], list[int]] = {}
    for (day, _), pairs in groupby(enumerate(sorted(hours)), lambda pair: (pair[1] // 24, pair[1] - pair[0])):
        span = [hour % 24 for _, hour in pairs]
        days_of.setdefault((span[0], span[-1] + 1), []).append(day)
    return [Part(tuple(days), start, end) for (start, end), days in days_of.items()]


@dataclass(frozen=True)
class HourCounts:
    """Each table has a row for each replication, and a column for each hour of the week from Monday 00:00."""

    on_time: np.ndarray
    judged: np.ndarray  # the tasks that have this time target

    def tasks(self, hours: Iterable[int]) -> int:
        """Count the tasks that arrived in these hours, in all replications together."""
        return int(self.judged[:, list(hours)].sum())

    def share(self, hours: Iterable[int]) -> Estimate | None:
        """Estimate the share of those tasks that were on time. It is None if there were none."""
        columns = list(hours)
        return pooled_share(self.on_time[:, columns].sum(axis=1), self.judged[:, columns].sum(axis=1))

    def only(self, hours: Iterable[int]) -> "HourCounts":
        """Leave out the tasks that arrived at any other hour of the week."""
        kept = np.isin(np.arange(HOURS_A_WEEK), list(hours))
        return HourCounts(self.on_time * kept, self.judged * kept)

    def days(self) -> list[Part]:
        """List the days of the week on which tasks arrived."""
        return [part for day in EVERY_DAY if self.tasks((part := Part((day,))).hours)]

    def blocks(self, length: int, fails: Callable[[Estimate | None], bool]) -> list[Part]:
        """List the blocks of `length` hours from midnight in which tasks arrived, weekdays and weekends apart.

        Where either has too few tasks to judge, the two are pooled. A block that `fails` even on its few tasks stays
        apart, so that busy weekdays cannot hide an empty weekend.
        """
        blocks = []
        for start in range(0, 24, length):
            both = (Part(days, start, start + length) for days in (WEEKDAYS, WEEKENDS))
            apart = [part for part in both if self.tasks(part.hours)]
            is_thin = len(apart) == 2 and min(self.tasks(part.hours) for part in apart) < ENOUGH_TASKS
            if is_thin and not any(fails(self.share(part.hours)) for part in apart):
                blocks.append(Part(EVERY_DAY, start, start + length))
            else:
                blocks += apart
        return blocks
