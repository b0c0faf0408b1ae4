"""The compiled engine and a whole command against those of the first release, and the time to compile.

python -m benchmarks.against_release
"""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.workloads import fastest
from tests import released

WORKLOADS = {
    "US in the paper's setting": "paper(1000), 'us', 'compiled', 20",
    "IG in the paper's setting": "paper(1000), 'ig', 'compiled', 20",
    "`medical`": "load('medical'), 'oldest', 'compiled', 100",
    "`crowd`": "load('crowd'), 'us', 'compiled', 20",
    "three unequal staff": "unequal_staff(20_000), 'us', 'compiled', 5",
}
# Each release times itself in a process of its own, when asked, so that the two can take turns.
TIMER = """
import sys
from benchmarks.workloads import load, paper, replications, unequal_staff
for line in sys.stdin:
    print(eval(f"replications({line})")(), flush=True)
"""
COMPILE = """
import os
from crowdsim.engines.compiled import kernel
kernel.load()
print(sum(os.times()[:4]))  # with the process that compiled
"""
WHOLE_RUN = """
import sys, tempfile
from crowdsim.cli.main import main
with tempfile.TemporaryDirectory() as folder:
    sys.argv = ["crowdsim", "run", "medical", "--engine", "compiled", "--jobs", "1", "--out", folder]
    main()
"""


def _whole_run(folder: object) -> Callable[[], float]:
    def seconds() -> float:
        before = os.times()
        subprocess.run(released.command(folder, WHOLE_RUN), check=True, capture_output=True)
        after = os.times()
        return after.children_user + after.children_system - before.children_user - before.children_system

    return seconds


def _timing(timer: subprocess.Popen, workload: str) -> Callable[[], float]:
    def seconds() -> float:
        print(workload, file=timer.stdin, flush=True)
        return float(timer.stdout.readline())

    return seconds


def _timer(folder: object) -> subprocess.Popen:
    pipe = subprocess.PIPE
    return subprocess.Popen(released.command(folder, TIMER), stdin=pipe, stdout=pipe, text=True)


def measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        if not released.check_out(folder):
            sys.exit("This needs a clone with its history.")
        for root in (folder, released.ROOT):  # as an install does
            compileall.compile_dir(Path(root, "crowdsim"), quiet=1)
        with _timer(folder) as old, _timer(released.ROOT) as new:
            for name, workload in WORKLOADS.items():
                before, now = fastest(_timing(old, workload), _timing(new, workload))
                figures[f"compiled engine over the first release's, {name} (at least 0.9)"] = before / now
        before, now = fastest(_whole_run(folder), _whole_run(released.ROOT))
        figures["time of `run medical`, with its page and files, over the first release's (aim 0.5)"] = now / before
        empty_cache = os.environ | {"NUMBA_CACHE_DIR": folder}
        seconds = subprocess.check_output([sys.executable, "-c", COMPILE], env=empty_cache)
    return figures | {"seconds to compile (under 60)": float(seconds)}


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
