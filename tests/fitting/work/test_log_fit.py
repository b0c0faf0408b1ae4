"""From a log to a scenario, a verdict and a page. The logs are simulated, so the truth behind them is known."""

import json
import math
import re

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import crowdsim
from benchmarks.simulated_export import simulate_job
from benchmarks.simulated_log import SERVICES, mean_wait, simulate_log, with_one_more
from crowdsim.cli.main import app
from crowdsim.execution.compute import Compute
from crowdsim.fitting.work.forecasting.waits import Figures, simulated_waits

THREE_WEEKS = {"duration": "3w"}


@pytest.fixture(scope="module")
def calls():
    return simulate_log(crowdsim.load(SERVICES["call_centre"], THREE_WEEKS))


@pytest.fixture
def fit(save):
    return lambda rows, **more: crowdsim.fit(work=save(rows, "log.csv"), **more)


@pytest.fixture
def few_runs(monkeypatch):
    """Simulate the waits in two runs, not twenty. It is for tests of what is measured, and of gross misses."""
    monkeypatch.setattr("crowdsim.fitting.work.forecasting.waits._TASKS_IN_ALL_RUNS", 0)


def rota_of(group):
    return sorted((shift.start, shift.length, shift.staff, shift.days) for shift in group.shifts.values())


def service_of(scenario, group, task_class):
    keys = (scenario.tasks.classes or {}).get(task_class)
    return (keys.service if keys else group.service).mean


@pytest.mark.parametrize("name", SERVICES)
def test_the_fit_recovers_the_service_and_the_worth_of_one_more_person(fit, name):
    truth = crowdsim.load(SERVICES[name])
    rows = simulate_log(truth)
    result = fit(rows)
    fitted = result.scenario
    assert result.waits.verdict != "missed"

    for real, found in zip(truth.predictors.values(), fitted.predictors.values(), strict=True):
        assert rota_of(found) == rota_of(real)
        assert set(found.takes or ()) == set(real.takes or ())
        assert found.other_work.mean == pytest.approx(
            real.other_work.mean, abs=0.03 * service_of(truth, real, "urgent")
        )
    classes = {one.name: one for one in fitted.task_classes}
    for real in truth.task_classes:
        found, outcomes = classes[real.name], rows["outcome"][rows["class"].eq(real.name) | (len(classes) == 1)]
        times = [service_of(each, next(iter(each.predictors.values())), real.name) for each in (fitted, truth)]
        assert times[0] == pytest.approx(times[1], rel=4 / math.sqrt(outcomes.eq("served").sum()))
        assert found.priority == real.priority
        if real.patience:
            assert found.patience.mean == pytest.approx(
                real.patience.mean, rel=4 / math.sqrt(outcomes.eq("abandoned").sum())
            )
        else:
            assert found.patience is None
    assert mean_wait(with_one_more(fitted)) == pytest.approx(mean_wait(with_one_more(truth)), rel=0.2)


@pytest.mark.usefixtures("few_runs")
def test_classes_that_share_a_line_keep_equal_priority(fit, calls):
    kinds = np.random.default_rng(0).choice(["a", "b", "c"], len(calls), p=[0.8, 0.15, 0.05])
    scenario = fit(calls.assign(**{"class": kinds})).scenario
    assert [one.priority for one in scenario.task_classes] == [1, 1, 1]
    assert len(scenario.predictors) == 1


@pytest.mark.usefixtures("few_runs")
def test_without_names_the_rota_is_inferred_and_said_to_be(fit, calls):
    result = fit(calls.drop(columns="worker"))
    assert rota_of(result.scenario.predictors["team"]) == rota_of(
        crowdsim.load(SERVICES["call_centre"]).predictors["agents"]
    )
    assert any("inferred from how many tasks were served at once" in caveat for caveat in result.answer.caveats)
    assert "# calibrated: time away" in result.scenario_text


@pytest.mark.usefixtures("few_runs")
def test_a_missed_backtest_is_the_headline_and_travels_with_the_scenario(fit, calls):
    short = simulate_log(
        crowdsim.load(SERVICES["call_centre"], THREE_WEEKS | {"predictors.agents.shifts.early.staff": 2})
    )
    short[["arrived", "started", "ended"]] += pd.Timedelta(weeks=3)
    result = fit(pd.concat([calls, short]))
    assert result.waits.verdict == result.to_dict()["waits"]["verdict"] == result.answer.tone == "missed"
    assert "does not hold" in result.answer.headline
    assert "those had changed" in result.answer.sentences[0]
    later = crowdsim.run(crowdsim.load(result.scenario, {"replications": 2}))
    assert "does not hold" in later.answer.caveats[0] and "too few people" in later.answer.caveats[0]


@pytest.mark.usefixtures("few_runs")
def test_waits_for_an_appointment_are_not_taken_for_a_queue(fit, calls):
    served = calls[calls["outcome"] == "served"]
    booked = pd.to_timedelta(np.random.default_rng(0).integers(1, 3 * 86400, len(served)), unit="s")
    result = fit(served.assign(arrived=served["started"] - booked))
    assert result.answer.tone != "met"
    assert any("appointment" in caveat for caveat in result.scenario.caveats)


@pytest.mark.usefixtures("few_runs")
def test_a_short_log_says_that_it_was_not_tested(fit, calls):
    result = fit(calls.head(1500))
    assert (result.waits, result.to_dict()["waits"]["verdict"], result.answer.tone) == (None, None, "unclear")
    assert "not tested" in result.scenario.caveats[0]


@pytest.mark.usefixtures("few_runs")
def test_a_single_day_keeps_its_hours(fit, calls):
    day = calls[calls["arrived"] < "2025-01-07"]
    arrivals = fit(day).scenario.tasks.arrivals
    assert arrivals.week[:24] == pytest.approx(np.bincount(day["arrived"].dt.hour, minlength=24), rel=0.01)


@pytest.mark.usefixtures("few_runs")
def test_a_class_may_be_new_in_the_later_half(fit, calls):
    is_new = (calls["arrived"] > "2025-01-20") & (calls["task"] % 3 == 0)
    assert fit(calls.assign(**{"class": np.where(is_new, "new", "old")})).waits.comparison.by_class["old"].tasks > 100


@pytest.mark.usefixtures("few_runs")
def test_patience_is_recovered_from_a_log_that_does_not_say_when_tasks_left(fit, calls):
    scenario = fit(calls.assign(ended=calls["ended"].where(calls["outcome"] == "served"))).scenario
    assert scenario.tasks.patience.mean == pytest.approx(240, rel=0.15)


def test_the_four_figures_are_those_of_a_run():
    target = {"targets.started_on_time": {"share": "80%", "within": "30s"}, "replications": 2, "duration": "1w"}
    scenario = crowdsim.load(SERVICES["call_centre"], target)
    ran = crowdsim.run(scenario).summary["mean"]["oldest"]
    pooled = simulated_waits(scenario, Compute()).figures(30)
    assert pooled == pytest.approx([ran[name] for name in Figures._fields], rel=0.03)


@pytest.mark.usefixtures("few_runs", "without_backtest")
def test_labels_add_accuracy_and_leave_the_waits_alone(fit, calls, save):
    labels = simulate_job(0, tasks=200, people=7, labels=3).rows
    labels["worker"] = "w" + pd.Series(pd.factorize(labels["worker"])[0], labels.index).astype(str)
    alone, joined = fit(calls), fit(calls, labels=save(labels))
    assert "measured: the labels of 7 of its 7 people" in joined.scenario_text
    assert {"waits", "estimates", "backtest"} <= joined.to_dict().keys()
    ran = [
        crowdsim.run(crowdsim.load(each.scenario, {"replications": 3})).summary["mean"]["oldest"]
        for each in (alone, joined)
    ]
    assert ran[1]["wait_mean"] == pytest.approx(ran[0]["wait_mean"], rel=0.05)
    wrong = (labels["label"] != labels["truth"]).groupby(labels["worker"]).mean()
    assert ran[1]["error"] == pytest.approx(
        np.average(wrong, weights=calls["worker"].value_counts()[wrong.index]), abs=0.03
    )
    assert 'id="accuracy"' in joined.to_html()


@pytest.mark.usefixtures("few_runs", "without_backtest")
def test_single_labels_beside_a_log_are_not_blamed_on_an_option(fit, calls, save):
    labels = save(simulate_job(0, tasks=60, people=7, labels=1).rows)
    caveats = " ".join(fit(calls.head(300), labels=labels).scenario.caveats)
    assert "No task has two labels" in caveats and "--plain" not in caveats


@pytest.mark.usefixtures("few_runs")
def test_arrivals_fit_alone_or_replace_the_logs_demand(fit, calls, save):
    doubled = save(pd.DataFrame({"arrived": [*calls["arrived"], *calls["arrived"]]}), "arrivals.csv")
    alone = crowdsim.fit(arrivals=doubled)
    assert "Only the demand was measured" in alone.scenario.caveats[0]
    assert "When tasks arrive" in alone.to_html()
    for result in (alone, fit(calls, arrivals=doubled)):
        assert result.scenario.tasks.arrivals.hourly * 168 == pytest.approx(2 * len(calls) / 3, rel=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "nothing to fit"),
        ({"work": "log.csv", "worker": "Agent"}, "about a label file"),
        ({"labels": "labels.csv", "within": "20s"}, "about a work log"),
        ({"work": "log.csv", "within": "20"}, "within: .*unit"),
        ({"work": "log.csv", "work_columns": ["Agent"]}, "both a role and a column"),
        ({"work": "log.csv", "work_columns": {"start": "x"}}, "Did you mean `started`"),
    ],
)
def test_arguments_that_would_do_nothing_are_refused(arguments, message):
    with pytest.raises(crowdsim.InputError, match=message):
        crowdsim.fit(**arguments)


@pytest.mark.usefixtures("few_runs")
def test_the_command_writes_a_scenario_and_a_page_in_which_names_stay_text(
    calls, save, tmp_path, hostile_names, open_page
):
    rows = calls.assign(**{"class": np.resize([*hostile_names, "null", "1.50", "a: b #c"], len(calls))})
    rows["worker"] = rows["worker"].map(dict(zip(rows["worker"].dropna().unique(), hostile_names, strict=True)))
    log = save(rows.rename(columns={"started": "T2"}), "log.csv")
    options = ["--work-column", "started=T2", "--within", "20s", "--out", str(tmp_path / "out"), "--json"]
    done = CliRunner().invoke(app, ["fit", "--work", str(log), *options], catch_exceptions=False)
    assert json.loads(done.stdout)["waits"]["within"] == 20
    assert set(crowdsim.load(tmp_path / "out" / "scenario.yaml").tasks.classes) == set(rows["class"])
    assert "'=SUM(A1)" in (tmp_path / "out" / "workers.csv").read_text(encoding="utf-8")
    page = open_page((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert "</script><b>" in page.inner_text("#measured")


def test_a_real_call_centre_is_forecast_to_within_15_percent(public):
    result = crowdsim.fit(work=public / "work" / "bank_1999.csv.gz")
    assert result.to_dict()["waits"]["split"] == "1999-04-17"
    assert result.summary["real"].tolist() == pytest.approx([68.4, 0.537, 195, 0.176], rel=0.005)
    assert (result.summary["forecast"] / result.summary["real"]).between(1 / 1.15, 1.15).all()
    assert "not that it beats a simpler forecast" in result.answer.sentences[0]


@pytest.mark.usefixtures("few_runs")
def test_a_real_loan_office_is_said_not_to_hold(public):
    result = crowdsim.fit(work=public / "work" / "loans_2012.csv.gz")
    assert "does not hold" in result.answer.headline
    assert "does not hold" in result.scenario.caveats[0]


def test_an_hour_that_only_the_first_week_misjudged_makes_no_caveat(fit):
    """Nothing changes in these two weeks, but by chance the first overrates the wait at 09:00."""
    result = fit(simulate_log(crowdsim.load(SERVICES["call_centre"], {"duration": "2w"})), within="20s")
    assert result.waits.comparison.by_hour[9].verdict == "missed"
    assert not any("The scenario is too" in caveat for caveat in result.scenario.caveats)


@pytest.mark.usefixtures("few_runs")
def test_an_hour_that_the_scenario_gets_wrong_makes_a_caveat(fit, calls):
    """Every call from 17:00 is taken to have come five minutes sooner, which no queue explains."""
    late = (calls["arrived"].dt.hour == 17) & (calls["arrived"].dt.minute >= 5)
    result = fit(calls.assign(arrived=calls["arrived"] - pd.to_timedelta(5 * late, unit="min")), within="20s")
    assert any(re.search("too hopeful.* to 18:00", caveat) for caveat in result.scenario.caveats)
    assert not re.search(r"\b([6-9]\d|\d{3}) s\b", " ".join(figure.value for figure in result.answer.key_figures))
