"""Which classes of task go before others."""

import numpy as np

from crowdsim.fitting.work.log import NOBODY, Flags, WorkLog
from crowdsim.fitting.work.measuring.queues import Queue
from crowdsim.fitting.work.measuring.work import Work

_FEWEST_EXPECTED = 8
_SELDOM = 0.25


def find_priorities(log: WorkLog, work: Work, takes: Flags) -> list[int]:
    """Give each class its priority, from 1. `takes` says, for each person and class, whether they take it."""
    before = _goes_before(log, work, takes)
    levels = np.ones(len(log.classes), int)
    for _ in log.classes:
        levels = 1 + np.max(before * levels[:, None], axis=0)
    # A class that never had to compete shares the line of the largest that did.
    competed = before.any(axis=0) | before.any(axis=1)
    levels[~competed] = levels[np.argmax(competed)]
    return (np.unique(levels, return_inverse=True)[1] + 1).tolist()


def out_of_turn(log: WorkLog) -> float:
    """Give the share of served tasks that were begun while an older task of their class was still waiting."""
    jumped = 0
    for one in range(len(log.classes)):
        own = log.task_class == one
        jumped += int(np.sum(Queue(log, own).oldest(log.started[own & log.served]) < log.arrived[own & log.served]))
    return jumped / int(log.served.sum())


def _goes_before(log: WorkLog, work: Work, takes: Flags) -> Flags:
    """Say for each pair of classes whether the first goes before the second.

    A contest is a start at which both were waiting, the second for longer, by someone who takes both. In order of
    arrival the second wins every contest, and in random order about its share of the tasks. It must win far fewer.
    """
    count, known = len(log.classes), work.person != NOBODY
    rows, person = work.row[known], work.person[known]
    chosen, moments = log.task_class[rows], log.started[rows]
    sizes = np.maximum(np.bincount(log.task_class, minlength=count), 1)
    oldest = [Queue(log, log.task_class == one).oldest(moments) for one in range(count)]
    for one in range(count):
        oldest[one] = np.where(chosen == one, np.minimum(oldest[one], log.arrived[rows]), oldest[one])

    before = np.zeros((count, count), bool)
    for first, second in zip(*np.nonzero(~np.eye(count, dtype=bool)), strict=True):
        takes_both = (takes[:, first] & takes[:, second])[person]
        is_contest = takes_both & (oldest[second] < oldest[first]) & np.isfinite(oldest[first])
        wins = np.bincount(chosen[is_contest], minlength=count)
        by_chance = (wins[first] + wins[second]) * sizes[second] / (sizes[first] + sizes[second])
        before[first, second] = by_chance >= _FEWEST_EXPECTED and wins[second] < _SELDOM * by_chance
    return before
