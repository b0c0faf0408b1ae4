"""The measures of several replications of one scenario under one policy."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.estimates import Estimate, share_of_tasks, student
from crowdsim.analysis.measures import MEASURES, Measures

SHARES = ("claimed_error", "collision_rate", "utilisation")  # beside the shares of tasks, which are counted
OVERLOAD = 0.02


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
        return student(self.values(measure) - earlier.values(measure))

    def differences(self, earlier: "Sample") -> dict[str, Estimate | None]:
        return {measure: self.difference(earlier, measure) for measure in MEASURES}

    @property
    def classes(self) -> dict[str, "Sample"]:
        return {name: Sample(tuple(run.classes[name] for run in self.runs)) for name in self.runs[0].classes}

    @property
    def groups(self) -> dict[str, "Sample"]:
        return {name: Sample(tuple(run.groups[name] for run in self.runs)) for name in self.runs[0].groups}

    @property
    def lateness(self) -> np.ndarray | None:
        """Measures.lateness, over all replications."""
        tables = [run.lateness for run in self.runs if run.lateness is not None]
        return np.sum(tables, axis=0) if tables else None

    @property
    def late_shares(self) -> np.ndarray | None:
        """The share that is late, by weekday and hour of arrival. NaN where no task with a target arrived."""
        if (counts := self.lateness) is None:
            return None
        return (counts[0] / np.where(counts[1], counts[1], np.nan)).reshape(7, 24)

    @property
    def overloaded(self) -> bool:
        return self.is_growing or bool(self.swamped)

    @property
    def swamped(self) -> list[str]:
        """Groups that come in after the first label and fall behind. Their tasks may be too few to show in the whole.

        Small counts are noisy, so the whole interval must lie above the limit.
        """
        growths = ((name, group, student(group.values("backlog_growth"))) for name, group in self.groups.items())
        return [
            name
            for name, group, growth in growths
            if growth and growth.low is not None and growth.low > OVERLOAD * group.mean("arrivals_between")
        ]

    @property
    def is_growing(self) -> bool:
        """Whether the backlog is still growing at the end, beyond chance. One replication is taken at its word."""
        growth = student(self.values("backlog_growth"))
        if growth is None or growth.mean <= OVERLOAD * self.mean("arrivals_between"):
            return False
        return growth.low is None or growth.low > 0
