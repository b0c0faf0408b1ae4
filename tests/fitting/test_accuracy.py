import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import crowdsim
from benchmarks.fit_coverage import covered
from benchmarks.simulated_export import simulate_job
from crowdsim.fitting.accuracy import measures
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.groups import group_people
from crowdsim.fitting.accuracy.likelihood import Difficulty, Likelihood
from crowdsim.fitting.accuracy.shrinkage import Posterior
from crowdsim.fitting.recorded import UNKNOWN, Labels


def rows_of(person, tasks, right_on_positives, right_on_negatives):
    """Odd tasks are positive. The person is right on the first so many of each kind."""
    right = {1: right_on_positives, 0: right_on_negatives}
    return [(t, person, t % 2 if t // 2 < right[t % 2] else 1 - t % 2, t % 2) for t in range(tasks)]


def table(rows):
    return pd.DataFrame(rows, columns=["task", "worker", "label", "truth"])


def test_plain_rates_with_truth_are_counted_shares_and_the_busy_count_for_more(fit):
    result = fit(table(rows_of("busy", 16, 4, 6) + rows_of("idle", 4, 2, 2)), plain=True)
    assert result.people[["sensitivity", "specificity"]].to_numpy() == pytest.approx(np.array([[0.5, 0.75], [1, 1]]))
    assert result.summary["mean"].iloc[:3].tolist() == pytest.approx([0.5, 6 / 10, 8 / 10])
    by_hand = 16 * np.log(0.5) + 8 * np.log(0.5) + 6 * np.log(0.75) + 2 * np.log(0.25)
    assert result.to_dict()["log_likelihood"] == pytest.approx(by_hand)
    assert result.to_dict()["estimates"]["correlation"] is None and result.scenario.tasks.correlation == 0


@pytest.mark.usefixtures("without_backtest")
def test_a_rate_on_few_labels_is_drawn_to_the_others_and_is_less_sure(fit):
    rows = [row for person in range(6) for row in rows_of(f"p{person}", 100, 38 + person, 40)]
    people = fit(table(rows + rows_of("new", 4, 2, 2))).people.set_index("worker")
    width = people.sensitivity_high - people.sensitivity_low
    assert 0.75 < people.sensitivity["new"] < 0.97 and width["new"] > width["p0"]


def test_the_likelihood_of_two_labels_is_a_bivariate_normal():
    labels = Labels(np.array([0, 0]), np.array([0, 1]), np.array([1, 1]), np.array([UNKNOWN]), 2)
    rates = np.array([[0.9, 0.8], [0.6, 0.7]])
    both = stats.multivariate_normal(cov=[[1, 0.5], [0.5, 1]]).cdf
    expected = 0.3 * both(stats.norm.ppf([0.8, 0.7])) + 0.7 * both(stats.norm.ppf([0.1, 0.4]))
    found = Likelihood(labels, Difficulty.for_labels_per_task(2)).at(rates, 0.3, 0.5).log_likelihood
    assert np.exp(found) == pytest.approx(expected, abs=1e-4)


def test_the_gradient_is_that_of_the_posterior(read):
    posterior = Posterior(read(simulate_job(0, tasks=40, people=5, labels=3, known=0.5).rows).labels, True)
    at = np.append(np.random.default_rng(0).normal(0, 0.5, 21), 0.4)
    assert posterior(at)[1] == pytest.approx(optimize.approx_fprime(at, lambda x: posterior(x)[0], 1e-7), abs=1e-3)


@pytest.mark.parametrize("known", [1.0, 0.0])
def test_intervals_hold_the_true_values(known):
    exports = 30
    shares = pd.DataFrame(covered(seed, tasks=250, people=15, known=known) for seed in range(exports)).mean()
    assert shares.min() > 0.95 - 3 * np.sqrt(0.95 * 0.05 / exports)
    # With 30 intervals an export, the people's show also that intervals are not too wide.
    assert shares["people"] < 0.995


@pytest.mark.parametrize("known", [1.0, 0.2, 0.0])
def test_a_large_export_gives_back_what_made_it(read, known):
    job = simulate_job(1, tasks=3000, people=20, labels=7, prevalence=0.25, correlation=0.4, known=known)
    found = measures.measure_accuracy(read(job.rows).labels, plain=False)
    true = {"prevalence": 0.25, "correlation": 0.4}
    true |= {"sensitivity": job.per_label(job.sensitivity), "specificity": job.per_label(job.specificity)}
    for name, value in true.items():
        estimate = getattr(found, name)
        assert abs(estimate.mean - value) < estimate.high - estimate.low < 0.2  # four standard errors


def test_spelling_and_the_order_of_rows_change_nothing(fit):
    rows = simulate_job(2, tasks=40, people=6, labels=4, known=0).rows
    clean = fit(rows).to_dict()
    for no, yes in [("-1", "+1"), ("false", "true"), ("No", "yes")]:
        other = fit(rows.assign(label=rows.label.map({0: no, 1: yes})).sample(frac=1, random_state=0)).to_dict()
        assert (other["estimates"], other["data"]["positive_answers"]) == (clean["estimates"], [yes])
    assert "partly invisible" in clean["warnings"][0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,a,1,\n1,b,1,\n1,c,1,\n2,a,1,\n", "one class only"),
        ("1,a,1,1\n1,b,0,1\n2,a,1,1\n", "one class only, specificity"),
        ("1,a,1,\n1,b,0,\n2,a,0,\n2,b,0,\n", "two people.*cannot be identified.*a third person"),
        ("1,a,1,\n2,b,0,\n3,c,0,\n", "labelled twice.*cannot be identified.*--truth"),
    ],
)
def test_what_cannot_be_identified_is_refused(fit, text, message):
    with pytest.raises(crowdsim.InputError, match=message):
        fit("task,worker,label,truth\n" + text)


@pytest.mark.usefixtures("without_backtest")
def test_with_truth_single_labels_are_enough_but_show_no_correlation(fit):
    result = fit(table(rows_of("only", 200, 80, 90)))
    assert result.summary["mean"][["sensitivity", "specificity"]].tolist() == pytest.approx([0.8, 0.9], abs=0.01)
    assert any("taken to be independent" in warning for warning in result.warnings)


def test_the_least_busy_of_a_huge_crowd_share_their_rates(fit, monkeypatch):
    monkeypatch.setattr(measures, "MOST_PEOPLE", 10)
    result = fit(simulate_job(3, tasks=100, people=20, known=0).rows)
    assert len(result.people) == 10 and sum(group.pool for group in result.scenario.predictors.values()) == 20


@pytest.mark.parametrize(("people", "known", "warned"), [(60, 0, True), (60, 1, False), (8, 0, False)])
@pytest.mark.usefixtures("without_backtest")
def test_intervals_that_may_be_too_narrow_are_pointed_out(fit, people, known, warned):
    warnings = fit(simulate_job(0, tasks=18, people=people, known=known).rows).warnings
    assert any("too narrow" in warning for warning in warnings) == warned


def test_groups_keep_a_persons_two_rates_together():
    # Everyone is 75% right. Some say yes too readily, and others no.
    rates = np.array([[0.55, 0.95]] * 7 + [[0.95, 0.55]] * 7)
    groups = group_people(Parameters(rates, 0.5, 0), np.arange(1, 15), list("abcdefghijklmn"))
    found = sorted((group.specificity, group.sensitivity, group.labels) for group in groups)
    assert np.array(found) == pytest.approx(np.array([[0.55, 0.95, 28], [0.95, 0.55, 77]]))


def test_the_published_likelihood_of_the_carcinoma_slides(public):
    found = crowdsim.fit(public / "labels" / "carcinoma.csv", plain=True).to_dict()["log_likelihood"]
    assert found == pytest.approx(-317.2568, abs=1e-4)
