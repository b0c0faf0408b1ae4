"""A paired change in words: "3.1 fewer misses a year, 95% interval 2.2 to 4.0"."""

from dataclasses import dataclass

from crowdsim.analysis.amounts import amount_change
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.sample import Sample
from crowdsim.report.common.description import period
from crowdsim.report.common.grid import Cell
from crowdsim.report.common.names import measure_unit
from crowdsim.report.common.runs.results import AMOUNTS, MISTAKES, SUMS
from crowdsim.report.common.wording import UNDEFINED, Unit, duration, money_in, number, points, share, varies
from crowdsim.scenario.model import Scenario
from crowdsim.week import WEEKS_A_YEAR

_COUNTED = MISTAKES | {"labels": "{labels}", "work_hours": "hours of work"}
# What changes, and the words that follow "12 min more" or "2.0 points less".
_PHRASES = {
    "on_time": ("the share decided on time", "decided on time"),
    "started_on_time": ("the share started on time", "started on time"),
    "unfinished": ("the share left unfinished", "left unfinished"),
    "utilisation": ("paid time in use", "of paid time in use"),
    "turnaround_mean": ("the average turnaround", "in average turnaround"),
    "makespan": ("the time to finish", "to finish"),
    "abandoned": ("the share abandoned", "abandoned"),
    "backlog_cleared": ("the time to clear the backlog", "to clear the backlog"),
    "found": ("the share of trouble found in time", "of trouble found in time"),
    "time_to_find_mean": ("the time to find trouble", "to find trouble"),
    "between_visits_max": ("the longest time between visits", "between visits at the longest"),
    "rounds_skipped": ("the share of checks skipped", "of checks skipped"),
    "cost": ("pay", "in pay"),
    "total_cost": ("pay and harm together", "in pay and harm together"),
}


@dataclass(frozen=True)
class Change:
    """One measure, later minus earlier. It is called a change only if its interval leaves out 0."""

    value: Estimate | None
    unit: Unit
    down: str
    up: str
    subject: str = ""  # as in "no change in ..."
    tail: str = ""  # as in "3.1 fewer ..."
    per: str = ""  # "a week"

    @property
    def is_clear(self) -> bool:
        return self.value is not None and self.value.excludes_zero

    @property
    def brief(self) -> str:
        """'3.1 fewer misses a year'."""
        assert self.value
        return f"{self._size(self.value.mean)} {self.tail} {self.per}".rstrip()

    @property
    def sentence(self) -> str:
        if self.value is None:
            return f"{self.subject} cannot be compared"
        if self._is_nil:
            return f"no change in {self.subject}"
        if self.is_clear or self.value.low is None:
            return f"{self.brief}, {self._doubt('95% interval ')}"
        return f"no clear change in {self.subject}, {self._doubt('95% interval ')} {self.per}".rstrip()

    @property
    def cell(self) -> Cell:
        if self.value is None:
            return Cell(UNDEFINED)
        if self._is_nil:
            return Cell("the same")
        stands = self.is_clear or self.value.low is None
        return Cell(self._size(self.value.mean) if stands else "no clear change", self._doubt(""))

    @property
    def _is_nil(self) -> bool:
        return self.value is not None and not (self.value.mean or self.value.low or self.value.high)

    def _size(self, value: float) -> str:
        return f"{self.unit(abs(value))} {self.down if value < 0 else self.up}" if value else "none"

    def _doubt(self, opening: str) -> str:
        assert self.value
        low, high = self.value.low, self.value.high
        if low is None or high is None:
            return "in one run, so it may be chance"
        if not self.is_clear:
            return f"{opening}{self._size(low)} to {self._size(high)}"
        if not varies(self.value):
            return "in every run"
        least, most = map(self.unit, sorted((abs(low), abs(high))))
        return f"{opening}{least.removesuffix(' points')} to {most}"


def change(scenario: Scenario, later: Sample, earlier: Sample, measure: str) -> Change:
    """For a table: in the measure's own unit. Cost is for a week, or for the batch."""
    if measure in SUMS:
        return Change(amount_change(scenario, later, earlier, measure), money_in(scenario.currency), "less", "more")
    if measure in AMOUNTS:
        return Change(amount_change(scenario, later, earlier, measure), number, "fewer", "more")
    unit = measure_unit(measure, scenario.currency)
    down, up = ("shorter", "longer") if unit is duration else ("lower", "higher")
    size = points if unit is share else _two_digits if unit is number else unit
    return Change(later.difference(earlier, measure), size, down, up)


def told(scenario: Scenario, later: Sample, earlier: Sample, measure: str) -> Change:
    """For a sentence: mistakes and labels as counts, and those for a year where they are under one a week."""
    per = period(scenario)
    kind, _, answer = measure.partition(".")
    if kind not in _COUNTED:
        found = change(scenario, later, earlier, measure)
        return Change(found.value, found.unit, "less", "more", *_PHRASES[measure], per if measure in SUMS else "")
    value, things = amount_change(scenario, later, earlier, measure), scenario.nouns.fill(_COUNTED[kind])
    things += f" of “{answer}”" if answer else ""
    if value and not scenario.is_batch and max(abs(end or 0) for end in (value.mean, value.low, value.high)) < 1:
        value, per = value.times(WEEKS_A_YEAR), "a year"
    return Change(value, number if measure in AMOUNTS else _two_digits, "fewer", "more", things, things, per)


def _two_digits(value: float) -> str:
    return number(float(value), 2)
