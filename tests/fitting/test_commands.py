import json
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import crowdsim
from benchmarks.simulated_export import simulate_job, with_times
from crowdsim.cli.main import app

ROWS = with_times(simulate_job(0, tasks=60, people=7, labels=5).rows, 0, visit=5)
REPLAY = ("replay", "--replications", "2")

pytestmark = pytest.mark.usefixtures("few_replays")


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def hostile(save, hostile_names):
    answers = {1: hostile_names[0], 0: hostile_names[2]}
    rows = ROWS.assign(worker=ROWS.worker.map(hostile_names.__getitem__))
    rows = rows.assign(label=rows.label.map(answers), truth=rows.truth.map(answers))
    return save(rows.rename(columns={"label": "<i>said"}), "$x^$ & [bold].csv"), "--positive", answers[1]


def test_fit_writes_a_scenario_that_runs(command, save):
    done = command("fit", save(ROWS))
    assert done.exit_code == 0 and "300 labels on 60 tasks by 7 people" in done.stdout
    folder = Path("reports/labels-fit")
    assert {file.name for file in folder.glob("[!.]*")} == {
        "report.html",
        "summary.json",
        "scenario.yaml",
        "people.csv",
    }
    assert command("run", folder / "scenario.yaml", "--no-report", "--replications", 2).exit_code == 0

    again = command("fit", save(ROWS), "--json", "--no-report")
    assert again.stdout == (folder / "summary.json").read_text(encoding="utf-8")
    found = json.loads(again.stdout)
    data = {"tasks": 60, "workers": 7, "labels": 300, "positive": ROWS.label.sum(), "dropped": {}}
    assert found["data"].items() >= data.items()
    assert list(found["estimates"]) == ["prevalence", "sensitivity", "specificity", "correlation", "service_mean"]
    assert all(each["low"] <= each["mean"] <= each["high"] for each in found["estimates"].values())


@pytest.mark.parametrize("words", [("fit",), REPLAY])
@pytest.mark.usefixtures("without_backtest")
def test_the_options_reach_the_reader(command, save, words):
    rows = ROWS.assign(label=ROWS.label.map({0: "b", 1: "a"}).mask(ROWS.index == 0, "?"))
    rows = rows.assign(started="03/04/2025 10:00", submitted="03/04/2025 10:01")
    truth = rows.groupby("task").truth.first().map({0: "b", 1: "a"}).rename("biopsy").reset_index().assign(age=50)
    labels = save(rows.drop(columns="truth").rename(columns={"task": "x", "worker": "y", "label": "z"}))
    flags = "--task x --worker y --label z --truth biopsy --truth-file t.csv --positive a --ignore ? --dates day-first"
    save(truth, "t.csv")
    data = json.loads(command(*words, labels, *flags.split(), "--json", "--no-report").stdout)["data"]
    assert (data["dropped"], data["tasks_with_truth"], data["positive_answers"]) == ({"ignored": 1}, 60, ["a"])
    assert not Path("reports").exists()


@pytest.mark.parametrize("words", [("fit",), REPLAY])
@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["absent.csv"], "absent.csv: There is no such file"),
        (["labels.csv", "--truth-file", "absent.csv"], "absent.csv: There is no such file"),
        (["labels.csv", "--dates", "british"], "day-first or month-first"),
        (["labels.csv", "--sheet", "Reads"], "no sheets"),
        (["labels.csv", "--worker", "who"], 'labels.csv, line 1: There is no column "who"'),
    ],
)
def test_bad_input_is_a_message_and_writes_nothing(command, save, words, more, message):
    save(ROWS)
    done = command(*words, *more)
    assert (done.exit_code, done.stdout) == (2, "") and message in done.stderr
    assert not Path("reports").exists()


def test_the_fit_page_and_its_files_keep_names_as_text(command, hostile, hostile_names, open_page):
    done = command("fit", *hostile, "--out", "out")
    assert hostile_names[0] in done.stdout and '"<i>said"' in done.stdout
    page = open_page(Path("out/report.html").read_text(encoding="utf-8"))
    assert all(name in page.inner_text("#people") for name in hostile_names)
    assert page.locator("main b, main i").count() == 0
    assert "If independent" in page.inner_html("#backtest") and "All labels, weighted" in page.inner_text("#backtest")
    people = pd.read_csv("out/people.csv")
    assert set(people.worker) == set(hostile_names) - {"=SUM(A1)"} | {"'=SUM(A1)"}


def test_the_replay_page(command, hostile, hostile_names, open_page):
    done = command(*REPLAY, *hostile, "--out", "out")
    page = open_page(Path("out/report.html").read_text(encoding="utf-8"))
    assert page.inner_text(".sentence") in done.stdout and hostile_names[0] in page.inner_text("#reading")
    curves = json.loads(Path("out/summary.json").read_text(encoding="utf-8"))["curves"]
    assert list(curves) == ["uni", "us", "ig"]
    assert f"{curves['us'][0]['error']['mean']:.1%}" in page.inner_text("#curves")


def test_the_page_of_a_crowd_without_truth(fit, save, open_page):
    rows = simulate_job(0, tasks=150, people=70, known=0).rows
    page = open_page(fit(rows, arrivals=save("weekday,hour,count\nMon,9,40\n", "week.csv"))._page())
    assert "cannot be tested" in page.inner_text(".headline") and "Real error" not in page.content()
    assert "group_1" in page.inner_text("#scenario") and "5.71 tasks a day" in page.inner_text("#reading")


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("mturk.csv", {"ignore": "Cannot Determine"}),
        ("appen.csv", {}),
        ("label_studio.json", {"positive": "Arrested"}),
    ],
)
@pytest.mark.usefixtures("without_backtest")
def test_real_exports_give_scenarios_that_finish(public, file, options):
    result = crowdsim.fit(public / "exports" / file, **options)
    run = crowdsim.simulate(result.scenario, "uni")
    assert len(run.assignments) == pytest.approx(result.to_dict()["data"]["labels"], abs=1)
