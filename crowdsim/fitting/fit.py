"""From an export to estimates, tests of their forecast, and a scenario."""

from dataclasses import dataclass, replace

from crowdsim.execution.compute import Compute
from crowdsim.fitting import checks
from crowdsim.fitting.accuracy.groups import Group, group_people
from crowdsim.fitting.accuracy.measures import Accuracy, measure_accuracy
from crowdsim.fitting.accuracy.people import Person, measure_people
from crowdsim.fitting.drafting import duration
from crowdsim.fitting.drafting.draft import Draft
from crowdsim.fitting.forecasting.backtest import Backtest, backtest
from crowdsim.fitting.forecasting.policies import check_policies
from crowdsim.fitting.forecasting.votes import Forecast, forecast
from crowdsim.fitting.machine.measures import Machine, measure_machine, scored
from crowdsim.fitting.pace import Pace, pace_of
from crowdsim.fitting.recorded import Export
from crowdsim.tables.arrivals import Demand


@dataclass(frozen=True, eq=False)
class FittedJob:
    """What a fit has, whatever the answers."""

    export: Export
    groups: list[Group]
    forecasts: list[Forecast]  # from all the tasks
    backtest: Backtest | None
    pace: Pace | None
    calibration: duration.Calibration | None
    demand: Demand | None
    scenario_text: str
    guesses: list[str]  # on how the files were read
    doubts: list[str]  # about the figures

    @property
    def warnings(self) -> list[str]:
        return [*self.guesses, *self.doubts]

    @property
    def usual_vote(self) -> int:
        """The largest odd vote that most tasks can supply."""
        return (len(self.forecasts) - 1) // 2 * 2 + 1

    @property
    def verdict(self) -> str:
        """Whether the forecast holds on tasks that it was not fitted to: met, missed or unclear."""
        return self.backtest.verdict(self.usual_vote) if self.backtest else "unclear"


@dataclass(frozen=True, eq=False)
class Fitted(FittedJob):
    accuracy: Accuracy
    people: list[Person]  # the busiest first; those who share their rates are left out
    machine: Machine | None


def fit_export(export: Export, demand: Demand | None, plain: bool, compute: Compute) -> Fitted:
    checks.refuse_unless_identifiable(export)
    labels = export.labels
    accuracy = measure_accuracy(labels, plain)
    with_scores = scored(labels)
    machine = measure_machine(with_scores, accuracy.parameters, plain) if with_scores else None
    if machine and (shared := machine.people_correlation):
        accuracy = replace(
            accuracy, correlation=shared, parameters=replace(accuracy.parameters, correlation=shared.mean)
        )
    groups = group_people(accuracy.parameters, labels.per_worker, export.worker_names)
    job = with_scenario(
        Draft(export, accuracy, groups, pace_of(export), machine=machine),
        forecast(labels.job, accuracy.parameters),
        backtest(labels, plain),
        [*checks.about_accuracy(labels, accuracy), *checks.about_machine(labels, machine)],
        demand,
        compute,
    )
    return Fitted(**vars(job), accuracy=accuracy, people=measure_people(export, accuracy, groups), machine=machine)


def with_scenario(
    draft: Draft,
    forecasts: list[Forecast],
    tested: Backtest | None,
    on_accuracy: list[str],
    demand: Demand | None,
    compute: Compute,
) -> FittedJob:
    """Test the draft's policies, give it the job's pace or another demand, and write it out with its caveats."""
    export, pace = draft.export, draft.pace
    batch = replace(draft, machine=None)  # as the real job was done
    if tested:
        tested = replace(tested, policies=check_policies(export.labels, batch.scenario(), compute))
    calibration = None if demand else _calibrate(batch, compute)
    draft = replace(draft, demand=demand, visit_factor=calibration.factor if calibration else 1)
    caveats = [
        *checks.about_backtest(export.labels, tested),
        *on_accuracy,
        *checks.about_missing_times(pace),
        *(() if demand else checks.about_duration(pace, calibration)),
    ]
    on_demand = demand.warnings if demand else ()
    return FittedJob(
        export=export,
        groups=draft.groups,
        forecasts=forecasts,
        backtest=tested,
        pace=pace,
        calibration=calibration,
        demand=demand,
        scenario_text=draft.text([*caveats, *on_demand]),
        guesses=[*export.warnings, *on_demand],
        doubts=[*caveats, *checks.about_pace(pace), *checks.about_supply(pace, demand, draft.labels_per_task)],
    )


def _calibrate(batch: Draft, compute: Compute) -> duration.Calibration | None:
    """Find how often people must come for the batch to take as long as the job did, where that can be tried."""
    labels = len(batch.export.labels)
    if not (batch.pace and batch.pace.visits) or labels > duration.MOST_LABELS:
        return None
    return duration.calibrate_visits(
        lambda factor: replace(batch, visit_factor=factor).scenario(), labels, batch.pace.hours, compute
    )
