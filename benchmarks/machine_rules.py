"""Does a scenario fitted to a model's scores forecast the error of two rules? The table of docs/validation.md.

    python -m benchmarks.machine_rules FILE ...

Each FILE has the columns task, worker, label, truth and score. The forecast is a run of the steps that the fitted
scenario ends with. The real error is counted here, and shares no code with `fit`.
"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import crowdsim

SPLITS = 10


def real_errors(rows: pd.DataFrame, cleared: float, flags: float) -> dict[str, float]:
    """Over every reader of a task, and over every ordered pair of its readers."""
    scores = rows.groupby("task").score.first()
    rows = rows.assign(percentile=rows.task.map(scores.rank(pct=True)))
    triage = rows.label.where(rows.percentile > cleared, 0)
    pairs = rows.merge(rows[["task", "worker", "label"]], on="task", suffixes=("", "_2")).query("worker != worker_2")
    second_reader = pairs.label.where(pairs.label == (pairs.percentile > 1 - flags), pairs.label_2)
    return {
        "triage": (triage != rows.truth).groupby(rows.task).mean().mean(),
        "second reader": (second_reader != pairs.truth).groupby(pairs.task).mean().mean(),
    }


def one_split(rows: pd.DataFrame, split: int, folder: Path) -> dict[tuple[str, str], float]:
    seen = rows.task.isin(np.random.default_rng(split).permutation(rows.task.unique())[::2])
    rows[seen].to_csv(folder / "half.csv", index=False)
    fitted = crowdsim.fit(folder / "half.csv")
    text = dict(fitted._more_files())["scenario.yaml"]
    cleared = float(re.search(r"score_above: ([\d.]+)", text)[1])
    real, found = real_errors(rows[~seen], cleared, fitted.scenario.machine.flags), {}
    for rule, steps in zip(real, re.findall(r"^# (dispatch: .*)", text, re.MULTILINE), strict=True):
        (folder / "rule.yaml").write_text(text.partition("\ndispatch:")[0] + f"\n{steps}\n", encoding="utf-8")
        scenario = crowdsim.load(folder / "rule.yaml", {"seed": split, "tasks.count": 1000, "replications": 5})
        found[rule, "forecast"] = crowdsim.run(scenario, jobs=1).summary.xs("error", level=1)["mean"].iloc[0]
        found[rule, "real"] = real[rule]
    return found


def measure(file: Path) -> pd.DataFrame:
    rows = pd.read_csv(file)
    with tempfile.TemporaryDirectory() as folder:
        means = pd.concat([pd.Series(one_split(rows, n, Path(folder))) for n in range(SPLITS)], axis=1).mean(axis=1)
    return means.unstack().eval("ratio = forecast / real")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print(Path(name).stem, measure(Path(name)).round(3), sep="\n", flush=True)
