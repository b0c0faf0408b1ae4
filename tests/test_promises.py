"""What has been released keeps working: add to the lists here, and take nothing away."""

import inspect
import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from typer.main import get_command

import crowdsim
from benchmarks.simulated_export import simulate_job
from crowdsim.cli.main import app

FROZEN = Path(__file__).parent / "formats" / "results-1"
SERVICE = FROZEN / "service.yaml"
STAFF = {"predictors.readers.staff": [2, 3]}

CALLS = {
    "bounds": "scenario",
    "buy": "market overrides limits",
    "check": "scenario limits",
    "compare": "scenarios overrides how",
    "fit": "labels arrivals plain reading",
    "load": "source overrides",
    "new": "name file",
    "paper": "quick seed how",
    "plan": "scenario vary policies lock how",
    "replay": "labels policies replications seed jobs reading",
    "run": "scenario policies explain how",
    "schema": "kind",
    "simulate": "scenario policy replication engine limits",
    "sweep": "scenario vary policies checkpoint how",
}
KEYWORDS = {
    "ComputeOptions": "engine jobs cluster limits",
    "Reading": "task worker label truth truth_file positive ignore sheet dates",
}
OUTPUT, COMPUTE = "--out --json --no-report", "--engine --jobs --cluster"
SETTINGS = "--set --policy --replications --seed --no-limits"
READING = "--task --worker --label --truth --truth-file --positive --ignore --sheet --dates"
OPTIONS = {
    "app": "--port --no-browser",
    "new": "",
    "schema": "",
    "check": f"{OUTPUT} {SETTINGS}",
    "run": f"--explain {OUTPUT} {SETTINGS} {COMPUTE}",
    "compare": f"{OUTPUT} {SETTINGS} {COMPUTE}",
    "sweep": f"--vary {OUTPUT} {SETTINGS} {COMPUTE}",
    "plan": f"--vary --lock {OUTPUT} {SETTINGS} {COMPUTE}",
    "roster": f"{OUTPUT} {SETTINGS} {COMPUTE}",
    "fit": f"--arrivals --plain {READING} {OUTPUT}",
    "replay": f"{READING} {OUTPUT} --policy --replications --seed --jobs",
    "bounds": f"{OUTPUT} --set",
    "paper": f"--quick {OUTPUT} --seed {COMPUTE}",
    "buy": f"{OUTPUT} --set --replications --seed --no-limits",
}
RESULTS = {
    "check": lambda labels: crowdsim.check(SERVICE),
    "run": lambda labels: crowdsim.run(SERVICE, explain=True),
    "compare": lambda labels: crowdsim.compare([SERVICE, SERVICE]),
    "sweep": lambda labels: crowdsim.sweep(SERVICE, STAFF),
    "plan": lambda labels: crowdsim.plan(SERVICE, STAFF),
    "bounds": lambda labels: crowdsim.bounds(SERVICE),
    "fit": lambda labels: crowdsim.fit(labels),
    "replay": lambda labels: crowdsim.replay(labels, replications=2),
    "buy": lambda labels: crowdsim.buy("market", {"replications": 10}),
}


def test_the_exports_and_their_arguments():
    """A later release may add arguments, but those that can be given by position keep their places."""
    assert set(crowdsim.__all__) >= {*CALLS, "InputError", "Policy", "__version__"}
    for name, released in CALLS.items():
        now = inspect.signature(getattr(crowdsim, name)).parameters
        assert set(released.split()) <= set(now), name
        for place, argument in enumerate(released.split()):
            if now[argument].kind is inspect.Parameter.POSITIONAL_OR_KEYWORD:
                assert list(now)[place] == argument, name


def test_the_keywords_behind_how_and_reading():
    for name, released in KEYWORDS.items():
        assert set(released.split()) <= getattr(crowdsim, name).__optional_keys__


def test_the_commands_and_their_options():
    found = {
        name: {word for parameter in command.params for word in parameter.opts if word.startswith("--")}
        for name, command in get_command(app).commands.items()
    }
    for name, options in OPTIONS.items():
        assert set(options.split()) <= found[name], name


def test_importing_the_package_loads_no_library():
    script = "import crowdsim, sys; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


def key_paths(value, path=()):
    if isinstance(value, dict):
        return {path}.union(*(key_paths(inner, (*path, key)) for key, inner in value.items()))
    return {path}.union(*(key_paths(inner, path) for inner in value)) if isinstance(value, list) else {path}


def result_of(command, folder):
    simulate_job(0, tasks=100, people=6, labels=4).rows.to_csv(folder / "labels.csv", index=False)
    return RESULTS[command](folder / "labels.csv")


@pytest.mark.parametrize("command", RESULTS)
def test_a_summary_keeps_the_keys_of_format_1_and_shows_as_a_table(command, tmp_path):
    result, frozen = result_of(command, tmp_path), json.loads((FROZEN / f"{command}.json").read_text("utf-8"))
    assert key_paths(frozen) - key_paths(result.to_dict()) == set()
    assert "<table" in result._repr_html_()


def test_the_scenario_in_a_saved_summary_loads_again():
    saved = json.loads((FROZEN / "run.json").read_text("utf-8"))["scenario"]
    assert crowdsim.load(saved).resolved() == crowdsim.load(SERVICE).resolved()


def test_a_runs_files_keep_the_columns_of_format_1(tmp_path):
    crowdsim.run(SERVICE).save(tmp_path)
    for name in ("replications.csv", "us/assignments.csv", "us/tasks.csv", "us/predictors.csv"):
        then, now = ((folder / name).read_text("utf-8").splitlines()[0] for folder in (FROZEN, tmp_path))
        assert f"{now},".startswith(f"{then},")
    then, now = (nx.read_graphml(folder / "us/graph.graphml") for folder in (FROZEN, tmp_path))
    for part in ("nodes", "edges"):
        old, new = ({key for *_, keys in getattr(graph, part)(data=True) for key in keys} for graph in (then, now))
        assert old and old <= new
