"""Replace each `arrivals.file` with the numbers that it holds, so that the scenario then stands without it."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from crowdsim.errors import InputError
from crowdsim.scenario.text.document import Document, KeyPath

_PATTERNS = ("by_hour", "by_day", "by_week")
_OPTIONS = "Such options belong to `crowdsim fit --arrivals FILE`, which writes the numbers for you to copy here."


def read_demand_files(document: Document, folder: Path) -> list[str]:
    """Return the warnings on how the files were read. Faults are added to the document's problems."""
    warnings = []
    for path, arrivals in _arrivals_in(document.values):
        name = arrivals.pop("file", None)
        if name is not None:
            warnings += _fill_in(arrivals, folder / str(name), document, (*path, "file"))
    return list(dict.fromkeys(warnings))


def _arrivals_in(values: dict[str, Any]) -> Iterator[tuple[KeyPath, dict[str, Any]]]:
    tasks = _section(values, "tasks")
    holders: list[tuple[KeyPath, Any]] = [(("tasks",), tasks)]
    holders += [(("tasks", "classes", name), keys) for name, keys in _section(tasks, "classes").items()]
    holders += [(("predictors", name), keys) for name, keys in _section(values, "predictors").items()]
    for path, holder in holders:
        yield (*path, "arrivals"), _section(holder, "arrivals")


def _section(holder: Any, key: str) -> dict[str, Any]:
    """A value of the wrong kind is left for the validation to explain."""
    inner = holder.get(key) if isinstance(holder, dict) else None
    return inner if isinstance(inner, dict) else {}


def _fill_in(arrivals: dict[str, Any], file: Path, document: Document, path: KeyPath) -> list[str]:
    from crowdsim.tables.arrivals import read_arrivals  # slow to import, and seldom needed

    has_level = any(arrivals.get(key) is not None for key in ("per_hour", "per_day"))
    if not has_level:
        arrivals["per_day"] = 1  # so that a bad file is not also reported as a missing rate
    if stated := [key for key in _PATTERNS if arrivals.get(key) is not None]:
        cause = f"The pattern is given twice, by the `file` and by `{stated[0]}`."
        document.problems.append(document.problem(path, cause, "Keep one."))
        return []
    try:
        demand = read_arrivals(file)
    except InputError as error:
        for problem in error.problems:
            remedy = f"{problem.remedy} {_OPTIONS}" if "--" in problem.remedy else problem.remedy
            document.problems.append(document.problem_in_file(path, replace(problem, remedy=remedy)))
        return []
    rates = [float(f"{rate:.6g}") for rate in demand.rates]
    arrivals["by_week"] = [rates[day * 24 : day * 24 + 24] for day in range(7)]
    if not has_level:
        arrivals["per_day"] = float(f"{sum(demand.rates) / 7:.6g}")
    return demand.warnings
