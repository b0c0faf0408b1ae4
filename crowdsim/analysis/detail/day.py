"""One day of one run, cut out of its records to be played back."""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.measuring.pay import team_of
from crowdsim.engines.records import Records
from crowdsim.errors import InputError, Problem
from crowdsim.scenario.values.units import DAY, WEEK
from crowdsim.week import DAY_NAMES

MOST_ROWS = 6000  # of tasks, labels, visits and duties together, which keeps a page's player under 300 kB
_MOST_WAITING = 1500  # of the tasks that nobody touches in the span; the rest are only counted


@dataclass(frozen=True)
class Day:
    """Places in the records of all that shows between two times, in milliseconds from time zero."""

    records: Records
    start: int
    end: int
    is_cut_short: bool  # because the whole day has too many rows
    tasks: np.ndarray
    untouched: np.ndarray  # for each class, the further tasks that wait throughout
    assignments: np.ndarray  # those under way at some time in the span
    visits: np.ndarray
    duties: np.ndarray

    @property
    def rows(self) -> int:
        return len(self.tasks) + len(self.assignments) + len(self.visits) + len(self.duties)

    @property
    def people(self) -> np.ndarray:
        """Those who are present at some time."""
        records = self.records
        own = records.visits["person"][self.visits], records.assignments["predictor"][self.assignments]
        return np.union1d(*own)

    @property
    def teams(self) -> np.ndarray:
        """Of each of `people`."""
        return team_of(self.records, self.people)

    def before(self) -> tuple[np.ndarray, np.ndarray]:
        """Give each task's log-odds, and the labels that it has, as the span begins."""
        rows, outcomes = self.records.assignments, self.records.outcomes
        later = rows[rows["used"] & (rows["end"] >= self.start)]
        steps, labels = (np.bincount(later["task"], weights, len(outcomes)) for weights in (later["step"], None))
        return (outcomes["log_odds"] - steps)[self.tasks], (outcomes["labels"] - labels)[self.tasks]

    def sites_at(self, people: np.ndarray, times: np.ndarray) -> list[int]:
        """Find where each of these people stands at their time: at the last task since they came, or else at base."""
        records, scenario = self.records, self.records.scenario
        assert scenario.map
        bases = [scenario.map.number_of(team.group.base) for team in scenario.teams]
        stays = records.visits[self.visits]
        rows = records.assignments[records.assignments["start"] >= stays["start"].min(initial=self.start)]
        rows = rows[rows["start"] < self.end]
        by_person = {person: rows[rows["predictor"] == person] for person in np.unique(people)}
        sites = []
        for person, team, time in zip(people, team_of(records, people), times, strict=True):
            came = stays["start"][(stays["person"] == person) & (stays["start"] <= time)].max(initial=0)
            own = by_person[person]
            last = np.searchsorted(own["start"], time) - 1
            has_moved = last >= 0 and own["start"][last] >= came
            sites.append(int(records.tasks["site"][own["task"][last]]) if has_moved else bases[team])
        return sites


def day_of(records: Records, weekday: int | None = None) -> Day:
    """Cut out the first measured day, or the first that falls on this weekday. A batch is shown from its start."""
    start, end = _span(records, weekday)
    day = _cut(records, start, end, False)
    while day.rows > MOST_ROWS and day.end - day.start > 1:
        day = _cut(records, start, start + (day.end - start) * 2 // 3, True)
    return day


def _span(records: Records, weekday: int | None) -> tuple[int, int]:
    scenario = records.scenario
    if scenario.is_batch:
        return 0, max(1000, min(records.end, 1000 * DAY))
    first, duration = scenario.starts + int(scenario.warmup), scenario.starts + int(scenario.duration or 0)
    midnights = range(first // DAY * DAY, min(duration, first + WEEK + DAY), DAY)
    spans = [
        (1000 * (max(midnight, first) - scenario.starts), 1000 * (min(midnight + DAY, duration) - scenario.starts))
        for midnight in midnights
        if weekday in (None, midnight // DAY % 7)
    ]
    if not spans:
        cause = f"The measured time has no {DAY_NAMES[(weekday or 0) % 7]}."
        raise InputError(Problem(cause, "Choose another day, or a longer `duration`.", key="weekday"))
    ends = records.assignments["end"]
    return max(spans, key=lambda span: (np.any((ends > span[0]) & (ends < span[1])), span[1] - span[0]))


def _cut(records: Records, start: int, end: int, is_cut_short: bool) -> Day:
    def during(begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return np.flatnonzero((begins < end) & (ends >= start))

    rows, arrived, closed = records.assignments, records.tasks["arrived"], records.outcomes["closed"]
    assignments = during(rows["start"], rows["end"])
    tasks = np.union1d(during(arrived, closed), rows["task"][assignments])
    is_idle = (arrived[tasks] <= start) & (closed[tasks] >= end) & ~np.isin(tasks, rows["task"][assignments])
    counted = tasks[is_idle][_MOST_WAITING:]
    visits = during(records.visits["start"], records.departures)
    return Day(
        records,
        start,
        end,
        is_cut_short,
        tasks=np.setdiff1d(tasks, counted),
        untouched=np.bincount(records.tasks["task_class"][counted], minlength=len(records.scenario.task_classes)),
        assignments=assignments,
        visits=visits[records.departures[visits] > records.visits["start"][visits]],
        duties=during(records.duties["start"], records.duties["end"]),
    )
