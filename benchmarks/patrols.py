"""Patrols on a map: the time of a run and of a plan, and how long one patrol's round is beside a good tour.

The town is made up: 150 sites on a grid of streets. To measure another, name its table of sites and its streets.

python -m benchmarks.patrols [SITES STREETS]
"""

import sys
import time
from typing import Any

import numpy as np

from crowdsim import load, plan, run, simulate
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.maps.network import network_of
from crowdsim.scenario.model import Scenario

POLICIES = ("uni", "oldest", "us", "ig")
_RUNS = 10


def grid_town(sites: int = 150, blocks: int = 38, block: int = 110) -> dict[str, Any]:
    """Return the keys of a map with about 3,000 pieces of street."""
    marks = [block * step for step in range(blocks + 1)]
    streets = [[[x, y] for x in marks] for y in marks] + [[[x, y] for y in marks] for x in marks]
    points = np.random.default_rng(0).uniform(0, marks[-1], (sites, 2)).round()
    return {"sites": {f"site {number}": point for number, point in enumerate(points.tolist())}, "streets": streets}


def service(places: dict[str, Any]) -> Scenario:
    calls = {"arrivals": {"per_hour": 1.5}, "service": "30min", "started_on_time": {"share": 0.9, "within": "15min"}}
    cars = {"speed": "30km/h", "sensitivity": 0.7, "specificity": 0.99, "staff": 4, "cost": {"per_hour": 85}}
    return load(
        {
            "domain": "patrol",
            "duration": "4w",
            "warmup": "1w",
            "map": places,
            "trouble": {"per_day": 0.05},
            "tasks": {"classes": {"calls": calls, "checks": {"every": "8h", "service": "5min"}}},
            "predictors": {"cars": cars},
            "dispatch": {"policies": ["oldest", "us", "ig"], "agree": 1},
            "targets": {"found": {"share": 0.9, "within": "24h"}},
        }
    )


def round_over_tour(scenario: Scenario, policy: str, weighted: bool) -> float:
    """Send one patrol round the first 100 sites, and divide its way by that of the same round improved by 2-opt."""
    places = scenario.resolved()["map"]
    weights = np.random.default_rng(1).integers(1, 6, 100).tolist() if weighted else [1] * 100
    pairs = zip(places["sites"].items(), weights, strict=False)
    sites = {name: site | {"weight": weight} for (name, site), weight in pairs}
    changes = {"duration": "2d", "warmup": "0s", "tasks": {"every": "2d"}, "targets": {}}
    keys = scenario.resolved() | changes | {"map": places | {"sites": sites}}
    one = load(keys, {"predictors.cars.staff": 1, "predictors.cars.service": "5min"})
    assert one.map
    metres = network_of(one.map).metres
    driven = np.array([0, *simulate(one, policy, engine="compiled").assignments["task"]])

    def length(order: np.ndarray) -> float:
        return float(metres[order[:-1], order[1:]].sum())

    best, is_improving = driven, True
    while is_improving:
        is_improving = False
        for first in range(1, len(best) - 1):
            for last in range(first + 2, len(best) + 1):
                turned = np.concatenate((best[:first], best[first:last][::-1], best[last:]))
                if length(turned) < length(best) - 1e-6:
                    best, is_improving = turned, True
    return length(driven) / length(best)


def measure(places: dict[str, Any] | None = None) -> dict[str, float]:
    scenario, figures = service(places or grid_town()), {}
    repeated = load(scenario, {"dispatch.labels_per_task": 1})
    run(load(scenario, {"replications": 1}), "oldest", engine="compiled")  # compiling and the distances are done once
    for policy in POLICIES:
        start = time.process_time()
        list(replicate([Order(repeated, [policy], range(_RUNS))], Compute("compiled", 1)))
        figures[f"seconds a run, {policy} (below 0.2)"] = (time.process_time() - start) / _RUNS
    for weighted in (False, True):
        name = f"a round over its 2-opt tour, {'with' if weighted else 'without'} weights"
        figures[f"{name}, oldest (below 1.35)"] = round_over_tour(scenario, "oldest", weighted)
        figures[f"{name}, ig"] = round_over_tour(scenario, "ig", weighted)
    start = time.process_time()
    plan(scenario, jobs=1)
    return figures | {"seconds for a plan under three policies, on one core (below 120)": time.process_time() - start}


if __name__ == "__main__":
    for name, value in measure(dict(zip(("sites", "streets"), sys.argv[1:], strict=False))).items():
        print(f"{name}: {value:.3g}")
