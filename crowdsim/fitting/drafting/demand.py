"""The keys of a scenario that come from a file of demand."""

from collections.abc import Iterator

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.drafting.lines import Line, figure, file_name, indented, pattern_lines
from crowdsim.scenario import limits
from crowdsim.scenario.values.units import format_duration
from crowdsim.tables.arrivals import Demand
from crowdsim.week import DAY

_LABELS_IN_ALL_RUNS = 2_000_000
_WARMUP_DAYS = {28: 7, 8: 1, 1: 0}  # by the days simulated; they leave whole weeks to measure


def arrivals_lines(demand: Demand) -> Iterator[Line]:
    weekly, file = demand.weekly, file_name(demand.file)
    source = f"{weekly.arrivals:,.0f} arrivals on {weekly.days:,.0f} days in {file}"
    yield "arrivals:", ""
    yield f"  per_day: {figure(24 * weekly.per_hour, 5)}", f"measured: {source}; the mean of all seven weekdays"
    yield from indented(pattern_lines(weekly, "the same arrivals"))


def span_lines(demand: Demand, labels_per_task: float) -> Iterator[Line]:
    """How long to simulate this demand, and how often."""
    days = _days_to_simulate(demand, labels_per_task)
    yield f"duration: {format_duration(days * DAY)}", "assumed: how long to simulate"
    yield f"warmup: {format_duration(_WARMUP_DAYS[days] * DAY)}", "assumed: not measured, while the queue settles"
    yield replications_line(24 * demand.weekly.per_hour * days * labels_per_task)


def replications_line(labels_a_run: float) -> Line:
    count = min(max(int(_LABELS_IN_ALL_RUNS / labels_a_run), 3), 20)
    return f"replications: {count}", "assumed: more give narrower intervals"


def _days_to_simulate(demand: Demand, labels_per_task: float) -> int:
    """Four weeks, or less where that would be slow or beyond the limits of a run."""
    a_day = 24 * demand.weekly.per_hour
    for days, labels in ((28, _LABELS_IN_ALL_RUNS / 3), (8, limits.LABELS / 4), (1, limits.LABELS / 4)):
        if days * a_day * labels_per_task < labels and days * a_day < limits.TASKS / 2:
            return days
    cause = f"About {a_day:,.0f} tasks arrive a day, which is too many to simulate one by one."
    raise InputError(Problem(cause, "Give the arrivals of one site or one team.", demand.file))
