"""Does a scenario fitted to several answers forecast the real error of a plurality? A table of docs/validation.md.

    python -m benchmarks.forecast_answers FILE:LABELS ...

Each FILE has the columns task, worker, label and truth, and LABELS is the size of the vote.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import crowdsim
from benchmarks.forecast import fitted_half
from crowdsim.scenario.model import Scenario

SPLITS, DRAWS = 3, 10


def real_error(rows: pd.DataFrame, size: int) -> float:
    """Of a plurality of `size` labels, drawn at random from each task that has so many. A tie is settled by lot."""
    rows = rows[rows.groupby("task").task.transform("size") >= size]
    errors = []
    for draw in range(DRAWS):
        chosen = rows.sample(frac=1, random_state=draw).groupby("task").head(size)
        votes = chosen.groupby(["task", "truth", "label"]).size().reset_index(name="votes")
        leading = votes[votes.votes == votes.groupby("task").votes.transform("max")]
        errors.append((leading.label != leading.truth).groupby(leading.task).mean().mean())
    return float(np.mean(errors))


def simulated_error(scenario: Scenario, size: int, **settings: object) -> float:
    """Every label counts alike, and for so much that the answers' shares only break ties."""
    settings |= {f"predictors.{group}.assumed_accuracy": 0.999 for group in scenario.predictors}
    settings |= {"dispatch.labels_per_task": size, "tasks.count": 1000, "replications": 4}
    result = crowdsim.run(crowdsim.load(scenario, settings), "uni", jobs=1, keep_records=False)
    return float(result.summary.loc[("uni", "error"), "mean"])


def forecasts(file: Path, size: int, splits: int = SPLITS) -> tuple[float, float, float]:
    """Give the real error, its forecast, and the forecast under independent errors."""
    rows, found = pd.read_csv(file), []
    for split in range(splits):
        scenario, unseen = fitted_half(rows, split)
        apart = simulated_error(scenario, size, **{"tasks.correlation": 0, "tasks.lure": 0})
        found.append((real_error(unseen, size), simulated_error(scenario, size), apart))
    real, together, apart = np.mean(found, axis=0).tolist()
    return real, together, apart


if __name__ == "__main__":
    for name, _, labels in (argument.rpartition(":") for argument in sys.argv[1:]):
        real, together, apart = forecasts(Path(name), int(labels))
        print(f"| {Path(name).stem} | {labels} | {real:.1%} | {together:.1%} | {together / real:.2f} | {apart:.1%} |")
