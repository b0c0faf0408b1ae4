"""The first release, taken from git, to hold today's records and speed against."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

COMMIT = "ba432f5"
ROOT = Path(__file__).parent.parent


def check_out(folder):
    """Return whether it could be had. A shallow clone or a source archive lacks it."""
    try:
        wanted = ["git", "archive", COMMIT, "crowdsim", "scenarios", "tests/strategies.py", "benchmarks"]
        archive = subprocess.run(wanted, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return True


def command(folder, script):
    """Return the command line that runs a Python script on that release."""
    return [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(folder)!r})\n{script}"]
