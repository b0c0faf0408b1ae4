"""What `crowdsim plan medical` takes, against a full grid over its default ranges, and what two harder plans take.

python -m benchmarks.plan_effort
"""

import math
import time
from pathlib import Path

from crowdsim import load, plan, run
from crowdsim.studies.planning.searching.ranges import read_ranges

LARGE_ROTA = Path(__file__).parent.parent / "tests" / "faults" / "big_rota.yaml"


def _grid_runs(name: str) -> int:
    """At the scenario's own replications, and with the narrowest of the staff ranges that any rule gets."""
    scenario = load(name)
    ranges = read_ranges(scenario, None, (), limited=True)
    spaces = (ranges.spaces(policy) for policy in scenario.policies)
    return scenario.replications * sum(len(own) * min(space.size for space in own) for own in spaces)


def _seconds(source: str | Path, policy: str | None = None) -> int:
    start = time.perf_counter()
    plan(source, policies=policy, jobs=2)
    return math.ceil(time.perf_counter() - start)


def measure() -> dict[str, float]:
    run(load("medical", {"replications": 2}), engine="compiled")  # compiling is done once, and is not the plan's time
    start = time.perf_counter()
    runs = plan("medical", jobs=2).to_dict()["runs"]
    seconds, grid = time.perf_counter() - start, _grid_runs("medical")
    return {
        "runs of the plan": runs,
        "runs of the full grid": grid,
        "the plan's runs over the grid's (below 0.05)": runs / grid,
        "seconds with two jobs (about 60)": math.ceil(seconds),
        "seconds for radiology (below 120)": _seconds("radiology"),
        "seconds for a rota of 400 posts under uni (below 180)": _seconds(LARGE_ROTA, "uni"),
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:,.6g}")
