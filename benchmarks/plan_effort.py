"""What `crowdsim plan medical` takes, against a full grid over its default ranges.

python -m benchmarks.plan_effort
"""

import math
import time

from crowdsim import load, plan, run
from crowdsim.studies.planning.ranges import read_ranges


def _grid_runs(name: str) -> int:
    """At the scenario's own replications, and with the narrowest of the staff ranges that any rule gets."""
    scenario = load(name)
    ranges = read_ranges(scenario, None, (), limited=True)
    spaces = (ranges.spaces(policy) for policy in scenario.policies)
    return scenario.replications * sum(len(own) * min(space.size for space in own) for own in spaces)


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
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:,.6g}")
