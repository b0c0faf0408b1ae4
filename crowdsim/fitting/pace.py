"""How fast people work, how long they stay and when they come."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdsim.analysis.estimates import Estimate, student
from crowdsim.fitting.recorded import Export, Indices, Times
from crowdsim.scenario.values.units import HOUR, MINUTE
from crowdsim.tables.arrivals import weekly_from_times

PAUSE = 30 * MINUTE
"""A person who is idle for longer has ended their visit."""


@dataclass(frozen=True)
class Service:
    """The time that one label takes, in seconds."""

    elapsed: Estimate  # the mean from start to submission
    mean: float  # this and the rest leave out time in which a task was held while the person worked on another
    sd: float
    median: float
    labels: int

    @property
    def overlaps(self) -> bool:
        return self.elapsed.mean > 1.05 * self.mean


@dataclass(frozen=True)
class Visits:
    count: int
    per_hour: float
    labels_each: float
    seconds_each: float
    between_labels: float  # the mean time from the end of one label to the start of the next


class Pace:
    """The timed labels, each with its visit. `service` and `visits` describe everyone."""

    def __init__(self, times: Times, worker: Indices) -> None:
        labels = pd.DataFrame({"worker": worker, **vars(times)}).sort_values(["worker", "began"], ignore_index=True)
        idle = labels.began - labels.groupby("worker").ended.cummax().groupby(labels.worker).shift()
        opens = labels.began.notna() & ~(idle <= PAUSE)
        self._labels = labels.assign(opens=opens, idle=idle.where(~opens, 0).clip(lower=0))
        self.hours = float(np.nan_to_num(labels.ended.max() - labels.began.min())) / HOUR
        self.first_clock = float(labels.clock.min())
        self.pattern = weekly_from_times(labels.clock[opens].to_numpy())
        everyone = np.unique(worker)
        self.service, self.visits = self.service_of(everyone), self.visits_of(everyone)

    def _of(self, people: Indices) -> pd.DataFrame:
        return self._labels[self._labels.worker.isin(people)]

    def service_of(self, people: Indices) -> Service | None:
        labels = self._of(people).dropna(subset="service")
        if not labels.service.sum() > 0:
            return None
        # The labels of a page share one measurement, so pages are the units: these terms average to the mean per label.
        mean = labels.elapsed.mean()
        page = labels.began.fillna(-labels.index.to_series())
        pages = (labels.elapsed - mean).groupby([labels.worker, page]).sum()
        elapsed = student(mean + pages.to_numpy() * len(pages) / len(labels))
        assert elapsed is not None
        worked = labels.service
        return Service(
            elapsed.within(0), float(worked.mean()), float(worked.std(ddof=0)), float(worked.median()), len(labels)
        )

    def visits_of(self, people: Indices) -> Visits | None:
        labels = self._of(people)
        timed, count = labels.dropna(subset="began"), int(labels.opens.sum())
        if not count or self.hours * HOUR < MINUTE:
            return None
        # Labels without a time were given too, in visits like the others.
        per_hour = count / self.hours * len(labels) / len(timed)
        followed = timed.began < timed.groupby(timed.opens.cumsum()).began.transform("max")
        between = float(timed.idle.sum() / max(followed.sum(), 1))
        return Visits(count, per_hour, len(timed) / count, (timed.service.sum() + timed.idle.sum()) / count, between)


def pace_of(export: Export) -> Pace | None:
    """There is none for a file without times."""
    return Pace(export.times, export.labels.worker) if export.times else None
