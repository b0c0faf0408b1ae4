"""Engines and cores: how they are chosen, that they change no result, and that they stop when told."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

import crowdsim
from crowdsim.engines.compiled import compiling, kernel
from crowdsim.execution import engine_choice
from crowdsim.execution.chunks import WHEN_READY
from crowdsim.execution.compute import Compute
from tests.processes import CROWDSIM, SMALL, run_command, wait_until


@pytest.fixture
def small(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL)
    return tmp_path / "small.yaml"


def test_summary_has_the_same_bytes_however_it_is_computed(small):
    ways = (
        ["--engine", "simpy", "--jobs", 1],
        ["--engine", "simpy", "--jobs", 2],
        ["--engine", "compiled", "--jobs", 2],
    )
    first, *others = (run_command("run", small, "--json", "--no-report", *way).stdout for way in ways)
    assert '"policies"' in first and others == [first, first]


@pytest.mark.parametrize(
    ("on_simpy", "earlier", "one_run", "kernel_is", "chosen"),
    [
        (3, 0, 0.1, "compiled", "compiled"),
        (3, 0, 0.1, "missing", WHEN_READY),
        (600, 0, 0.1, "missing", WHEN_READY),
        (600, 0, 60, "missing", "compiled"),
        (3, 0, 0.1, "not to be kept", "simpy"),
        (60, 0, 0.1, "not to be kept", "compiled"),
        (3, 57, 0.1, "not to be kept", "compiled"),
    ],
)
def test_auto_waits_for_the_compiler_only_if_it_must(monkeypatch, on_simpy, earlier, one_run, kernel_is, chosen):
    monkeypatch.setattr(kernel, "is_compiled", lambda: kernel_is == "compiled")
    monkeypatch.setattr(compiling, "fill_in_background", lambda: kernel_is == "missing")
    seconds = {"simpy": on_simpy, "compiled": on_simpy / 50}
    assert engine_choice.choose_engine(seconds, one_run, Compute(jobs=1, seconds_so_far=earlier)) == chosen


def test_poor_labels_are_foreseen_to_be_many():
    """A walk of +-1 with p = 0.55 needs 35 (2 x 0.99911 - 1) / 0.1 = 349 steps to get 35 from its start."""
    crowd = {"accuracy": 0.55, "arrivals": {"per_hour": 60}, "capacity": 1}
    keys = {"tasks": {"count": 10}, "predictors": {"crowd": crowd}, "dispatch": {"confidence": 0.999}}
    assert engine_choice.likely_labels(crowdsim.load(keys), "us") == pytest.approx(3490, rel=0.05)


def test_cores_are_used_when_that_pays(monkeypatch):
    monkeypatch.setattr(engine_choice, "cores", lambda: 8)
    assert [engine_choice.choose_jobs(seconds, Compute()) for seconds in (1, 30)] == [1, 8]
    assert engine_choice.choose_jobs(1, Compute(jobs=3)) == 3


def test_a_small_run_loads_neither_numba_nor_workers(small):
    script = f"import crowdsim, sys; crowdsim.run({str(small)!r}); print({{'numba', 'joblib'}} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("how", [{"engine": "fast"}, {"jobs": 0}])
def test_an_impossible_way_is_refused(small, how):
    with pytest.raises(crowdsim.InputError, match=next(iter(how))):
        crowdsim.run(small, **how)


def press_ctrl_c(process):
    os.killpg(process.pid, signal.SIGINT)


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
@pytest.mark.parametrize(
    ("engine_name", "jobs", "is_compiling", "stop"),
    [
        ("simpy", 1, False, press_ctrl_c),
        ("compiled", 1, False, press_ctrl_c),
        ("compiled", 2, False, press_ctrl_c),
        ("compiled", 1, True, press_ctrl_c),
        ("compiled", 2, False, psutil.Popen.terminate),
    ],
)
def test_a_signal_stops_it_and_leaves_no_process(tmp_path, engine_name, jobs, is_compiling, stop):
    kernel.load()
    command = [*CROWDSIM, "run", "crowd", "--set", "tasks.count=100000", "--replications", "5000", "--no-report"]
    started = psutil.Popen(
        [*command, "--engine", engine_name, "--jobs", str(jobs)],
        env=os.environ | ({"NUMBA_CACHE_DIR": str(tmp_path)} if is_compiling else {}),
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
    )
    family = []
    try:
        wait_until(lambda: sum(one.cpu_times().user for one in (started, *started.children())) > 3)
        family = started.children(recursive=True)
        stop(started)
        said = started.communicate(timeout=30)[1]
        assert started.returncode == 130 and "Interrupted" in said and "Traceback" not in said
        assert bool(family) == (jobs > 1 or is_compiling)
        wait_until(lambda: not any(map(_is_alive, family)), 20)
    finally:
        for one in filter(_is_alive, (started, *family)):
            one.kill()


SIGNAL_IN_A_FINALISER = """
import signal, time
import crowdsim
from crowdsim.cli.main import main

class Freed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)

def check(*_, **__):
    Freed()
    for _ in range(2000):
        time.sleep(0.01)

crowdsim.check = check
main()
"""


def test_a_signal_that_lands_while_an_object_is_freed_is_not_lost():
    command = [sys.executable, "-c", SIGNAL_IN_A_FINALISER, "check", "crowd"]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (130, "Interrupted. No result is left half-written.\n")


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
