"""The command, and Dask's, as real processes."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import crowdsim

CROWDSIM = [sys.executable, "-m", "crowdsim"]
SMALL = (
    "{tasks: {count: 40}, replications: 6, dispatch: {labels_per_task: 3},"
    " predictors: {all: {accuracy: {beta: [4, 2]}, staff: 4, service: {exponential: 1min}}}}"
)


def run_command(*arguments, **how):
    return subprocess.run([*CROWDSIM, *map(str, arguments)], capture_output=True, text=True, timeout=280, **how)


def wait_until(condition, seconds=280):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return found


def copy_of_package(folder, *edits):
    """An install to tamper with. Each edit is (file, old, new). Returns how to run a process from it."""
    package = folder / "crowdsim"
    shutil.copytree(Path(crowdsim.__file__).parent, package)
    for file, old, new in edits:
        text = (package / file).read_text(encoding="utf-8")
        assert old in text
        (package / file).write_text(text.replace(old, new), encoding="utf-8")
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}}
