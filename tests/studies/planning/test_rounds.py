"""Plans for rounds on a map."""

import pytest

import crowdsim
from crowdsim.api.inputs import compute_for
from crowdsim.studies.planning.rounds import interval_values, skipped_while_closed
from crowdsim.studies.planning.searching.price import Price
from crowdsim.studies.planning.searching.race import LOOKS
from crowdsim.studies.planning.trials import Evaluator


def yard(sites=6, **group):
    """All sites are at one spot, and a check takes 50 minutes."""
    guards = {"speed": "6km/h", "service": "50min", "accuracy": 0.999999, "cost": {"per_hour": 10}}
    return {
        "duration": "8d",
        "warmup": "1d",
        "map": {"sites": {f"gate {number}": [0, 0] for number in range(sites)}},
        "tasks": {"every": "2h"},
        "predictors": {"guards": guards | (group or {"staff": 5})},
        "dispatch": {"policies": "oldest", "agree": 1},
    }


def test_a_plan_lengthens_the_interval_as_far_as_the_target_allows():
    """Checks every 6 hours take one guard 5, and find all within 7. Every 4 hours, they would need two guards."""
    keys = yard() | {"trouble": {"per_day": 1}, "targets": {"found": {"share": 0.95, "within": "7h"}}}
    found = crowdsim.plan(keys)
    assert found.settings["oldest"] == {"predictors.guards.staff": 1, "tasks.every": "6h"}
    assert "checking each site every 6 h" in found.answer.headline
    assert "To see the plan with today's rounds, pass --lock tasks.every." in " ".join(found.answer.sentences)


def test_more_demand_on_a_map_means_more_calls_and_the_same_checks():
    classes = {"calls": {"arrivals": {"per_hour": 0.1}}, "checks": {"every": "2h"}}
    keys = yard(1) | {"targets": {"utilisation": 0.9}}

    def busier(keys):
        return crowdsim.plan(keys, {"predictors.guards.staff": [2]}, guards=False).to_dict()["margins"]["more_demand"]

    assert busier(keys) is None
    assert busier(keys | {"tasks": {"classes": classes}})["settings"]["tasks.classes.calls.arrivals.per_hour"] == 0.11


def test_a_plan_keeps_todays_rounds_where_fewer_would_save_nothing():
    """One guard has time for one site's check every 2 hours."""
    keys = yard(1) | {"trouble": {"per_day": 1}, "targets": {"found": {"share": 0.95, "within": "7h"}}}
    assert crowdsim.plan(keys).settings["oldest"] == {"predictors.guards.staff": 1, "tasks.every": "2h"}


def test_half_the_checks_must_save_one_percent_in_every_ordering():
    """Five guards cost 8,400 a week, and checks every 2 hours are 504 visits. At 0.1 each, half of them save 0.3%."""

    def prices(per_label):
        today = crowdsim.load(yard(), {"predictors.guards.cost.per_label": per_label})
        evaluator = Evaluator(today, "oldest", compute_for({"jobs": 1}))
        trials = [evaluator.trial({"tasks.every": every}) for every in ("2h", "4h")]
        evaluator.extend(trials, LOOKS[0])
        return [Price(trial, evaluator) for trial in trials]

    for cheaper, dearer in (prices(0.1), prices(1)[::-1]):
        assert cheaper.is_below(dearer) and not dearer.is_below(cheaper) and cheaper.means < dearer.means


def test_trouble_that_is_soon_over_brings_short_intervals_into_the_search():
    """Trouble that lasts an hour is missed half the time by checks every 2 hours, whatever the target's time."""
    keys = yard() | {"trouble": {"per_day": 1, "lasts": "1h"}, "targets": {"found": {"share": 0.9, "within": "1d"}}}
    assert "30min" in interval_values(crowdsim.load(keys))["tasks.every"]


def test_a_hot_site_does_not_carry_the_target_for_the_rest(rough_margins):
    """Checks every 12 hours find half of the other sites' trouble in time, which is 97.6% of all trouble."""
    keys = yard() | {"trouble": {"per_day": 0.5}, "targets": {"found": {"share": 0.9, "within": "6h"}}}
    keys["map"]["sites"]["gate 0"] = {"x": 0, "y": 0, "weight": 100, "every": "4h"}
    keys["predictors"]["guards"] |= {"service": "1min", "cost": {"per_label": 1}}
    vary = {"tasks.every": ["6h", "12h"]}
    assert crowdsim.plan(keys, vary=vary, guards=False).settings["oldest"] == {"tasks.every": "12h"}
    assert crowdsim.plan(keys, vary=vary).settings["oldest"] == {"tasks.every": "6h"}
    refusal = crowdsim.plan(keys, vary={"tasks.every": ["12h"]}).answer.headline
    assert "“No sites are neglected” (trouble found in time at the sites with no `every`" in refusal


def test_a_plan_does_not_save_by_skipping_checks():
    """A round is 5 hours of work in 2, so it takes three guards. Nothing else limits the interval, so it stays."""
    keys = yard() | {"targets": {"error": 0.05}}
    found = crowdsim.plan(keys, lock=["dispatch"])
    assert found.settings["oldest"] == {"predictors.guards.staff": 3}


def test_a_plan_covers_the_hours_in_which_checks_would_be_skipped():
    """With nobody at night, the day could do all that is left, and the load would look light."""
    shifts = {
        "day": {"start": "08:00", "end": "20:00", "staff": 2},
        "night": {"start": "20:00", "end": "08:00", "staff": 2},
    }
    keys = yard(1, shifts=shifts) | {"targets": {"error": 0.05}}
    assert list(crowdsim.plan(keys, lock=["dispatch"]).settings["oldest"].values()) == [1, 1]


def test_checks_that_fall_due_while_closed_are_not_held_against_a_plan():
    """Only those due at 10, 12, 14 and 16 follow an interval with anyone on duty."""
    closed = crowdsim.load(yard(1, shifts={"day": {"start": "08:00", "end": "16:00", "staff": 3}}))
    assert skipped_while_closed(closed, closed) == pytest.approx({7200: 8 / 12})
    assert crowdsim.run(closed).summary["mean"]["oldest", "rounds_skipped"] == pytest.approx(8 / 12)
