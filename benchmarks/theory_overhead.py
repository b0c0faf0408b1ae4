"""What the theory's section adds to `crowdsim run medical`.

python -m benchmarks.theory_overhead
"""

import statistics
import subprocess
import sys
import tempfile

# A process of its own pays for imports and empty caches, as a user does. What the rest of the command needs is
# imported before the theory's clock starts.
RUN = """
import sys
from time import perf_counter
start = perf_counter()
import crowdsim.api.run, crowdsim.report.common.figures, crowdsim.report.common.rendering
from crowdsim.cli.main import app
before = perf_counter()
from crowdsim.report.run import theory as run_theory
spent, section = [perf_counter() - before], run_theory.theory_section

def timed(*arguments):
    before = perf_counter()
    values = section(*arguments)
    spent.append(perf_counter() - before)
    return values

from crowdsim.report.run import page
page.theory_section = timed
app(["run", "medical", "--out", sys.argv[1]], standalone_mode=False)
importing, drawing = spent
print(importing + drawing, perf_counter() - start)
"""


def _run(folder: str) -> tuple[float, float]:
    output = subprocess.run([sys.executable, "-c", RUN, folder], capture_output=True, check=True).stdout
    theory, whole = map(float, output.splitlines()[-1].split())
    return theory, whole - theory


def measure() -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        runs = [_run(folder) for _ in range(3)]  # the median leaves out a first run that compiles the engine
    share = statistics.median(theory / rest for theory, rest in runs)
    seconds = statistics.median(theory for theory, _ in runs)
    return {
        "the theory's time over that of the rest of `run medical` (below 0.1, or else the next)": share,
        "seconds for the theory (below about 1)": seconds,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.3f}")
