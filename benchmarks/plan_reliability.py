"""How many of the plans found under 40 seeds truly meet their targets, going by a long independent run.

The target is set on purpose just beyond what one cheap rota reaches, where luck has its best chance to pass it.

python -m benchmarks.plan_reliability
"""

from collections import Counter

from benchmarks.plan_cases import LONG_RUN
from crowdsim import load, plan, run

SEEDS = 40
SCENARIO = {
    "duration": "2d",
    "warmup": "4h",
    "tasks": {"arrivals": {"per_hour": 10}},
    "predictors": {
        "readers": {
            "accuracy": {"uniform": [0.75, 0.9]},
            "service": {"exponential": "8min"},
            "staff": 8,
            "cost": {"per_hour": 30},
        }
    },
    "dispatch": {"policies": ["uni"], "labels_per_task": 3},
    "targets": {"error": 0.1, "on_time": {"share": 0.9, "within": "30min"}},
}
TEMPTING = {"predictors.readers.staff": 6}
BEYOND = 0.002


def _long_run(settings: dict) -> dict[str, float]:
    return run(load(SCENARIO, settings | LONG_RUN)).summary["mean"]["uni"].to_dict()


def measure() -> dict[str, float]:
    share = _long_run(TEMPTING)["on_time"] + BEYOND
    plans: Counter = Counter()
    for seed in range(SEEDS):
        found = plan(load(SCENARIO, {"seed": seed, "targets.on_time.share": share})).settings
        plans.update(tuple(settings.items()) for settings in found.values())
    truths = {settings: _long_run(dict(settings)) for settings in plans}
    sound = sum(plans[one] for one, truth in truths.items() if truth["on_time"] >= share and truth["error"] <= 0.1)
    return {
        f"seeds of {SEEDS} that gave a plan": plans.total(),
        "share of those plans that meet their targets in a long run (at least 0.95)": sound / plans.total(),
    }


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.3g}")
