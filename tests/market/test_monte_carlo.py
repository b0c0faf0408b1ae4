import math

import pytest
from scipy import stats

import crowdsim
from crowdsim.scenario.market import RULES


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("example", ["market", "auction"])
def test_the_shipped_orders_fail_less_often_than_the_risk_and_a_twentieth_of_them_more(example, rules):
    summary = crowdsim.buy(example, {"goal.rules": rules, "replications": 200}).to_dict()
    assert summary["failure_rate"]["high"] < 0.05 < summary["by_share"][0]["failure_rate"]["low"]
    assert summary["warnings"] == []


def test_failure_rates_follow_the_binomial_law_at_every_share():
    """With two rules that differ on every item, the wrong one is learnt when at least half of the labels are wrong."""
    market = {"goal": {"candidates": 2, "error": 0.9, "risk": 0.5}, "suppliers": {"a": {"noise": 0.4, "price": 1}}}
    summary = crowdsim.buy(market | {"replications": 600}).to_dict()
    assert [point["labels"] for point in summary["by_share"]] == [4, 8, 11, 19, 27, 38, 57, 76]
    for point in summary["by_share"]:
        chance = stats.binom.sf(math.ceil(point["labels"] / 2) - 1, point["labels"], 0.4)
        assert abs(point["failure_rate"]["mean"] - chance) < 4 * math.sqrt(chance * (1 - chance) / 600)
    assert summary["failure_rate"] == summary["by_share"][-1]["failure_rate"]


def test_an_error_that_equals_the_goal_is_no_failure(tmp_path):
    (tmp_path / "items.csv").write_text("x,y\n" + "1,no\n" * 5 + "2,yes\n" * 4 + "2,no\n", encoding="utf-8")
    goal = {"table": str(tmp_path / "items.csv"), "truth": "y", "rules": "thresholds", "risk": 1e-6}
    market = {"goal": goal, "suppliers": {"a": {"noise": 0.01, "price": 1}}, "replications": 20}
    rates = [crowdsim.buy(market, {"goal.error": error}).to_dict()["failure_rate"]["mean"] for error in (0.1, 0.099)]
    assert rates == [0, 1]
