"""Plans that weigh harm against pay, or spend a budget."""

import pytest
from scipy.stats import binom

import crowdsim
from crowdsim.studies.planning.searching.rules import rule_values
from tests.studies.planning.test_guards import fault, said

STAFF, QUOTA, THRESHOLD = "predictors.readers.staff", "dispatch.labels_per_task", "dispatch.positive_above"


def majority_error(labels, accuracy=0.8):
    return binom.sf(labels // 2, labels, 1 - accuracy)


@pytest.fixture(scope="module")
def batch(desk):
    keys = {"duration": None, "tasks": {"count": 400}, "targets": {}, STAFF: 12}
    return desk(keys | {"predictors.readers.cost": {"per_label": 1}})


def test_a_fraction_of_a_label_meets_both_targets(rough_margins):
    settings = crowdsim.plan(fault("fractional"), lock="predictors.crowd.staff").settings
    assert settings["us"][QUOTA] == pytest.approx(2.6, abs=0.11)


def test_a_budget_points_to_minimise_which_spends_it():
    refused = crowdsim.plan(fault("budget"))
    assert refused.best is None and "--minimise error" in refused.to_dict()["plans"]["us"]["reason"]
    result = crowdsim.plan(fault("budget"), minimise="error", lock="predictors")
    assert result.settings["us"] == {QUOTA: 3}
    assert "“Missed positives” rises" in said(result) and "dropped" not in said(result)


def test_prices_choose_the_stopping_rule_without_an_error_target(batch, rough_margins):
    """At 25 a mistake, 1, 3, 5 and 7 labels come to 6, 5.6, 6.45 and 7.8 a task."""
    totals = {labels: labels + 25 * majority_error(labels) for labels in (1, 3, 5, 7)}
    scenario = crowdsim.load(batch, {"prices": {"missed": 25, "false_alarms": 25}})
    plan = crowdsim.plan(scenario, lock="predictors").to_dict()["plans"]["uni"]
    assert plan["settings"][QUOTA] == min(totals, key=totals.get) == 3
    assert plan["measures"]["total_cost"]["mean"] == pytest.approx(400 * totals[3], rel=0.04)


def test_dear_misses_lower_the_threshold(batch):
    """One yes in three leaves a chance of 20%, which is worth a false alarm if a miss costs nine times as much."""
    scenario = crowdsim.load(batch, {"prices": {"missed": 90, "false_alarms": 10}, QUOTA: 3})
    assert 1 / 65 < crowdsim.plan(scenario, lock=["predictors", QUOTA]).settings["uni"][THRESHOLD] < 0.2


def test_the_price_of_lateness_buys_posts(desk, rough_margins):
    """By Erlang C, 6 an hour of 10 minutes wait with a chance of 1/3, 1/11 and 1/49 under 2, 3 and 4 people.

    Of 1,008 tasks a week at 12 each, the third post saves 2,932 and the fourth 853. A post costs 1,680.
    """
    keys = {"duration": "7d", "predictors.readers.service": {"exponential": "10min"}, "prices": {"late": 12}}
    scenario = desk(keys | {"targets": {"started_on_time": {"share": 0.5, "within": "0s"}}})
    assert crowdsim.plan(scenario).settings["uni"] == {STAFF: 3}
    assert crowdsim.plan(scenario, minimise="cost").settings["uni"] == {STAFF: 2}


def test_lucky_decisions_buy_no_posts(desk):
    """People differ, so each rota errs a little differently by chance. One reader can do the work."""
    keys = {"prices": {"missed": 30000}, "predictors.readers.accuracy": {"uniform": [0.7, 0.9]}, "targets": {}}
    assert crowdsim.plan(desk(keys), lock="dispatch").settings["uni"] == {STAFF: 1}


def test_a_sweep_weighs_harm_too(batch):
    scenario = crowdsim.load(batch, {"prices": {"missed": 25, "false_alarms": 25}, "replications": 20})
    assert crowdsim.sweep(scenario, {QUOTA: "1,3,5"}).to_dict()["recommended"]["settings"] == {QUOTA: 3}


@pytest.mark.parametrize(
    ("minimise", "message"),
    [("error", "targets.cost"), ("eror", "Did you mean `error`"), ("total_cost", "no `prices`")],
)
def test_what_cannot_be_minimised_is_refused(desk, nothing_runs, minimise, message):
    with pytest.raises(crowdsim.InputError, match=message):
        crowdsim.plan(desk(), minimise=minimise)


def test_quotas_far_beyond_a_batchs_budget_are_not_simulated(batch):
    """1,400 buys 400 tasks three labels each, and a fourth shows that the budget binds."""
    scenario = crowdsim.load(batch, {"targets.cost": 1400, QUOTA: 11})
    assert list(rule_values(scenario, "uni", "error")[QUOTA]) == [1, 2, 3, 4]
    stops_when_sure = crowdsim.load(scenario, {"dispatch.confidence": 0.9})
    assert max(rule_values(stops_when_sure, "us", "error")[QUOTA]) == 22
