"""The scenario of a label file: a job like the one fitted."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.accuracy.groups import Group
from crowdsim.fitting.accuracy.measures import Accuracy
from crowdsim.fitting.answers.estimation import NamedAccuracy
from crowdsim.fitting.drafting.demand import arrivals_lines, replications_line, span_lines
from crowdsim.fitting.drafting.lines import (
    INDEPENDENT,
    Line,
    file_name,
    indented,
    interval,
    opening_lines,
    share,
    shares_by_answer,
)
from crowdsim.fitting.drafting.machine import machine_lines, rule_lines
from crowdsim.fitting.drafting.predictors import Workforce
from crowdsim.fitting.machine.measures import Machine
from crowdsim.fitting.machine.rules import thresholds_for
from crowdsim.fitting.pace import Pace
from crowdsim.fitting.recorded import Export
from crowdsim.scenario import limits
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text.syntax import parse_document
from crowdsim.scenario.text.writing import with_comments
from crowdsim.scenario.values.units import format_week_time
from crowdsim.tables.arrivals import Demand, hour_of_week
from crowdsim.week import HOUR


def scenario_from(text: str) -> Scenario:
    return load(parse_document(text, "scenario.yaml").values)


@dataclass(frozen=True)
class Draft:
    """A batch like the job, or with `demand` a stream. People come `visit_factor` times as often as was measured."""

    export: Export
    accuracy: Accuracy | NamedAccuracy
    groups: list[Group]
    pace: Pace | None
    demand: Demand | None = None
    visit_factor: float = 1
    machine: Machine | None = None

    def text(self, caveats: Sequence[str] = ()) -> str:
        """The scenario travels without its report, so the doubts about its figures go with it."""
        people = Workforce(self.export, self.groups, self.pace, self.demand, self.visit_factor)
        return with_comments(
            [
                *self._heading(caveats),
                ("tasks:", ""),
                *indented(self._tasks()),
                *(machine_lines(self.machine, thresholds_for(self.export.labels)) if self.machine else ()),
                ("predictors:", ""),
                *indented(people.lines()),
                *self._dispatch(),
                *(rule_lines(thresholds_for(self.export.labels)) if self.machine else ()),
            ]
        )

    def scenario(self) -> Scenario:
        return scenario_from(self.text())

    @property
    def labels_per_task(self) -> float:
        job = self.export.labels.job
        return round(len(job) / job.tasks, 2)

    @property
    def _commonest_share(self) -> float:
        if isinstance(self.accuracy, NamedAccuracy):
            return float(self.accuracy.parameters.shares.max())
        return max(self.accuracy.prevalence.mean, 1 - self.accuracy.prevalence.mean)

    def _heading(self, caveats: Sequence[str]) -> Iterator[Line]:
        labels, file = self.export.labels, self.export.file
        yield "", f"Fitted to {file_name(file)}: {len(labels):,} labels by {labels.workers:,} people."
        yield "", "Values marked `measured` come from the data, with 95% intervals. Check those marked `assumed`."
        yield from opening_lines(file, caveats)
        if self.demand:
            yield from span_lines(self.demand, self.labels_per_task)
            return
        if self.pace and self.pace.visits:
            hour = int(hour_of_week(np.array(self.pace.first_clock)))
            yield f"starts: {format_week_time(hour * HOUR)}", "measured: the hour of the first label"
        yield replications_line(len(labels))

    def _tasks(self) -> Iterator[Line]:
        labels, job, accuracy = self.export.labels, self.export.labels.job, self.accuracy
        if self.demand:
            yield from arrivals_lines(self.demand)
        elif job.tasks > limits.TASKS:
            yield f"count: {limits.TASKS}", f"assumed: the most that a run takes; the file has {job.tasks:,}"
        else:
            tests = f", less {labels.tasks - job.tasks:,} test questions" if job.tasks < labels.tasks else ""
            yield f"count: {job.tasks}", f"measured: the tasks in the file{tests}"
        source = f"{job.tasks:,} tasks, {len(job.known):,} with truth"
        if isinstance(accuracy, NamedAccuracy):
            yield f"answers: {shares_by_answer(labels.answers, accuracy.parameters.shares)}", f"measured: {source}"
            if accuracy.lure:
                yield f"lure: {accuracy.lure.mean:.3f}", f"measured: from the wrong labels; {interval(accuracy.lure)}"
        else:
            prevalence = accuracy.prevalence
            yield f"prevalence: {share(prevalence.mean)}", f"measured: {source}; {interval(prevalence)}"
        if accuracy.correlation is None:
            yield INDEPENDENT
            return
        source = f"{np.sum(labels.per_task > 1):,} tasks with several labels; {interval(accuracy.correlation)}"
        if self.machine and self.machine.people_correlation:
            source = f"taken to equal the machine's; {interval(accuracy.correlation)}"
        if isinstance(accuracy, Accuracy) and accuracy.parameters.shared is not None:
            source = f"among careful people; over everyone it is {accuracy.correlation.mean:.3f}"
        yield f"correlation: {accuracy.parameters.correlation:.3f}", f"measured: {source}"

    def _dispatch(self) -> Iterator[Line]:
        if not self.export.entry_test and self.export.labels.answers:
            yield "", "Assumed: the dispatcher knows each group's confusion. To undo that, set `assumed_accuracy`."
        elif not self.export.entry_test:
            yield "", "Assumed: the dispatcher knows how accurate each group is. To count all labels alike, give every"
            yield "", "group the same `assumed_accuracy`, and set `positive_above` equal to `prevalence`."
        source = f"the mean of {self.export.labels.job.tasks:,} tasks; lower it to see what us and ig can save"
        yield "dispatch:", ""
        yield "  policies: [uni, us, ig]", "assumed: those to compare"
        yield f"  labels_per_task: {self.labels_per_task:g}", f"measured: {source}"
        if self.demand:
            confidence = 1 - min(0.05, max(1 - self._commonest_share, 1e-5) / 5)
            most = min(math.ceil(2 * self.labels_per_task), self.export.labels.workers)
            yield f"  confidence: {share(confidence)}", "assumed: us and ig stop when this sure"
            yield f"  max_labels: {most}", "assumed: or at this many labels"
