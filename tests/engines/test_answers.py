"""More than two answers, against closed forms."""

import numpy as np
import pytest

import crowdsim

FOUR = dict.fromkeys("abcd", 0.25)
CONFUSION = {
    "ok": {"ok": 0.9, "spam": 0.07, "abuse": 0.03},
    "spam": {"ok": 0.2, "spam": 0.75, "abuse": 0.05},
    "abuse": {"ok": 0.1, "spam": 0.3, "abuse": 0.6},
}
QUEUE = {"count": 5000, "answers": {"ok": 0.7, "spam": 0.2, "abuse": 0.1}}


def assert_near(found, expected, rounding=0.0):
    """Within four standard errors. A 95% interval is about two of them to each side."""
    assert found["mean"] == pytest.approx(expected, abs=found["high"] - found["low"] + rounding)
    assert found["high"] - found["low"] < 0.15 * expected


@pytest.mark.parametrize(
    ("labels", "errors", "expected"),
    [(3, {}, 0.174), (5, {}, 0.09), (5, {"correlation": 0.3}, 0.155), (5, {"correlation": 0.3, "lure": 0.5}, 0.176)],
)
def test_the_error_of_a_plurality(labels, errors, expected):
    keys = {"tasks": {"count": 10_000, "answers": FOUR} | errors, "predictors": {"all": {"accuracy": 0.7, "staff": 9}}}
    summary = crowdsim.run(keys | {"dispatch": {"labels_per_task": labels}}, "uni").to_dict()
    assert_near(summary["policies"]["uni"]["error"], expected, rounding=0.0005)
    for answer in "ad":  # ties favour no answer
        assert_near(summary["answers"]["uni"][answer]["missed"], expected, rounding=0.0005)


def test_one_label_that_stands_follows_its_row():
    keys = {"tasks": QUEUE, "predictors": {"all": {"confusion": CONFUSION, "staff": 1}}, "dispatch": {"agree": 1}}
    summary = crowdsim.run(keys | {"targets": {"missed": {"abuse": 0.3, "ok": 0.2}}}, "oldest").to_dict()
    assert_near(summary["answers"]["oldest"]["abuse"]["missed"], 0.4)
    assert_near(summary["answers"]["oldest"]["spam"]["false_alarms"], (0.7 * 0.07 + 0.1 * 0.3) / 0.8)
    assert summary["targets"]["oldest"] == {"missed.abuse": "missed", "missed.ok": "met"}
    run = crowdsim.simulate(keys, "oldest")
    assert set(run.tasks["truth"]) == set(run.tasks["decision"]) == set(run.assignments["label"]) == set(CONFUSION)


@pytest.mark.parametrize("policy", ["uni", "us", "ig"])
def test_two_named_answers_are_yes_and_no(policy):
    keys = {"predictors": {"all": {"accuracy": {"beta": [8, 3]}, "arrivals": {"per_hour": 60}, "capacity": 5}}}
    keys["dispatch"] = {"labels_per_task": 3, "confidence": 0.98}
    plain, named = (
        crowdsim.run(keys | {"tasks": {"count": 2000} | shares}, policy).summary.loc[policy]
        for shares in ({"prevalence": 0.3}, {"answers": {"no": 0.7, "yes": 0.3}})
    )
    for measure in ("error", "claimed_error", "labels_per_task"):
        width = plain["high"][measure] - plain["low"][measure]
        assert named["mean"][measure] == pytest.approx(plain["mean"][measure], abs=np.sqrt(2) * width + 1e-9)


@pytest.mark.parametrize("policy", ["us", "ig"])
def test_a_dispatcher_who_knows_the_rates_claims_its_true_error(policy):
    groups = {"crowd": {"accuracy": {"beta": [7, 3]}, "staff": 9}, "experts": {"confusion": CONFUSION, "staff": 3}}
    confidence = {"ok": 0.95, "spam": 0.8, "abuse": 0.8}
    keys = {"tasks": QUEUE, "predictors": groups, "dispatch": {"confidence": confidence}}
    runs = crowdsim.run(keys, policy).replications
    gaps = runs["error"] - runs["claimed_error"]
    assert abs(gaps.mean()) < 4 * gaps.sem() < 0.1 * runs["error"].mean()


@pytest.mark.parametrize(
    ("overrides", "terms"),
    [
        ({"tasks.prevalence": 0.2}, "only for yes and no"),
        ({"dispatch.positive_above": 0.2}, "only for yes and no"),
        ({"machine": {"auc": 0.9}}, "only for yes and no"),
        ({"predictors.all.confusion": None, "predictors.all.sensitivity": 0.9}, "only for yes and no"),
        ({"tasks.answers.ok": 0.5}, "80%"),
        ({"predictors.all.confusion.ok": {"ok": 0.9, "spams": 0.1}}, "`spam`?"),
        ({"dispatch.confidence": {"ok": 0.99}}, "spam and abuse"),
        ({"dispatch.confidence": 0.6}, "before anyone looks"),
        ({"targets.missed": 0.1}, "one of them"),
        ({"targets.missed": {"abuse": 0}}, "missed.abuse"),
        ({"tasks.answers": None}, "needs named `answers`"),
    ],
)
def test_what_has_no_meaning_is_refused(overrides, terms):
    keys = {"tasks": QUEUE, "predictors": {"all": {"confusion": CONFUSION, "staff": 1}}, "dispatch": {"agree": 1}}
    with pytest.raises(crowdsim.InputError) as raised:
        crowdsim.load(keys, overrides)
    assert terms in str(raised.value)


def test_a_saved_scenario_omits_the_keys_of_yes_and_no():
    keys = {"tasks": QUEUE, "predictors": {"all": {"accuracy": 0.8, "staff": 1}}, "dispatch": {"confidence": 0.9}}
    saved = crowdsim.load(keys, {"dispatch.confidence.ok": 0.99}).resolved()
    assert saved["dispatch"]["confidence"] == {"ok": 0.99, "spam": 0.9, "abuse": 0.9}
    assert "prevalence" not in saved["tasks"] and "positive_above" not in saved["dispatch"]
    assert crowdsim.load(saved).resolved() == saved
