"""Label exports with known answers, for the tests, the benchmarks and the example reports. All are illustrative.

They follow the model's rule for a label, but share no code with the simulator or with `fit`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri


@dataclass
class Job:
    rows: pd.DataFrame  # task, worker, label, truth
    sensitivity: np.ndarray  # of each person
    specificity: np.ndarray

    def per_label(self, rates: np.ndarray) -> float:
        return float(rates[self.rows.worker].mean())


def simulate_job(seed, tasks=400, people=30, labels=5, prevalence=0.3, correlation=0.3, known=1.0) -> Job:
    """People differ in skill and in workload, and the busiest are least careful. `known` is the share with truth."""
    random = np.random.default_rng(seed)
    workload = 1 / (np.arange(people) + 3)
    careless = 0.12 * workload / workload[0]
    sensitivity = random.beta(16, 3, people) - careless
    specificity = random.beta(18, 2, people) - careless

    # Each task's people are spaced evenly along the cumulated workloads, so nobody labels a task twice.
    share = workload / workload.sum()
    while share.max() > 1 / labels + 1e-12:
        share = np.minimum(share, 1 / labels) / np.minimum(share, 1 / labels).sum()
    worker = np.empty((tasks, labels), int)
    for batch in np.array_split(np.arange(tasks), min(tasks, 200)):
        order = random.permutation(people)
        places = (random.random((len(batch), 1)) + np.arange(labels)) / labels
        worker[batch] = order[np.searchsorted(np.cumsum(share[order]), places).clip(max=people - 1)]

    truth = random.random((tasks, 1)) < prevalence
    noise = np.sqrt(correlation) * random.normal(size=(tasks, 1))
    noise = noise + np.sqrt(1 - correlation) * random.normal(size=worker.shape)
    right = noise < ndtri(np.where(truth, sensitivity[worker], specificity[worker]))
    rows = pd.DataFrame(
        {
            "task": np.repeat(np.arange(tasks), labels),
            "worker": worker.ravel(),
            "label": (right == truth).ravel().astype(int),
            "truth": pd.array(np.repeat(truth, labels).astype(int), "Int8"),
        }
    )
    rows.loc[rows.task >= known * tasks, "truth"] = pd.NA
    return Job(rows, sensitivity, specificity)


def with_times(rows: pd.DataFrame, seed, service=40.0, visit=25, days=21) -> pd.DataFrame:
    """Each person works through their labels in visits of `visit`, which start between 08:00 and 18:00."""
    random = np.random.default_rng(seed)
    rows = rows.sample(frac=1, random_state=random)
    visits = rows.groupby([rows.worker, rows.groupby("worker").cumcount() // visit]).ngroup()
    count = visits.max() + 1
    opens = 86_400 * random.integers(days, size=count) + random.uniform(8 * 3600, 18 * 3600, count)
    taken = pd.Series(random.gamma(4, service / 4, len(rows)), rows.index)
    end = opens[visits] + taken.groupby(visits).cumsum()
    monday = pd.Timestamp("2025-03-03")
    times = {"started": end - taken, "submitted": end}
    return rows.assign(
        **{name: monday + pd.to_timedelta(at.round(), unit="s") for name, at in times.items()}
    ).sort_index()
