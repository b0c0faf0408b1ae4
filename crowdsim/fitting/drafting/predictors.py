"""The `predictors` of a scenario that is fitted to labels: its groups, how they work, and any test that they sit."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from crowdsim.fitting.accuracy.groups import Group
from crowdsim.fitting.drafting.lines import Line, figure, indented, pattern_lines, seconds, share, shares_by_answer
from crowdsim.fitting.pace import Pace, Service, Visits
from crowdsim.fitting.recorded import EntryTest, Export, Labels
from crowdsim.scenario import limits
from crowdsim.scenario.text.writing import inline
from crowdsim.tables.arrivals import Demand
from crowdsim.week import HOUR

_ASSUMED_SERVICE, _ASSUMED_VISIT, _ASSUMED_BUSY = 20.0, 20, 0.2
_SPARE_CAPACITY = 2
_ENOUGH_FOR_OWN_SERVICE = 30
_PAY = ("cost: {per_label: 0}", "assumed: put in what you pay, per_label or per_hour")


class _Supply(NamedTuple):
    labels_an_hour: float  # from everyone
    service: float  # seconds


@dataclass(frozen=True)
class Workforce:
    export: Export
    groups: list[Group]
    pace: Pace | None
    demand: Demand | None
    visit_factor: float

    def lines(self) -> Iterator[Line]:
        for group in self.groups:
            yield f"{inline(group.name)}:", ""
            yield from indented(self._group(group))
        if test := self.export.entry_test:
            yield "failed_test:", ""
            yield from indented(self._those_who_failed(test))

    def _group(self, group: Group) -> Iterator[Line]:
        source = f"measured: {group.labels:,} labels"
        yield f"pool: {min(len(group.people), limits.RECURRING_PEOPLE // len(self.groups))}", "measured: its people"
        if group.confusion is None:
            yield f"sensitivity: {share(group.sensitivity)}", source
            yield f"specificity: {share(group.specificity)}", source
        else:
            answers = self.export.labels.answers
            yield "confusion:", f"{source}; a row for each true answer"
            for truth, row in zip(answers, group.confusion, strict=True):
                yield f"  {inline(truth)}: {shares_by_answer(answers, row)}", ""
        if group.shared_errors < 0.995:
            yield f"shared_errors: {group.shared_errors:.2f}", "measured: who guesses is not misled by a hard task"
        if test := self.export.entry_test:
            yield self._test(test)
        pace, visits = self.pace, self.pace.visits_of(group.people) if self.pace else None
        own = pace.service_of(group.people) if pace else None
        if own and own.labels >= _ENOUGH_FOR_OWN_SERVICE:
            yield from self._work(own, "this group", visits)
        else:
            yield from self._work(pace.service if pace else None, "all groups", visits)
        if pace and visits:
            source = f"{visits.count:,} visits in {pace.hours:,.1f} hours"
            labels = max(1, visits.labels_each * len(self._job) / len(self.export.labels))
            yield f"capacity: {{geometric: {figure(labels, 4)}}}", f"measured: {source}; labels per visit"
            yield from self._arrivals(visits.per_hour, source)
        else:
            per_hour = self._assumed.labels_an_hour * group.labels / len(self.export.labels) / _ASSUMED_VISIT
            yield f"capacity: {_ASSUMED_VISIT}", "assumed: labels per visit"
            yield f"arrivals: {{per_hour: {figure(per_hour, 4)}}}", "assumed, in proportion to the labels it gave"
        yield _PAY

    def _those_who_failed(self, test: EntryTest) -> Iterator[Line]:
        """They sit the test again in each run, so a few get through by luck, as some did in the real job."""
        pace = self.pace
        yield f"pool: {test.failed}", f"measured: {test.failed} of {test.failed + test.passed} people failed the test"
        yield f"accuracy: {share(test.accuracy_of_failed)}", "measured: their answers to test questions"
        yield self._test(test)
        yield from self._work(pace.service if pace else None, "all groups", None)
        yield f"capacity: {test.trials}", "assumed: who gets through by luck is soon found out"
        hours = pace.hours if pace and pace.visits else len(self._job) / self._assumed.labels_an_hour
        yield f"arrivals: {{per_hour: {figure(test.failed / hours * self.visit_factor, 4)}}}", "assumed: each came once"
        yield _PAY

    def _test(self, test: EntryTest) -> Line:
        """The dispatcher starts from the accuracy of those who passed, and gives it as much weight as the test."""
        right = np.average([(g.sensitivity + g.specificity) / 2 for g in self.groups], weights=self._shares)
        prior = f"[{figure(test.trials * right, 2)}, {figure(test.trials * (1 - right), 2)}]"
        keys = f"gold: {{trials: {test.trials}, pass_mark: {test.pass_mark:g}, prior: {prior}}}"
        return keys, "measured: the usual length of the test, and the lowest score that passed"

    def _work(self, service: Service | None, whose: str, visits: Visits | None) -> Iterator[Line]:
        between = visits.between_labels if visits else 0
        if service:
            mean, sd = seconds(service.mean), seconds(service.sd)
            law = f"{{lognormal: {{mean: {mean}, sd: {sd}}}}}" if service.sd >= 0.001 else mean
            yield f"service: {law}", f"measured: {service.labels:,} timed labels of {whose}"
            if between:
                yield f"other_work: {{exponential: {seconds(between)}}}", "measured: pauses between labels"
        elif between:
            yield f"service: {{exponential: {seconds(between)}}}", "measured: from one label to the next"
        else:
            yield f"service: {seconds(self._assumed.service)}", "assumed: the file does not say how long a label took"

    def _arrivals(self, per_hour: float, source: str) -> Iterator[Line]:
        note = f"measured: {source}"
        if self.visit_factor != 1:
            note = f"calibrated: {self.visit_factor:g} times the {source}, so that the batch takes as long"
        yield "arrivals:", ""
        yield f"  per_hour: {figure(per_hour * self.visit_factor, 4)}", note
        if self.pace and (pattern := self.pace.pattern):
            yield from indented(pattern_lines(pattern, f"{pattern.arrivals:,.0f} visits of all groups"))

    @cached_property
    def _job(self) -> Labels:
        return self.export.labels.job

    @property
    def _shares(self) -> np.ndarray:
        """Each group's share of the labels."""
        return np.array([group.labels for group in self.groups]) / len(self.export.labels)

    @cached_property
    def _assumed(self) -> _Supply:
        """For a file that does not say.

        Nobody is kept busy for long: the visit of someone still at work is lost, and with it their share of labels.
        """
        sizes = [len(group.people) for group in self.groups]
        shares = np.repeat(self._shares / sizes, sizes)
        timed = self.pace.service if self.pace else None
        service = timed.mean if timed else _ASSUMED_SERVICE
        overall = self.pace.visits if self.pace else None
        supply = overall.per_hour * overall.labels_each if overall else _ASSUMED_BUSY * HOUR / service / shares.max()
        if self.demand and not overall:
            tasks = self.demand.weekly.per_hour
            supply = needed = tasks * len(self._job) / self._job.tasks
            # Nobody labels a task twice, so what a person offers beyond the tasks that arrive is of no use.
            while np.minimum(shares * supply, tasks).sum() < 0.999 * needed:
                supply *= 1.1
            supply *= _SPARE_CAPACITY
        return _Supply(supply, min(service, _ASSUMED_BUSY * HOUR / (supply * shares.max())))
