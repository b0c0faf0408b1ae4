import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import crowdsim
from crowdsim.analysis.estimates import Estimate
from crowdsim.errors import InputError
from crowdsim.fitting.accuracy.dawid_skene import Parameters
from crowdsim.fitting.accuracy.measures import best_guess
from crowdsim.fitting.drafting.machine import machine_lines
from crowdsim.fitting.machine.binormal import Binormal
from crowdsim.fitting.machine.measures import Machine, measure_machine
from crowdsim.fitting.machine.rules import Thresholds, expected_outcomes, real_outcomes
from crowdsim.fitting.recorded import Labels
from tests.advice import advised


def job(tasks, readers=2, rho=0.4, c=0.7, auc=0.9, spread=0.7):
    """By the manual's rules: people are 80% right on positive tasks and 90% on negative ones, and 30% are positive."""
    random = np.random.default_rng(0)
    truth, hardness = (random.random(tasks) < 0.3).astype(int), random.normal(size=tasks)
    u = np.sqrt(c) * hardness + np.sqrt(1 - c) * random.normal(size=tasks)
    score = np.where(truth, stats.norm.ppf(auc) * np.hypot(1, spread) - spread * u, u)
    task = np.repeat(np.arange(tasks), readers)
    noise = np.sqrt(rho) * hardness[task] + np.sqrt(1 - rho) * random.normal(size=len(task))
    right = noise < stats.norm.ppf(np.where(truth[task], 0.8, 0.9))
    columns = {"task": task, "worker": np.arange(len(task)) % 4, "label": (right == truth[task]).astype(int)}
    return pd.DataFrame(columns | {"truth": truth[task], "score": score[task].round(6)})


SMALL = job(120)


def test_the_curve_and_the_correlation_are_recovered(read):
    labels = read(job(4000, readers=3)).labels
    machine = measure_machine(labels, best_guess(labels), plain=False)
    # Three standard errors are about 0.015, 0.06 and 0.1.
    assert machine.curve.auc == pytest.approx(0.9, abs=0.015) and machine.auc.low < 0.9 < machine.auc.high
    assert machine.curve.spread == pytest.approx(0.7, abs=0.06)
    assert machine.correlation.mean == pytest.approx(0.7, abs=0.1)


@pytest.mark.usefixtures("without_backtest")
def test_with_one_reader_a_task_the_two_correlations_are_taken_to_be_equal(fit):
    result = fit(job(1500, readers=1, rho=0.5, c=0.5))
    assert result.scenario.tasks.correlation == result.scenario.machine.correlation == pytest.approx(0.5, abs=0.1)
    assert any("as far as they do with the machine" in caveat for caveat in result.scenario.caveats)


@pytest.mark.parametrize("scale", [np.exp, lambda score: 1 / (1 + np.exp(score)), lambda score: score.rank()])
def test_any_monotone_scale_gives_the_same_machine(read, scale):
    plain, scaled = read(SMALL).labels, read(SMALL.assign(score=scale(SMALL.score))).labels
    people = Parameters(np.tile([0.9, 0.8], (4, 1)), 0.3, 0.4)
    assert measure_machine(scaled, people, False) == measure_machine(plain, people, False)


def test_a_wide_sheet_and_a_column_of_another_name(read):
    wide = SMALL.pivot(index=["task", "truth", "score"], columns="worker", values="label").add_prefix("Dr ")
    wide, expected = wide.reset_index(), read(SMALL).labels.score.tolist()
    assert (read(wide).labels.score.tolist(), read(wide).warnings) == (expected, [])
    assert read(wide.rename(columns={"score": "LUNA"}), score="luna").labels.score.tolist() == expected
    assert read(SMALL, score="none").labels.score is None


def test_a_persons_own_score_is_not_a_models(read):
    rows = SMALL.assign(score=range(len(SMALL)))
    assert read(rows).labels.score is None
    with pytest.raises(InputError, match=r'line 3: .*task "0" another score'):
        read(rows, score="score")
    assert read(SMALL[["task", "worker", "label"]].rename(columns={"label": "score"})).columns["label"] == ["score"]


def test_one_bad_cell_does_not_lose_the_machine_in_silence(read):
    export = read(SMALL.assign(score=["#DIV/0!", *SMALL.score[1:]]))
    assert export.labels.score is None
    assert '"#DIV/0!" in column "score" is not a number. That is on line 2.' in export.warnings[0]


def test_two_columns_of_scores_are_asked_about(read):
    rows = SMALL.assign(ai_score=SMALL.score**3)
    assert read(rows, **advised(read(rows).warnings[0])).columns["score"] == ["ai_score"]


def test_without_truth_the_scores_are_not_used_in_silence(fit):
    result = fit(job(120, readers=3).drop(columns="truth"))
    assert result.scenario.machine is None and any("scores were not used" in each for each in result.warnings)


def test_a_spread_is_not_written_so_that_it_looks_like_thousands():
    known = Estimate(0.5, 0.4, 0.6)
    lines = machine_lines(Machine(Binormal(2, 1.13), known, known, None, 100), Thresholds(0.5, 0.2))
    assert "  spread: 1.13" in dict(lines)


def test_the_real_errors_of_a_worked_case():
    # By rising score: a positive that triage clears, a negative, a negative that the model flags, and a positive.
    answers = np.array([[1, 1], [0, 0], [1, 0], [0, 1]])
    task, worker = np.divmod(np.arange(8), 2)
    labels = Labels(task, worker, answers.ravel(), np.array([1, 0, 0, 1]), 2, score=np.arange(4.0))
    found = real_outcomes(labels, Thresholds(cleared=0.25, flags=0.5))
    assert found["triage"] == pytest.approx(((1 + 0 + 0.5 + 0.5) / 4, 0.75, 4))
    assert found["second_reader"] == pytest.approx(((0 + 0 + 1 + 0) / 4, 1 + (1 + 0 + 0.5 + 0.5) / 4, 4))


def test_the_forecast_of_an_independent_machine():
    # With d = 2 and half the tasks positive, the median score is 1, and the machine is right with a chance of Phi(1).
    task, worker = np.divmod(np.arange(4), 2)
    labels, people = Labels(task, worker, task, np.array([0, 1]), 2), Parameters(np.full((2, 2), 0.8), 0.5, 0)
    found, right = expected_outcomes(labels, people, Binormal(2, 1), 0, Thresholds(0.5, 0.5)), stats.norm.cdf(1)
    assert found["triage"].error == pytest.approx((1 - right + 0.2) / 2, abs=1e-4)
    assert found["second_reader"].error == pytest.approx(right * 0.2**2 + (1 - right) * (1 - 0.8**2), abs=1e-4)


def test_the_rules_hold_in_the_backtest_and_as_steps(fit, save, open_page):
    result = fit(job(1500))
    rules, text = result.to_dict()["backtest"]["rules"], dict(result._more_files())["scenario.yaml"]
    assert rules["second_reader"]["if_independent"] < rules["second_reader"]["real"]["low"]
    for tested, steps in zip(rules.values(), re.findall(r"^# (dispatch: .*)", text, re.MULTILINE), strict=True):
        assert tested["verdict"] == "met"
        scenario = save(text.partition("\ndispatch:")[0] + f"\n{steps}\n", "rule.yaml")
        tasks = crowdsim.simulate(crowdsim.load(scenario, {"tasks.count": 10_000}), "oldest").tasks
        assert (tasks.decision != tasks.truth).mean() == pytest.approx(
            tested["forecast"], abs=4 * np.sqrt(0.1 / 10_000)
        )
    assert "Triage by the machine" in open_page(result.to_html()).inner_text("#machine")
