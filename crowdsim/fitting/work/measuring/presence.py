"""How many people were at work in each half hour of the week, on average."""

import numpy as np

from crowdsim.fitting.work.log import Floats, WorkLog
from crowdsim.tables.arrivals import hour_of_week
from crowdsim.week import DAY, HOUR

SLOT = HOUR // 2
SLOTS_A_DAY = DAY // SLOT


def mean_present(log: WorkLog, began: Floats, ended: Floats) -> Floats:
    """Average the number of these spells that are under way, by weekday from Monday and by half hour.

    A half hour that the log never covers is like the same half hour of its other days.
    """
    midnights = log.dates.astype(float) * DAY
    edges = midnights[:, None] + SLOT * np.arange(SLOTS_A_DAY + 1)
    origin = midnights[0]
    present = np.diff(_time_since(began - origin, edges - origin) - _time_since(ended - origin, edges - origin)) / SLOT
    covered = (edges[:, 1:] > log.arrived[0]) & (edges[:, :-1] <= log.arrived[-1])
    on_weekday = (hour_of_week(midnights) // 24 == np.arange(7)[:, None]).astype(float)
    total, times = on_weekday @ (present * covered), on_weekday @ covered
    any_day = total.sum(axis=0) / np.maximum(times.sum(axis=0), 1)
    return np.where(times > 0, total / np.maximum(times, 1), any_day)


def _time_since(events: Floats, moments: Floats) -> Floats:
    """For each moment, add up the time that has passed since each earlier event."""
    events = np.sort(events)
    earlier = np.searchsorted(events, moments)
    return earlier * moments - np.append(0, np.cumsum(events))[earlier]
