"""The time for ten times the tasks, under each policy, and for ten times the classes or the opening backlog.

python -m benchmarks.growth
"""

import time
from collections.abc import Callable

import crowdsim
from benchmarks.workloads import fastest, paper, replications, unequal_staff
from crowdsim.scenario.model import POLICIES, Scenario

WORKLOADS = {"the paper's setting": paper, "three staff of unequal speed": unequal_staff}
TASKS = {"simpy": 1000, "compiled": 10_000}


def many_classes(count: int) -> Scenario:
    """Each class brings as much work as the others, with its own demand, time and priority, for one of two skills."""
    classes = {f"c{n}": {"arrivals": {"per_hour": 1}, "service": f"{300 + n}s"} for n in range(count)}
    groups = {f"g{half}": {"staff": count // 10, "takes": list(classes)[half::2]} for half in (0, 1)}
    groups["overflow"] = {"staff": 1, "takes": {name: {"after": "10min"} for name in classes}}
    return crowdsim.load({"duration": "1w", "tasks": {"classes": classes}, "predictors": groups})


def long_backlog(count: int) -> Scenario:
    """The arrivals are few, so that the backlog is nearly all the work."""
    tasks = {"arrivals": {"per_day": 1}, "backlog": 100 * count}
    desk = {"staff": 3, "service": {"exponential": "1min"}}
    return crowdsim.load({"duration": "4w", "tasks": tasks, "predictors": {"desk": desk}})


def _whole_run(scenario: Scenario, engine: str) -> Callable[[], float]:
    """Return a way to time simulating, measuring and judging, as the command does them."""
    few_runs = crowdsim.load(scenario, {"replications": 3})

    def seconds() -> float:
        start = time.process_time()
        crowdsim.run(few_runs, engine=engine, jobs=1, keep_records=False).to_dict()
        return time.process_time() - start

    return seconds


def kinds_of_work() -> dict[str, float]:
    figures = {}
    for engine in TASKS:
        for things, workload, count in (("classes", many_classes, 20), ("backlog", long_backlog, 30)):
            few, many = fastest(*(_whole_run(workload(size), engine) for size in (count, 10 * count)), rounds=2)
            figures[f"{engine}: ten times the {things}, for a whole run (at most 16)"] = many / few
    return figures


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
    return figures | kinds_of_work()


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
