import pytest

import crowdsim

PATTERN = crowdsim.load("medical").tasks.arrivals.by_hour
DESK = {
    "duration": "8d",
    "warmup": "1d",
    "tasks": {"arrivals": {"per_hour": 3, "by_hour": [1] * 8 + [4] * 8 + [2] * 8}},
    "predictors": {
        "nurses": {
            "accuracy": 0.9,
            "service": {"exponential": "20min"},
            "shift_choices": {"lengths": "8h", "start_every": "4h"},
            "cost": {"per_hour": 10},
        }
    },
    "dispatch": {"labels_per_task": 1},
    "targets": {"started_on_time": {"share": 0.7, "within": "20min"}},
}


@pytest.fixture(scope="session")
def desk():
    """`desk(changes, **keys)` loads a small service with these overrides, and these keys of its group of nurses."""

    def desk(changes=None, **keys):
        own = {f"predictors.nurses.{key}": value for key, value in keys.items()}
        return crowdsim.load(DESK, own | (changes or {}))

    return desk


@pytest.fixture(scope="session")
def emergency_department(desk):
    return desk(
        {
            "duration": "16d",
            "warmup": "2d",
            "tasks.arrivals": {"per_hour": 12, "by_hour": PATTERN},
            "targets.started_on_time": {"share": 0.8, "within": "30min", "each": "hour"},
        },
        service={"lognormal": {"mean": "25min", "sd": "15min"}},
        shift_choices={"lengths": "8h", "start_every": "2h"},
    )
