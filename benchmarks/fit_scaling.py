"""How `crowdsim fit` grows: the time for ten times the rows, and the memory for a million.

python -m benchmarks.fit_scaling
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import crowdsim
from benchmarks.simulated_export import simulate_job, with_times
from benchmarks.simulated_log import SERVICES, simulate_log

# A process of its own gives a clean peak of memory. Imports are left out of the time, as they would flatter the ratio.
FIT = """
import resource, sys, time
from crowdsim import fit
start = time.process_time()
fit(**{sys.argv[1]: sys.argv[2]}).to_dict()
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.process_time() - start, peak)
"""


def _fit(rows: int, known: float, folder: Path) -> tuple[float, float]:
    job = simulate_job(0, tasks=rows // 5, people=rows // 200, known=known)
    with_times(job.rows, 0).to_csv(folder / "labels.csv", index=False)
    return _timed("labels", folder / "labels.csv")


def _fit_work_log(folder: Path) -> tuple[float, float]:
    with ProcessPoolExecutor(1) as apart:  # a child's peak of memory starts from its parent's
        apart.submit(_write_work_log, folder / "log.csv").result()
    return _timed("work", folder / "log.csv")


def _write_work_log(file: Path) -> None:
    """A year of a large call centre, cut to a million rows."""
    larger = {"duration": "52w", "tasks.arrivals.per_day": 2900, "predictors.agents.shifts.early.staff": 20}
    centre = crowdsim.load(SERVICES["call_centre"], larger | {"predictors.agents.shifts.late.staff": 15})
    simulate_log(centre).head(1_000_000).to_csv(file, index=False)


def _timed(argument: str, file: Path) -> tuple[float, float]:
    output = subprocess.run([sys.executable, "-c", FIT, argument, file], capture_output=True, check=True).stdout
    seconds, peak = map(float, output.split())
    return seconds, peak


def measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, known in (("with truth", 1.0), ("without truth", 0.0)):
            (small, _), (large, peak) = (_fit(rows, known, Path(folder)) for rows in (100_000, 1_000_000))
            figures[f"{name}: time for 1,000,000 rows over time for 100,000 (at most 15)"] = large / small
            figures[f"{name}: peak memory for 1,000,000 rows over 1 GB (below 1)"] = peak / 1e9
            figures[f"{name}: seconds for 1,000,000 rows"] = large
        seconds, peak = _fit_work_log(Path(folder))
        figures["a work log: peak memory for 1,000,000 rows over 1 GB (below 1)"] = peak / 1e9
        figures["a work log: seconds for 1,000,000 rows"] = seconds
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
