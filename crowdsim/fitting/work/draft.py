"""The scenario of a work log: the service as it was run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crowdsim.fitting.drafting.demand import arrivals_lines, span_lines
from crowdsim.fitting.drafting.draft import scenario_from
from crowdsim.fitting.drafting.lines import PAY_UNKNOWN, Line, file_name, indented, opening_lines
from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.work import joining
from crowdsim.fitting.work.log import WorkLog
from crowdsim.fitting.work.measuring.service import Group, Service, TaskClass
from crowdsim.fitting.work.writing import law_lines, shift_lines
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.text.writing import inline, with_comments
from crowdsim.scenario.values.distributions import Distribution, Empirical, Exponential
from crowdsim.scenario.values.units import format_duration
from crowdsim.tables.arrivals import Demand, Weekly

_TOO_SHORT_TO_SCALE = 0.02  # of the mean service time


@dataclass(frozen=True)
class WorkDraft:
    log: WorkLog
    service: Service
    within: float  # the time allowed for a start
    calibrated_away: float | None = None  # the mean time away, in place of the measured one
    started_on_time: float | None = None  # the share that the log achieved, which becomes the target
    demand_file: str | None = None  # if the demand is not the log's own
    labels: Fitted | None = None

    @property
    def mean_away(self) -> float:
        return self.service.mean_away if self.calibrated_away is None else self.calibrated_away

    def scenario(self) -> Scenario:
        return scenario_from(self.text())

    def text(self, caveats: Sequence[str] = ()) -> str:
        log = self.log
        return with_comments(
            [
                ("", f"Fitted to {file_name(log.file)}: {len(log):,} tasks on {log.days_with_tasks:,} days."),
                ("", "Values marked `measured` come from the data, and any marked `calibrated` are tuned to it."),
                ("", "Check those marked `assumed`."),
                *opening_lines(log.file, caveats),
                *span_lines(self._demand(self.service.demand), labels_per_task=1),
                ("tasks:", ""),
                *indented(self._tasks()),
                ("predictors:", ""),
                *indented(line for group in self.service.groups for line in self._group(group)),
                *(joining.dispatch_lines() if self.labels else ()),
                *self._targets(),
            ]
        )

    def _demand(self, weekly: Weekly) -> Demand:
        return Demand(self.demand_file or self.log.file, [], weekly, [])

    def _tasks(self) -> Iterator[Line]:
        classes = self.service.classes
        if self.labels:
            yield from joining.task_lines(self.labels)
        if len(classes) == 1:
            yield from self._arrivals_and_patience(classes[0])
            return
        yield "classes:", ""
        is_ranked = any(one.priority > 1 for one in classes)
        order = "measured: from who was taken first" if is_ranked else "assumed: the log shows no class going first"
        for one in classes:
            yield f"  {inline(one.name)}:", ""
            keys = [(f"priority: {one.priority}", order), *_service(one), *self._arrivals_and_patience(one)]
            yield from indented(indented(keys))

    def _arrivals_and_patience(self, one: TaskClass) -> Iterator[Line]:
        if one.patience:
            note = f"measured: {one.patience.cases:,} who left, allowing for those who were served first"
            yield from law_lines("patience", one.patience.law, note)
        yield from arrivals_lines(self._demand(one.demand))
        if spread := self.service.day_to_day:
            yield f"  day_to_day: {spread:.1%}", "measured: how much whole days differ, beyond chance"

    def _group(self, group: Group) -> Iterator[Line]:
        yield f"{group.name}:", ""
        yield from indented(self._work(group))
        if self.labels:
            yield from indented(joining.group_lines(self.labels, group))
        source = "when its people were at work" if group.people else "inferred from how many tasks were served at once"
        yield from indented(shift_lines(group, f"measured: {source}"))
        yield from indented([PAY_UNKNOWN])

    def _work(self, group: Group) -> Iterator[Line]:
        classes = self.service.classes
        if len(classes) == 1:
            yield from _service(classes[0])
        elif len(group.takes) < len(classes) or any(group.takes.values()):
            yield "takes:", f"measured: what its {len(group.people):,} people did"
            for name, own in group.takes.items():
                yield f"  {inline(name)}:{'' if own else ' {}'}", ""
                if own:
                    yield from indented(
                        indented(law_lines("service", own.law, f"measured: {own.cases:,} of its tasks"))
                    )
        if away := self._away(group):
            yield from law_lines("other_work", *away)

    def _away(self, group: Group) -> tuple[Distribution, str] | None:
        measured, mean = group.away, self.calibrated_away
        if mean is None:
            if measured is None or not measured.law.mean:
                return None
            return measured.law, f"measured: time away after a task, from {measured.cases:,} gaps"
        if not mean:
            return None
        why = "so that the log's mean wait is matched"
        has_shape = self.service.mean_away > _TOO_SHORT_TO_SCALE * self.service.mean_service
        if has_shape and measured and isinstance(measured.law, Empirical):
            factor = mean / self.service.mean_away
            scaled = Empirical(tuple(factor * value for value in measured.law.values))
            return scaled, f"calibrated: {factor:.2f} times the measured time away after a task, {why}"
        return Exponential(mean), f"calibrated: time away after a task, {why}"

    def _targets(self) -> Iterator[Line]:
        if self.started_on_time is None:
            return
        percent = min(max(5 * math.floor(20 * self.started_on_time), 5), 95)
        yield "targets:", ""
        yield (
            f"  started_on_time: {{share: {percent}%, within: {format_duration(self.within)}}}",
            f"assumed: the log achieved {self.started_on_time:.1%}; put in what you promise",
        )


def _service(one: TaskClass) -> Iterator[Line]:
    return law_lines("service", one.service.law, f"measured: {one.service.cases:,} tasks")
