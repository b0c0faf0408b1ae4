"""The time for ten times the tasks, under each policy.

python -m benchmarks.growth
"""

from benchmarks.workloads import fastest, paper, replications, unequal_staff
from crowdsim.scenario.model import POLICIES

WORKLOADS = {"the paper's setting": paper, "three staff of unequal speed": unequal_staff}
TASKS = {"simpy": 1000, "compiled": 10_000}


def measure() -> dict[str, float]:
    figures = {}
    for engine, tasks in TASKS.items():
        for name, workload in WORKLOADS.items():
            ratios = {}
            for policy in POLICIES:
                timings = (
                    replications(workload(tasks), policy, engine, 3),
                    replications(workload(10 * tasks), policy, engine),
                )
                few, many = fastest(*timings, rounds=2 if engine == "simpy" else 3)
                ratios[policy] = many / few
            worst = max(ratios, key=lambda policy: ratios[policy])
            title = f"{engine}, {name}: {10 * tasks:,} tasks over {tasks:,}, worst under `{worst}` (at most 16)"
            figures[title] = ratios[worst]
    return figures


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
