"""Scenarios that give plausible numbers, which a planner must be told not to take at face value."""

import pytest

import crowdsim
from crowdsim.estimate.scenario_warnings import scenario_warnings
from crowdsim.estimate.span import presence_bias, tasks_bias
from tests.analysis.test_load import FAULTS

HOW = {"engine": "compiled", "jobs": 1}
OFFICE = {"start": "9:00", "end": "17:00", "staff": 1, "days": "mon-fri"}
CLINIC = {
    "domain": "medical",
    "duration": "1w",
    "replications": 2,
    "tasks": {"count": 10, "every": "1d"},
    "predictors": {"readers": {"accuracy": 0.9, "shifts": {"day": OFFICE}, "cost": {"per_hour": 10}}},
    "dispatch": {"labels_per_task": 1},
}


def clinic(keys):
    return crowdsim.load(CLINIC, keys)


@pytest.mark.parametrize(
    ("keys", "bias"),
    [
        ({"duration": "5d"}, 7 / 5 - 1),
        ({"duration": "30d"}, 22 / 30 * 7 / 5 - 1),
        ({"duration": "2d", "starts": "sat 00:00"}, -1),
        ({"duration": "16d", "warmup": "2d", "starts": "wed 11:00"}, 0),
        (
            {"duration": "1d", "predictors.readers.shifts.day": OFFICE | {"start": "22:00", "days": "sun"}},
            17 * 7 / 19 - 1,
        ),
    ],
)
def test_part_of_a_week_weighs_some_shifts_too_much(keys, bias):
    assert presence_bias(clinic(keys), "readers") == pytest.approx(bias)


def test_part_of_a_week_weighs_some_arrivals_too_much():
    weekdays = {"arrivals": {"per_day": 5, "by_day": [1, 1, 1, 1, 1, 0, 0]}}
    assert tasks_bias(clinic({"tasks": weekdays, "duration": "12d", "warmup": "1w"})) == pytest.approx(0.4)
    assert tasks_bias(clinic({"tasks.every": "5d"})) == pytest.approx(2 / (7 / 5) - 1)


def test_a_cost_from_weekdays_alone_is_flagged():
    (warning,) = scenario_warnings(clinic({"duration": "5d"}))
    assert "readers 40% too high" in warning
    assert scenario_warnings(clinic({})) == []


def test_a_single_reading_that_cannot_outweigh_the_prevalence():
    """A yes multiplies the odds by 9, so it takes odds above 1 to 9 for it to count."""
    rare = clinic({"tasks.prevalence": "9%", "predictors.readers.shifts.day.days": "mon-sun"})
    result = crowdsim.run(rare, **HOW)
    assert result.summary.loc[("uni", "missed"), "mean"] == 1
    assert ["a case is decided negative even if every opinion says yes" in one for one in result.warnings] == [True]
    for remedy in ({"tasks.prevalence": "11%"}, {"dispatch.positive_above": "40%"}, {"dispatch": {"agree": 1}}):
        assert scenario_warnings(crowdsim.load(rare, remedy)) == []
    assert "positive even if every opinion says no" in scenario_warnings(clinic({"tasks.prevalence": "91%"}))[0]


@pytest.mark.parametrize(("capacity", "swamped"), [(1, True), (6, False)])
def test_a_senior_who_falls_behind_overloads_the_service(capacity, swamped):
    """Readers differ on 2 x 0.99 x 0.01 of 125 cases, 2.5 a day. Falling 1.5 behind is only 1.2% of all cases."""
    seniors = {"accuracy": 0.99, "from_label": 3, "capacity": capacity, "shifts": {"day": OFFICE | {"days": "mon-sun"}}}
    keys = {
        "duration": "2w",
        "replications": 8,
        "tasks.count": 125,
        "predictors": {"readers": {"accuracy": 0.99, "staff": 2, "to_label": 2}, "seniors": seniors},
        "dispatch": {"policies": "oldest", "min_labels": 2, "agree": 2},
        "targets.on_time": {"share": "90%", "within": "1d"},
    }
    found = crowdsim.run(clinic(keys), **HOW).to_dict()
    assert found["targets"]["oldest"]["on_time"] == ("missed" if swamped else "met")
    assert any("overloaded: the work for seniors" in one for one in found["warnings"]) == swamped
    untimed = clinic({key: value for key, value in keys.items() if key != "targets.on_time"} | {"targets.error": "5%"})
    planned = crowdsim.plan(untimed, {"predictors.seniors.capacity": [capacity]}, engine="compiled", jobs=1)
    assert (planned.best is None) == swamped


def test_a_sign_off_that_need_not_wait_points_to_steps():
    sign_off = crowdsim.load(FAULTS / "sign_off.yaml")
    (warning,) = scenario_warnings(sign_off)
    assert "attending" in warning and "`steps`" in warning
    assert scenario_warnings(crowdsim.load(sign_off, {"dispatch": {"policies": "oldest", "max_labels": 2}})) == []


def test_two_mixtures_are_not_two_kinds_of_people():
    (warning,) = scenario_warnings(crowdsim.load(FAULTS / "spammers.yaml"))
    assert "drawn apart" in warning and "a group of its own" in warning
