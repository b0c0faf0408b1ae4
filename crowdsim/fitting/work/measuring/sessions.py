"""When each person was at work, and how long they stayed away between tasks."""

from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.work.log import NOBODY, Flags, Floats, Indices, WorkLog
from crowdsim.fitting.work.measuring.queues import Queue
from crowdsim.fitting.work.measuring.work import Work
from crowdsim.week import DAY, HOUR, MINUTE

SHORTEST_ABSENCE, LONGEST_PAUSE = 30 * MINUTE, 6 * HOUR
_FEWEST_GAPS = 20


@dataclass(frozen=True, eq=False)
class Sessions:
    """Unbroken spells at work, and the gaps within them. In each gap the person was away for `least` to `most`."""

    person: Indices
    began: Floats
    ended: Floats
    gap_person: Indices
    least: Floats
    most: Floats


def find_sessions(log: WorkLog, work: Work, takes: Flags) -> Sessions:
    """`takes` says, for each person and class, whether they take it.

    Someone who is idle cannot be told from someone who is away, except while a task that they take is waiting.
    """
    known = work.person != NOBODY
    row, person, started, ended = (each[known] for each in (work.row, work.person, work.started, work.ended))
    has_waited = log.wait > _time_to_pick_up(log, work)
    last_wait, next_wait = np.empty(len(row)), np.empty(len(row))
    skills, skill_of = np.unique(takes, axis=0, return_inverse=True)
    for number, skill in enumerate(skills):
        queue, own = Queue(log, has_waited & skill[log.task_class]), skill_of.ravel()[person] == number
        last_wait[own], next_wait[own] = queue.last_wait(started[own]), queue.next_wait(ended[own])
    last_wait = np.where(has_waited[row], started, last_wait)

    # These describe the gap before each task.
    freed = np.where(np.diff(person, prepend=NOBODY) == 0, np.roll(ended, 1), -np.inf)
    gap = started - freed
    perhaps_idle = np.minimum(started - last_wait, gap)
    away = np.where(np.isfinite(gap), gap, 0) - np.where(np.isfinite(gap), perhaps_idle, 0)
    hour = (np.where(np.isfinite(freed), freed, 0) % DAY // HOUR).astype(int)
    is_short = gap < LONGEST_PAUSE
    longest = np.array([_longest_pause(gap[is_short & (hour == each)], gap[is_short]) for each in range(24)])
    continues = (gap <= longest[hour]) & (away <= _longest_pause(away[is_short], away[is_short]))

    # People are there before their first task and after their last, for about as long as they idle between tasks.
    idle = np.bincount(hour[continues], perhaps_idle[continues], 24) / np.maximum(
        np.bincount(hour[continues], None, 24), 1
    )
    first, last = ~continues, np.roll(~continues, -1)
    before = np.minimum(idle[(started[first] % DAY // HOUR).astype(int)], np.minimum(perhaps_idle, gap / 2)[first])
    after = np.minimum(next_wait - ended, np.roll(gap, -1) / 2)[last]
    after = np.minimum(idle[(started[last] % DAY // HOUR).astype(int)], after)
    # A task in hand is finished after the end of a shift, so on average half of the last one is overtime.
    leaves = (started[last] + ended[last]) / 2 + after

    measured = continues & work.is_named[known] & np.roll(work.is_timed[known], 1)
    return Sessions(person[first], started[first] - before, leaves, person[measured], away[measured], gap[measured])


def _time_to_pick_up(log: WorkLog, work: Work) -> float:
    """Where even the quickest tasks wait a little, as a telephone rings, that much is no sign of a queue."""
    return float(min(2 * np.quantile(log.wait[log.served], 0.1), 0.1 * work.service.mean()))


def _longest_pause(gaps: Floats, all_gaps: Floats) -> float:
    """A longer gap ends a session. An exponential gap passes three times its 90th percentile once in a thousand."""
    gaps = gaps if len(gaps) >= _FEWEST_GAPS else all_gaps
    usual = np.quantile(gaps, 0.9) if len(gaps) else 0
    return float(np.clip(3 * usual, SHORTEST_ABSENCE, LONGEST_PAUSE))
