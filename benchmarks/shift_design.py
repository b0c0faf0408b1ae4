"""Shifts that `plan` chooses, beside Erlang C with an optimal cover, on five illustrative services.

python -m benchmarks.shift_design [SERVICE...]

Both rotas are simulated again on seeds that neither has met. The result is the table in docs/rosters.md.
"""

import sys
import time
from dataclasses import replace
from typing import Any

from crowdsim import Scenario, load, plan
from crowdsim.analysis.targets import judge_parts, targets_of
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.world.tasks import expected_tasks

EMERGENCIES = list(load("medical").tasks.arrivals.by_hour)
OFFICE = [0] * 8 + [5, 9, 10, 9, 6, 7, 8, 8, 6, 4, 3, 2] + [0] * 4
_TASKS = 1_000_000  # on which each rota is judged


def _service(arrivals: dict[str, Any], group: dict[str, Any], targets: dict[str, Any], **dispatch: Any) -> dict:
    return {
        "duration": "16d",
        "warmup": "2d",
        "tasks": {"arrivals": arrivals, "prevalence": 0.3},
        "predictors": {"staff": {"accuracy": 0.9, "cost": {"per_hour": 100}} | group},
        "dispatch": dispatch or {"labels_per_task": 1},
        "targets": {measure: target | {"each": "hour"} for measure, target in targets.items()},
    }


def _lognormal(mean: str, sd: str) -> dict[str, Any]:
    return {"lognormal": {"mean": mean, "sd": sd}}


SERVICES = {
    "Emergency department": _service(
        {"per_hour": 12, "by_hour": EMERGENCIES},
        {"service": _lognormal("25min", "15min"), "shift_choices": {"lengths": "8h", "start_every": "2h"}},
        {"started_on_time": {"share": 0.8, "within": "30min"}},
    ),
    "Second opinions": _service(
        {"per_hour": 8, "by_hour": EMERGENCIES},
        {"service": _lognormal("15min", "8min"), "shift_choices": {"lengths": "8h, 12h", "start_every": "2h"}},
        {"on_time": {"share": 0.9, "within": "2h"}},
        policies="oldest",
        agree=2,
    ),
    "Reporting, with quiet weekends": _service(
        {"per_hour": 20, "by_hour": EMERGENCIES, "by_day": [1, 1, 1, 1, 1, 0.6, 0.6]},
        {
            "service": _lognormal("15min", "10min"),
            "shift_choices": {"lengths": "8h, 10h", "start_every": "2h", "most": 6},
        },
        {"on_time": {"share": 0.9, "within": "4h"}},
    ),
    "Walk-in clinic": _service(
        {"per_day": 150, "by_hour": OFFICE, "by_day": [1, 1, 1, 1, 1, 0, 0]},
        {"service": _lognormal("20min", "8min"), "shift_choices": {"lengths": "4h, 8h"}},
        {"started_on_time": {"share": 0.8, "within": "20min"}},
    ),
    "Call centre": _service(
        {"per_day": 2400, "by_hour": OFFICE},
        {"service": {"exponential": "3min"}, "shift_choices": {"lengths": "4h, 6h, 8h"}},
        {"started_on_time": {"share": 0.8, "within": "20s"}},
    )
    | {"duration": "8d", "warmup": "1d"},
}


def _hours_and_worst_hour(scenario: Scenario) -> str:
    runs = range(max(20, round(_TASKS / expected_tasks(scenario))))
    ((sample,),) = (one.values() for one in replicate([Order(scenario, scenario.policies, runs)], Compute(jobs=1)))
    (target,) = targets_of(scenario)
    worst = min(one.estimate.mean for one in judge_parts(sample, replace(target, each="hour")))
    return f"{sum(team.headcount * team.shift.hours_a_week for team in scenario.teams):,.0f} | {worst:.0%}"


def row(name: str) -> str:
    scenario, began = load(SERVICES[name]), time.process_time()
    summary = plan(scenario, jobs=1).to_dict()
    seconds, erlang = time.process_time() - began, summary["erlang_c"]
    rotas = (summary["plans"][summary["best"]]["settings"], erlang["settings"])
    ours, theirs = (_hours_and_worst_hour(load(scenario, settings | {"seed": 777})) for settings in rotas)
    saved = 1 - erlang["plan"]["hours"] / erlang["hours"]
    return f"| {name} | {targets_of(scenario)[0].limit:.0%} | {ours} | {theirs} | {saved:.0%} | {seconds:.0f} |"


if __name__ == "__main__":
    print("| service | target | plan: hours | worst hour | Erlang C: hours | worst hour | hours saved | CPU seconds |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for service in sys.argv[1:] or SERVICES:
        print(row(service), flush=True)
