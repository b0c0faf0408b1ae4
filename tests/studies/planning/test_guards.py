"""A plan must not save on what the targets do not name. The files of tests/faults once got such plans."""

from pathlib import Path

import pytest

import crowdsim
from crowdsim.analysis.hours import Part
from crowdsim.execution.compute import Compute
from crowdsim.studies.run import run_study

FAULTS = Path(__file__).parents[2] / "faults"
STAFF, QUOTA = "predictors.readers.staff", "dispatch.labels_per_task"
NIGHT = "predictors.readers.shifts.night.staff"
INDEPENDENT = {"seed": 424_242}


def fault(name, overrides=None):
    return crowdsim.load(FAULTS / f"{name}.yaml", overrides)


def said(result):
    return " ".join([result.answer.headline, *result.answer.sentences])


def again(scenario, result, **overrides):
    """Run the best plan on other seeds, by the path that `run` takes."""
    return crowdsim.run(crowdsim.load(scenario, result.settings[result.best] | INDEPENDENT | overrides), result.best)


@pytest.fixture(scope="module")
def quiet_night(desk):
    """With nobody on from 00:00 to 03:00, an eighth of all tasks wait, which a target of 80% allows."""
    shifts = {
        "day": {"start": "03:00", "end": "24:00", "staff": 2},
        "night": {"start": "00:00", "end": "03:00", "staff": 2},
    }
    return desk({STAFF: None, "predictors.readers.shifts": shifts, "targets.error": None, "duration": "7d"})


@pytest.fixture(scope="module")
def rounds(desk):
    """Each person gives 6 of the 30 labels before the deadline, and guessing the rest would meet the target."""
    tasks = {"count": 30, "every": "1d", "decide_by": "1h", "prevalence": 0.02}
    keys = {"duration": "7d", "tasks": tasks, "targets": {"error": 0.1}}
    return desk(keys | {"predictors.readers.service": "10min"})


def test_a_week_does_not_hide_an_overload(rough_margins):
    """20 tasks an hour of 30 minutes each keep exactly 10 people busy."""
    assert crowdsim.plan(fault("hidden_overload")).settings == {"uni": {"predictors.team.staff": 11}}


def test_a_service_that_closes_at_weekends_keeps_its_rota():
    """336 tasks a week of 10 minutes each are 56 hours of work, and a post gives 40."""
    assert list(crowdsim.plan(fault("weekend_closed")).settings["uni"].values()) == [2, 0]


def test_a_plan_holds_for_a_year(rough_margins):
    scenario = fault("radiology")
    shifts = "predictors.radiologists.shifts"
    result = crowdsim.plan(scenario, {f"{shifts}.day.staff": "7..10", f"{shifts}.weekend.staff": [4]})
    year = again(scenario, result, duration="53w", replications=4).to_dict()
    assert all(one["on_time"]["mean"] >= 0.9 for one in year["classes"]["oldest"].values())
    assert result.to_dict()["plans"]["oldest"]["year"]["weeks"] == 52


def test_a_queue_that_fills_slowly_is_found_out_by_the_year(desk):
    """By Pollaczek and Khinchine the mean wait at 97% load is 81 minutes, but in 8 hours the queue hardly starts."""
    keys = {"tasks.arrivals.per_hour": 11.64, "duration": "8h", "replications": 20}
    scenario = desk(keys | {"targets": {"on_time": {"share": 0.6, "within": "1h"}}})
    assert crowdsim.plan(scenario).settings["uni"][STAFF] == 2
    short = crowdsim.run(crowdsim.load(scenario, {STAFF: 1})).to_dict()["policies"]["uni"]
    assert short["on_time"]["low"] > 0.6


def test_days_that_the_file_does_not_measure_are_planned_for_if_they_would_fail(desk):
    """Tuesday brings 30 tasks an hour of 5 minutes each, which 2.5 people cannot start within the day."""
    arrivals = {"per_hour": 66 / 7, "by_day": [6, 30, 6, 6, 6, 6, 6]}
    result = crowdsim.plan(desk({"tasks.arrivals": arrivals, "targets.error": None}))
    assert result.settings["uni"][STAFF] >= 3
    assert crowdsim.load(desk(), result.settings["uni"]).duration == 7 * 86400
    assert "lengthened to a whole week" in said(result)


def test_the_night_is_staffed(rough_margins):
    result = crowdsim.plan(fault("empty_night"))
    assert result.settings["oldest"]["predictors.rads.shifts.night.staff"] == 1


def test_the_guard_on_hours_is_named_when_it_stops_a_cheaper_plan(quiet_night):
    result = crowdsim.plan(quiet_night, {NIGHT: "0..2"})
    assert result.settings["uni"] == {NIGHT: 1}
    assert "“No hours are abandoned” rules out a cheaper plan" in said(result) and "00:00 to 04:00" in said(result)
    assert "--no-guards" in said(result)


def test_without_guards_the_plan_says_what_it_gives_up(quiet_night):
    """Of the block's four hours, at most the last 75 minutes' tasks can be done in 20."""
    result = crowdsim.plan(quiet_night, {NIGHT: "0..2"}, guards=False)
    assert result.settings["uni"] == {NIGHT: 0}
    worst = result.to_dict()["margins"]["gives_up"]["worst_hours"][0]
    assert worst["plan"]["hours"].startswith("00:00 to 04:00")
    assert worst["plan"]["share"]["mean"] < 75 / 240 < 0.9 < worst["today"]["share"]["mean"]
    assert "It gives something up" in said(result) and "guards are off" in said(result)
    assert "One more post for readers on night would bring those hours back" in said(result)


def test_hours_that_are_closed_today_are_not_guarded(quiet_night, rough_margins):
    assert crowdsim.plan(crowdsim.load(quiet_night, {NIGHT: 0}), {NIGHT: "0..2"}).settings["uni"] == {NIGHT: 0}


def test_a_block_that_no_plan_can_keep_frees_no_other(desk):
    """Everyone breaks from 12:00 to 14:00, so at most 135 of that block's 240 minutes are on time."""
    day = {"start": "01:30", "end": "24:00", "staff": 2, "breaks": [["12:00", "14:00"]]}
    shifts = {"day": day, "night": {"start": "00:00", "end": "01:30", "staff": 1}}
    keys = {STAFF: None, "predictors.readers.shifts": shifts, "targets.error": None, "duration": "7d"}
    result = crowdsim.plan(desk(keys), {NIGHT: "0..1"})
    assert result.settings["uni"] == {NIGHT: 1}
    assert {name[-5:] for name in result.to_dict()["guards"]["dropped"]} == {"12-16"}
    assert result.answer.sentences[0].startswith("No plan keeps the guard “No hours are abandoned” for 12:00 to 16:00")
    assert result.answer.tone == "unclear"


def test_misses_do_not_pay_for_keeping_the_hours():
    """Flagged cases wait for a weekday panel. Only a threshold that hides most positives from it has them on time."""
    key = "dispatch.steps.first.when.score_above"
    panel = {"day": {"start": "08:00", "end": "16:00", "staff": 1, "days": "mon-fri"}}
    keys = {
        "duration": "9d",
        "warmup": "2d",
        "replications": 5,
        "tasks": {"arrivals": {"per_hour": 4}, "prevalence": 0.05, "correlation": 0.3},
        "machine": {"auc": 0.92},
        "predictors": {
            "readers": {"sensitivity": 0.8, "specificity": 0.95, "staff": 2, "service": "10min"},
            "seniors": {"sensitivity": 0.9, "specificity": 0.97, "service": "10min", "shifts": panel},
        },
        "dispatch": {
            "steps": {
                "first": {"by": "readers", "when": {"score_above": 0.5}},
                "panel": {"by": "seniors", "when": "any_positive", "final": True},
            }
        },
        "targets": {"on_time": {"share": 0.85, "within": "2h"}, "error": 0.06},
    }
    result = crowdsim.plan(keys, {key: [0.5, 0.99]})
    assert result.settings["oldest"][key] == 0.5
    assert "missed" not in result.to_dict()["guards"]["dropped"]
    assert "No shift of seniors covers all of" in said(result) and "so the step panel has to wait" in said(result)


def test_misses_do_not_pay_for_a_saving():
    """Two or three of three readers must say yes, against odds of 49 to 1. All three do with a chance of 0.85³."""
    result = crowdsim.plan(fault("rare"))
    assert result.to_dict()["plans"]["uni"]["measures"]["missed"]["low"] < 1 - 0.85**3
    assert "give `missed` a target of its own" in said(result)


def test_the_advice_to_loosen_the_guard_on_misses_works(rough_margins):
    """One opinion never overturns odds of 49 to 1."""
    scenario, vary = fault("rare", {"predictors.team.cost.per_label": 1}), {QUOTA: "1,3"}
    assert crowdsim.plan(scenario, vary, guards=False).settings["uni"] == {QUOTA: 1}
    assert crowdsim.plan(crowdsim.load(scenario, {"targets.missed": 1}), vary).settings["uni"] == {QUOTA: 1}


def test_the_ward_keeps_its_positives_and_its_night(rough_margins):
    scenario = fault("ward")
    result = crowdsim.plan(scenario, policies="oldest")
    planned = crowdsim.load(scenario, result.settings["oldest"] | INDEPENDENT)
    sample = run_study(planned, ["oldest"], Compute()).samples["oldest"]
    assert sample.mean("missed") < 1.5 * 0.08
    assert sample.by_hour("on_time", positive=True).share(Part(tuple(range(7)), 0, 4).hours).high > 0.8
    shown = [row[0] for table in result.answer.tables for row in table.rows]
    assert {"Missed positives", "Decided on time in the worst hours, of positives"} <= set(shown)


def test_a_lone_doctor_who_cannot_give_a_second_opinion_is_named():
    lone = {"predictors.doctors.shifts.night.staff": [1], "predictors.doctors.shifts.day.staff": [5]}
    scenario = fault("ward", {"targets.on_time.share": 0.8})
    result = crowdsim.plan(scenario, lone | {"dispatch.confidence": [0.9]}, "oldest", guards=False)
    assert "with 1 post on night, there are too few people for a second opinion" in said(result)
    assert "“Missed positives” rises" in said(result)


@pytest.mark.parametrize("today", [6, 3])
def test_no_work_goes_unseen_however_bad_today_is(rounds, today, rough_margins):
    assert crowdsim.plan(crowdsim.load(rounds, {STAFF: today}), lock=[QUOTA]).settings["uni"] == {STAFF: 5}


def test_sites_are_checked(rough_margins):
    scenario = fault("unchecked_sites")
    vary = {"predictors.cars.shifts.night.staff": "4..8", "predictors.foot.shifts.early.staff": [6]}
    result = crowdsim.plan(scenario, vary | {"predictors.foot.shifts.late.staff": [6]}, "uni")
    assert again(scenario, result).to_dict()["policies"]["uni"]["never_labelled"]["low"] <= 0.01


def test_the_headline_says_when_labels_take_no_time():
    answer = crowdsim.plan(fault("noservice", {"tasks.arrivals.per_hour": 10})).answer
    assert answer.headline.startswith("Labels take no time in this file") and answer.tone == "unclear"


def test_a_sweep_recommends_a_point_that_keeps_the_guards(quiet_night, rounds):
    result = crowdsim.sweep(quiet_night, {NIGHT: "0..2"})
    assert result.to_dict()["recommended"] == {"settings": {NIGHT: 1}, "policy": "uni"}
    assert "“No hours are abandoned” rules out the point with readers on night = 0" in said(result)
    assert crowdsim.sweep(quiet_night, {NIGHT: "0..2"}, guards=False).to_dict()["recommended"]["settings"] == {NIGHT: 0}
    assert crowdsim.sweep(rounds, {STAFF: [1, 5]}).to_dict()["recommended"]["settings"] == {STAFF: 5}


def test_a_sweep_recommends_nothing_that_drops_work(rounds):
    result = crowdsim.sweep(rounds, {STAFF: [1, 2]})
    assert (result.to_dict()["recommended"], result.answer.tone) == (None, "missed")
    assert result.answer.headline.startswith("No point that meets the targets also keeps the guards")


def test_a_sweep_drops_a_guard_that_no_point_can_keep(quiet_night):
    result = crowdsim.sweep(quiet_night, {NIGHT: [0]})
    assert result.answer.sentences[0].startswith("No point keeps the guard “No hours are abandoned” for 00:00 to 04:00")


def test_the_commands_take_no_guards(command):
    for name in ("plan", "sweep"):
        words = (name, str(FAULTS / "rare.yaml"), "--vary", f"{QUOTA}=1,3", "--no-report")
        found = command(*words, "--no-guards").stdout
        assert "1 opinion per case" in found and "gives up" in found and "100%" in found


def test_a_large_rota_takes_few_runs():
    """10,500 labels of 100 minutes are 208 posts of 84 hours. Overtime adds a little to each, and today has 400."""
    summary = crowdsim.plan(fault("big_rota", {"targets.error": 0.1}), policies="uni", lock="dispatch").to_dict()
    assert 180 < sum(summary["plans"]["uni"]["settings"].values()) < 215
    assert summary["runs"] < 3000


def test_harder_times_are_not_held_against_todays_misses_of_any_answer():
    """More correlation raises the misses of every rota, today's too."""
    service = {
        "duration": "2d",
        "tasks": {"arrivals": {"per_hour": 10}, "answers": {"cat": 0.5, "dog": 0.3, "fox": 0.2}},
        "predictors": {"readers": {"accuracy": 0.8, "staff": 4, "service": "2min"}},
        "dispatch": {"labels_per_task": 3, "policies": ["uni"]},
        "targets": {"on_time": {"share": 0.5, "within": "1h"}},
    }
    harder = crowdsim.plan(service, {STAFF: [3, 4]}, jobs=1)._study.margins.more_correlation
    assert harder.tested.assessment.unmet == {}
