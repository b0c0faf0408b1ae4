"""`new`: a file to start from."""

import os
from pathlib import Path

from crowdsim.api.saving.files import write_file
from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.scenario.loading import shipped


def new(name: str, file: str | Path | None = None) -> Path:
    """Copy a shipped example to start from, by default to NAME.yaml. It never overwrites."""
    examples, example = shipped(), name.strip().lower()
    if example not in examples:
        raise InputError(Problem(f"There is no example called {shown(name)}.", suggest(name, examples)))
    path = Path(file or f"{example}.yaml")
    if str(file).endswith(("/", os.sep)) or os.path.isdir(path):  # noqa: PTH112 - Path.is_dir can raise
        path /= f"{example}.yaml"
    if os.path.lexists(path):
        raise InputError(Problem("This file already exists, and is left as it is.", "Give another name.", str(path)))
    return write_file(path, examples[example].read_text(encoding="utf-8"))
