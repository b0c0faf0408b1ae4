"""`fit` and `replay` on labels with several answers. The labels are made by the simulator, or worked by hand."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import crowdsim
from benchmarks.forecast_answers import forecasts
from crowdsim.fitting.answers.estimation import best_confusions, dawid_skene, measure_confusions
from crowdsim.fitting.answers.fit import _about_shares
from crowdsim.fitting.answers.likelihood import Confusions, log_joint, total
from crowdsim.fitting.answers.votes import forecast_pluralities, plurality_errors
from crowdsim.fitting.recorded import UNKNOWN, Labels

ODD = '<b>"x": {y}.z'
SHARES = {"ok": 0.5, "spam": 0.3, ODD: 0.2}


def simulated(tasks, correlation, lure, labels=5):
    people = {"all": {"accuracy": 0.75, "staff": 8, "service": {"exponential": "1min"}}}
    keys = {"count": tasks, "answers": SHARES, "correlation": correlation, "lure": lure}
    run = crowdsim.simulate({"tasks": keys, "predictors": people, "dispatch": {"labels_per_task": labels}}, "uni")
    rows = run.assignments.merge(run.tasks[["task", "truth"]], on="task")
    return rows.rename(columns={"predictor": "worker"})[["task", "worker", "label", "truth"]]


@pytest.fixture(scope="module")
def rows():
    return simulated(1500, 0.3, 0.5)


def panel(said, truth=UNKNOWN, answers="abc"):
    """Everyone labels every task."""
    said = np.array(said)
    task, worker = np.indices(said.shape).reshape(2, -1)
    return Labels(task, worker, said.ravel(), np.full(len(said), truth), said.shape[1], answers=tuple(answers))


def alike(accuracy, people, answers, **more):
    matrix = np.where(np.eye(answers), accuracy, (1 - accuracy) / (answers - 1))
    return Confusions(np.tile(matrix, (people, 1, 1)), np.full(answers, 1 / answers), **more)


def test_the_chances_of_all_patterns_sum_to_one():
    matrices = np.random.default_rng(0).dirichlet([2, 2, 2], (3, 3))
    fitted = Confusions(matrices, np.array([0.5, 0.3, 0.2]), 0.4, 0.6)
    assert np.exp(log_joint(panel(list(itertools.product(range(3), repeat=3))), fitted)).sum() == pytest.approx(1)


def test_the_chance_of_two_equal_mistakes_is_that_worked_by_hand():
    """Both say b if the task lures to b (0.8 each) or to c (0.2 each), each of which has the chance of a half."""

    def both_wrong(hardness):
        return stats.norm.pdf(hardness) * stats.norm.sf((stats.norm.ppf(0.7) - 0.4**0.5 * hardness) / 0.6**0.5) ** 2

    expected = integrate.quad(both_wrong, -9, 9)[0] * (0.8**2 + 0.2**2) / 2 / 3
    found = total(log_joint(panel([[1, 1]], truth=0), alike(0.7, 2, 3, correlation=0.4, lure=0.6)))
    assert np.exp(found) == pytest.approx(expected, rel=1e-3)


def test_a_tie_is_shared_out():
    errors = plurality_errors(panel([[0, 1, 2]], truth=0), 3, np.random.default_rng(0))
    assert errors[2] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("correlation", "lure", "error"), [(0, 0, 0.090), (0.3, 0, 0.155), (0.3, 0.5, 0.176)])
def test_the_forecast_is_that_of_the_closed_forms(correlation, lure, error):
    labels = panel(np.zeros((100, 5), int), answers="abcd")
    found = forecast_pluralities(labels, alike(0.7, 5, 4, correlation=correlation, lure=lure))
    assert found[4].error == pytest.approx(error, abs=4 * (error / 40_000) ** 0.5)


def test_a_fit_finds_what_was_simulated(rows, fit, tmp_path):
    result = fit(rows.to_csv(index=False))
    true = {"accuracy": 0.75, "correlation": 0.3, "lure": 0.5} | {f"answers.{name}": p for name, p in SHARES.items()}
    for name, value in true.items():
        mean, low, high = result.summary.loc[name]
        assert abs(mean - value) < high - low < 0.2, name  # four standard errors
    assert set(result.scenario.answers) == set(SHARES)
    assert result.scenario.tasks.lure == pytest.approx(result.summary.loc["lure", "mean"], abs=1e-3)
    keys = result.to_dict()
    assert {vote["verdict"] for vote in keys["backtest"]["majority"] + keys["backtest"]["policies"]} == {"met"}
    assert keys["confusion"]["ok"]["spam"] == pytest.approx(0.125, abs=0.03)
    assert result.people["confusion.ok.ok"].between(0.68, 0.82).all()
    page = result.to_html()
    assert ODD not in page and "ensitivity" not in page and "revalence" not in page
    result.save(tmp_path / "out")
    assert crowdsim.load(tmp_path / "out" / "scenario.yaml").answers == result.scenario.answers


def test_without_truth_it_goes_by_agreement_and_claims_no_interval(rows, fit):
    result = fit(rows.drop(columns="truth").to_csv(index=False))
    with_most = rows.groupby("task").label.agg(lambda said: said.value_counts().max()).sum() / len(rows)
    assert 0.75 < result.summary.loc["accuracy", "mean"] < with_most
    assert result.summary[["low", "high"]].isna().all().all()
    assert any("No truth was given" in caveat for caveat in result.scenario.caveats)


def test_a_short_record_is_drawn_toward_the_others(rows, read):
    newcomer = rows.drop_duplicates("task").head(3).assign(worker=99, label=lambda own: own.truth)
    export = read(pd.concat([rows, newcomer]).to_csv(index=False))
    assert best_confusions(export.labels).right[export.worker_names.index("99")].max() < 0.85


def test_spelling_and_the_order_of_rows_change_nothing(rows, read):
    clean = read(rows.to_csv(index=False)).labels
    messy = rows.sample(frac=1, random_state=0)
    messy.iloc[::7, 2] = " " + messy.label.iloc[::7].str.upper()
    found = read(messy.to_csv(index=False, sep=";")).labels
    assert found.answers == clean.answers
    assert np.array_equal(found.label, clean.label) and np.array_equal(found.truth, clean.truth)


def test_a_stray_answer_is_named(rows, read):
    export = read(rows.to_csv(index=False) + "0,99,spma,\n")
    assert any('"spma" was taken for an answer of its own' in warning for warning in export.warnings)


def test_a_truth_that_no_label_gives_is_refused(rows, read):
    with pytest.raises(crowdsim.InputError, match="is not among the answers"):
        read(rows.to_csv(index=False) + "9999,1,ok,eggs\n")


def test_folding_says_how_much_it_hides(fit):
    """Each task's three labels differ in all three pairs, and in two once b and c are one."""
    text = "".join(f"{task},{who},{said},{'ab'[task % 2]}\n" for task in range(9) for who, said in enumerate("abc"))
    result = fit("task,worker,label,truth\n" + text, positive="a")
    assert result.to_dict()["data"]["folding"] == pytest.approx({"answers": 3, "before": 1, "after": 2 / 3})
    assert any("hides some disagreement" in sentence for sentence in result.answer.sentences)


def test_a_replay_of_one_label_is_wrong_as_often_as_a_label(rows, save):
    result = crowdsim.replay(save(rows[rows.task < 500].to_csv(index=False)), "uni", replications=2, jobs=1)
    errors = result.summary["mean"].to_numpy()
    assert errors[0] == pytest.approx(0.25, abs=4 * (0.25 * 0.75 / 400) ** 0.5)
    assert errors[-1] < errors[0]
    assert "Positive" not in result.to_html()


def test_plain_is_a_maximum_of_the_likelihood(rows, read):
    labels = read(rows.drop(columns="truth").to_csv(index=False)).labels
    fitted, random = dawid_skene(labels), np.random.default_rng(0)
    for _ in range(10):
        moved = fitted.matrices * np.exp(0.01 * random.normal(size=fitted.matrices.shape))
        nearby = Confusions(moved / moved.sum(axis=2, keepdims=True), fitted.shares)
        assert total(log_joint(labels, nearby)) < total(log_joint(labels, fitted))


@pytest.mark.usefixtures("without_backtest")
def test_the_forecast_holds_on_public_labels(public):
    real, forecast, _ = forecasts(public / "answers" / "face.csv", 7, splits=1)
    assert 1 / 1.25 < forecast / real < 1.25


def test_without_truth_no_answer_swallows_the_others(public, read):
    """Each of the four expressions is truly a quarter of the faces."""
    rows = pd.read_csv(public / "answers" / "face.csv").drop(columns="truth")
    assert best_confusions(read(rows.to_csv(index=False)).labels).shares.min() > 0.25 / 2


def test_shares_that_are_far_from_the_vote_are_doubted():
    labels = panel([[0, 0, 1], [1, 1, 2], [2, 2, 0], [0, 1, 2]])
    accuracy = measure_confusions(labels, plain=False)
    assert not list(_about_shares(labels, accuracy))
    drifted = replace(accuracy, parameters=replace(accuracy.parameters, shares=np.array([0.7, 0.2, 0.1])))
    assert 'takes 70% of the tasks to be truly "a", and a plain vote gives 33%' in next(_about_shares(labels, drifted))
