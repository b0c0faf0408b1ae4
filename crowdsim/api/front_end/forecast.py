"""`Forecaster`: a run's figures as they firm up, each with its change from today."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Unpack

from crowdsim.analysis.cohorts import cohorts_of
from crowdsim.api.inputs import ComputeOptions, ScenarioLike, compute_for, refusing_unknown
from crowdsim.api.run import RunResult
from crowdsim.report.common.description import target_limit
from crowdsim.report.common.grid import Cell
from crowdsim.report.common.names import policy_name
from crowdsim.report.common.runs.key_figures import key_figures
from crowdsim.report.common.runs.needed import people_needed
from crowdsim.report.run.from_today import changes_from_today
from crowdsim.scenario.loading import load
from crowdsim.studies.from_today import Today
from crowdsim.studies.run import RunStudy, run_stages

if TYPE_CHECKING:
    from crowdsim.report.common.figures import Chart

_EARLY_LOOKS = (4,)


class Lateness(NamedTuple):
    """How one class fares against one time target, by the hour of the week in which its tasks arrive."""

    task_class: str | None  # None where the scenario has no classes
    means: str  # "decided" or "started" late
    shares: list[float | None]
    allowed: float  # the share that may be late
    promise: str  # the target, in words


class Hours(NamedTuple):
    """Means for the 168 hours of the week, from Monday 00:00. One with nothing to average is None."""

    needed: list[float | None]  # people
    needed_means: str  # needed for the work that arrives, or where it comes in rounds, busy
    doubts: list[str]  # on holding those against the people present
    present: list[float | None]
    lateness: list[Lateness]  # class by class, since late urgent work hides in a share of all tasks


@dataclass(frozen=True)
class Forecast:
    """A run as it stands after so many replications."""

    result: RunResult
    runs: int
    is_settled: bool  # its figures and verdicts are those of `run`
    policy: str  # the one that the key figures and the hours are about
    policy_name: str
    hours: Hours | None  # a batch has none
    changes: Mapping[str, Cell] | None  # from today, by key figure's name; None if there is nothing to compare
    today: Mapping[str, str]  # today's own figures on the same runs, which may be more than today needed by itself
    map: "Chart | None" = None  # the sites, once settled: its `title`, `alt`, `caption`, and the `source` of an image


class Forecaster:
    """Forecasts one scenario after another. It keeps the runs of `today`, so that each comparison comes cheap."""

    @refusing_unknown
    def __init__(self, today: ScenarioLike | None = None, **how: Unpack[ComputeOptions]) -> None:
        self._today = None if today is None else Today(load(today))
        self._how = how

    def forecasts(self, scenario: ScenarioLike) -> Iterator[Forecast]:
        """Yield rough figures soon, and then better ones. The last holds what `run` gives, but for its records."""
        loaded, compute = load(scenario), compute_for(self._how)
        for study in run_stages(loaded, loaded.policies, compute, early=_EARLY_LOOKS):
            result, changes, today = RunResult(study), None, {}
            if self._today and self._today.scenario.resolved() == loaded.resolved():
                self._today.remember(study)
            elif self._today and (comparison := self._today.against(study, compute)):
                changes = changes_from_today(comparison, [figure.name for figure in result.answer.key_figures])
                today = {one.name: one.value for one in key_figures(comparison.studies[comparison.today])}
            runs, policy = study.scenario.replications, study.featured
            hours, sites = _hours(study), _map(study)
            yield Forecast(result, runs, study.is_settled, policy, policy_name(policy), hours, changes, today, sites)


def _map(study: RunStudy) -> "Chart | None":
    """Rough figures come without it, since they would wait for the drawing."""
    if not (study.is_settled and study.sites):
        return None
    from crowdsim.report.run.charts.site_map import site_map  # the plotting libraries are slow to import

    return site_map(study.scenario, study.featured, study.sites[study.featured])


def _hours(study: RunStudy) -> Hours | None:
    week = study.weeks.get(study.featured)
    if week is None:
        return None
    needed = people_needed(study.scenario, week)
    return Hours(
        needed=_known(needed.people.tolist()),
        needed_means=needed.name,
        doubts=needed.doubts,
        present=_known(week.present.tolist()),
        lateness=list(_lateness(study)),
    )


def _lateness(study: RunStudy) -> Iterator[Lateness]:
    scenario, sample = study.scenario, study.samples[study.featured]
    for cohort in cohorts_of(scenario):
        target = cohort.target
        pools_classes = target.task_class is None and scenario.tasks.classes
        if cohort.positive or pools_classes:
            continue
        counts = cohort.counts(sample)
        hours = zip(counts.on_time.sum(axis=0).tolist(), counts.judged.sum(axis=0).tolist(), strict=True)
        yield Lateness(
            task_class=target.task_class,
            means="decided" if target.measure == "on_time" else "started",
            shares=[(judged - on_time) / judged if judged else None for on_time, judged in hours],
            allowed=round(1 - target.limit, 9),
            promise=target_limit(scenario, target),
        )


def _known(values: list[float]) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values]
