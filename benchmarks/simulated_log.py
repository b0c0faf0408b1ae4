"""Work logs that crowdsim simulates itself, so that the truth behind them is known."""

import numpy as np
import pandas as pd

import crowdsim

MONDAY = pd.Timestamp("2025-01-06")


def simulate_log(scenario: crowdsim.Scenario) -> pd.DataFrame:
    """Return one run of a scenario without accuracy, as a row for each task with times to the second."""
    run = crowdsim.simulate(scenario, "oldest", limits=False)
    tasks = run.tasks.join(run.assignments.set_index("task")[["start", "end", "predictor"]], on="task")
    is_abandoned = tasks["reason"] == "abandoned"

    def moments(seconds: pd.Series) -> pd.Series:
        return MONDAY + pd.to_timedelta(seconds.round(), unit="s")

    return pd.DataFrame(
        {
            "task": tasks["task"],
            "arrived": moments(tasks["arrived"]),
            "started": moments(tasks["start"]),
            "ended": moments(tasks["end"].mask(is_abandoned, tasks["closed"])),
            "worker": tasks["predictor"].map("w{:.0f}".format, na_action="ignore"),
            "class": tasks["class"],
            "outcome": np.where(is_abandoned, "abandoned", "served"),
        }
    )


def _shift(start: str, end: str, staff: int, days: str = "daily") -> dict[str, object]:
    return {"start": start, "end": end, "staff": staff, "days": days}


_OFFICE = {"by_hour": [0] * 8 + [2, 3, 4, 4, 3, 3, 3, 3, 2, 2] + [0] * 6, "by_day": [1.2, 1, 1, 1, 1, 0, 0]}
SERVICES = {
    "call_centre": {
        "duration": "8w",
        "tasks": {"arrivals": {"per_day": 520, "day_to_day": "10%", **_OFFICE}, "patience": {"exponential": "4min"}},
        "predictors": {
            "agents": {
                "service": {"lognormal": {"mean": "4min", "sd": "3min"}},
                "other_work": {"exponential": "30s"},
                "shifts": {
                    "early": _shift("08:00", "16:00", 4, "mon-fri"),
                    "late": _shift("10:00", "18:00", 3, "mon-fri"),
                },
            }
        },
    },
    "ward": {
        "duration": "26w",
        "tasks": {"arrivals": {"per_hour": 6, "by_hour": [2] * 7 + [4] * 12 + [2] * 5}},
        "predictors": {
            "doctors": {
                "service": {"gamma": {"mean": "20min", "sd": "10min"}},
                "shifts": {"day": _shift("07:00", "19:00", 4), "night": _shift("19:00", "07:00", 2)},
            }
        },
    },
    "two_skills": {
        "duration": "12w",
        "tasks": {
            "classes": {
                "urgent": {"arrivals": {"per_day": 100, **_OFFICE}, "service": {"exponential": "5min"}, "priority": 1},
                "routine": {"arrivals": {"per_day": 140, **_OFFICE}, "service": {"exponential": "8min"}, "priority": 2},
                "billing": {"arrivals": {"per_day": 200, **_OFFICE}, "service": {"exponential": "3min"}, "priority": 2},
            },
            "patience": {"exponential": "20min"},
        },
        "predictors": {
            "nurses": {"takes": ["urgent", "routine"], "shifts": {"day": _shift("08:00", "18:00", 5, "mon-fri")}},
            "clerks": {"takes": ["billing"], "shifts": {"day": _shift("08:00", "18:00", 2, "mon-fri")}},
        },
    },
}
"""Made-up services: one with shifts that overlap, one that never closes, and one with skills and priorities."""


def with_one_more(scenario: crowdsim.Scenario) -> crowdsim.Scenario:
    """Add a person to the group with the most posts, at all hours of the week."""
    name = max(scenario.predictors, key=lambda name: sum(t.headcount for t in scenario.teams if t.group_name == name))
    return crowdsim.load(scenario, {f"predictors.{name}.shifts.one_more": _shift("00:00", "00:00", 1)})


def mean_wait(scenario: crowdsim.Scenario) -> float:
    """Return it in seconds, from twenty runs of four weeks."""
    runs = crowdsim.load(scenario, {"duration": "5w", "warmup": "1w", "replications": 20, "seed": 1})
    return float(crowdsim.run(runs, jobs=1).summary.loc[("oldest", "wait_mean"), "mean"])
