"""From an export to estimates, a test of their forecast, and a scenario."""

from dataclasses import dataclass

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.fitting import checks
from crowdsim.fitting.accuracy.groups import Group, group_people
from crowdsim.fitting.accuracy.measures import Accuracy, measure_accuracy
from crowdsim.fitting.drafting.draft import Draft
from crowdsim.fitting.forecasting.backtest import Backtest, backtest
from crowdsim.fitting.forecasting.votes import Forecast, forecast
from crowdsim.fitting.pace import Pace, Service, Visits
from crowdsim.fitting.recorded import Export
from crowdsim.tables.arrivals import Demand


@dataclass(frozen=True)
class Person:
    name: str
    group: str
    labels: int
    sensitivity: Estimate
    specificity: Estimate


@dataclass(frozen=True, eq=False)
class Fitted:
    export: Export
    accuracy: Accuracy
    people: list[Person]  # the busiest first; those who share their rates are left out
    groups: list[Group]
    forecasts: list[Forecast]  # from all the tasks
    backtest: Backtest | None
    service: Service | None
    visits: Visits | None
    visits_by_hour: list[float] | None
    demand: Demand | None
    scenario_text: str
    warnings: list[str]


def fit_export(export: Export, demand: Demand | None = None, plain: bool = False) -> Fitted:
    checks.refuse_unless_identifiable(export)
    labels = export.labels
    accuracy = measure_accuracy(labels, plain)
    groups = group_people(accuracy.parameters.rates, labels.per_worker, export.worker_names)
    tested = backtest(labels, plain)
    pace = Pace(export.times, labels.worker) if export.times else None
    draft = Draft(export, accuracy, groups, pace, demand)
    doubts = [
        *checks.about_backtest(labels, tested),
        *checks.about_accuracy(labels, accuracy, plain),
        *checks.about_duration(pace, demand),
    ]
    warnings = [
        *doubts,
        *export.warnings,
        *checks.about_pace(pace),
        *(demand.warnings if demand else ()),
        *checks.about_supply(pace, demand, draft.labels_per_task),
    ]
    return Fitted(
        export,
        accuracy,
        _people(export, accuracy, groups),
        groups,
        forecast(labels, accuracy.parameters),
        tested,
        pace.service if pace else None,
        pace.visits if pace else None,
        pace.pattern.by_hour if pace and pace.pattern else None,
        demand,
        draft.text(doubts),
        warnings,
    )


def _people(export: Export, accuracy: Accuracy, groups: list[Group]) -> list[Person]:
    labels, rates = export.labels.per_worker, np.stack([accuracy.parameters.rates, accuracy.lows, accuracy.highs], -1)
    group_of = {int(person): group.name for group in groups for person in group.people}
    return [
        Person(
            export.worker_names[person],
            group_of[person],
            int(labels[person]),
            sensitivity=Estimate(*rates[person, 1].tolist()),
            specificity=Estimate(*rates[person, 0].tolist()),
        )
        for person in np.argsort(-labels, kind="stable").tolist()
        if not np.isnan(accuracy.lows[person, 0])
    ]
