"""The peak memory of `crowdsim run --no-report`.

python -m benchmarks.memory
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.workloads import paper_keys
from crowdsim.engines.compiled import kernel

# A child's peak starts at its parent's, so the parent is a fresh, small process.
PEAK = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "crowdsim", "run", *sys.argv[1:]], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def _megabytes(scenario: str | Path, engine: str, replications: int) -> float:
    options = ["--policy", "us", "--engine", engine, "--replications", str(replications), "--jobs", "1", "--no-report"]
    return float(subprocess.run([sys.executable, "-c", PEAK, scenario, *options], capture_output=True).stdout) / 1e6


def measure() -> dict[str, float]:
    kernel.load()
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        for tasks, labels in ((50_000, 20), (1_000_000, 1)):
            file = Path(folder, "million.json")
            file.write_text(json.dumps(paper_keys(tasks, labels)), encoding="utf-8")
            title = f"compiled, a million labels on {tasks:,} tasks: MB (below 600)"
            figures[title] = _megabytes(file, "compiled", 1)
    for engine, many in (("compiled", 1000), ("simpy", 200)):
        ratio = _megabytes("patrol", engine, many) / _megabytes("patrol", engine, 10)
        figures[f"{engine}, `patrol`: {many:,} runs over 10 (about 1)"] = ratio
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
