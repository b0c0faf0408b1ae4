"""Long calls report how far they are, and stop when they are told."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

import crowdsim
from benchmarks.simulated_export import simulate_job
from crowdsim.cli.main import app

QUOTA = "dispatch.labels_per_task"
DESK = {
    "replications": 3,
    "tasks": {"count": 20},
    "predictors": {"team": {"accuracy": 0.8, "staff": 3, "service": "1min"}},
    "dispatch": {"policies": ["uni", "us"], "labels_per_task": 1},
    "targets": {"error": 0.3},
}
# Labels that tell next to nothing: one run needs millions of them.
NEAR_GUESS = {
    "replications": 2,
    "tasks": {"count": 2000},
    "predictors": {"crowd": {"accuracy": 0.51, "service": "1s", "arrivals": {"per_hour": 100}, "capacity": 500}},
    "dispatch": {"policies": "us", "confidence": 0.99},
}
CALLS = {
    "run": lambda labels: crowdsim.run(DESK),
    "simulate": lambda labels: crowdsim.simulate(DESK, "us"),
    "compare": lambda labels: crowdsim.compare([DESK, DESK]),
    "sweep": lambda labels: crowdsim.sweep(DESK, {QUOTA: "1,3"}),
    "plan": lambda labels: crowdsim.plan(DESK),
    "roster": lambda labels: crowdsim.roster("screening", engine="simpy", jobs=1),
    "paper": lambda labels: crowdsim.paper(quick=True, engine="simpy", jobs=1),
    "buy": lambda labels: crowdsim.buy("market"),
    "fit": crowdsim.fit,
    "replay": crowdsim.replay,
}


class CancelsWhen(crowdsim.Progress):
    def __init__(self, condition):
        self.condition = condition

    def changed(self):
        if self.condition(self):
            self.cancel()


def test_progress_counts_each_replication_under_each_policy():
    with crowdsim.watched_by(crowdsim.Progress()) as progress:
        crowdsim.run(DESK, engine="simpy")
    crowdsim.run(DESK, engine="simpy")
    assert (progress.done, progress.total) == (6, 6)


@pytest.mark.parametrize("call", CALLS)
def test_every_long_call_can_be_cancelled(call, tmp_path):
    simulate_job(0, tasks=150, people=12, labels=5).rows.to_csv(tmp_path / "labels.csv", index=False)
    with crowdsim.watched_by(CancelsWhen(lambda _: True)), pytest.raises(crowdsim.Cancelled):
        CALLS[call](tmp_path / "labels.csv")


@pytest.mark.parametrize("engine", ["simpy", "compiled"])
def test_one_long_run_is_cancelled_from_inside(engine):
    progress = CancelsWhen(lambda so_far: so_far.labels > 10_000)
    with crowdsim.watched_by(progress), pytest.raises(crowdsim.Cancelled):
        crowdsim.run(NEAR_GUESS, engine=engine, jobs=1)
    assert progress.done == 0 and progress.labels < 1_000_000


def test_cancelling_one_threads_workers_leaves_anothers_at_work():
    busy, stopped = threading.Event(), threading.Event()

    class Waits(crowdsim.Progress):
        def changed(self):
            if self.done:
                busy.set()
                stopped.wait(120)

    def call(scenario, progress):
        with crowdsim.watched_by(progress):
            return crowdsim.run(scenario, engine="simpy", jobs=2)

    scenario, progress = crowdsim.load(DESK, {"replications": 40}), crowdsim.Progress()
    with ThreadPoolExecutor(2) as threads:
        endless, other = threads.submit(call, NEAR_GUESS, progress), threads.submit(call, scenario, Waits())
        busy.wait(120)
        progress.cancel()
        error = endless.exception()
        stopped.set()
    assert isinstance(error, crowdsim.Cancelled) and (progress.done, progress.total) == (0, 2)
    assert other.result().to_dict() == crowdsim.run(scenario, engine="simpy", jobs=1).to_dict()


def test_a_cancelled_save_writes_nothing(tmp_path):
    result = crowdsim.run(DESK, engine="simpy")
    with crowdsim.watched_by(CancelsWhen(lambda _: True)), pytest.raises(crowdsim.Cancelled):
        result.save(tmp_path / "out")
    assert list(tmp_path.iterdir()) == []


def test_a_log_is_told_how_far_a_long_run_is(monkeypatch):
    monkeypatch.setattr("crowdsim.cli.progress.SILENCE", -1)
    words = ["run", "crowd", "--replications", "1", "--policy", "uni", "--engine", "simpy", "--no-report"]
    said = CliRunner().invoke(app, words).stderr
    assert "0 of 1 runs" in said and "4,096 labels" in said
