import json
import math
from pathlib import Path

import pytest

import crowdsim
from crowdsim.execution.compute import Compute
from crowdsim.progress import Progress
from crowdsim.report.plan import words as plan_words
from crowdsim.studies.planning import trials
from crowdsim.studies.planning.criteria import Criteria
from crowdsim.studies.planning.judging.assessment import assessment
from crowdsim.studies.planning.searching import search
from crowdsim.studies.planning.searching.ranges import read_ranges
from crowdsim.studies.planning.study import plan_study

STAFF, QUOTA, CONFIDENCE = "predictors.readers.staff", "dispatch.labels_per_task", "dispatch.confidence"


def erlang_c_level(staff, per_hour, minutes, seconds):
    load = per_hour * minutes / 60
    waits = load**staff / math.factorial(staff) * staff / (staff - load)
    queued = waits / (waits + sum(load**k / math.factorial(k) for k in range(staff)))
    return 1 - queued * math.exp(-(staff - load) * seconds / (60 * minutes))


@pytest.fixture(scope="module")
def planned(desk):
    return crowdsim.plan(desk())


def test_a_call_centre_gets_erlangs_answer(desk, rough_margins):
    assert erlang_c_level(13, 200, 3, 20) < 0.8 < erlang_c_level(14, 200, 3, 20)
    centre = {"duration": "7d", "warmup": "4h", "tasks.arrivals.per_hour": 200, "predictors.readers.cost": None}
    centre |= {"predictors.readers.service": {"exponential": "3min"}}
    centre |= {"targets": {"started_on_time": {"share": "80%", "within": "20s"}}}
    assert crowdsim.plan(desk(centre)).settings == {"uni": {STAFF: 14}}


def test_the_rule_and_the_staff_are_found_together(planned):
    """Only 3 labels or more beat 16% wrong, and they need 3 people."""
    summary = planned.to_dict()
    assert (summary["best"], summary["plans"]["uni"]["settings"]) == ("uni", {STAFF: 3, QUOTA: 3})
    assert summary["plans"]["uni"]["cost_per_period"]["mean"] == pytest.approx(3 * 1680)
    assert summary["margins"]["binding"] == ["on_time", "error"]  # with 2 people; with 2 labels


def test_the_written_scenario_gives_the_plans_own_figures(planned, tmp_path):
    planned.save(tmp_path)
    again, own = crowdsim.run(tmp_path / "uni.yaml").to_dict(), planned.to_dict()["plans"]["uni"]
    assert again["policies"] == {"uni": own["measures"]}
    assert set(again["targets"]["uni"].values()) == {"met"}


def test_margins_are_what_run_gives_with_that_change(planned, desk):
    summary = planned.to_dict()
    margins, fresh = summary["margins"], {"seed": summary["plans"]["uni"]["seed"]}
    changed = [tuple(one["settings"].values()) for one in margins["neighbours"]]
    assert changed == [(2, 3), (4, 3), (3, 2), (3, 4)]
    assert margins["more_demand"]["settings"]["tasks.arrivals.per_hour"] == 6.6
    assert margins["more_correlation"]["settings"]["tasks.correlation"] == 0.15
    for one in (margins["today"], margins["neighbours"][0], margins["more_demand"], margins["more_correlation"]):
        again = crowdsim.run(desk(one["settings"] | fresh | {"replications": one["replications"]}))
        assert again.to_dict()["policies"]["uni"] == one["measures"]
    plan = summary["plans"]["uni"]
    runs = crowdsim.run(desk(plan["settings"] | fresh | {"replications": plan["replications"]})).replications
    assert margins["single_runs"]["mean"] == ((runs["error"] <= 0.16) & (runs["on_time"] >= 0.8)).mean()


def test_reported_figures_come_from_runs_that_the_search_never_saw(desk, monkeypatch):
    seen, replicate = [], trials.replicate

    def watched(orders, compute):
        seen.extend((order.scenario.seed, order.scenario.model_dump_json(), k) for order in orders for k in order[2])
        return replicate(orders, compute)

    monkeypatch.setattr(trials, "replicate", watched)
    summary = crowdsim.plan(desk({QUOTA: 3}), {STAFF: "3..5"}).to_dict()
    assert seen[0][0] == 0 != summary["plans"]["uni"]["seed"] == seen[-1][0]
    assert summary["runs"] == len(seen) + 20  # which are made again for the chart of the week


def test_a_plan_that_passes_by_luck_is_dropped_on_fresh_seeds(desk, monkeypatch):
    monkeypatch.setattr(search.Race, "run", lambda race, trial, _: ("passed", assessment(race.evaluator, trial, 5)))
    monkeypatch.setattr(search.Assessment, "verdict", property(_lenient(search.Assessment.verdict.fget)))
    assert crowdsim.plan(desk({"predictors.readers.cost.per_label": 1}), {QUOTA: "1..3"}).settings["uni"] == {QUOTA: 3}


def _lenient(verdict):
    """The search's first look then rejects nothing."""
    return lambda assessment: "met" if assessment.replications == 5 else verdict(assessment)


def test_a_cheaper_plan_on_the_very_edge_is_named_unproven(desk, rough_margins):
    """Nobody errs on 24 tasks a run. Wilson's upper end for none in 640 runs is 0.025%, so 0.02% cannot be shown."""
    scenario = desk({"tasks": {"count": 24}, "duration": None, "targets": {"error": "0.02%"}})
    scenario = crowdsim.load(scenario, {"predictors.readers.accuracy": 1, "predictors.readers.cost": {"per_label": 1}})
    plan = crowdsim.plan(scenario, {"tasks.count": [24, 240]}).to_dict()["plans"]["uni"]
    assert (plan["feasible"], plan["settings"]) == (True, {"tasks.count": 240})
    assert [(one["settings"], one["replications"]) for one in plan["unproven"]] == [({"tasks.count": 24}, 640)]


def test_the_opening_names_a_cheaper_unproven_plan_of_another_policy(desk, rough_margins):
    """One label of 80% sits on the target's very edge. Waiting for two to agree is clearly better, and dearer."""
    keys = {"targets": {"error": 0.2}, "dispatch.policies": ["uni", "us"], "dispatch.agree": 2}
    scenario = desk(keys | {"predictors.readers.cost": {"per_label": 1}, "duration": "4h"})
    study = crowdsim.plan(scenario, {QUOTA: "1,3"})._study
    assert study.best.policy == "us"
    assert "cheaper plan is unproven: labels per item = 1, under Fixed quota (UNI)" in plan_words.follow_up(study)[-1]


def test_harder_times_get_as_many_runs_as_it_took_to_prove_the_plan(desk):
    """Nobody errs. Wilson's upper end is below 0.04% only past 9,600 tasks: in 640 runs of 24 or 26, but not 320."""
    batch = {"tasks": {"count": 24}, "duration": None, "targets": {"error": "0.04%"}, "predictors.readers.accuracy": 1}
    busier = crowdsim.plan(desk(batch), {STAFF: [1]}).to_dict()["margins"]["more_demand"]
    assert (busier["replications"], busier["targets"]) == (640, {"error": "met"})


def test_more_staff_may_be_worse(desk, monkeypatch):
    """Idle people take turns, so with p poor readers and g good ones the error is (0.4 p + 0.02 g) / (p + g)."""
    monkeypatch.setattr(search, "FEW_PLANS", 0)
    poor = {"accuracy": 0.6, "service": "1min", "staff": 9, "cost": {"per_hour": 1}}
    scenario = desk({"predictors.poor": poor, "predictors.readers.accuracy": 0.98, "targets.error": 0.05})
    assert crowdsim.plan(scenario, lock=QUOTA).settings["uni"] == {STAFF: 1, "predictors.poor.staff": 0}


def test_a_dear_post_is_traded_for_enough_cheap_ones_to_fill_a_quota(desk, monkeypatch):
    """Three votes are wrong 4.8% of the time with one senior, and need two (110 an hour). Seven readers cost 70."""
    monkeypatch.setattr(search, "FEW_PLANS", 0)
    seniors = {"accuracy": 0.9, "service": "10min", "staff": 3, "cost": {"per_hour": 50}}
    readers = {STAFF: 0, "predictors.readers.accuracy": 0.85, "predictors.readers.service": "2min"}
    scenario = desk(readers | {"predictors.seniors": seniors, "tasks.arrivals.per_hour": 3, "targets": {"error": 0.04}})
    found = crowdsim.plan(scenario, {"predictors.seniors.staff": "0..3", STAFF: "0..9", QUOTA: "3,7"})
    assert list(found.settings["uni"].values()) == [0, 7, 7]


def test_a_key_that_no_policy_uses_is_pointed_out(desk):
    unused, nothing_left = crowdsim.plan(desk({QUOTA: 3}), {CONFIDENCE: "90%,95%"}).warnings[:2]
    assert f"`{CONFIDENCE}` has no effect under uni" in unused and "Nothing was left to search" in nothing_left


def test_each_shift_is_staffed_for_its_own_work(desk, monkeypatch):
    """A round of 30 at 08:00 takes 5 people to finish within the hour. No task is open on the other shift."""
    monkeypatch.setattr(search, "FEW_PLANS", 0)
    shifts = {
        "day": {"start": "08:00", "end": "16:00", "staff": 1},
        "late": {"start": "16:00", "end": "24:00", "staff": 6},
    }
    rounds = {"starts": "mon 08:00", "duration": "7d", "tasks": {"count": 30, "every": "1d"}}
    rounds |= {"predictors.readers": {"accuracy": 0.9, "service": "10min", "shifts": shifts, "cost": {"per_hour": 10}}}
    found = crowdsim.plan(desk(rounds | {"targets": {"on_time": {"share": 0.95, "within": "1h"}}})).to_dict()
    assert list(found["plans"]["uni"]["settings"].values()) == [5, 0]
    assert found["plans"]["uni"]["cost_per_period"]["mean"] == pytest.approx(5 * 56 * 10)


def test_unpaid_posts_beside_paid_ones_are_pointed_out(desk):
    scenario = desk({"predictors.students": {"accuracy": 0.8, "service": "5min", "staff": 1}, "targets.error": None})
    assert "no pay (students)" in crowdsim.plan(scenario).warnings[0]


def test_class_targets_count(desk):
    """Ten tasks at once, of 10 minutes each: nine in ten are done in 20 minutes only with 5 people."""
    classes = {"all": {"share": 1, "on_time": {"share": 0.85, "within": "20min"}}}
    batch = {"duration": None, "tasks": {"count": 10, "classes": classes}, "targets": {}}
    assert crowdsim.plan(desk(batch | {"predictors.readers.service": "10min"})).settings["uni"] == {STAFF: 5}


def test_no_plan_is_overloaded(desk):
    """6 tasks an hour of 25 minutes each keep 2.5 people busy."""
    scenario = desk({"duration": "4d", "predictors.readers.service": "25min", "targets": {"error": 0.3}, STAFF: 1})
    assert crowdsim.plan(scenario, lock=[QUOTA]).settings["uni"] == {STAFF: 3}


def test_without_pay_the_fewest_labels_break_a_tie(desk):
    scenario = desk({"predictors.readers.cost": None, STAFF: 8})
    assert crowdsim.plan(scenario, {QUOTA: "7,5,3,1"}).settings["uni"] == {QUOTA: 3}


def test_a_shift_outside_the_measured_days_is_left_alone(desk):
    shifts = {"week": {"start": "00:00", "end": "00:00", "staff": 4, "days": "mon-fri"}}
    shifts["weekend"] = shifts["week"] | {"days": "sat-sun"}
    found = crowdsim.plan(desk({STAFF: None, "predictors.readers.shifts": shifts, "targets.error": None}))
    assert list(found.settings["uni"]) == ["predictors.readers.shifts.week.staff"]
    assert "weekend" in found.warnings[0]


def searched(scenario, policy, lock=()):
    spaces = read_ranges(scenario, None, lock, limited=True).spaces(policy)
    return {key: sorted({value for space in spaces for value in space.values[key]}) for key in spaces[0].values}


def test_default_ranges(desk):
    assert searched(desk({"targets.error": None}), "uni") == {STAFF: list(range(7))}
    # 30 tasks an hour of 10 minutes each keep 5 people busy.
    busy = desk({"targets.error": None, "tasks.arrivals.per_hour": 30, "predictors.readers.service": "10min"})
    assert searched(busy, "uni") == {STAFF: list(range(11))}
    assert searched(desk(), "uni", [STAFF]) == {QUOTA: list(range(1, 11))}
    assert searched(desk({QUOTA: 7}), "uni", ["predictors"]) == {QUOTA: list(range(1, 15))}
    sure = {"dispatch.policies": ["us"], CONFIDENCE: 0.96}
    assert searched(desk(sure), "us", [STAFF]) == {CONFIDENCE: [0.9, 0.95, 0.96, 0.97, 0.98, 0.99, 0.995]}
    assert searched(desk(sure | {"tasks.prevalence": 0.045}), "us", [STAFF])[CONFIDENCE][0] == 0.96
    both = desk(sure | {"targets": {"missed": 0.1, "false_alarms": 0.3}})
    assert list(searched(both, "us", [STAFF])) == [CONFIDENCE, "dispatch.positive_above"]


def test_walk_ins_and_an_agreement_protocol_stay():
    assert all(key.endswith(".staff") for key in searched(crowdsim.load("screening"), "oldest"))
    assert list(searched(crowdsim.load("crowd"), "us")) == [QUOTA]


@pytest.mark.parametrize(
    ("overrides", "arguments", "message"),
    [
        ({"targets": {}}, {}, "needs targets"),
        ({}, {"vary": {"dispatch.labels": "1..2"}}, "unknown"),
        ({}, {"vary": {STAFF: "1,2.5"}}, "whole number"),
        ({}, {"vary": {STAFF: "0"}}, "Nobody can ever come"),
        ({}, {"vary": {STAFF: "1..99999"}}, "over the limit"),
        ({}, {"vary": {"targets.error": "5%,50%"}}, "how plans are judged"),
        ({}, {"vary": {STAFF: "1..2"}, "lock": ["predictors"]}, "both varied and locked"),
        ({}, {"lock": [f"{STAFF}=2"]}, f"Write --set {STAFF}=2 --lock {STAFF}"),
        ({}, {"lock": ["predictors.reader.staff"]}, "Did you mean `predictors.readers.staff`"),
    ],
)
def test_bad_input_is_refused_before_any_run(desk, nothing_runs, overrides, arguments, message):
    with pytest.raises(crowdsim.InputError, match=message):
        crowdsim.plan(desk(overrides), **arguments)


@pytest.mark.parametrize(
    ("overrides", "vary", "reason"),
    [
        ({"tasks.correlation": 0.9, "targets.error": 0.12}, {QUOTA: "3,5", STAFF: "5,6"}, "Correlated errors"),
        ({"targets": {"on_time": {"share": 0.5, "within": "4min"}}}, None, "take longer than is allowed"),
        ({"targets.error": None, "tasks.arrivals.per_hour": 30}, {STAFF: "1..2"}, "More people would help"),
        ({"targets.cost": 4000}, {QUOTA: "1,3", STAFF: "2,3"}, "one of these must give"),
        ({}, {QUOTA: "1,2"}, "stricter stopping rule"),
    ],
)
def test_no_plan_comes_with_its_reason(desk, overrides, vary, reason, rough_margins):
    summary = crowdsim.plan(desk(overrides), vary).to_dict()
    assert (summary["best"], summary["plans"]["uni"]["feasible"]) == (None, False)
    assert reason in summary["plans"]["uni"]["reason"]


def test_no_plan_exits_with_3_and_still_reports(desk_file, command):
    found = command("plan", desk_file, "--vary", f"{STAFF}=0..2")
    assert found.exit_code == 3
    assert "Wrong decisions” (at most 16%): the nearest reaches" in found.stdout
    assert {path.name for path in Path("reports/desk-plan").glob("[!.]*")} == {"report.html", "summary.json"}


def test_settings_go_through_set(desk_file, command):
    options = ("--set", f"{CONFIDENCE}=90%", "--set", "dispatch.agree=3", "--policy", "uni", "--policy", "us")
    plans = json.loads(command("plan", desk_file, *options, "--lock", CONFIDENCE, "--json").stdout)["plans"]
    for policy, plan in plans.items():
        settings = plan["settings"] | {"seed": plan["seed"], "replications": plan["replications"]}
        words = [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        by_set = json.loads(command("run", desk_file, *options, *words, "--json", "--no-report").stdout)
        by_file = json.loads(command("run", f"reports/desk-plan/{policy}.yaml", "--json", "--no-report").stdout)
        assert by_set["policies"][policy] == by_file["policies"][policy] == plan["measures"]


def test_the_engine_changes_nothing(desk, rough_studies):
    vary = {STAFF: "2..4", QUOTA: "1,3"}
    scenario = desk({"duration": "8h", "targets.error": 0.3})
    by_simpy, compiled = (crowdsim.plan(scenario, vary, engine=engine).to_dict() for engine in ("simpy", "compiled"))
    assert by_simpy == compiled


@pytest.mark.parametrize(("per_hour", "vary", "engine"), [(60, None, "compiled"), (6, {STAFF: "3..4"}, "simpy")])
def test_a_first_plan_compiles_at_once_unless_it_is_tiny(desk, monkeypatch, per_hour, vary, engine):
    def stop(lots, *_):
        raise InterruptedError(lots[0].engine)

    monkeypatch.setattr("crowdsim.engines.compiled.kernel.is_compiled", lambda: False)
    monkeypatch.setattr("crowdsim.execution.engine_choice.compiling.fill_in_background", lambda: False)
    monkeypatch.setattr("crowdsim.execution.replicate._compile", lambda _: None)
    monkeypatch.setattr("crowdsim.execution.replicate._measure", stop)
    with pytest.raises(InterruptedError, match=engine):
        crowdsim.plan(desk({"tasks.arrivals.per_hour": per_hour}), vary, jobs=1)


def test_progress_ends_at_its_total(desk):
    class Counter(Progress):
        total = done = 0

        def expect(self, runs):
            self.total += runs

        def advance(self, runs):
            self.done += runs
            assert self.done <= self.total

    counter = Counter()
    study = plan_study(desk({QUOTA: 3}), ["uni"], {STAFF: "3..4"}, (), Compute(progress=counter), Criteria())
    assert counter.done == counter.total == study.runs
