"""Two cores against one, by the clock on the wall.

python -m benchmarks.cores
"""

import time

from joblib.externals.loky import get_reusable_executor

from benchmarks.workloads import fastest
from crowdsim import load, run
from crowdsim.engines.compiled import kernel

REPLICATIONS = 1500


def _seconds(jobs: int) -> float:
    start = time.perf_counter()
    run(load("medical", {"replications": REPLICATIONS}), engine="compiled", jobs=jobs)
    return time.perf_counter() - start


def _seconds_with_new_workers() -> float:
    get_reusable_executor().shutdown()
    return _seconds(2)


def measure() -> dict[str, float]:
    kernel.load()
    one, starting, running = fastest(lambda: _seconds(1), _seconds_with_new_workers, lambda: _seconds(2), rounds=2)
    return {
        "two cores over one, with the workers running (at least 1.7, aim 1.9)": one / running,
        "two cores over one, counting the workers' start": one / starting,
        f"seconds on one core for that job, {REPLICATIONS:,} runs of `medical`": one,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
