"""`fit`: from real labels, a work log or a file of demand to estimates and a scenario."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from crowdsim.analysis.estimates import Estimate
from crowdsim.api.inputs import refusing_unknown
from crowdsim.api.records.fit_answers import named_estimates, named_keys, named_people
from crowdsim.api.records.fit_arguments import log_hints, refuse_without_files, time_allowed
from crowdsim.api.records.fit_work import DemandFitResult, WorkFitResult
from crowdsim.api.records.label_files import Answers, Reading, data_keys, hints_from
from crowdsim.api.result import Result
from crowdsim.api.saving.files import File
from crowdsim.api.saving.formats import csv_text, plain_data
from crowdsim.errors import InputError, Problem
from crowdsim.execution.compute import Compute
from crowdsim.fitting.answers.fit import NamedFitted, fit_answers
from crowdsim.fitting.drafting.draft import scenario_from
from crowdsim.fitting.fit import Fitted, fit_export
from crowdsim.fitting.forecasting.backtest import Vote
from crowdsim.fitting.forecasting.policies import PolicyCheck
from crowdsim.fitting.reading import read_export
from crowdsim.fitting.work.fit import fit_log
from crowdsim.fitting.work.reading import read_log
from crowdsim.report.common.answer import Answer
from crowdsim.scenario.model import Scenario
from crowdsim.tables.arrivals import ArrivalHints, read_arrivals


class FitResult(Result):
    def __init__(self, fitted: Fitted | NamedFitted) -> None:
        self._fitted = fitted

    @cached_property
    def summary(self) -> pd.DataFrame:
        """A row for each estimate: its value, and the ends of its 95% interval."""
        rows = [plain_data(estimate) or {} for estimate in self._estimates().values()]
        return pd.DataFrame(rows, pd.Index(self._estimates(), name="estimate"), ["mean", "low", "high"]).astype(float)

    @cached_property
    def people(self) -> pd.DataFrame:
        """A row for each person, the busiest first: their group, their rates, their counts, and any concern."""
        if isinstance(self._fitted, NamedFitted):
            return named_people(self._fitted)
        return pd.DataFrame(
            {"worker": person.name, "group": person.group, "labels": person.labels}
            | {
                rate + suffix: getattr(getattr(person, rate), end)
                for rate in ("sensitivity", "specificity")
                for suffix, end in (("", "mean"), ("_low", "low"), ("_high", "high"))
            }
            | {
                "accuracy": person.accuracy,
                "checked": person.checked,
                "right": person.right,
                "positive": person.positive,
                "concern": str(person.concern or ""),
            }
            for person in self._fitted.people
        )

    @cached_property
    def scenario(self) -> Scenario:
        """What scenario.yaml holds, ready for `run`."""
        return scenario_from(self._fitted.scenario_text)

    @property
    def scenario_text(self) -> str:
        """The text of scenario.yaml, whose comments say what was measured and what was assumed."""
        return self._fitted.scenario_text

    @property
    def warnings(self) -> list[str]:
        return self._fitted.warnings

    def _estimates(self) -> dict[str, Estimate | None]:
        accuracy, pace = self._fitted.accuracy, self._fitted.pace
        elapsed = pace.service.elapsed if pace and pace.service else None
        if isinstance(self._fitted, NamedFitted):
            return named_estimates(self._fitted) | {"service_mean": elapsed}
        names = ("prevalence", "sensitivity", "specificity", "correlation")
        return {name: getattr(accuracy, name) for name in names} | {"service_mean": elapsed}

    def _keys(self) -> dict[str, Any]:
        fitted, tested = self._fitted, self._fitted.backtest
        machine = fitted.machine if isinstance(fitted, Fitted) else None
        return {
            "data": data_keys(fitted.export),
            "estimates": self._estimates(),
            **(named_keys(fitted) if isinstance(fitted, NamedFitted) else {}),
            "machine": machine
            and {"auc": machine.auc, "spread": machine.curve.spread, "correlation": machine.correlation},
            "log_likelihood": fitted.accuracy.log_likelihood,
            "forecast": fitted.forecasts,
            "backtest": tested
            and {
                "majority": list(map(_judged, tested.majority)),
                "weighted": _judged(tested.weighted),
                "policies": list(map(_judged, tested.policies)),
                "rules": {rule: _judged(vote) for rule, vote in tested.rules.items()},
            },
        }

    def _answer(self) -> Answer:
        from crowdsim.report.fit.answer import fit_answer

        return fit_answer(self._fitted)

    def _page(self) -> str:
        from crowdsim.report.fit.page import fit_page

        return fit_page(self._fitted, self.command)

    def _more_files(self) -> Iterator[File]:
        yield "scenario.yaml", self._fitted.scenario_text
        yield "people.csv", csv_text(self.people)


def _judged(vote: Vote | PolicyCheck) -> dict[str, Any]:
    return plain_data(vote) | {"verdict": vote.verdict}


@refusing_unknown
def fit(
    labels: str | Path | pd.DataFrame | None = None,
    *,
    work: str | Path | None = None,
    work_columns: Mapping[str, str] | Sequence[str] | None = None,
    work_sheet: str | None = None,
    work_ignore: Answers | None = None,
    abandoned: Answers | None = None,
    within: str | None = None,
    arrivals: str | Path | None = None,
    arrival_time: str | None = None,
    arrival_count: str | None = None,
    arrival_id: str | None = None,
    arrival_sheet: str | None = None,
    score: str | None = None,
    plain: bool = False,
    **reading: Unpack[Reading],
) -> FitResult | WorkFitResult | DemandFitResult:
    """Fit a scenario to a label file, a work log or a file of demand, or to several of them together.

    `labels`, a file or a DataFrame, gives accuracies, the correlation of errors and the pace of work.

    `work` is a log of when each task arrived, began and ended. It gives demand, times, skills and shifts. Where it is
    misread, `work_columns` maps roles to its columns, `abandoned` names the outcomes of tasks that left unserved, and
    `work_ignore` the outcomes or classes to leave out. `within`, such as "20s", is the time allowed for a start.

    `arrivals` is a file of demand, which makes the scenario a stream. Where that file is ambiguous, the `arrival_`
    arguments name its columns and its sheet. `score` names the column of a model's scores, or is "none". `plain` is
    Dawid and Skene's estimate, with no shrinkage and no correlation.
    """
    on_log = {
        "work_columns": work_columns,
        "work_sheet": work_sheet,
        "work_ignore": work_ignore,
        "abandoned": abandoned,
    }
    on_labels = {"score": score, "plain": plain} | {name: given for name, given in reading.items() if name != "dates"}
    has_labels = isinstance(labels, pd.DataFrame) or bool(labels)
    refuse_without_files(has_labels, work, arrivals, on_labels, on_log | {"within": within})
    hints = replace(hints_from(reading), score=score)
    arrival_hints = ArrivalHints(arrival_time, arrival_count, arrival_id, arrival_sheet, hints.dates)
    demand = read_arrivals(arrivals, arrival_hints) if arrivals else None
    export = read_export(labels, hints) if labels is not None and has_labels else None
    if export and export.labels.answers:
        if work:
            cause = "These labels have several answers, and only yes and no can be joined to a work log."
            remedy = "Give --positive, or fit the two files apart and copy `answers` and `confusion` across."
            raise InputError(Problem(cause, remedy, export.file))
        return FitResult(fit_answers(export, demand, plain, Compute(jobs=1)))
    if work:
        allowed = time_allowed(within)
        log, read = read_log(work, log_hints(work_columns, abandoned, work_ignore, work_sheet, hints.dates))
        judged = fit_export(export, None, plain, Compute(jobs=1)) if export else None
        fitted = fit_log(log, read, allowed, demand, judged, Compute(jobs=1))
        return WorkFitResult(fitted, FitResult(judged) if judged else None)
    if export:
        return FitResult(fit_export(export, demand, plain, Compute(jobs=1)))
    assert demand is not None
    return DemandFitResult(demand)
