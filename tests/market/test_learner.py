import math
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from crowdsim.market.guarantee import Guarantee
from crowdsim.market.simulation.items import made_up_items
from crowdsim.market.simulation.learner import Learner, whole_weights
from crowdsim.market.simulation.trials import trial_errors

RULES = ["thresholds", "intervals", "stumps"]


def every_rule(rules, columns):
    """Each candidate's answer on every row, listed the slow way."""
    first = next(iter(columns.values()))
    edges = [*np.unique(first), np.inf]
    if rules == "thresholds":
        return [first >= edge for edge in edges]
    if rules == "intervals":
        return [first > np.inf, *((low <= first) & (first < high) for low, high in combinations(edges, 2))]
    above = [cells >= edge for cells in columns.values() for edge in np.unique(cells)[1:]]
    return [first > np.inf, first < np.inf, *above, *(~answers for answers in above)]


@pytest.mark.parametrize("rules", RULES)
def test_the_learner_finds_the_worst_of_the_rules_that_disagree_least(rules):
    rng = np.random.default_rng(0)
    for _ in range(300):
        columns = {name: rng.integers(0, rng.integers(1, 15), 25) / 2 for name in ("abc" if rules == "stumps" else "a")}
        truth = rng.random(25) < 0.5
        learner, answers = Learner(rules, columns, truth), np.array(every_rule(rules, columns))
        rows = rng.integers(0, 25, rng.integers(0, 15))
        votes = rng.choice([-2.0, -1, 1, 2], len(rows))
        disagreement = (answers[:, rows] != (votes > 0)) @ np.abs(votes)
        errors = (answers != truth).mean(axis=1)

        rule = learner.learn(rows, votes)
        said = (rule.low <= columns[rule.column]) & (columns[rule.column] < rule.high)
        assert (said[rows] != (votes > 0)) @ np.abs(votes) == disagreement.min()
        assert rule.error == (said != truth).mean() == errors[disagreement == disagreement.min()].max()
        assert (learner.candidates, learner.best_rule().error) == (len(answers), errors.min())


def test_weights_are_log_odds_and_a_flawless_label_outweighs_all_others():
    flawless, good, poor = whole_weights(np.array([0, 0.1, 0.25]), np.array([1, 500, 700]))
    assert good / poor == pytest.approx(math.log(9) / math.log(3), rel=1e-5)
    assert flawless > 500 * good + 700 * poor


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("candidates", [2, 3, 100, 5000, 10**12])
def test_a_made_up_table_has_a_true_rule_and_no_more_rules_than_asked(rules, candidates):
    learner = made_up_items(rules, candidates)
    assert min(0.6 * candidates, 10_000) <= learner.candidates <= candidates
    assert learner.best_rule().error == 0


def assert_near(failed, chance):
    assert abs(failed.mean() - chance) < 4 * math.sqrt(chance * (1 - chance) / len(failed))


@pytest.mark.parametrize("labels", [4, 10], ids=["label by label", "by counts"])
def test_trials_match_the_binomial_law_when_only_two_rules_compete(labels):
    learner = made_up_items("thresholds", 2)
    errors = trial_errors(learner, np.array([0.35]), np.array([labels]), 3000, np.random.default_rng(0))
    assert_near(errors > 0, stats.binom.sf(labels / 2 - 1, labels, 0.35))


def test_a_mixed_plan_fails_unless_its_labels_are_weighted():
    """A rival just over 10% from the truth, whose lead under a plain count has a law that convolution gives."""
    cells = np.repeat([0.0, 1.0], [899, 101])
    learner, noise, labels = (
        Learner("thresholds", {"x": cells}, cells > 0),
        np.array([0.01, 0.45]),
        np.array([50, 2300]),
    )
    assert Guarantee(2, 0.1, 0.01).is_met(noise, labels)
    lead = [1.0]
    for rate in np.repeat(noise, labels):
        lead = np.convolve(lead, [0.101 * (1 - rate), 0.899, 0.101 * rate])
    chance, rng = lead[labels.sum() :].sum(), np.random.default_rng(0)
    assert chance > 0.03
    assert_near(trial_errors(learner, noise, labels, 2000, rng, weighted=False) == 0.101, chance)
    assert (trial_errors(learner, noise, labels, 2000, rng) > 0.1).mean() < 0.01


def test_labels_noisier_than_claimed_void_the_guarantee():
    errors = trial_errors(
        made_up_items("thresholds", 100), np.array([0.4]), np.array([187]), 500, np.random.default_rng(0)
    )
    assert (errors > 0.1).mean() > 0.3
