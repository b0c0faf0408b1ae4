"""How often people must come for the fitted batch to take as long as the real job did.

Every recorded visit found work. A simulated one is lost when its person is still busy or has labelled every open task,
and the last tasks wait for the few who have not seen them. So the measured rate of visits is too low for the scenario.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.scenario.model import Scenario
from crowdsim.week import HOUR

MOST_LABELS = 300_000
"""A larger job is not calibrated: it would take long, and loses a smaller share of its visits."""

_LABELS_IN_ALL_RUNS = 50_000
_STEPS = 5
_CLOSE_ENOUGH = 1.07
_FACTORS = (0.5, 20)


@dataclass(frozen=True)
class Calibration:
    """Visits come `factor` times as often as was measured, and the batch then takes `hours` under UNI."""

    factor: float
    hours: float


def calibrate_visits(
    scenario_at: Callable[[float], Scenario], labels: int, real_hours: float, compute: Compute
) -> Calibration:
    """The best of a few steps of the secant method, on logarithms. Every step meets the same chance."""
    runs = range(int(np.clip(_LABELS_IN_ALL_RUNS // labels, 1, 20)))
    tried: list[Calibration] = []

    def gap(each: Calibration) -> float:
        return float(np.log(each.hours / real_hours))

    factor, slope = 1.0, 1.0
    for _ in range(_STEPS):
        (sample,) = replicate([Order(scenario_at(factor), ["uni"], runs)], compute)
        tried.append(last := Calibration(factor, sample["uni"].mean("makespan") / HOUR))
        if abs(gap(last)) < np.log(_CLOSE_ENOUGH):
            break
        if len(tried) > 1:
            slope = float(np.clip((gap(tried[-2]) - gap(last)) / np.log(factor / tried[-2].factor), 0.3, 1.5))
        factor = round(float(np.clip(factor * np.exp(gap(last) / slope), *_FACTORS)), 2)
        if factor == last.factor:
            break
    return min(tried, key=lambda each: abs(gap(each)))
