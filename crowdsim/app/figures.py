"""Keep the figures of an open file in step with its edits."""

from contextlib import suppress
from functools import lru_cache

from crowdsim import Draft, Forecast, Forecaster, InputError, Problem
from crowdsim.app.jobs import Job, Workshop
from crowdsim.app.workspace import Workspace


class Figures:
    """Only the newest job is ever read, so a late result cannot replace a newer one."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._job: Job[Forecast] | None = None
        self._earlier: Forecast | None = None  # the last good one of an earlier job

    def follow(self, workspace: Workspace, today: Workspace) -> None:
        """Start on the draft's figures, and stop the work on older ones, unless these are the ones in hand."""
        subject, scenario = (workspace.draft, today.saved), workspace.scenario
        if self._job and self._job.subject == subject:
            return
        self._earlier = self.forecast
        if self._job:
            self._job.cancel()
            self._job = None
        if scenario is None or workspace.problems:
            return

        def work(job: Job[Forecast]) -> Forecast:
            for forecast in _forecaster(today, subject[1]).forecasts(scenario):
                forecast.result.answer  # noqa: B018 - put into words here, not while a screen waits
                job.show(forecast)
            return forecast

        self._job = Job(self._workshop, subject, work, is_urgent=True)

    @property
    def forecast(self) -> Forecast | None:
        return (self._job and self._job.found) or self._earlier

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What stopped the run of a valid scenario, such as a limit on size."""
        return self._job.problems if self._job else ()

    @property
    def state(self) -> str:
        """`old` for want of a sound scenario, `waiting` for the first figures, `rough`, or `settled`."""
        if self._job is None or self.problems:
            return "old"
        if self._job.found is None:
            return "waiting"
        return "settled" if self._job.found.is_settled else "rough"


@lru_cache(maxsize=4)
def _forecaster(today: Workspace, saved: Draft) -> Forecaster:
    """It uses one core, since workers take seconds to start again after each cancelled run."""
    with suppress(InputError):
        return Forecaster(today.loaded(saved), jobs=1)
    return Forecaster(jobs=1)
