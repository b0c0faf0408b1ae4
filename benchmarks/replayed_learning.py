"""Does learning during the job beat the gold tasks alone, on real labels? The table of docs/labels.md.

    python -m benchmarks.replayed_learning FILE ...

Each FILE has the columns task, worker, label and truth. The shuffles are those of `replay`, at two quotas.
"""

import sys
from pathlib import Path

import numpy as np

from crowdsim.analysis.estimates import student
from crowdsim.execution.compute import Compute
from crowdsim.fitting.reading import Hints, read_export
from crowdsim.fitting.recorded import Labels
from crowdsim.fitting.replaying.study import replay_shuffles

SHUFFLES, QUOTAS = 10, (3, 5)


def measure(labels: Labels, quota: int) -> str:
    """UNI's error with gold alone and with learning, and the paired change in points with its 95% interval."""
    shuffles = replay_shuffles(labels, ["uni"], [quota], SHUFFLES, 0, Compute(jobs=1), learn=True)
    alone, learning = np.array([(one.errors[0, 0], one.with_learning[0]) for one in shuffles]).T
    change = student(100 * (learning - alone))
    return f"{alone.mean():.1%}, {learning.mean():.1%} | {change.mean:+.1f} ({change.low:+.1f} to {change.high:+.1f})"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        labels = read_export(name, Hints()).labels
        print(Path(name).stem, *(measure(labels.of_tasks(labels.known), one) for one in QUOTAS), sep=" | ", flush=True)
