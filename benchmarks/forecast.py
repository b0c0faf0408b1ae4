"""Does a fitted scenario forecast the real error of a vote? The table of docs/validation.md.

    python -m benchmarks.forecast FILE:LABELS ...

Each FILE has the columns task, worker, label and truth, and LABELS is the size of the vote.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

import crowdsim
from crowdsim.scenario.model import Scenario

SPLITS, LABELS_SEEN = 6, 5


def real_error(rows: pd.DataFrame, size: int) -> float:
    """Of a majority of `size` labels, an odd number, drawn at random from each task that has so many."""
    tasks = (rows.label == rows.truth).groupby(rows.task).agg(["size", "sum"]).query("size >= @size")
    return float(hypergeom.cdf(size // 2, tasks["size"], tasks["sum"], size).mean())


def simulated_error(scenario, size: int, **settings) -> float:
    """Of a plain majority: every label counts alike, and the prior breaks no tie."""
    settings |= {f"predictors.{group}.assumed_accuracy": 0.75 for group in scenario.predictors}
    settings |= {"dispatch.labels_per_task": size, "dispatch.positive_above": scenario.tasks.prevalence}
    settings |= {"tasks.count": 1000}
    return float(crowdsim.run(crowdsim.load(scenario, settings), "uni", jobs=1).summary.loc[("uni", "error"), "mean"])


def fitted_half(rows: pd.DataFrame, split: int) -> tuple[Scenario, pd.DataFrame]:
    """The scenario fitted to a few labels on each of half the tasks, and the rows of the other half."""
    random = np.random.default_rng(split)
    seen = rows.task.isin(random.permutation(rows.task.unique())[::2])
    with tempfile.TemporaryDirectory() as folder:
        half = Path(folder, "half.csv")
        rows[seen].sample(frac=1, random_state=random).groupby("task").head(LABELS_SEEN).to_csv(half, index=False)
        return crowdsim.load(crowdsim.fit(half).scenario, {"seed": split, "replications": 20}), rows[~seen]


def measure(file: Path, size: int) -> dict[str, float]:
    rows, figures = pd.read_csv(file), []
    for split in range(SPLITS):
        scenario, unseen = fitted_half(rows, split)
        figures.append(
            {
                "real": real_error(unseen, size),
                "forecast": simulated_error(scenario, size),
                "if independent": simulated_error(scenario, size, **{"tasks.correlation": 0}),
                "correlation": scenario.tasks.correlation,
            }
        )
    means = pd.DataFrame(figures).mean().to_dict()
    return means | {"forecast / real": means["forecast"] / means["real"]}


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        name, _, vote = argument.rpartition(":")
        found = measure(Path(name), int(vote))
        print(f"{Path(name).stem}, {vote} labels:", ", ".join(f"{key} {value:.3g}" for key, value in found.items()))
