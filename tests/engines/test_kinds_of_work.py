"""Classes with their own demand, times and skills, against closed forms and cases worked by hand."""

import math

import numpy as np
import pytest
from scipy.stats import poisson

import crowdsim
from crowdsim.world.world import draw_world

ONE = {"one": {"staff": 1}}


def assert_near(result, expected, *path):
    """Within four standard errors. A 95% interval is about two of them to each side."""
    found = result.to_dict()
    for key in path:
        found = found[key]
    assert found["mean"] == pytest.approx(expected, abs=found["high"] - found["low"])
    assert found["high"] - found["low"] < 0.1 * expected


def test_erlang_a():
    """The queue is a birth-death chain, and people leave it at the rate of its length over their patience."""
    ratios = [200 / (20 * min(n, 10) + 30 * max(n - 10, 0)) for n in range(1, 200)]
    chances = np.cumprod([1, *ratios])
    queue = chances @ np.maximum(np.arange(200) - 10, 0) / chances.sum()
    assert (30 * queue / 200, 3600 * queue / 200) == pytest.approx((0.137, 16.5), rel=0.005)
    tasks = {"arrivals": {"per_hour": 200}, "patience": {"exponential": "2min"}}
    agents = {"agents": {"staff": 10, "service": {"exponential": "3min"}}}
    result = crowdsim.run({"duration": "4d", "warmup": "2h", "tasks": tasks, "predictors": agents})
    assert_near(result, 30 * queue / 200, "policies", "oldest", "abandoned")
    assert_near(result, 3600 * queue / 200, "policies", "oldest", "wait_mean")
    assert result.to_dict()["policies"]["oldest"]["error"] is None


def test_with_no_patience_it_is_erlangs_loss_system():
    tasks = {"arrivals": {"per_hour": 60}, "patience": 0}
    result = crowdsim.run({"duration": "7d", "tasks": tasks, "predictors": {"a": {"staff": 4, "service": "3min"}}})
    assert_near(result, poisson.pmf(4, 3) / poisson.cdf(4, 3), "policies", "oldest", "abandoned")


def test_cobham_with_each_classes_own_demand_and_service():
    classes = {
        "first": {"arrivals": {"per_hour": 4}, "service": "5min"},
        "second": {"arrivals": {"per_hour": 2}, "service": {"exponential": "12min"}},
    }
    result = crowdsim.run({"duration": "26w", "warmup": "1d", "tasks": {"classes": classes}, "predictors": ONE})
    in_hand = (4 * 5**2 + 2 * 2 * 12**2) / 2  # seconds: half of the sum of rate times mean square
    assert_near(result, in_hand / (2 / 3), "classes", "oldest", "first", "wait_mean")
    assert_near(result, in_hand / (2 / 3) / (1 - 1 / 3 - 0.4), "classes", "oldest", "second", "wait_mean")


def daily_counts(days, **arrivals_by_class):
    classes = {name: {"arrivals": arrivals} for name, arrivals in arrivals_by_class.items()}
    keys = {"starts": "tue 06:00", "duration": f"{days + 1}d", "tasks": {"classes": classes}, "predictors": ONE}
    tasks = draw_world(crowdsim.load(keys), 0).tasks
    day = (tasks["arrived"] // 3_600_000 + 6) // 24
    return [np.bincount(day[tasks["task_class"] == n])[1 : days + 1] for n in range(len(classes))]


def test_busy_days_add_their_variance_and_are_shared():
    arrivals = {"per_day": 100, "day_to_day": "20%"}
    one, other = daily_counts(4000, one=arrivals, other=arrivals | {"by_hour": [0, 1, 3] * 8})
    assert one.mean() == pytest.approx(100, abs=4 * math.sqrt(500 / 4000))
    assert one.var() == pytest.approx(100 + 20**2, rel=4 * math.sqrt(2.3 / 4000))
    assert np.corrcoef(one, other)[0, 1] == pytest.approx(400 / 500, abs=4 * 0.36 / math.sqrt(4000))


@pytest.mark.parametrize(("growth", "factor"), [("50%", 1.5), ("-20%", 0.8)])
def test_growth_compounds(growth, factor):
    (counts,) = daily_counts(730, only={"per_day": 300, "growth": growth})
    first_year = 300 * 365 * (factor - 1) / math.log(factor)
    for year, expected in ((counts[:365], first_year), (counts[365:], first_year * factor)):
        assert year.sum() == pytest.approx(expected, abs=4 * math.sqrt(expected))


def test_a_backlog_clears_at_its_own_pace_and_is_in_no_time_target():
    keys = {
        "duration": "2w",
        "warmup": "100h",
        "tasks": {"arrivals": {"per_hour": 10}, "backlog": 3000},
        "predictors": {"one": {"staff": 1, "service": "5min", "cost": {"per_label": 1}}},
    }
    run = crowdsim.simulate(keys, "oldest")
    assert run.measures["backlog_cleared"] == 250 * 3600
    assert not run.tasks["measured"][:3000].any()
    assert run.measures["cost"] == (3000 - 100 * 12) + run.tasks["measured"].sum()


def test_a_backlog_that_one_run_leaves_has_no_figure_and_misses_its_target():
    keys = {
        "duration": "5h",
        "tasks": {"arrivals": {"per_day": 1}, "backlog": 60},
        "predictors": {"one": {"staff": 1, "service": {"exponential": "10min"}}},
        "targets": {"backlog_cleared": "1d"},
    }
    result = crowdsim.run(keys)
    assert 0 < result.replications["backlog_cleared"].isna().sum() < 20
    assert result.to_dict()["policies"]["oldest"]["backlog_cleared"] is None
    assert result.to_dict()["targets"]["oldest"]["backlog_cleared"] == "missed"


def test_raising_one_classes_demand_leaves_the_others_tasks_as_they_were():
    other = {"arrivals": {"per_hour": 3, "day_to_day": "30%"}, "backlog": 4, "patience": {"exponential": "1h"}}
    keys = {
        "duration": "3d",
        "tasks": {"correlation": 0.3, "classes": {"raised": {"arrivals": {"per_hour": 2}}, "other": other}},
        "predictors": {"one": {"staff": 1, "accuracy": 0.8}},
        "dispatch": {"max_labels": 1},
    }
    changes = {"tasks.classes.raised.arrivals.per_hour": 9, "tasks.classes.raised.backlog": 7}
    before, after = (draw_world(crowdsim.load(keys, overrides), 0) for overrides in (None, changes))
    assert len(after.tasks) > len(before.tasks)
    assert (
        before.tasks[before.tasks["task_class"] == 1].tolist() == after.tasks[after.tasks["task_class"] == 1].tolist()
    )
    assert before.alarms["time"].tolist() == after.alarms["time"].tolist()


def test_skills_overflow_and_the_most_specific_time():
    keys = {
        "tasks": {"classes": {"ct": {"count": 4, "service": "20min"}, "mr": {"count": 1}}},
        "predictors": {
            "general": {"takes": ["ct"], "staff": 1, "service": "1min"},
            "neuro": {"takes": {"mr": None, "ct": {"after": "30min", "service": "7min", "per_label": 9}}, "staff": 1},
        },
    }
    run = crowdsim.simulate(crowdsim.load(keys, {"predictors.neuro.service": "5min"}), "oldest")
    minutes = [(row.predictor, row.task, row.start / 60, row.end / 60) for row in run.assignments.itertuples()]
    assert minutes == [(0, 0, 0, 20), (1, 4, 0, 5), (0, 1, 20, 40), (1, 2, 30, 37), (1, 3, 37, 44)]
    assert run.measures["cost"] == 18


def test_a_groups_accuracy_on_one_class_and_that_classes_own_rule():
    classes = {"easy": {"count": 4000}, "hard": {"count": 4000, "dispatch": {"max_labels": 3}}}
    group = {"accuracy": 0.9, "staff": 3, "takes": {"easy": {}, "hard": {"accuracy": 0.7}}}
    keys = {"tasks": {"classes": classes}, "predictors": {"all": group}, "dispatch": {"max_labels": 1}}
    result = crowdsim.run(keys, "oldest")
    assert_near(result, 0.1, "classes", "oldest", "easy", "error")
    assert_near(result, 0.3**3 + 3 * 0.3**2 * 0.7, "classes", "oldest", "hard", "error")
    assert_near(result, 0.3**3 + 3 * 0.3**2 * 0.7, "classes", "oldest", "hard", "claimed_error")


@pytest.mark.parametrize(("within", "share"), [("2h", 1), ("119min", 0)])
def test_only_the_counting_hours_count(within, share):
    """From Friday 15:00 to Monday 09:00 there are two office hours."""
    target = {"share": 0.9, "within": within, "counting": {"start": "08:00", "end": "16:00", "days": "mon-fri"}}
    keys = {"starts": "fri 15:00", "tasks": {"count": 1}, "predictors": {"one": {"staff": 1, "service": "66h"}}}
    assert crowdsim.simulate(keys | {"targets": {"on_time": target}}, "oldest").measures["on_time"] == share
