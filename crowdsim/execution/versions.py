"""The software behind a result. NumPy may change its random streams between versions."""

import platform
from functools import cache
from importlib import metadata

from crowdsim.version import VERSION


@cache
def versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in ("numpy", "scipy", "simpy")}
    return {"crowdsim": VERSION, "python": platform.python_version()} | libraries
