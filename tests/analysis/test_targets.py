"""Intervals, verdicts and the recommendation, on figures made up for the purpose."""

import numpy as np
import pytest

import crowdsim
from crowdsim.analysis.estimates import Estimate, share_of_tasks, student, wilson
from crowdsim.analysis.measuring.measures import Measures
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, Target, recommend, verdict, verdicts

KEYS = {"tasks": {"count": 1}, "predictors": {"a": {"accuracy": 0.8, "staff": 1}}, "dispatch": {"max_labels": 1}}


def sample(**values):
    values = {"cost": [5, 5, 5], "error": [0.1, 0.1, 0.1], "labels_per_task": [3, 3, 3]} | values
    return Sample(tuple(Measures({name: runs[n] for name, runs in values.items()}) for n in range(3)))


def test_students_interval():
    found = student([1, 2, 3, float("nan")])
    assert (found.mean, found.high) == pytest.approx((2, 2 + 4.302653 / 3**0.5))
    assert student([4]) == Estimate(4, None, None) and student([]) is None


def test_wilsons_interval():
    """Newcombe (1998), Table I."""
    found = wilson(81, 263)
    assert (found.low, found.high) == pytest.approx((0.2553, 0.3662), abs=5e-5)


def test_a_share_gets_the_wider_interval():
    alike = share_of_tasks(np.array([27, 27, 27]), np.array([88, 88, 87]))
    assert (alike.low, alike.high) == pytest.approx((0.2553, 0.3662), abs=5e-5)
    apart = share_of_tasks(np.array([400, 500, 600]), np.array([1000] * 3))
    assert apart.high == pytest.approx(0.5 + 0.4302653 / 3**0.5)


@pytest.mark.parametrize(
    ("low", "high", "at_most", "at_least"),
    [(0.1, 0.4, "met", "missed"), (0.4, 0.6, "unclear", "unclear"), (0.6, 0.7, "missed", "met")],
)
def test_a_verdict_needs_the_whole_interval(low, high, at_most, at_least):
    estimate = Estimate((low + high) / 2, low, high)
    assert verdict(Target("error", 0.5), estimate) == at_most
    assert verdict(Target("on_time", 0.5, within=60), estimate) == at_least


def test_a_cost_target_is_for_a_week():
    rounds = {"tasks.every": "1d", "duration": "3w", "warmup": "1w"}
    judged = [verdicts(crowdsim.load(KEYS, rounds | {"targets.cost": limit}), sample()) for limit in (2.4, 2.5)]
    assert judged == [{"cost": "missed"}, {"cost": "met"}]


@pytest.mark.parametrize(
    ("later", "winner"),
    [
        (sample(cost=[4, 4.1, 3.9], error=[0.15] * 3), "later"),
        (sample(cost=[4, 4.1, 3.9], error=[0.3] * 3), "first"),
        (sample(cost=[3, 6, 4], error=[0.15] * 3), "first"),
        (sample(cost=[7, 4, 6], error=[0.05] * 3), "later"),
        (sample(labels_per_task=[2, 2, 2]), "later"),
        (sample(), "first"),
    ],
    ids=["cheaper", "misses a target", "not clearly cheaper", "less wrong", "fewer labels", "listed first"],
)
def test_the_recommendation(later, winner):
    assert recommend(crowdsim.load(KEYS, {"targets.error": 0.2}), {"first": sample(), "later": later}).policy == winner


def test_nothing_is_recommended_if_no_policy_meets_the_targets():
    assert recommend(crowdsim.load(KEYS, {"targets.error": 0.05}), {"only": sample()}) is None


@pytest.mark.parametrize(("mean", "runs"), [(0.10, 160), (0.14, 160), (0.1199, None)])
def test_the_runs_that_settle_an_unclear_verdict(mean, runs):
    """Four times 20 runs halve the interval, which then just reaches the limit. Twice that leaves room."""
    unclear = Judgement(Target("error", 0.12), Estimate(mean, mean - 0.04, mean + 0.04), "unclear")
    assert unclear.runs_to_settle(20) == runs
