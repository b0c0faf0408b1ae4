"""Three illustrative services that are small enough to enumerate, each with the grid that holds its cheapest plan."""

from typing import Any

from crowdsim import load, sweep
from crowdsim.scenario.model import Scenario

LONG_RUN = {"seed": 987_654, "replications": 2000}

_DAY = {"duration": "8d", "warmup": "1d"}
_BY_HOUR = [1] * 8 + [5] * 8 + [3] * 8
_LEAST = {"night": 0, "day": 1, "evening": 0}  # a sweep refuses a point with nobody
CASES: dict[str, tuple[dict[str, Any], dict[str, str]]] = {
    "shifts": (
        _DAY
        | {
            "tasks": {"arrivals": {"per_hour": 9, "by_hour": _BY_HOUR}},
            "predictors": {
                "nurses": {
                    "accuracy": 0.9,
                    "service": {"exponential": "15min"},
                    "shifts": {
                        "night": {"start": "00:00", "end": "08:00", "staff": 4, "per_hour": 45},
                        "day": {"start": "08:00", "end": "16:00", "staff": 4},
                        "evening": {"start": "16:00", "end": "24:00", "staff": 4, "per_hour": 36},
                    },
                    "cost": {"per_hour": 30},
                }
            },
            "dispatch": {"policies": ["uni"], "labels_per_task": 1},
            "targets": {"started_on_time": {"share": 0.8, "within": "10min"}},
        },
        {f"predictors.nurses.shifts.{shift}.staff": f"{least}..8" for shift, least in _LEAST.items()},
    ),
    # Juniors are cheap and quick but poor, so one more of them can break the target on error.
    "two groups": (
        _DAY
        | {
            "tasks": {"arrivals": {"per_hour": 20}},
            "predictors": {
                "juniors": {"accuracy": 0.8, "service": {"exponential": "12min"}, "staff": 9, "cost": {"per_hour": 20}},
                "seniors": {
                    "accuracy": 0.96,
                    "service": {"exponential": "15min"},
                    "staff": 1,
                    "cost": {"per_hour": 55},
                },
            },
            "dispatch": {"policies": ["uni"], "labels_per_task": 1},
            "targets": {"error": 0.12, "on_time": {"share": 0.85, "within": "40min"}},
        },
        {"predictors.juniors.staff": "0..18", "predictors.seniors.staff": "1..18"},
    ),
    "a stopping rule": (
        _DAY
        | {
            "tasks": {"arrivals": {"per_hour": 10}, "prevalence": 0.4},
            "predictors": {
                "readers": {
                    "accuracy": {"uniform": [0.7, 0.9]},
                    "service": {"exponential": "10min"},
                    "staff": 8,
                    "cost": {"per_hour": 30, "per_label": 2},
                }
            },
            "dispatch": {"policies": ["us"], "confidence": 0.99},
            "targets": {"error": 0.04, "on_time": {"share": 0.85, "within": "90min"}},
        },
        {"predictors.readers.staff": "1..40", "dispatch.confidence": "80%,85%,90%,93%,95%,97%,98%,99%"},
    ),
}


def cheapest_clearly_met(scenario: Scenario, vary: dict[str, str], replications: int = 400) -> tuple[dict, float]:
    """By brute force. Points are first screened with a few runs, then given many, cheapest first."""
    screen = sweep(load(scenario, LONG_RUN | {"replications": 4}), vary, guards=False).points.sort_values(
        "cost_per_period"
    )
    for _, row in screen.iterrows():
        if _is_hopeless(row, scenario):
            continue
        settings = {key: row[key] for key in vary}
        point = {key: [value] for key, value in settings.items()}
        found = sweep(load(scenario, LONG_RUN | {"replications": replications}), point, guards=False)
        if found.points["verdict"][0] == "met":
            return settings, found.points["cost_per_period"][0]
    raise AssertionError("no point of the grid meets the targets")


def _is_hopeless(row: Any, scenario: Scenario) -> bool:
    """Missed on the few runs, and by a fifth or more of what the target allows to go wrong."""
    for name, target in scenario.targets:
        if target is not None and row[f"{name}_verdict"] == "missed":
            wrong, allowed = (row[name], target) if isinstance(target, float) else (1 - row[name], 1 - target.share)
            if wrong > 1.2 * allowed:
                return True
    return False
