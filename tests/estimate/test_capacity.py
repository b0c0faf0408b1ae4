import math

import pytest

from crowdsim.estimate.capacity import capacities, group_shares
from crowdsim.scenario.loading import load
from crowdsim.scenario.values.units import DAY, HOUR

pytestmark = pytest.mark.filterwarnings("error")

DAY_SHIFT = {"start": "09:00", "end": "17:00", "staff": 2, "days": ["mon", "tue", "wed", "thu", "fri"]}


def scenario(**groups):
    predictors = {name: {"accuracy": 0.8, **keys} for name, keys in groups.items()}
    tasks = {"arrivals": {"per_hour": 1}}
    return load({"duration": "2w", "tasks": tasks, "predictors": predictors, "dispatch": {"labels_per_task": 1}})


@pytest.mark.parametrize(
    ("group", "labels"),
    [
        ({"staff": 3, "service": "6min", "other_work": "4min"}, 3 * 168 * 6),
        ({"staff": 3, "service": "6min", "capacity": 10}, 30 / 2),  # 30 in all, over two weeks
        ({"staff": 1}, math.inf),
        ({"shifts": {"day": DAY_SHIFT}, "service": "10min"}, 2 * 5 * 48),
        ({"shifts": {"day": DAY_SHIFT}, "service": "10min", "absence": 0.1, "lateness": "30min"}, 2 * 5 * 45 * 0.9),
        ({"shifts": {"day": DAY_SHIFT | {"breaks": [["12:00", "13:00"]]}}, "service": "10min"}, 2 * 5 * 42),
        ({"shifts": {"day": DAY_SHIFT}, "service": "10min", "capacity": 20}, 2 * 5 * 20),
        ({"shifts": {"day": DAY_SHIFT}, "service": "10min", "capacity": {"empirical": [10, 100]}}, 10 * (10 + 48) / 2),
        ({"shifts": {"day": DAY_SHIFT}, "capacity": 7}, 2 * 5 * 7),
        ({"arrivals": {"per_hour": 2}, "capacity": {"geometric": 4}}, 2 * 168 * 4),
        ({"arrivals": {"per_hour": 1}, "capacity": {"uniform": [0, 2]}}, 168 * 1.25),  # rounded, and at least 1
        ({"arrivals": {"per_hour": 50}, "capacity": 10, "pool": 2, "service": "1h"}, 2 * 168),
        ({"arrivals": {"per_hour": 1}, "capacity": 1, "gold": {"trials": 2, "pass_mark": 1}}, 168 * 0.8**2),
        ({"arrivals": {"per_hour": 1}, "service": "1min"}, math.inf),
    ],
)
def test_labels_a_week(group, labels):
    (capacity,) = capacities(scenario(people=group))
    assert capacity.a_week == pytest.approx(labels)


def test_a_night_shift_runs_over_midnight_and_the_end_of_the_week():
    night = {"start": "22:00", "end": "06:00", "staff": 1, "days": ["sun"]}
    (capacity,) = capacities(scenario(people={"shifts": {"night": night}, "service": "10min"}))
    assert capacity.between(0, DAY) == pytest.approx(36)
    assert capacity.between(DAY, 6 * DAY + 23 * HOUR) == pytest.approx(6)
    assert capacity.between(0, 21 * DAY) == pytest.approx(3 * 48)


def test_groups_share_by_capacity_and_an_empty_one_has_none():
    groups = {"a": {"staff": 1, "service": "1min"}, "b": {"staff": 1, "service": "3min"}, "c": {"staff": 0}}
    assert group_shares(scenario(**groups)) == pytest.approx({"a": 0.75, "b": 0.25, "c": 0})


def test_groups_without_a_limit_share_by_headcount():
    assert group_shares(scenario(a={"staff": 1}, b={"staff": 4})) == pytest.approx({"a": 0.2, "b": 0.8})
