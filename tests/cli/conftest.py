import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TINY = """\
replications: 2
tasks: {count: 6}
predictors:
  team: {accuracy: 0.8, staff: 3, service: 1min}
dispatch: {policies: [uni], labels_per_task: 1}
"""


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A scenario that takes no time to run, as tiny.yaml in an otherwise empty current folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tiny.yaml").write_text(TINY, encoding="utf-8")
    return tmp_path / "tiny.yaml"


@pytest.fixture
def in_subprocess(tiny):
    """`in_subprocess(*words)` runs the command beside tiny.yaml, after the Python code `before`."""

    def run(*words, before="", env=None, **streams):
        code = f"{before}\nfrom crowdsim.cli.main import main\nmain()"
        env = os.environ | {"PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"} | (env or {})
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
        command = [sys.executable, "-c", code, *words]
        done = subprocess.run(command, env=env, timeout=180, encoding="utf-8", errors="replace", **streams)
        assert "Traceback" not in (done.stderr or ""), done.stderr
        return done

    return run
