"""Does a fitted scenario make as many errors as a replay of the real labels? The table of docs/validation.md.

    python -m benchmarks.fitted_policies FILE ...

Each FILE has the columns task, worker, label and truth. Both sides go through the public calls, with their defaults.
"""

import sys
from pathlib import Path

import numpy as np

import crowdsim

POLICIES, BUDGETS = ["uni", "us"], [3, 4]


def measure(file: Path) -> dict[tuple[str, int], tuple[float, float]]:
    """The scenario's error and the replay's, by policy and labels a task."""
    scenario, replayed = crowdsim.fit(file).scenario, crowdsim.replay(file, POLICIES, jobs=1).summary["mean"]
    found = {}
    for budget in BUDGETS:
        run = crowdsim.run(crowdsim.load(scenario, {"dispatch.labels_per_task": budget}), POLICIES, jobs=1).summary
        for policy in POLICIES:
            real = np.interp(budget, replayed[policy].index, replayed[policy])
            found[policy, budget] = float(run.loc[(policy, "error"), "mean"]), float(real)
    return dict(sorted(found.items()))


if __name__ == "__main__":
    for name in sys.argv[1:]:
        figures = [f"{p} {n}: {said:.1%}, {real:.1%}" for (p, n), (said, real) in measure(Path(name)).items()]
        print(Path(name).stem, *figures, sep=" | ", flush=True)
