"""Run the benchmarks of speed and memory, and rewrite the figures in docs/performance.md.

python -m benchmarks
"""

import json
import platform
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from joblib import cpu_count

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
BEGIN, END = "<!-- make bench writes from here -->", "<!-- to here -->"
SECTIONS = {
    "engines": "Speed of the engines, on one core",
    "against_release": "Against the first release",
    "growth": "Time for ten times the tasks",
    "several_answers": "More than two answers",
    "cores": "Two cores",
    "memory": "Peak memory",
    "app": "The app, from a change to its figures",
    "plan_effort": "`plan`",
    "roster_speed": "`roster`",
    "patrols": "Patrols on a map",
    "live_job": "A live job",
    "theory_overhead": "The theory in a report",
    "fit_scaling": "`fit`",
    "market": "`buy`",
}


def _machine() -> str:
    libraries = ", ".join(f"{name} {metadata.version(name)}" for name in ("numba", "numpy", "simpy", "ciw"))
    system = f"{cpu_count()} cores ({platform.machine()}, {platform.system()})"
    return f"Measured on {system}, with Python {platform.python_version()}, {libraries}."


def _measured(module: str) -> dict[str, float]:
    """Each gets a process of its own, since a child's peak memory starts at its parent's."""
    script = f"import json, benchmarks.{module} as own; print(json.dumps(own.measure(), default=float))"
    return json.loads(subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1])


def _section(module: str, title: str) -> str:
    figures = _measured(module)
    shown = {name: f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for name, value in figures.items()}
    rows = "".join(f"| {name} | {value} |\n" for name, value in shown.items())
    section = f"### {title}\n\n| `python -m benchmarks.{module}` | measured |\n|---|--:|\n{rows}"
    print(section, flush=True)
    return section


if __name__ == "__main__":
    written = "\n".join([f"{BEGIN}\n{_machine()}\n", *(_section(*one) for one in SECTIONS.items())])
    page = PAGE.read_text(encoding="utf-8")
    PAGE.write_text(page[: page.index(BEGIN)] + written + page[page.index(END) :], encoding="utf-8")
