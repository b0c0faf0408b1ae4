"""How many of the plans for 30 random, illustrative services meet their targets over an independent 53 weeks.

The services have closed days, classes and short spans, which are what hides a growing backlog. A plan fails if any
target's mean over the long runs is on the wrong side. Services that get no plan are counted, and others are drawn.

python -m benchmarks.plan_year
"""

import random
from typing import Any

from crowdsim import load, plan, run
from crowdsim.analysis.targets import targets_of
from crowdsim.scenario.model import Scenario

SERVICES = 30
LONG_RUN = {"seed": 987_654, "duration": "53w", "warmup": "1w", "replications": 10}
_SPANS = (("2d", "0s"), ("4d", "1d"), ("7d", "0s"), ("8d", "1d"), ("10d", "2d"), ("3w", "1w"))
_DAYTIME = [1] * 8 + [4] * 10 + [2] * 6


def random_service(seed: int) -> Scenario:
    draw = random.Random(seed)
    duration, warmup = draw.choice(_SPANS)
    is_closed_at_weekends, is_round_the_clock = draw.random() < 0.5, draw.random() < 0.5
    arrivals = {
        "per_hour": round(draw.uniform(2, 8), 1),
        "by_hour": draw.choice([_DAYTIME, None]),
        "by_day": draw.choice([[1, 1, 1, 1, 1, 0, 0], [2, 3, 3, 3, 4, 1, 1], None]),
    }
    days = "mon-fri" if is_closed_at_weekends else "mon-sun"
    shifts = {"day": {"start": "08:00", "end": "20:00", "staff": draw.randint(2, 8), "days": days}}
    if is_round_the_clock:
        shifts["night"] = {"start": "20:00", "end": "08:00", "staff": draw.randint(1, 4), "days": days, "per_hour": 60}
    # No target is shorter than the longest time for which the service is closed.
    closed_for = 60 if is_closed_at_weekends else 0 if is_round_the_clock else 12
    hours = closed_for + draw.choice([2, 6, 24, 72])
    tasks: dict[str, Any] = {"arrivals": arrivals, "prevalence": draw.choice([0.1, 0.3, 0.5])}
    targets: dict[str, Any] = {"on_time": {"share": draw.choice([0.8, 0.9, 0.95]), "within": f"{hours}h"}}
    if draw.random() < 0.5:
        routine = {"share": 0.7, "on_time": {"share": 0.9, "within": f"{2 * hours + 24}h"}}
        tasks["classes"], targets = {"urgent": {"share": 0.3, **targets}, "routine": routine}, {}
    service = {"lognormal": {"mean": f"{(minutes := draw.randint(10, 40))}min", "sd": f"{minutes / 2}min"}}
    readers = {"accuracy": 0.9, "service": service, "absence": draw.choice([0, 0.1]), "shifts": shifts}
    rule = draw.choice([{"policies": "uni", "labels_per_task": 1}, {"policies": "oldest", "agree": 2}])
    return load(
        {
            "duration": duration,
            "warmup": warmup,
            "tasks": tasks,
            "predictors": {"readers": readers | {"cost": {"per_hour": 50}}},
            "dispatch": rule,
            "targets": targets,
        }
    )


def holds_for_a_year(scenario: Scenario) -> bool | None:
    """It is None if there is no plan."""
    found = plan(scenario)
    if found.best is None:
        return None
    summary = run(load(scenario, found.settings[found.best] | LONG_RUN), keep_records=False).to_dict()
    measures = {None: summary["policies"][found.best]} | summary.get("classes", {}).get(found.best, {})
    if "missed" in summary["targets"][found.best].values():
        return False
    return all(measures[one.task_class][one.measure]["mean"] >= one.limit for one in targets_of(scenario))


def measure() -> dict[str, float]:
    holding, without_a_plan = [], 0
    for seed in range(2 * SERVICES):
        holds = holds_for_a_year(random_service(seed))
        without_a_plan += holds is None
        holding += [] if holds is None else [holds]
        if len(holding) == SERVICES:
            break
    return {
        f"plans of {SERVICES} that meet their targets over 53 weeks (at least 29)": sum(holding),
        "services that got no plan": without_a_plan,
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value}")
