"""How much faster US lowers the error than UNI: Figures 3, 5 and 6 of Manino et al. (2019), from the exact curves."""

from dataclasses import dataclass

from crowdsim.scenario.values.distributions import Fixed, Uniform
from crowdsim.theory.accuracies import tabulate
from crowdsim.theory.constants import rate_ratio
from crowdsim.theory.population import known, tested
from crowdsim.theory.uni import COARSE_CELLS, uni_log_error
from crowdsim.theory.us import COARSE_STATES, us_log_error

RATIO_LABELS = 50
HALF_WIDTH = 0.2
# Whether accuracies are spread, and the length of the gold test. The paper states no length, so we show two.
PANELS = {
    "3a": (False, None),
    "3b": (True, None),
    "5a": (False, 10),
    "5b": (False, 100),
    "6a": (True, 10),
    "6b": (True, 100),
}
_FIXED_PERCENTS = (51, 53, 55, 57, 60, 63, 66, 70, 75, 80, 85, 90, 93, 95, 97, 99)
_SPREAD_PERCENTS = (50, 53, 56, 60, 65, 70, 75, 80)


@dataclass(frozen=True)
class Ratio:
    accuracy: float  # the mean
    ratio: float  # log(US error) / log(UNI error) at RATIO_LABELS; the paper does not state its estimator
    limit: float | None  # the same with endless labels


def ratios() -> dict[str, list[Ratio]]:
    return {
        figure: [_ratio(percent / 100, spread, trials) for percent in (_SPREAD_PERCENTS if spread else _FIXED_PERCENTS)]
        for figure, (spread, trials) in PANELS.items()
    }


def _ratio(mean: float, spread: bool, trials: int | None) -> Ratio:
    accuracies = tabulate(Uniform(mean - HALF_WIDTH, mean + HALF_WIDTH) if spread else Fixed(mean))
    population = tested(accuracies, trials, (1, 1)) if trials else known(accuracies)
    adaptive = us_log_error(population, RATIO_LABELS, COARSE_STATES)
    return Ratio(mean, adaptive / uni_log_error(population, RATIO_LABELS, COARSE_CELLS), rate_ratio(population))
