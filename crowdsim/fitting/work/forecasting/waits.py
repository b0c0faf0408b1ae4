"""The four figures by which waits are judged, worked out in the same way for real tasks and simulated ones."""

import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.estimates import Estimate, student
from crowdsim.analysis.measuring.measures import first_measured
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET
from crowdsim.execution.compute import Compute
from crowdsim.execution.engine_choice import foresee
from crowdsim.execution.replicate import record
from crowdsim.fitting.work.log import Flags, Floats, Indices, WorkLog
from crowdsim.scenario.model import Scenario
from crowdsim.week import DAY, HOUR
from crowdsim.world.tasks import expected_tasks

_TASKS_IN_ALL_RUNS = 500_000
_BATCHES = 10


class Figures(NamedTuple):
    """They have the names and meanings of a run's measures. One with nothing to go by is NaN."""

    wait_mean: float
    started_on_time: float
    wait_p90: float
    abandoned: float


NO_FIGURES = Figures(*[math.nan] * 4)


@dataclass(frozen=True, eq=False)
class Waits:
    """How some tasks fared. The wait is NaN for an abandoned task that does not say when it left."""

    arrived: Floats  # seconds since some midnight
    wait: Floats
    served: Flags
    abandoned: Flags
    task_class: Indices

    @classmethod
    def of_log(cls, log: WorkLog) -> "Waits":
        return cls(log.arrived, log.wait, log.served, log.abandoned, log.task_class).take(log.served | log.abandoned)

    def __len__(self) -> int:
        return len(self.wait)

    def take(self, rows: Flags | Indices) -> "Waits":
        return Waits(*(getattr(self, field.name)[rows] for field in fields(self)))

    def in_hour(self, hour: int) -> "Waits":
        """Those that arrived in this hour of the day."""
        return self.take(np.flatnonzero(self._hours == hour))

    @cached_property
    def _hours(self) -> Indices:
        return self.arrived.astype(np.intp) % DAY // HOUR

    def of_class(self, task_class: int) -> "Waits":
        return self.take(self.task_class == task_class)

    def recorded_as(self, real: "Waits") -> "Waits":
        """Forget how long abandoned tasks waited if the real log mostly does not say, so that like meets like."""
        if np.isnan(real.wait).sum() <= real.abandoned.sum() / 2:
            return self
        return replace(self, wait=np.where(self.abandoned, np.nan, self.wait))

    def figures(self, within: float) -> Figures:
        known = self.wait[~np.isnan(self.wait)]
        if not len(known):
            return NO_FIGURES
        on_time = self.served & (self.wait <= within)
        return Figures(*map(float, (known.mean(), on_time.mean(), np.percentile(known, 90), self.abandoned.mean())))

    def estimates(self, within: float) -> list[Estimate]:
        """Give each figure a 95% interval by batch means, since one task's wait says much about the next one's."""
        batches = [self.take(rows).figures(within) for rows in np.array_split(np.arange(len(self)), _BATCHES)]
        found = []
        for value, by_batch in zip(self.figures(within), zip(*batches, strict=True), strict=True):
            spread = student(by_batch)
            half = spread.high - spread.mean if spread and spread.high is not None else math.inf
            found.append(Estimate(value, max(value - half, 0), value + half))
        return found


def simulated_waits(scenario: Scenario, compute: Compute) -> Waits:
    """Pool the measured tasks of the scenario's own replications, or of as many as give enough."""
    (policy,) = scenario.policies
    runs = int(np.clip(_TASKS_IN_ALL_RUNS / expected_tasks(scenario), 2, scenario.replications))
    foresee(compute, scenario, policy, runs)
    parts = []
    for replication in range(runs):
        records = record(scenario, policy, replication, compute)
        tasks, outcomes = records.tasks[first_measured(records) :], records.outcomes[first_measured(records) :]
        served = outcomes["first_start"] != NOT_YET
        wait = np.where(served, outcomes["first_start"], outcomes["closed"]) - tasks["arrived"]
        abandoned = outcomes["reason"] == rules.ABANDONED
        parts.append((tasks["arrived"] / 1000, wait / 1000, served, abandoned, tasks["task_class"].copy()))
    return Waits(*map(np.concatenate, zip(*parts, strict=True)))
