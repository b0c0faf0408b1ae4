"""Plans for inputs that are only guessed."""

import pytest

import crowdsim
from tests.studies.planning.test_guards import said

STAFF, COUNT = "predictors.readers.staff", "tasks.count"


@pytest.fixture(scope="module")
def guessed(desk):
    """Each reader does 6 tasks in the hour, so k readers hold for 6k - 10 of the 40 counts from 11 to 50."""
    keys = {"tasks": {"count": 20, "every": "1d"}, "targets": {"makespan": "1h"}, "unsure": {COUNT: "11..50"}}
    return desk(keys | {"predictors.readers.service": "10min"})


def test_the_plan_says_what_safety_costs(guessed):
    """4 readers do for the stated 20 tasks and 35% of futures, 7 for 80%, and 8 for 95%."""
    result = crowdsim.plan(crowdsim.load(guessed, {"targets.holds_in": 0.88}))
    summary = result.to_dict()
    assert result.settings["uni"] == {STAFF: 8}
    assert summary["plans"]["uni"]["futures"]["holds"]["mean"] == pytest.approx(0.95, abs=0.03)
    assert summary["safety"]["bare"]["settings"] == {STAFF: 4}
    assert summary["safety"]["bare"]["futures"]["holds"]["mean"] == pytest.approx(0.35, abs=0.03)
    assert summary["safety"]["extra"]["mean"] == pytest.approx(4 * 1680)
    assert summary["margins"]["binding"] == ["holds_in"]
    assert "that safety takes 6,720" in said(result)


def test_a_share_that_no_plan_reaches_is_the_reason(guessed):
    plan = crowdsim.plan(guessed, {STAFF: "4..5"}).to_dict()["plans"]["uni"]
    assert not plan["feasible"] and plan["settings"] == {STAFF: 5}
    assert "hold in 80% of the futures" in plan["reason"] and "the nearest reaches 50%" in plan["reason"]


def test_a_sweep_recommends_a_point_that_holds_in_them(guessed):
    assert crowdsim.sweep(guessed, {STAFF: [4, 9]}).to_dict()["recommended"]["settings"] == {STAFF: 9}


def test_a_guess_is_not_searched(guessed, nothing_runs):
    with pytest.raises(crowdsim.InputError, match="both varied and `unsure`"):
        crowdsim.plan(guessed, {COUNT: "10,20"})
