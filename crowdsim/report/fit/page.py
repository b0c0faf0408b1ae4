"""The page of `crowdsim fit`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crowdsim.fitting.answers.fit import NamedFitted
from crowdsim.fitting.fit import Fitted, FittedJob
from crowdsim.report.common import labels_words
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import counted, duration, number, share
from crowdsim.report.fit import answers, charts, forecast, machine, people
from crowdsim.report.fit.answer import fit_answer, reading
from crowdsim.week import HOUR


def fit_page(fitted: Fitted | NamedFitted, command: str | None) -> str:
    """Return the page as HTML."""
    visits = fitted.pace.pattern if fitted.pace else None
    return render(
        "fit/page.html.jinja",
        title=Path(fitted.export.file).name,
        command=command,
        lead=labels_words.size(fitted.export),
        answer=fit_answer(fitted),
        doubts=fitted.doubts,
        is_tested=fitted.backtest is not None,
        votes_chart=charts.votes_chart(fitted),
        forecast_grids=forecast.grids(fitted),
        concerns=people.concerns(fitted),
        why_they_differ=people.why_they_differ(fitted),
        pace=list(_pace(fitted)),
        hour_charts=[
            charts.hours_chart(visits.by_hour if visits else None, "When people come", "Visits begun"),
            charts.hours_chart(
                fitted.demand.weekly.by_hour if fitted.demand else None, "When tasks arrive", "Tasks arriving"
            ),
        ],
        is_stream=fitted.demand is not None,
        scenario_text=fitted.scenario_text,
        reading=reading(fitted),
        **(_of_several_answers(fitted) if isinstance(fitted, NamedFitted) else _of_yes_and_no(fitted)),
    )


def _of_yes_and_no(fitted: Fitted) -> dict[str, Any]:
    return {
        "confusion": None,
        "model": machine.sentences(fitted),
        "rules": machine.rules_grid(fitted),
        "people_charts": [charts.rates_chart(fitted), charts.workloads_chart(fitted)],
        "people": people.people_grid(fitted),
        "groups": _groups(fitted),
    }


def _of_several_answers(fitted: NamedFitted) -> dict[str, Any]:
    return {
        "confusion": answers.confusion_grid(fitted),
        "model": [],
        "rules": None,
        "people_charts": [],
        "people": answers.people_grid(fitted),
        "groups": answers.groups_grid(fitted),
    }


def _pace(fitted: FittedJob) -> Iterator[tuple[str, str]]:
    pace = fitted.pace
    if pace and (service := pace.service):
        takes = f"Takes {duration(service.mean)} of work on average, and half take under {duration(service.median)}"
        yield "A label", f"{takes} ({counted(service.labels, 'timed label')})."
    if pace and (visits := pace.visits):
        gives = f"Gives {number(visits.labels_each)} labels and lasts {duration(visits.seconds_each)} on average"
        yield "A visit", f"{gives} ({counted(visits.count, 'visit')}). Half an hour's pause ends one."
        yield "Arrivals", f"{number(visits.per_hour)} visits an hour, from the first label to the last."
    if pace and (run := fitted.calibration):
        said = f"Took {duration(pace.hours * HOUR)}, and the scenario takes about {duration(run.hours * HOUR)}."
        if run.factor != 1:
            said += (
                f" For that, its people come {run.factor:g} times as often as was measured: every recorded visit found "
                "work, while a simulated one may not."
            )
        yield "The whole job", said


def _groups(fitted: Fitted) -> Grid:
    """It is empty if everyone is a group of their own."""
    rows = [
        [
            group.name,
            number(len(group.people)),
            number(group.labels),
            share(group.sensitivity),
            share(group.specificity),
        ]
        for group in fitted.groups
        if len(fitted.groups) < fitted.export.labels.workers
    ]
    head = ("Group", "People", "Labels", "Sensitivity", "Specificity")
    return Grid("Its groups of similar people", list(map(Cell, head)), [list(map(Cell, row)) for row in rows])
