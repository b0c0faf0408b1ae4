"""A study returns all that its page shows, so the page, the files and the summary cannot disagree."""

import json
import random
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType

import pandas as pd
import pytest

import crowdsim
from benchmarks.simulated_export import simulate_job
from benchmarks.simulated_log import SERVICES, simulate_log
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.targets import Judgement
from crowdsim.studies.paper.ratios import Ratio
from crowdsim.studies.paper.study import FigurePoint
from crowdsim.world.world import World

STUDIES = ("crowdsim.studies", "crowdsim.fitting", "crowdsim.market")
HOW = {"engine": "compiled", "jobs": 1}
QUOTA = "dispatch.labels_per_task"
DESK = {
    "duration": "1d",
    "replications": 4,
    "tasks": {"arrivals": {"per_hour": 6}},
    "predictors": {"readers": {"accuracy": 0.8, "service": "5min", "staff": 3, "cost": {"per_hour": 10}}},
    "dispatch": {"policies": "uni", "labels_per_task": 1},
    "targets": {"error": 0.2},
}
ON_SHIFTS = {
    "predictors.readers.staff": None,
    "predictors.readers.shifts.day": {"start": "08:00", "end": "16:00", "staff": 3},
}
CALLS = {
    "run": lambda: crowdsim.run(DESK, explain=True, **HOW),
    "check": lambda: crowdsim.check(DESK),
    "compare": lambda: crowdsim.compare([DESK, crowdsim.load(DESK, {QUOTA: 3})], **HOW),
    "plan": lambda: crowdsim.plan(DESK, {QUOTA: "1,3"}, **HOW),
    "sweep": lambda: crowdsim.sweep(DESK, {QUOTA: "1,3"}, **HOW),
    "roster": lambda: crowdsim.roster(crowdsim.load(DESK, ON_SHIFTS), **HOW),
    "fit --work": lambda: crowdsim.fit(work=work_log()),
    "bounds": lambda: crowdsim.bounds(DESK),
    "buy": lambda: crowdsim.buy("auction", {"replications": 10}),
    "fit": lambda: crowdsim.fit(label_file()),
    "fit --arrivals": lambda: crowdsim.fit(arrivals=demand_file()),
    "paper": lambda: crowdsim.paper(quick=True),
    "replay": lambda: crowdsim.replay(label_file(), replications=2),
}


def label_file():
    simulate_job(0, tasks=150, people=12, labels=5).rows.to_csv("labels.csv", index=False)
    return "labels.csv"


def demand_file():
    Path("week.csv").write_text("weekday,hour,count\nMon,9,40\nTue,10,20\n")
    return "week.csv"


def work_log():
    simulate_log(crowdsim.load(SERVICES["call_centre"], {"duration": "2w"})).to_csv("calls.csv", index=False)
    return "calls.csv"


class AtRandom(crowdsim.Policy):
    """Unseeded, so that no second run would repeat the first."""

    def rank(self, task, predictor):
        return random.SystemRandom().random()


def leaves(value):
    if isinstance(value, dict):
        value = list(value.values())
    return [leaf for inner in value for leaf in leaves(inner)] if isinstance(value, list | tuple) else [value]


def exact_points(setups, *_):
    """Stand in for the paper's runs, which take many seconds."""
    figures = {}
    for one in setups:
        error, ratio = Estimate(one.exact, None, None), Estimate(1.0, None, None)
        figures.setdefault(one.figure, []).append(FigurePoint(one.series, one.x, error, one.exact, ratio, 20, 0, 1))
    return figures


@pytest.fixture
def quickly(rough_studies, blank_figures, monkeypatch, tmp_path):
    """Only the shape of each study matters here, and none of its figures."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("crowdsim.studies.paper.study.simulate_points", exact_points)
    monkeypatch.setattr("crowdsim.studies.paper.ratios._ratio", lambda mean, *_: Ratio(mean, 2.0, 3.0))
    monkeypatch.setattr("crowdsim.fitting.forecasting.policies._TASKS_IN_ALL_SHUFFLES", 0)
    monkeypatch.setattr("crowdsim.fitting.work.forecasting.waits._TASKS_IN_ALL_RUNS", 0)


@pytest.fixture
def only_drawing(monkeypatch):
    """Within it, nothing may be simulated or judged, and some template must be given values and nothing else."""
    from jinja2 import Template

    def refuse(*_, **__):
        raise AssertionError("the page simulated or judged")

    @contextmanager
    def only_drawing():
        given, render = [], Template.render
        monkeypatch.setattr(World, "__init__", refuse)
        monkeypatch.setattr(Judgement, "__init__", refuse)
        monkeypatch.setattr(Template, "render", lambda self, values: given.append(values) or render(self, values))
        yield
        assert given
        for value in leaves(given):
            assert not isinstance(value, ModuleType) and not callable(value)
            assert not type(value).__module__.startswith(STUDIES)

    return only_drawing


@pytest.mark.parametrize("call", CALLS)
def test_a_page_is_drawn_from_values_without_simulating_or_judging(call, quickly, only_drawing, tmp_path):
    result = CALLS[call]()
    with only_drawing():
        result.save(tmp_path)
        assert result.answer.headline
    assert "</html>" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_so_is_the_player_alone(only_drawing):
    run = crowdsim.simulate(DESK, "uni")
    with only_drawing():
        assert 'id="player-data"' in run.player()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.usefixtures("blank_figures")
def test_a_randomised_policys_saved_run_agrees_with_its_summary(jobs, tmp_path):
    rule = {"tasks.arrivals.per_hour": 11, "dispatch": {"policies": "us", "confidence": 0.9}, "replications": 2}
    crowdsim.run(crowdsim.load(DESK, rule), AtRandom, jobs=jobs).save(tmp_path)
    tasks = pd.read_csv(tmp_path / "AtRandom" / "tasks.csv").query("measured == 1")
    runs = pd.read_csv(tmp_path / "replications.csv")
    summary = json.loads((tmp_path / "summary.json").read_text())["policies"]["AtRandom"]

    assert (tasks["closed"] - tasks["arrived"]).mean() == pytest.approx(runs["turnaround_mean"][0], rel=1e-12)
    assert (tasks["truth"] != tasks["decision"]).mean() == pytest.approx(runs["error"][0], rel=1e-12)
    assert summary["turnaround_mean"]["mean"] == pytest.approx(runs["turnaround_mean"].mean(), rel=1e-12)


@pytest.mark.usefixtures("blank_figures")
def test_without_its_records_a_run_has_the_same_figures_and_no_graph(read, tmp_path):
    kept, light = (crowdsim.run(DESK, keep_records=keep, **HOW) for keep in (True, False))
    light.save(tmp_path)

    assert light.to_dict() == kept.to_dict()
    assert "graph" not in read(light).sections and not (tmp_path / "uni").exists()
