"""The names and units of the four figures of waiting, and of hours and weekdays."""

import math
from collections.abc import Iterable
from itertools import groupby

from crowdsim.fitting.work.forecasting.checks import SHARES, Check
from crowdsim.report.common.names import SHORT_DAYS
from crowdsim.report.common.wording import Unit, duration, listed, share, stated_duration


def figure_name(measure: str, within: float) -> str:
    """Name a figure, in lower case."""
    return {
        "wait_mean": "mean wait",
        "started_on_time": f"share begun within {stated_duration(within)}",
        "wait_p90": "wait that one in ten exceed",
        "abandoned": "share abandoned",
    }[measure]


def unit_of(measure: str) -> Unit:
    """Return the way to write a figure."""
    return share if measure in SHARES else _wait


def _wait(seconds: float) -> str:
    return "no end" if math.isinf(seconds) else duration(seconds)


def against_real(check: Check, within: float) -> str:
    """Set a forecast beside the real figure, as a clause."""
    unit = unit_of(check.measure)
    return f"the {figure_name(check.measure, within)} is {unit(check.forecast)} against a real {unit(check.real.mean)}"


def hours_text(hours: Iterable[int]) -> str:
    """Write hours of the day as "07:00 to 08:00 and 21:00 to 24:00"."""
    return listed(f"{run[0]:02}:00 to {run[-1] + 1:02}:00" for run in _runs(hours))


def days_text(days: Iterable[int]) -> str:
    """Write weekdays as "Mon to Thu, Sun"."""
    runs = [[SHORT_DAYS[day] for day in run] for run in _runs(days)]
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    unbroken = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    return [[value for _, value in run] for _, run in unbroken]
