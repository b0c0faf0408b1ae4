"""How often the 95% intervals of `fit` hold the true value, on simulated exports. The table of docs/validation.md.

python -m benchmarks.fit_coverage
"""

import numpy as np
import pandas as pd

from benchmarks.simulated_export import simulate_job
from crowdsim.fitting.accuracy.measures import measure_accuracy
from crowdsim.fitting.recorded import UNKNOWN, Labels

DESIGNS = {
    "all truth": {},
    "all truth, independent errors": {"correlation": 0.0},
    "all truth, a pool of 600": {"people": 600},
    "a fifth of the truth": {"known": 0.2},
    "no truth": {"known": 0.0},
    "no truth, a panel of 7": {"known": 0.0, "people": 7, "labels": 7},
    "no truth, a pool of 600": {"known": 0.0, "people": 600},
}


def covered(seed: int, prevalence: float = 0.3, correlation: float = 0.3, **design) -> dict[str, float]:
    """Whether each interval holds its true value; for the people, the share of their intervals that do."""
    job = simulate_job(seed, prevalence=prevalence, correlation=correlation, **design)
    rows = job.rows.sort_values(["task", "worker"])
    people, worker = np.unique(rows.worker, return_inverse=True)
    truth = rows.groupby("task").truth.first().fillna(UNKNOWN).to_numpy(int)
    fitted = measure_accuracy(Labels(rows.task.to_numpy(), worker, rows.label.to_numpy(), truth, len(people)), False)
    true = {
        "prevalence": prevalence,
        "sensitivity": job.per_label(job.sensitivity),
        "specificity": job.per_label(job.specificity),
        "correlation": correlation,
    }
    rates = np.column_stack([job.specificity, job.sensitivity])[people]
    holds = {name: getattr(fitted, name).low <= value <= getattr(fitted, name).high for name, value in true.items()}
    return holds | {"people": float(np.mean((fitted.lows <= rates) & (rates <= fitted.highs)))}


def measure(exports: int = 200) -> pd.DataFrame:
    runs = {name: pd.DataFrame(covered(seed, **design) for seed in range(exports)) for name, design in DESIGNS.items()}
    return pd.DataFrame({name: table.mean() for name, table in runs.items()}).T


if __name__ == "__main__":
    print(measure().round(3).to_string())
