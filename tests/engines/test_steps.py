"""Protocols in steps and the machine, against closed forms and cases worked by hand."""

import math

import numpy as np
import pytest
from scipy.stats import mannwhitneyu, norm

import crowdsim
from crowdsim.scenario.model import Machine
from crowdsim.world.triage import log_likelihood_ratio
from crowdsim.world.world import draw_world

READERS = {"readers": {"sensitivity": 0.8, "specificity": 0.95, "staff": 3}}


def assert_near(result, policy, measure, expected):
    """Within four standard errors. A 95% interval is about two of them to each side."""
    found = result.summary.loc[policy, measure]
    assert found["mean"] == pytest.approx(expected, abs=found["high"] - found["low"])
    assert found["high"] - found["low"] < 0.1 * expected


def test_a_sign_off_waits_for_the_read_however_sure_that_is():
    keys = {
        "duration": "2d",
        "tasks": {"arrivals": {"per_hour": 3}},
        "predictors": {
            "residents": {"accuracy": 0.99, "staff": 2, "service": "10min"},
            "attendings": {"accuracy": 0.7, "staff": 1, "service": "1h"},
        },
        "dispatch": {
            "confidence": 0.9,
            "steps": {"read": {"by": "residents"}, "sign": {"by": "attendings", "service": "4min", "final": True}},
        },
    }
    run = crowdsim.simulate(keys, "oldest")
    assert (run.tasks["closed"] - run.tasks["arrived"]).min() == pytest.approx(14 * 60)
    assert set(run.tasks["reason"]) == {"steps"}
    assert run.tasks["decision"].tolist() == run.assignments.groupby("task")["label"].last().tolist()


def test_screening_in_steps_is_todays_screening():
    today = crowdsim.load("screening", {"replications": 8})
    first, later = today.predictors
    steps = {"read": {"by": first, "labels": 2}, "arbitrate": {"by": later, "when": "disagree"}}
    positions = dict.fromkeys((f"predictors.{first}.to_label", f"predictors.{later}.from_label"))
    in_steps = crowdsim.load(today, positions | {"dispatch": {"steps": steps}})
    before, after = (crowdsim.run(scenario, "oldest").summary.loc["oldest"] for scenario in (today, in_steps))
    for measure in ("error", "missed", "false_alarms", "labels_per_task"):
        assert before["low"][measure] <= after["mean"][measure] <= before["high"][measure]


def test_a_second_reader_above_the_ninetieth_percentile():
    """The expected figures come from integrating over the task's hardness."""
    steps = {"first": {}, "second": {"when": {"score_above": "90%"}}, "third": {"when": "disagree"}}
    keys = {"tasks": {"count": 40_000, "prevalence": 0.05, "correlation": 0.3}, "predictors": READERS}
    result = crowdsim.run(keys | {"machine": {"auc": 0.92, "correlation": 0.4}, "dispatch": {"steps": steps}})
    for measure, expected in (("missed", 0.157), ("false_alarms", 0.0455), ("labels_per_task", 1.123)):
        found = result.summary.loc["oldest", measure]
        assert found["mean"] == pytest.approx(expected, abs=found["high"] - found["low"] + 0.0005 * (expected > 0.1))


def test_first_above_makes_cobhams_two_classes():
    keys = {
        "duration": "60w",
        "tasks": {"arrivals": {"per_hour": 8}, "prevalence": 0.2},
        "machine": {"auc": 0.9, "first_above": 0.75},
        "predictors": {"one": {"accuracy": 0.9, "staff": 1, "service": "5min"}},
        "dispatch": {"steps": {"read": {}}},
    }
    runs = [crowdsim.simulate(keys, "oldest", number).tasks for number in range(6)]
    in_hand, first_load = 8 * 25 / 2, 2 / 12
    for top, wait in ((True, in_hand / (1 - first_load)), (False, in_hand / (1 - first_load) / (1 - 8 / 12))):
        waits = [(tasks["closed"] - tasks["arrived"])[(tasks["score"] > 0.75) == top].mean() - 300 for tasks in runs]
        assert np.mean(waits) == pytest.approx(wait, abs=5 * np.std(waits, ddof=1) / math.sqrt(6))


@pytest.mark.parametrize("spread", [1, 1.6])
def test_the_scores_have_the_stated_auc_and_even_percentiles(spread):
    keys = {"tasks": {"count": 50_000, "prevalence": 0.3}, "predictors": READERS, "dispatch": {"max_labels": 1}}
    world = draw_world(crowdsim.load(keys | {"machine": {"auc": 0.85, "spread": spread, "correlation": 0.5}}), 0)
    positive, scores = world.tasks["truth"] == 1, world.readings.percentile
    auc = mannwhitneyu(scores[positive], scores[~positive]).statistic / positive.sum() / (~positive).sum()
    assert auc == pytest.approx(0.85, abs=4 * 0.0025)
    assert np.mean(scores > 0.9) == pytest.approx(0.1, abs=4 * math.sqrt(0.09 / 50_000))


@pytest.mark.parametrize("spread", [0.5, 1, 2])
def test_the_evidence_is_the_likelihood_ratio_and_never_falls(spread):
    machine, scores = Machine(auc=0.9, spread=spread), np.linspace(-8, 8, 801)
    evidence = log_likelihood_ratio(machine, scores)
    exact = norm.logpdf(0.5, norm.ppf(0.9) * math.hypot(1, spread), spread) - norm.logpdf(0.5)
    assert evidence[425] == pytest.approx(exact) and (np.diff(evidence) >= 0).all()


def test_as_a_final_step_the_machine_has_its_stated_rates_and_leaves_people_nothing():
    machine = {"sensitivity": 0.7, "specificity": 0.9, "spread": 1.3, "cost": {"per_label": 0.5}}
    keys = {"tasks": {"count": 5000}, "predictors": READERS, "machine": machine}
    keys |= {"dispatch": {"steps": {"ai": {"by": "machine", "final": True}}}}
    result = crowdsim.run(keys | {"targets": {"on_time": {"share": 0.9, "within": "1min"}}})
    assert_near(result, "oldest", "missed", 0.3)
    assert_near(result, "oldest", "false_alarms", 0.1)
    exact = {"machine_only": 1, "on_time": 1, "never_labelled": 0, "labels_per_task": 0, "cost": 2500}
    assert result.summary.loc["oldest"]["mean"][list(exact)].to_dict() == exact


def test_a_sure_machine_closes_a_task_at_once():
    """With d = 2 the log-odds are 2x - 2, and 90% sure where x lies over ln(9) / 2 from 1."""
    machine = {"auc": norm.cdf(math.sqrt(2))}
    keys = {"tasks": {"count": 5000}, "predictors": READERS, "machine": machine, "dispatch": {"confidence": 0.9}}
    gap = math.log(9) / 2
    assert_near(crowdsim.run(keys, "us"), "us", "machine_only", norm.cdf(1 - gap) + norm.sf(1 + gap))
    assert crowdsim.simulate(crowdsim.load(keys, {"dispatch.min_labels": 1}), "us").measures["machine_only"] == 0


def test_an_audit_takes_its_share():
    keys = {"tasks": {"count": 20_000}, "predictors": READERS}
    result = crowdsim.run(keys | {"dispatch": {"steps": {"audit": {"when": {"sample": "10%"}}}}})
    assert_near(result, "oldest", "labels_per_task", 0.1)


def test_an_unsure_step_that_runs_out_of_people_does_not_bypass_the_sign_off():
    groups = {"readers": {"accuracy": 0.6, "staff": 2}, "senior": {"accuracy": 0.9, "staff": 1}}
    steps = {"read": {"by": "readers", "when": "unsure", "labels": 5}, "sign": {"by": "senior"}}
    keys = {"tasks": {"count": 9}, "predictors": groups, "dispatch": {"confidence": 0.99, "steps": steps}}
    tasks = crowdsim.simulate(keys, "us").tasks
    assert set(tasks["reason"]) == {"steps"} and set(tasks["labels"]) == {3}
