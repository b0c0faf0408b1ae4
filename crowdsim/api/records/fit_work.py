"""The results of `fit` on a work log, and on a file of demand alone."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from crowdsim.api.result import Result
from crowdsim.api.saving.files import File
from crowdsim.api.saving.formats import csv_text
from crowdsim.fitting.drafting.demand_only import ONLY_DEMAND, demand_scenario
from crowdsim.fitting.drafting.draft import scenario_from
from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.backtest import Rivals, WaitsBacktest
from crowdsim.fitting.work.forecasting.checks import Comparison, Part
from crowdsim.fitting.work.log import LogReading
from crowdsim.report.common.answer import Answer
from crowdsim.report.fit.demand import demand_answer, demand_page
from crowdsim.report.fit.work import answer, caveats
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import format_clock
from crowdsim.tables.arrivals import Demand
from crowdsim.week import WEEKDAYS

if TYPE_CHECKING:
    from crowdsim.api.records.fit import FitResult


class WorkFitResult(Result):
    """The fit of a work log. `labels` is the fit of the label file that was given with it, if one was."""

    def __init__(self, fitted: FittedWork, labels: "FitResult | None") -> None:
        self._fitted, self.labels = fitted, labels
        self.caveats = caveats.other_caveats(fitted)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each of the four figures of waiting: the real one, each forecast, and the verdict."""
        tested = self._fitted.backtest
        rows = _figures(self._fitted.comparison.overall, tested.rivals if tested else None)
        flat = {name: row | {"real": row["real"].mean} for name, row in rows.items()}
        return pd.DataFrame.from_dict(flat, orient="index").rename_axis("measure")

    @property
    def waits(self) -> WaitsBacktest | None:
        """The backtest, with its `verdict`. It is None if the log is too short for one."""
        return self._fitted.backtest

    @property
    def reading(self) -> LogReading:
        """How the log was understood: its columns and their roles, its outcomes, and the rows set aside."""
        return self._fitted.reading

    @cached_property
    def people(self) -> pd.DataFrame:
        """A row for each worker whom the log names: their group in the scenario, and the tasks that they served."""
        groups = self._fitted.draft.service.groups
        rows = [(name, group.name, tasks) for group in groups for name, tasks in group.people.items()]
        return pd.DataFrame(rows, columns=["worker", "group", "tasks"])

    @cached_property
    def scenario(self) -> Scenario:
        """What scenario.yaml holds, ready for `run`."""
        return scenario_from(self.scenario_text)

    @property
    def warnings(self) -> list[str]:
        return [*answer.guesses(self._fitted), *caveats.about_the_backtest(self._fitted)]

    @cached_property
    def scenario_text(self) -> str:
        """The text of scenario.yaml, whose comments mark each value as measured, calibrated or assumed."""
        return self._fitted.draft.text(caveats.all_caveats(self._fitted))

    def _keys(self) -> dict[str, Any]:
        fitted, tested = self._fitted, self._fitted.backtest
        waits: dict[str, Any] = {"verdict": None, "within": fitted.draft.within}
        waits["fitted_days"] = _comparison(fitted.reproduction, None)
        if tested:
            split = str(np.datetime64(tested.split, "D"))
            waits |= {"verdict": tested.verdict, "split": split, "hindsight": tested.hindsight._asdict()}
            waits |= _comparison(tested.comparison, tested)
        own = {"caveats": caveats.all_caveats(fitted), "work": _measured(fitted), "waits": waits}
        return (self.labels._keys() if self.labels else {}) | own

    def _answer(self) -> Answer:
        return answer.work_answer(self._fitted)

    def _page(self) -> str:
        from crowdsim.report.fit.work.page import work_page

        return work_page(self._fitted, self.scenario_text, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "scenario.yaml", self.scenario_text
        if len(self.people):
            yield "workers.csv", csv_text(self.people)
        if self.labels:
            yield "people.csv", csv_text(self.labels.people)


def _figures(part: Part, rivals: Rivals | None) -> dict[str, dict[str, Any]]:
    simpler = rivals._asdict() if rivals else {}
    return {
        check.measure: {"real": check.real, "forecast": check.forecast}
        | {name: getattr(figures, check.measure) for name, figures in simpler.items()}
        | {"verdict": check.verdict}
        for check in part.checks
    }


def _comparison(comparison: Comparison, tested: WaitsBacktest | None) -> dict[str, Any]:
    return {
        "overall": _figures(comparison.overall, tested.rivals if tested else None),
        "by_hour": {
            hour: _figures(part, tested.rivals_by_hour[hour] if tested else None)
            for hour, part in comparison.by_hour.items()
        },
        "by_class": {name: _figures(part, None) for name, part in comparison.by_class.items()},
    }


def _measured(fitted: FittedWork) -> dict[str, Any]:
    draft, service, reading = fitted.draft, fitted.draft.service, fitted.reading
    return {
        **{name: getattr(reading, name) for name in ("rows", "columns", "outcomes", "left_out", "untimed")},
        "tasks": len(draft.log),
        "days": draft.log.days_with_tasks,
        "day_to_day": service.day_to_day,
        "time_away": {"measured": service.mean_away, "calibrated": draft.calibrated_away},
        "classes": {
            one.name: {
                "per_day": 24 * one.demand.per_hour,
                "service_mean": one.service.law.mean,
                "patience_mean": one.patience and one.patience.law.mean,
                "priority": one.priority,
            }
            for one in service.classes
        },
        "groups": {
            group.name: {
                "people": len(group.people),
                "takes": list(group.takes),
                "shifts": [
                    {
                        "days": [WEEKDAYS[day] for day in shift.days],
                        "start": format_clock(shift.start),
                        "length": shift.length,
                        "staff": shift.staff,
                    }
                    for shift in group.shifts
                ],
            }
            for group in service.groups
        },
    }


class DemandFitResult(Result):
    """The fit of a file of demand alone."""

    def __init__(self, demand: Demand) -> None:
        self._demand, self.scenario_text = demand, demand_scenario(demand)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """The arrivals expected in each hour of the day, with a column for each weekday."""
        return pd.DataFrame(np.reshape(self._demand.rates, (7, 24)).T, columns=list(WEEKDAYS)).rename_axis("hour")

    @cached_property
    def scenario(self) -> Scenario:
        """What scenario.yaml holds. Its people are placeholders."""
        return scenario_from(self.scenario_text)

    @property
    def warnings(self) -> list[str]:
        return [ONLY_DEMAND, *self._demand.warnings]

    def _keys(self) -> dict[str, Any]:
        demand = self._demand
        return {"demand": {"columns": demand.columns, "per_day": 24 * demand.weekly.per_hour, "rates": demand.rates}}

    def _answer(self) -> Answer:
        return demand_answer(self._demand)

    def _page(self) -> str:
        return demand_page(self._demand, self.scenario_text, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "scenario.yaml", self.scenario_text
