"""The served tasks of a log, laid out person by person in order of time."""

import heapq
from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.work.log import NOBODY, Flags, Floats, Indices, WorkLog

FEW_UNNAMED = 0.05
"""Up to this share of the working time, work without a worker's name adds nobody to the rota."""


@dataclass(frozen=True, eq=False)
class Work:
    """People beyond the log's named ones are stand-ins, who do the tasks that name nobody."""

    row: Indices  # in the log
    person: Indices
    started: Floats
    ended: Floats  # at the latest, when this person began their next task
    is_timed: Flags  # its end is known, and is not the typical one put in its place
    is_named: Flags
    overlapping: float  # the share of tasks that were still open when their person began the next

    @property
    def service(self) -> Floats:
        return self.ended - self.started

    @property
    def people(self) -> int:
        return int(self.person.max()) + 1


def lay_out(log: WorkLog) -> Work:
    rows = np.flatnonzero(log.served)
    started, person = log.started[rows], log.worker[rows]
    is_timed = ~np.isnan(log.ended[rows])
    ended = np.where(is_timed, log.ended[rows], started + np.nanmedian(log.ended[rows] - started))
    unnamed = person == NOBODY
    if np.sum((ended - started)[unnamed]) > FEW_UNNAMED * np.sum(ended - started):
        person[unnamed] = len(log.workers) + _stand_ins(started[unnamed], ended[unnamed])

    order = np.lexsort((ended, started, person))
    rows, person, started, ended = rows[order], person[order], started[order], ended[order]
    has_next = np.append(np.diff(person) == 0, False) & (person != NOBODY)
    next_start = np.where(has_next, np.roll(started, -1), np.inf)
    # A minute's overlap comes of rounded times, and not of doing two things at once.
    overlapping = float(np.mean(ended - next_start > np.minimum(60, (ended - started) / 2)))
    return Work(rows, person, started, np.minimum(ended, next_start), is_timed[order], ~unnamed[order], overlapping)


def _stand_ins(started: Floats, ended: Floats) -> Indices:
    """Give each task to the free stand-in with the lowest number, so that the nth works only when n are at work."""
    person = np.empty(len(started), np.intp)
    free: list[int] = []
    busy: list[tuple[float, int]] = []
    order = np.lexsort((ended, started))
    for task, start, end in zip(order.tolist(), started[order].tolist(), ended[order].tolist(), strict=True):
        while busy and busy[0][0] <= start:
            heapq.heappush(free, heapq.heappop(busy)[1])
        person[task] = chosen = heapq.heappop(free) if free else len(busy)
        heapq.heappush(busy, (end, chosen))
    return person
