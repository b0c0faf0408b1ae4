"""A stored live job with 100,000 tasks open, against one with 1,000.

python -m benchmarks.live_job
"""

import tempfile
import time
from pathlib import Path

import crowdsim

PLAN = {
    "tasks": {"count": 10},
    "predictors": {"crowd": {"staff": 20, "accuracy": 0.8, "assumed_accuracy": 0.8}},
    "dispatch": {"policies": ["us"], "confidence": 0.99, "learn": True},
}
LABELS = 2000


def _seconds(tasks: int) -> tuple[float, float]:
    """Return the seconds for a `next` and a `submit`, and for opening the job again."""
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "job.db"
        with crowdsim.Dispatcher(PLAN, store=store) as job:
            for task in range(tasks):
                job.add(task)
            start = time.perf_counter()
            for turn in range(LABELS):
                job.submit(job.next(turn % 20), turn % 20, turn % 7 > 0)
            each = (time.perf_counter() - start) / LABELS
        start = time.perf_counter()
        crowdsim.Dispatcher(PLAN, store=store).close()
        return each, time.perf_counter() - start


def measure() -> dict[str, float]:
    (few, _), (many, reopening) = _seconds(1000), _seconds(100_000)
    return {
        "`next` and `submit` with 100,000 tasks open, in milliseconds": 1000 * many,
        "The same, over the time with 1,000 open": many / few,
        "Opening that job again, in seconds": reopening,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.3g}")
