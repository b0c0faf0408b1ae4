import pytest

import crowdsim

DESK = {
    "name": "Desk",
    "duration": "1d",
    "replications": 4,
    "tasks": {"arrivals": {"per_hour": 6}},
    "predictors": {"readers": {"accuracy": 0.8, "service": "5min", "staff": 3, "cost": {"per_hour": 10}}},
    "dispatch": {"policies": ["uni"], "labels_per_task": 1},
    "targets": {"error": 0.16, "on_time": {"share": 0.8, "within": "20min"}},
}


@pytest.fixture(scope="module", autouse=True)
def one_core():
    """Workers take seconds to start, and tests/studies shows that they change no result."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("crowdsim.execution.engine_choice.cores", lambda: 1)
        yield


@pytest.fixture(scope="session")
def desk():
    """A post costs 1,680 a week. One label is wrong 20% of the time, and a vote of three 10.4%."""
    return lambda overrides=None: crowdsim.load(DESK, overrides)


@pytest.fixture
def desk_file(tmp_path, monkeypatch):
    import json

    monkeypatch.chdir(tmp_path)
    (tmp_path / "desk.yaml").write_text(json.dumps(DESK))
    return "desk.yaml"


@pytest.fixture
def command():
    from typer.testing import CliRunner

    from crowdsim.cli.main import app

    return lambda *words: CliRunner().invoke(app, list(words), catch_exceptions=False)


@pytest.fixture
def nothing_runs(monkeypatch):
    def fail(*_):
        raise AssertionError("a run was started")

    monkeypatch.setattr("crowdsim.studies.sweep.replicate", fail)
    monkeypatch.setattr("crowdsim.studies.planning.trials.replicate", fail)
