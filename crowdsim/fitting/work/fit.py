"""From a work log to a measured service, tests of its waits, and a scenario."""

import math
from dataclasses import dataclass, replace

from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import Order, replicate
from crowdsim.fitting.fit import Fitted
from crowdsim.fitting.work.draft import WorkDraft
from crowdsim.fitting.work.forecasting.backtest import WaitsBacktest, backtest, halves
from crowdsim.fitting.work.forecasting.calibration import calibrate
from crowdsim.fitting.work.forecasting.checks import Comparison, compare
from crowdsim.fitting.work.forecasting.waits import Waits
from crowdsim.fitting.work.log import LogReading, WorkLog
from crowdsim.fitting.work.measuring.demand import recent_change
from crowdsim.fitting.work.measuring.service import measure_service
from crowdsim.tables.arrivals import Demand
from crowdsim.week import DAY, HOUR, MINUTE

_ROUND_TIMES = (
    *(20, 30),
    *(minutes * MINUTE for minutes in (1, 2, 5, 10, 15, 30)),
    *(hours * HOUR for hours in (1, 2, 4, 8)),
    *(days * DAY for days in (1, 2, 7)),
)


@dataclass(frozen=True, eq=False)
class FittedWork:
    reading: LogReading
    draft: WorkDraft  # it has the log, and the service that was measured on all of it
    reproduction: Comparison  # that scenario against the days that it was fitted on
    backtest: WaitsBacktest | None
    is_overloaded: bool
    demand: Demand | None  # in place of the log's own
    recent_change: float | None  # in demand: the last four weeks against the whole log

    @property
    def comparison(self) -> Comparison:
        """The harder of the tests that were made."""
        return self.backtest.comparison if self.backtest else self.reproduction

    @property
    def verdict(self) -> str:
        """Missed if either test is. Without a backtest it is never met."""
        if self.reproduction.overall.verdict == "missed":
            return "missed"
        return self.backtest.verdict if self.backtest else "unclear"


def fit_log(
    log: WorkLog,
    reading: LogReading,
    within: float | None,
    demand: Demand | None,
    labels: Fitted | None,
    compute: Compute,
) -> FittedWork:
    """`within` is the time allowed for a start. By default it is the round time nearest to the mean wait."""
    real = Waits.of_log(log)
    within = within or _round_time(real.figures(0).wait_mean)
    draft, simulated = calibrate(WorkDraft(log, measure_service(log), within), real, compute)
    reproduction = compare(real, simulated, log.classes, within)
    del simulated
    parts = halves(log)
    tested = backtest(*parts, within, compute) if parts else None

    draft = replace(draft, started_on_time=reproduction.overall.real.started_on_time)
    if demand:
        draft = replace(draft, service=draft.service.with_demand(demand.weekly), demand_file=demand.file)
    scenario = draft.scenario()
    (samples,) = replicate([Order(scenario, scenario.policies, range(3))], compute)
    is_overloaded = any(sample.overloaded for sample in samples.values())
    draft = replace(draft, labels=labels)
    return FittedWork(reading, draft, reproduction, tested, is_overloaded, demand, recent_change(log))


def _round_time(seconds: float) -> float:
    return min(_ROUND_TIMES, key=lambda time: abs(math.log(time / max(seconds, 1))))
