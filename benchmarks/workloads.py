"""The scenarios that the engines are timed on, and how."""

import time
from collections.abc import Callable
from typing import Any

from crowdsim import load
from crowdsim.execution.chunks import Chunk, measure_chunk
from crowdsim.scenario.model import Scenario

ROUNDS = 5


def paper_keys(tasks: int, labels_per_task: int = 20) -> dict[str, Any]:
    crowd = {"accuracy": {"beta": [4, 3]}, "arrivals": {"per_hour": 3600}, "capacity": 1}
    return {"tasks": {"count": tasks}, "predictors": {"crowd": crowd}, "dispatch": {"labels_per_task": labels_per_task}}


def paper(tasks: int) -> Scenario:
    return load(paper_keys(tasks))


def unequal_staff(tasks: int) -> Scenario:
    """The fastest runs far ahead, and must pass over the tasks that they have labelled."""
    staff = {f"{s}s": {"accuracy": 0.75, "staff": 1, "service": {"exponential": f"{s}s"}} for s in (10, 30, 90)}
    return load({"tasks": {"count": tasks}, "predictors": staff, "dispatch": {"labels_per_task": 3}})


def replications(scenario: Scenario, policy: str, engine: str, count: int = 1) -> Callable[[], float]:
    """A way to time whole replications, from scenario to measures. It returns the seconds for one."""

    def seconds() -> float:
        start = time.process_time()
        measure_chunk(Chunk(scenario, [policy], range(count), engine, limited=False))
        return (time.process_time() - start) / count

    return seconds


def fastest(*timings: Callable[[], float], rounds: int = ROUNDS) -> list[float]:
    """Taken in turns, so that all meet the same machine. The least of each leaves out compiling, too."""
    return [min(own) for own in zip(*([timing() for timing in timings] for _ in range(rounds)), strict=True)]
