"""The figures of Manino et al. (2019), and the study that they leave open."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

from crowdsim.analysis.estimates import Estimate
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.loading import load
from crowdsim.scenario.policies import is_uniform
from crowdsim.studies.paper.errata import errata
from crowdsim.studies.paper.ratios import Ratio, ratios
from crowdsim.studies.paper.setups import Setup, setups

FULL_TASKS, QUICK_TASKS = 40_000, 3_000  # for each point, over all its runs
_FEWEST_RUNS = 3
_FEWEST_TASKS = 8  # a run of fewer counts as this many, since starting one costs more than its labels
_FEWEST_ERRORS = 2  # expected under UNI; with fewer, rare tasks make the mean and Student's interval misleads


@dataclass(frozen=True)
class FigurePoint:
    series: str
    x: float | None
    error: Estimate  # `claimed_error`
    exact: float
    over_exact: Estimate
    labels_per_task: float
    collision_rate: float
    runs: int


@dataclass(frozen=True)
class PaperStudy:
    quick: bool
    seed: int
    figures: dict[str, list[FigurePoint]]
    ratios: dict[str, list[Ratio]]
    errata: dict[str, dict[str, float]]

    def series(self, figure: str, name: str) -> list[FigurePoint]:
        return [point for point in self.figures[figure] if point.series == name]

    def point(self, figure: str, series: str, x: float | None) -> FigurePoint:
        return next(point for point in self.series(figure, series) if point.x == x)

    def ratio(self, figure: str, accuracy: float) -> Ratio:
        return next(ratio for ratio in self.ratios[figure] if ratio.accuracy == accuracy)

    def summary(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("quick", "seed", "figures", "ratios", "errata")}


def paper_study(quick: bool, seed: int, compute: Compute) -> PaperStudy:
    tasks = QUICK_TASKS if quick else FULL_TASKS
    chosen = [setup for setup in setups() if not is_uniform(setup.policy) or setup.exact * tasks >= _FEWEST_ERRORS]
    return PaperStudy(quick, seed, simulate_points(chosen, tasks, seed, compute), ratios(), errata())


def simulate_points(chosen: Sequence[Setup], tasks: int, seed: int, compute: Compute) -> dict[str, list[FigurePoint]]:
    """By figure. Each point gets enough runs for about so many tasks."""
    orders = [
        Order(
            load(setup.keys, {"seed": seed}),
            [setup.policy],
            range(max(_FEWEST_RUNS, ceil(tasks / max(setup.tasks, _FEWEST_TASKS)))),
        )
        for setup in chosen
    ]
    figures: dict[str, list[FigurePoint]] = {}
    for setup, samples in zip(chosen, replicate(orders, compute), strict=True):
        sample = samples[setup.policy]
        error = sample.estimate("claimed_error")
        assert error
        labels, collisions = sample.mean("labels_per_task"), sample.mean("collision_rate")
        figures.setdefault(setup.figure, []).append(
            FigurePoint(
                setup.series, setup.x, error, setup.exact, error.times(1 / setup.exact), labels, collisions, len(sample)
            )
        )
    return figures
