"""The measures of several replications of one scenario under one policy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.analysis.estimates import Estimate, share_of_tasks, student
from crowdsim.analysis.hours import HourCounts
from crowdsim.analysis.measuring.load import Work, measured_workload, overrun_share
from crowdsim.analysis.measuring.measures import MEASURES, Measures
from crowdsim.analysis.measuring.sites import SiteSums
from crowdsim.estimate.workload import BUSY, FULL_LOAD, ClassLoad, Workload

SHARES = ("claimed_error", "collision_rate", "utilisation", "travel_share")  # beside those that are counted
OVERLOAD = 0.02  # the growth of a backlog, as a share of the tasks that arrived meanwhile
SHEDDING = 0.01  # with more of its tasks dropped than this, a class's queue has a limit of its own


@dataclass(frozen=True)
class Sample:
    runs: tuple[Measures, ...]

    def __len__(self) -> int:
        return len(self.runs)

    def __add__(self, later: "Sample") -> "Sample":
        return Sample(self.runs + later.runs)

    def values(self, measure: str) -> np.ndarray:
        """One for each replication; NaN where it is undefined."""
        return np.array([run.values.get(measure, math.nan) for run in self.runs], float)

    def counts(self, measure: str) -> tuple[np.ndarray, np.ndarray]:
        """For a share of tasks: the tasks that count, and those they are among, in each replication."""
        hits, totals = np.array([run.counts[measure] for run in self.runs]).T
        return hits, totals

    def estimate(self, measure: str) -> Estimate | None:
        if measure in self.runs[0].counts:
            return share_of_tasks(*self.counts(measure))
        if measure in ("backlog_cleared", "time_to_find_p90") and np.isnan(self.values(measure)).any():
            return None  # the runs that got there would flatter the rest
        estimate = student(self.values(measure))
        return estimate and estimate.within(0.0, 1.0 if measure in SHARES else math.inf)

    def estimates(self, measures: Iterable[str] = MEASURES) -> dict[str, Estimate | None]:
        return {measure: self.estimate(measure) for measure in measures}

    def mean(self, measure: str) -> float:
        """NaN where it is undefined, which is neither above nor below anything."""
        estimate = student(self.values(measure))
        return estimate.mean if estimate else math.nan

    def difference(self, earlier: "Sample", measure: str) -> Estimate | None:
        """This minus that, paired by replication."""
        new, old = self.values(measure), earlier.values(measure)
        # Sums that were added up in another order differ in their last digits, which is no change.
        return student(np.where(np.isclose(new, old, rtol=1e-12, atol=0), 0.0, new - old))

    def differences(self, earlier: "Sample") -> dict[str, Estimate | None]:
        return {measure: self.difference(earlier, measure) for measure in MEASURES}

    @cached_property
    def classes(self) -> dict[str, "Sample"]:
        return {name: Sample(tuple(run.classes[name] for run in self.runs)) for name in self.runs[0].classes}

    @cached_property
    def groups(self) -> dict[str, "Sample"]:
        return {name: Sample(tuple(run.groups[name] for run in self.runs)) for name in self.runs[0].groups}

    @cached_property
    def steps(self) -> dict[str, "Sample"]:
        return {name: Sample(tuple(run.steps[name] for run in self.runs)) for name in self.runs[0].steps}

    def of_class(self, name: str | None) -> "Sample":
        """Narrow the sample to one class. None stands for all tasks."""
        return self if name is None else self.classes[name]

    def by_hour(self, measure: str, positive: bool = False) -> HourCounts | None:
        """Count `on_time` or `started_on_time` by hour of arrival, among all tasks or only the truly positive.

        It is None if the scenario sets no such target.
        """
        if measure not in self.runs[0].by_hour:
            return None
        tables = np.array([run.by_hour[measure] for run in self.runs], np.int64)
        counts = tables[:, 1] if positive else tables.sum(axis=1)
        return HourCounts(on_time=counts[:, 1], judged=counts.sum(axis=1))

    @cached_property
    def _work(self) -> list[Work]:
        return [run.work for run in self.runs if run.work]

    @cached_property
    def workload(self) -> Workload | None:
        """Who does how much on each stage of a task. A batch has none."""
        return measured_workload(self._work) if self._work else None

    @cached_property
    def loads(self) -> list[ClassLoad]:
        """Each class's work against its people's capacity.

        Skipped checks count as work only if their people are busy. Otherwise they fell due when nobody was on duty.
        """
        done = self.workload.loads if self.workload else []
        short = [one.task_class for one in done if one.ratio >= BUSY and self.of_class(one.task_class).is_skipping]
        asked = measured_workload(self._work, as_asked=True) if short else None
        as_asked = {one.task_class: one for one in asked.loads if one.task_class in short} if asked else {}
        return [as_asked.get(one.task_class, one) for one in done]

    def overrun(self, *groups: str) -> float:
        """Give the share of these groups' work that runs into breaks or overtime. A batch has none."""
        return overrun_share(self._work, groups) if self._work else 0.0

    def at_work(self, groups: Iterable[str]) -> list[str]:
        """Name those of these groups that gave any label."""
        return [name for name in groups if self.groups[name].mean("labels") > 0]

    @property
    def by_site(self) -> SiteSums:
        """On a map, each run's sums. Each field has a row for a run and a column for a site."""
        return SiteSums(*np.array([run.sites for run in self.runs], float).swapaxes(0, 1))

    @property
    def is_skipping(self) -> bool:
        """Whether any check was left out, because its site's last was still open."""
        return self.mean("skipped") > 0

    @property
    def load(self) -> float:
        """The highest of `loads`, or NaN."""
        return max((one.ratio for one in self.loads), default=math.nan)

    @property
    def runs_out(self) -> int | None:
        """The week in which growth uses up the capacity, if that comes within a few years."""
        return self.workload.runs_out[0] if self.workload and self.workload.runs_out else None

    @property
    def beyond_capacity(self) -> list[ClassLoad]:
        """The loads of 100% or more. Where work is dropped, people can be busy throughout and nothing piles up."""
        full = (one for one in self.loads if one.ratio >= FULL_LOAD)
        return [one for one in full if not self.of_class(one.task_class).is_shedding]

    @property
    def is_shedding(self) -> bool:
        """Whether deadlines, or the tasks' own patience, put a limit on the queue."""
        return self.mean("by_deadline") + self.mean("abandoned") > SHEDDING

    @cached_property
    def overloaded_classes(self) -> list[str | None]:
        """The classes whose work piles up. A scenario without classes has one, named None."""
        full = [one.task_class for one in self.beyond_capacity]
        names: list[str | None] = list(self.classes) or [None]
        found = [name for name in names if name in full or self.of_class(name).is_clearly_growing]
        if not found and (self.is_growing or self.swamped):
            return names  # since it cannot be told whose work it is
        return found

    @property
    def overloaded(self) -> bool:
        """Whether the work of any class piles up. Ask this of the whole service, not of a class's own sample."""
        return bool(self.overloaded_classes)

    def holds_up(self, step: str) -> bool:
        """Tell whether work piles up at this step or before it. A slow sign-off does not delay the first read."""
        stages = self.workload.scenario.stages if self.workload else []
        last = {stage.class_number: place for place, stage in enumerate(stages) if stage.step_name == step}
        on_the_way = [stage for place, stage in enumerate(stages) if place <= last.get(stage.class_number, -1)]
        full = [one for one in self.workload.pool_loads if one.ratio >= FULL_LOAD] if self.workload else []
        for stage in (one for one in on_the_way if one.task_class.name in self.overloaded_classes and one.groups):
            pools = [set(one.groups) for one in full if one.task_class == stage.task_class.name]
            if not pools or any(pool >= set(stage.groups) for pool in pools):
                return True
        return False

    @property
    def swamped(self) -> list[str]:
        """Groups that come in after the first label and fall behind, on tasks too few to show in the whole."""
        return [name for name, group in self.groups.items() if group.is_clearly_growing]

    @property
    def is_clearly_growing(self) -> bool:
        """Like `is_growing`, for the noisy counts of a class or a group: the whole interval must pass the limit."""
        growth = student(self.values("backlog_growth"))
        return bool(growth and growth.low is not None and growth.low > OVERLOAD * self.mean("arrivals_between"))

    @property
    def is_growing(self) -> bool:
        """Whether the backlog is still growing at the end, beyond chance. One replication is taken at its word."""
        growth = student(self.values("backlog_growth"))
        if growth is None or growth.mean <= OVERLOAD * self.mean("arrivals_between"):
            return False
        return growth.low is None or growth.low > 0
