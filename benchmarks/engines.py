"""The two engines against a bare SimPy script, each other, and the queueing library Ciw.

python -m benchmarks.engines
"""

import statistics
import time

import ciw

from benchmarks.baseline import labels_per_second
from benchmarks.workloads import fastest, paper, replications
from crowdsim import load

SERVERS, AN_HOUR, HOURS = 10, 180, 168  # with 3 minutes a task, a load of 90%
QUEUE = {
    "duration": f"{HOURS}h",
    "tasks": {"arrivals": {"per_hour": AN_HOUR}},
    "predictors": {"servers": {"accuracy": 0.9, "staff": SERVERS, "service": {"exponential": "3min"}}},
    "dispatch": {"labels_per_task": 1},
}


def _ciw_seconds() -> float:
    start = time.process_time()
    ciw.seed(0)
    network = ciw.create_network(
        arrival_distributions=[ciw.dists.Exponential(AN_HOUR)],
        service_distributions=[ciw.dists.Exponential(20)],
        number_of_servers=[SERVERS],
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_time(HOURS)
    statistics.fmean(record.waiting_time for record in simulation.get_all_records())
    return time.process_time() - start


def measure() -> dict[str, float]:
    labels, setting = 20_000, paper(1000)
    baseline, simpy, compiled = fastest(
        lambda: labels / labels_per_second(),
        replications(setting, "us", "simpy", 2),
        replications(setting, "us", "compiled", 40),
    )
    figures = {
        "SimPy engine over the baseline, US in the paper's setting (at least 0.15)": baseline / simpy,
        "compiled engine over the baseline, the same (at least 6, aim 30)": baseline / compiled,
        "compiled engine, millions of labels a second, the same": labels / compiled / 1e6,
    }
    medical = load("medical")
    longer = load(medical, {"duration": f"{10 * (medical.duration or 0)}s"})
    for name, scenario in (("`medical` at ten times its duration", longer), ("`crowd`", load("crowd"))):
        ratios = []
        for policy in scenario.policies:
            timings = replications(scenario, policy, "simpy"), replications(scenario, policy, "compiled", 5)
            simpy, compiled = fastest(*timings, rounds=3)
            ratios.append(simpy / compiled)
        figures[f"compiled over SimPy engine, {name}, worst policy (at least 15, aim 50)"] = min(ratios)
        figures[f"compiled over SimPy engine, {name}, best policy"] = max(ratios)
    theirs, ours = fastest(_ciw_seconds, replications(load(QUEUE), "uni", "compiled", 10))
    return figures | {"compiled engine over Ciw, ten servers at 90% load (at least 20, aim 60)": theirs / ours}


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.2f}")
