"""Rows that cannot be used, or whose times are impossible. Each is counted under the first reason that applies."""

from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.work.log import Flags
from crowdsim.fitting.work.reading.columns import Roles
from crowdsim.fitting.work.reading.outcomes import Outcomes
from crowdsim.fitting.work.reading.times import Times
from crowdsim.week import HOUR

_LEFT_OPEN_AFTER = 2 * HOUR
_TIMES_THE_LONG_ONES = 20


@dataclass
class Tally:
    """The rows that are set aside, by reason."""

    rows: Flags
    reasons: dict[str, int]

    def add(self, reason: str, rows: Flags) -> None:
        if count := int(np.sum(rows & ~self.rows)):
            self.reasons[reason] = count
            self.rows = self.rows | rows


def repeats(roles: Roles, times: Times) -> Flags:
    """Which rows say again what an earlier one does. Without a task's name or a worker, two tasks may look alike."""
    names = [roles[role].codes for role in ("task", "worker", "class") if role in roles]
    keys: list[np.ndarray] = [*names, *(np.nan_to_num(each) for each in (times.arrived, times.started, times.ended))]
    order = np.lexsort(keys)
    repeated = np.zeros(len(order), bool)
    repeated[order[1:]] = np.all([np.diff(key[order]) == 0 for key in keys], axis=0)
    if "task" in roles:
        return repeated
    return repeated & (times.ended > times.started) & ("worker" in roles and roles["worker"].where(bool))


def possible_times(times: Times, outcomes: Outcomes, left_out: Flags) -> tuple[Times, dict[str, int]]:
    """Blank the times that cannot be true, and count their rows. Such a task did arrive, so it stays as demand."""
    arrived, abandoned = times.arrived, outcomes.abandoned
    started = np.where(abandoned, np.nan, times.started)
    ended = np.where(
        abandoned, np.fmin(times.ended, np.where(times.started > arrived, times.started, np.nan)), times.ended
    )
    tally = Tally(left_out, {})

    tally.add("a start before the arrival", started < arrived)
    tally.add("an end before the start", ended < started)
    tally.add("an end before the arrival", ended < arrived)
    tally.add("served, but with no start", outcomes.said_served & np.isnan(started))
    tally.add("abandoned, but with no time of leaving", abandoned & np.isnan(ended))
    tally.add("not yet begun", ~abandoned & np.isnan(started))
    started[tally.rows] = ended[tally.rows] = np.nan

    service = ended - started
    tally.add("no end", ~abandoned & np.isnan(ended))
    if not np.isnan(service).all():
        longest = max(_LEFT_OPEN_AFTER, _TIMES_THE_LONG_ONES * np.nanquantile(service, 0.9))
        tally.add(f"over {longest / HOUR:,.0f} hours long, as if left open", service > longest)
    ended[tally.rows] = np.nan
    return Times(arrived, started, ended), tally.reasons
