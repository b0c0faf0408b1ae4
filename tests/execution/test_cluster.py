"""A real Dask scheduler and its workers, on loopback."""

import json
import socket
import subprocess
import sys

import pytest

import crowdsim
from crowdsim.execution import cluster
from crowdsim.progress import Progress, watched_by
from tests.processes import copy_of_package, wait_until

SCENARIO = crowdsim.load(
    "patrol", {"duration": "8d", "warmup": "1d", "replications": 12, "dispatch.policies": ["uni", "us"]}
)
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.processes, self.folder = [], folder
        card = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", str(card))
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def start(self, *arguments, **how):
        command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, **{"cwd": self.folder} | how))

    def add_workers(self, count, **how):
        from distributed import Client

        for _ in range(count):
            self.start("worker", self.address, "--nthreads", "1", "--no-nanny", **how)
        with Client(self.address) as client:
            client.wait_for_workers(count, timeout=120)


@pytest.fixture
def dask(tmp_path):
    started = Cluster(tmp_path)
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


class Saboteur(Progress):
    def __init__(self, *victims):
        self.victims = victims

    def advance(self, runs):
        for victim in self.victims:
            victim.kill()


def test_results_equal_the_local_ones_even_if_a_worker_is_killed(dask):
    dask.add_workers(2)
    local = crowdsim.run(SCENARIO, engine="compiled", jobs=1).to_dict()
    assert crowdsim.run(SCENARIO, engine="compiled", cluster=dask.address).to_dict() == local
    with watched_by(Saboteur(dask.processes[-1])):
        assert crowdsim.run(SCENARIO, engine="simpy", cluster=dask.address).to_dict() == local
    assert dask.processes[-1].poll() is not None


def test_a_cluster_hands_back_the_first_run_and_can_be_cancelled(dask):
    dask.add_workers(1)
    scenario = crowdsim.load(SCENARIO, {"replications": 2})
    there = crowdsim.run(scenario, engine="simpy", cluster=dask.address)._study.first_runs["us"]
    assert crowdsim.Simulation(there).assignments.equals(crowdsim.simulate(scenario, "us", engine="simpy").assignments)

    class Impatient(Progress):
        def changed(self):
            if self.done:
                self.cancel()

    with watched_by(Impatient()), pytest.raises(crowdsim.Cancelled):
        crowdsim.run(SCENARIO, engine="simpy", cluster=dask.address)


@pytest.mark.parametrize(("victim", "message"), [(1, "has no workers"), (0, "could not do the work")])
def test_losing_the_last_worker_or_the_scheduler_ends_with_a_message(dask, monkeypatch, victim, message):
    dask.add_workers(1)
    monkeypatch.setattr(cluster, "PATIENCE", 3)
    with watched_by(Saboteur(dask.processes[victim])), pytest.raises(crowdsim.InputError, match=message):
        crowdsim.run(SCENARIO, engine="simpy", cluster=dask.address)


def test_no_workers_and_then_one_of_another_version(dask, tmp_path, monkeypatch):
    with monkeypatch.context() as impatient, pytest.raises(crowdsim.InputError, match=r"no workers.*dask worker tcp"):
        impatient.setattr(cluster, "PATIENCE", 2)
        crowdsim.run(SCENARIO, cluster=dask.address)
    dask.add_workers(1, **copy_of_package(tmp_path / "old", ("version.py", crowdsim.__version__, "0.0.0")))
    with pytest.raises(crowdsim.InputError, match=r"a worker with crowdsim 0\.0\.0"):
        crowdsim.run(SCENARIO, cluster=dask.address)


def test_a_cluster_that_does_not_answer(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(crowdsim.InputError, match="does not answer"):
        crowdsim.run(SCENARIO, cluster=f"tcp://127.0.0.1:{silent.getsockname()[1]}")


def test_a_missing_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with (
        socket.create_server(("127.0.0.1", 0)) as unused,
        pytest.raises(crowdsim.InputError, match=r"crowdsim\[cluster"),
    ):
        crowdsim.run(SCENARIO, cluster=f"tcp://127.0.0.1:{unused.getsockname()[1]}")
