"""The text of scenario.yaml: a job like the one fitted, with each value marked as measured or assumed."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.errors import InputError, Problem
from crowdsim.fitting.accuracy.groups import Group
from crowdsim.fitting.accuracy.measures import Accuracy
from crowdsim.fitting.pace import Pace
from crowdsim.fitting.recorded import Export
from crowdsim.scenario import limits
from crowdsim.scenario.units import DAY, HOUR, format_duration, format_week_time
from crowdsim.scenario.writing import quoted, with_comments
from crowdsim.tables.archives import stem
from crowdsim.tables.arrivals import Demand, Weekly, hour_of_week

_ASSUMED_SERVICE, _ASSUMED_VISIT, _ASSUMED_BUSY = 20.0, 20, 0.2
_SPARE_CAPACITY = 2
_LABELS_IN_ALL_RUNS = 2_000_000
_ENOUGH_FOR_OWN_SERVICE = 30


@dataclass(frozen=True)
class Draft:
    export: Export
    accuracy: Accuracy
    groups: list[Group]
    pace: Pace | None
    demand: Demand | None

    def text(self, doubts: Sequence[str]) -> str:
        """YAML with the comments lined up. Doubts about its figures go with it, as it travels without its report."""
        lines = [*self._heading(doubts), *self._tasks(), ("predictors:", "")]
        for group in self.groups:
            lines += [(f"  {line}", note) for line, note in self._group(group)]
        lines += self._dispatch()
        return with_comments(lines)

    @property
    def labels_per_task(self) -> float:
        return round(len(self.export.labels) / self.export.labels.tasks, 2)

    def _heading(self, doubts: Sequence[str]) -> Iterator[tuple[str, str]]:
        labels, file = self.export.labels, Path(self.export.file)
        yield f"# Fitted to {quoted(file.name)}: {len(labels):,} labels by {labels.workers:,} people.", ""
        yield "# Values marked `measured` come from the data, with 95% intervals. Check those marked `assumed`.", ""
        for doubt in doubts:
            yield textwrap.fill(doubt, 100, initial_indent="# Take care: ", subsequent_indent="#   "), ""
        yield "format: 1", ""
        yield f"name: {quoted(stem(file.name))}", ""
        yield "domain: crowd", "assumed: or medical, or patrol; it only chooses the report's words"
        size = len(labels)
        if self.demand:
            an_hour = self.demand.weekly.per_hour
            days = _days_to_simulate(self.demand, self.labels_per_task)
            size = math.ceil(an_hour * 24 * days * self.labels_per_task)
            yield f"duration: {format_duration(days * DAY)}", "assumed: how long to simulate"
            yield f"warmup: {format_duration(days // 4 * DAY)}", "assumed: not measured, while the queue settles"
        elif self.pace and self.pace.visits:
            hour = int(hour_of_week(np.array(self.pace.first_clock)))
            yield f"starts: {format_week_time(hour * HOUR)}", "measured: the hour of the first label"
        yield f"replications: {np.clip(_LABELS_IN_ALL_RUNS // size, 3, 20)}", "assumed: more give narrower intervals"

    def _tasks(self) -> Iterator[tuple[str, str]]:
        labels, accuracy = self.export.labels, self.accuracy
        yield "tasks:", ""
        if self.demand:
            weekly = self.demand.weekly
            source = (
                f"{weekly.arrivals:,.0f} arrivals on {weekly.days:,.0f} days in {quoted(Path(self.demand.file).name)}"
            )
            yield "  arrivals:", ""
            yield f"    per_day: {_figure(24 * weekly.per_hour, 5)}", f"measured: {source}"
            yield from _pattern(weekly, "    ", "the same arrivals")
        elif labels.tasks > limits.TASKS:
            yield f"  count: {limits.TASKS}", f"assumed: the most that a run takes; the file has {labels.tasks:,}"
        else:
            yield f"  count: {labels.tasks}", "measured: the tasks in the file"
        source = f"{labels.tasks:,} tasks, {len(labels.known):,} with truth"
        yield f"  prevalence: {_share(accuracy.prevalence.mean)}", f"measured: {source}; {_range(accuracy.prevalence)}"
        if accuracy.correlation is None:
            yield "  correlation: 0", "assumed: errors are independent, which in real work is too hopeful"
        else:
            source = f"{np.sum(labels.per_task > 1):,} tasks with several labels; {_range(accuracy.correlation)}"
            yield f"  correlation: {accuracy.correlation.mean:.3f}", f"measured: {source}"

    def _group(self, group: Group) -> Iterator[tuple[str, str]]:
        source = f"measured: {group.labels:,} labels"
        yield f"{group.name if re.fullmatch(r'group_[0-9]+', group.name) else quoted(group.name)}:", ""
        yield f"  pool: {min(len(group.people), limits.RECURRING_PEOPLE // len(self.groups))}", "measured: its people"
        yield f"  sensitivity: {_share(group.sensitivity)}", source
        yield f"  specificity: {_share(group.specificity)}", source
        yield from self._work(group)
        yield "  cost: {per_label: 0}", "assumed: put in what you pay, per_label or per_hour"

    def _work(self, group: Group) -> Iterator[tuple[str, str]]:
        pace = self.pace
        visits = pace.visits_of(group.people) if pace else None
        service = pace.service_of(group.people) if pace else None
        whose = "this group"
        if pace and (service is None or service.labels < _ENOUGH_FOR_OWN_SERVICE):
            service, whose = pace.service, "all groups"
        labels_an_hour, assumed_service = self._assumed_supply()
        if service:
            mean, sd = _seconds(service.mean), _seconds(service.sd)
            law = f"{{lognormal: {{mean: {mean}, sd: {sd}}}}}" if service.sd >= 0.001 else mean
            yield f"  service: {law}", f"measured: {service.labels:,} timed labels of {whose}"
        elif not (visits and visits.between_labels):
            yield f"  service: {_seconds(assumed_service)}", "assumed: the file does not say how long a label took"
        if visits and visits.between_labels:
            key, what = (
                ("other_work", "pauses between labels") if service else ("service", "from one label to the next")
            )
            yield f"  {key}: {{exponential: {_seconds(visits.between_labels)}}}", f"measured: {what}, within visits"

        if pace and visits:
            source = f"measured: {visits.count:,} visits in {pace.hours:,.1f} hours"
            yield f"  capacity: {{geometric: {_figure(visits.labels_each, 4)}}}", f"{source}; labels per visit"
            yield "  arrivals:", ""
            yield f"    per_hour: {_figure(visits.per_hour, 4)}", source
            if pace.pattern:
                yield from _pattern(pace.pattern, "    ", f"{pace.pattern.arrivals:,.0f} visits of all groups")
        else:
            per_hour = labels_an_hour * group.labels / len(self.export.labels) / _ASSUMED_VISIT
            yield f"  capacity: {_ASSUMED_VISIT}", "assumed: labels per visit"
            yield f"  arrivals: {{per_hour: {_figure(per_hour, 4)}}}", "assumed, in proportion to the labels it gave"

    def _assumed_supply(self) -> tuple[float, float]:
        """Labels an hour from everyone, and the seconds that one takes, for a file that does not say.

        Nobody is kept busy for long: the visit of someone still at work is lost, and with it their share of labels.
        """
        sizes = [len(group.people) for group in self.groups]
        shares = np.repeat([group.labels / len(group.people) for group in self.groups], sizes) / len(self.export.labels)
        timed = self.pace.service if self.pace else None
        service = timed.mean if timed else _ASSUMED_SERVICE
        overall = self.pace.visits if self.pace else None
        supply = overall.per_hour * overall.labels_each if overall else _ASSUMED_BUSY * HOUR / service / shares.max()
        if self.demand and not overall:
            tasks = self.demand.weekly.per_hour
            supply = tasks * self.labels_per_task
            # Nobody labels a task twice, so what a person offers beyond the tasks that arrive is of no use.
            while np.minimum(shares * supply, tasks).sum() < 0.999 * tasks * self.labels_per_task:
                supply *= 1.1
            supply *= _SPARE_CAPACITY
        return supply, min(service, _ASSUMED_BUSY * HOUR / (supply * shares.max()))

    def _dispatch(self) -> Iterator[tuple[str, str]]:
        yield "# Assumed: the dispatcher knows how accurate each group is. To count all labels alike, give every", ""
        yield "# group the same `assumed_accuracy`, and set `positive_above` equal to `prevalence`.", ""
        yield "dispatch:", ""
        yield "  policies: [uni, us, ig]", "assumed: those to compare"
        yield (
            f"  labels_per_task: {self.labels_per_task:g}",
            f"measured: the mean of {self.export.labels.tasks:,} tasks; lower it to see what us and ig can save",
        )
        if self.demand:
            prevalence = self.accuracy.prevalence.mean
            confidence = 1 - min(0.05, max(min(prevalence, 1 - prevalence), 1e-5) / 5)
            most = min(math.ceil(2 * self.labels_per_task), self.export.labels.workers)
            yield f"  confidence: {_share(confidence)}", "assumed: us and ig stop when this sure"
            yield f"  max_labels: {most}", "assumed: or at this many labels"


def _days_to_simulate(demand: Demand, labels_per_task: float) -> int:
    """Four weeks, or less where that would be slow or beyond the limits of a run."""
    a_day = 24 * demand.weekly.per_hour
    for days, labels in ((28, _LABELS_IN_ALL_RUNS / 3), (8, limits.LABELS / 4), (1, limits.LABELS / 4)):
        if days * a_day * labels_per_task < labels and days * a_day < limits.TASKS / 2:
            return days
    cause = f"About {a_day:,.0f} tasks arrive a day, which is too many to simulate one by one."
    raise InputError(Problem(cause, "Give the arrivals of one site or one team.", demand.file))


def _pattern(weekly: Weekly, indent: str, source: str) -> Iterator[tuple[str, str]]:
    for key, weights in (("by_hour", weekly.by_hour), ("by_day", weekly.by_day)):
        if weights:
            yield f"{indent}{key}: {_listed(weights)}", f"measured: {source}"


def _listed(weights: Sequence[float]) -> str:
    return f"[{', '.join(_figure(weight, 3) for weight in weights)}]"


def _figure(value: float, digits: int) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def _share(value: float) -> str:
    """With three digits of whichever is smaller, the share or its complement, and never exactly 0 or 1."""
    value = min(max(value, 1e-6), 1 - 1e-6)
    return f"{value:.{2 - math.floor(math.log10(min(value, 1 - value)))}f}".rstrip("0")


def _range(estimate: Estimate) -> str:
    return f"{estimate.low:.3f} to {estimate.high:.3f}"


def _seconds(seconds: float) -> str:
    return f"{_figure(max(seconds, 0.001), 4)}s"
