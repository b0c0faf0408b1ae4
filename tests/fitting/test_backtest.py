import numpy as np
import pandas as pd
import pytest
from scipy import stats

import crowdsim
from benchmarks import forecast as benchmark
from benchmarks.simulated_export import simulate_job
from crowdsim.analysis.estimates import Estimate, wilson
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.guessers import with_guessers_apart
from crowdsim.fitting.accuracy.measures import best_guess
from crowdsim.fitting.checks import _about_policies
from crowdsim.fitting.forecasting.backtest import Vote, backtest, vote_errors
from crowdsim.fitting.forecasting.policies import PolicyCheck
from crowdsim.fitting.forecasting.votes import expected_weighted_error, forecast, weighted_errors
from crowdsim.fitting.recorded import Labels


def panel(answers, truth):
    """Everyone labels every task."""
    tasks, people = np.shape(answers)
    task, worker = np.divmod(np.arange(tasks * people), people)
    return Labels(task, worker, np.ravel(answers), np.array(truth), people)


THREE = panel(np.ones((40, 3), int), [0, 1] * 20)


def test_the_forecast_of_independent_people():
    found = forecast(THREE, Parameters(np.full((3, 2), 0.8), 0.5, 0.0))
    assert [each.error for each in found] == pytest.approx([0.2, 0.2, 0.104])


def test_the_forecast_of_unequal_people_and_classes():
    rates = np.array([[0.9, 0.6], [0.8, 0.6], [0.7, 0.6]])
    on_negatives = 0.1 * 0.2 + 0.1 * 0.3 + 0.2 * 0.3 - 2 * 0.1 * 0.2 * 0.3
    found = [each.error for each in forecast(THREE, Parameters(rates, 0.25, 0.0))]
    assert found == pytest.approx([0.25, 0.25, 0.75 * on_negatives + 0.25 * 0.352])


def test_the_forecast_of_correlated_people_is_a_trivariate_normal():
    def all_wrong(count):
        return stats.multivariate_normal(cov=0.5 + 0.5 * np.eye(count)).cdf([stats.norm.ppf(0.2)] * count)

    fitted, exact = Parameters(np.full((3, 2), 0.8), 0.5, 0.5), 3 * all_wrong(2) - 2 * all_wrong(3)
    last = forecast(THREE, fitted)[-1]
    assert (last.error, last.if_independent) == pytest.approx((exact, 0.104), abs=2e-4)
    drawn = expected_weighted_error(THREE, fitted, np.random.default_rng(0))
    assert drawn == pytest.approx(exact, abs=4 * np.sqrt(exact * (1 - exact) / 20_000))


def test_the_real_error_of_a_vote():
    labels = panel([[1, 1, 1, 0, 0], [1, 1, 1, 1, 0]], [1, 0])
    found = [vote_errors(labels, size) for size in (1, 2, 3, 5)]
    assert np.array(found) == pytest.approx(np.array([[0.4, 0.8], [0.4, 0.8], [0.3, 1], [0, 1]]))


def test_an_expert_outweighs_two_novices():
    labels = panel([[1, 0, 0], [1, 0, 0]], [1, 0])
    believed = Parameters(np.array([[0.95, 0.95], [0.6, 0.6], [0.6, 0.6]]), 0.5, 0.0)
    assert weighted_errors(labels, believed, labels.label).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("said", "real", "verdict"),
    [
        (0.10, (0.11, 0.09, 0.13), "met"),
        (0.05, (0.11, 0.09, 0.13), "missed"),
        (0.15, (0.11, 0.09, 0.13), "missed"),
        (0.105, (0.11, 0.109, 0.111), "met"),
        (0.01, (0.0, 0.0, 0.16), "unclear"),
    ],
)
def test_verdicts(said, real, verdict):
    assert Vote(3, said, 0, Estimate(*real), 100).verdict == verdict


def test_the_forecast_holds_where_the_model_does_and_independence_misses(read):
    labels = read(simulate_job(0, tasks=1200, people=20, labels=7, correlation=0.5).rows).labels
    tested = backtest(labels, plain=False)
    assert {vote.verdict for vote in (*tested.majority, tested.weighted)} == {"met"}
    assert tested.majority[-1].if_independent < tested.majority[-1].real.low / 3
    assert backtest(labels, plain=True).majority[-1].verdict == "missed"


@pytest.mark.usefixtures("few_replays")
def test_a_miss_is_said_in_the_warnings_and_in_the_scenario(fit):
    # Exactly one of three is wrong on every task, so a majority never is: no model of hard tasks can foresee that.
    rows = [(task, who, (task % 2) ^ (task % 3 == who), task % 2) for task in range(300) for who in range(3)]
    result = fit(pd.DataFrame(rows, columns=["task", "worker", "label", "truth"]))
    three = result.to_dict()["backtest"]["majority"][2]
    assert (three["real"]["mean"], three["verdict"]) == (0, "missed")
    assert three["forecast"] == pytest.approx(7 / 27, abs=0.02)
    assert "misses" in result.warnings[0] and "too gloomy" in result.warnings[0]
    assert result.scenario.caveats[0] == result.warnings[0]
    assert "did not pass" in result.answer.headline


def with_guessers(seed, tasks, shared):
    """Five people are 88% right, with a correlation of 0.5. Three are 55% right, with `shared` times that."""
    random = np.random.default_rng(seed)
    rho, rate = np.repeat([0.5, 0.5 * shared], [5, 3]), np.repeat([0.88, 0.55], [5, 3])
    noise = np.sqrt(rho) * random.normal(size=(tasks, 1)) + np.sqrt(1 - rho) * random.normal(size=(tasks, 8))
    truth = np.arange(tasks) % 2
    return panel(((noise < stats.norm.ppf(rate)) == truth[:, None]).astype(int), truth)


def test_guessers_get_a_correlation_of_their_own_only_where_they_have_one():
    apart, alike = (with_guessers(0, 2000, shared) for shared in (0, 1))
    found = with_guessers_apart(apart, pooled := best_guess(apart))
    assert pooled.correlation < 0.25
    # The standard error of the first five is about 0.025.
    assert found.correlations == pytest.approx([0.5] * 5 + [0] * 3, abs=0.08)
    assert with_guessers_apart(alike, best_guess(alike)).shared is None


def as_rows(labels):
    columns = {"task": labels.task, "worker": labels.worker, "label": labels.label}
    return pd.DataFrame(columns | {"truth": labels.truth[labels.task]})


def test_a_scenario_with_guessers_agrees_with_a_replay(fit):
    result = fit(as_rows(with_guessers(0, 600, 0)))
    checks = result.to_dict()["backtest"]["policies"]
    assert [(check["policy"], check["labels"]) for check in checks] == [("uni", 3), ("uni", 4), ("us", 3), ("us", 4)]
    assert "missed" not in {check["verdict"] for check in checks}
    assert result.scenario.predictors["7"].shared_errors < 0.2 and result.scenario.predictors["0"].shared_errors is None


def test_a_policy_that_misses_is_a_caveat_that_says_by_how_much(fit):
    result = fit(simulate_job(0, tasks=400, people=10, labels=7, correlation=0.7).rows, plain=True)
    check = result.to_dict()["backtest"]["policies"][-1]
    assert (check["policy"], check["verdict"]) == ("us", "missed")
    said = f"under US with 4 labels a task it gives {check['forecast']:.1%} wrong, and the real labels give "
    assert any(f"{said}{check['real']['mean']:.1%}" in caveat for caveat in result.scenario.caveats)


def test_the_policies_hold_on_real_labels_with_guessers(public):
    tested = crowdsim.fit(public / "labels" / "rte.csv").to_dict()["backtest"]
    assert {check["verdict"] for check in [*tested["policies"], tested["weighted"]]} == {"met"}


def test_much_read_cases_may_have_a_mix_of_classes_of_their_own(read):
    # Positives are harder, and all have three labels, while half of the negatives have one.
    random, truth = np.random.default_rng(0), np.arange(900) % 3 == 0
    rows = [
        (task, who, int(truth[task] == (random.random() < (0.6 if truth[task] else 0.95))), int(truth[task]))
        for task in range(900)
        for who in range(1 if task % 3 == 1 else 3)
    ]
    three = backtest(read(pd.DataFrame(rows, columns=["task", "worker", "label", "truth"])).labels, False).majority[2]
    assert (three.tasks, three.verdict) == (600, "met")


def test_too_little_truth_is_no_test(fit):
    result = fit(simulate_job(0, tasks=100, people=8, known=0.1).rows)
    assert result.to_dict()["backtest"] is None and "could not be tested" in result.warnings[0]


@pytest.mark.parametrize(("name", "size", "real"), [("sp_amt", 19, 0.060), ("rte", 9, 0.107)])
@pytest.mark.usefixtures("without_backtest")
def test_a_fitted_scenario_forecasts_real_labels(public, name, size, real):
    rows = pd.read_csv(public / "labels" / f"{name}.csv")
    scenarios = [benchmark.fitted_half(rows, split)[0] for split in range(2)]
    found = np.mean([benchmark.simulated_error(scenario, size, replications=1) for scenario in scenarios])
    assert 1 / 1.6 < found / real < 1.6


@pytest.mark.parametrize(("real", "has_caveat"), [((0.12, 0.12), True), ((0.12, 0.105), False), ((0.08, 0.08), False)])
def test_a_scenario_that_is_always_a_little_too_hopeful_says_so(real, has_caveat):
    checks = [PolicyCheck("us", 3, 0.1, wilson(error * 300, 300), 300) for error in real]
    said = list(_about_policies(checks))
    assert [check.verdict for check in checks] == ["met", "met"]
    assert bool(said) == has_caveat and all("10.0%, and a replay of the real labels gives 12.0%" in one for one in said)
