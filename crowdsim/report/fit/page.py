"""The page of `crowdsim fit`."""

from pathlib import Path

from crowdsim.fitting.fit import Fitted
from crowdsim.report.common import labels_words
from crowdsim.report.common.rendering import render
from crowdsim.report.fit import charts, tables
from crowdsim.report.fit.answer import fit_answer


def fit_page(fitted: Fitted, command: str | None) -> str:
    """Return the page as HTML."""
    demand = fitted.demand.weekly.by_hour if fitted.demand else None
    workloads_differ = len({person.labels for person in fitted.people}) > 2
    return render(
        "fit/page.html.jinja",
        title=Path(fitted.export.file).name,
        command=command,
        lead=labels_words.size(fitted.export),
        answer=fit_answer(fitted),
        warnings=fitted.warnings,
        is_tested=fitted.backtest is not None,
        votes_chart=charts.votes(fitted),
        votes=tables.votes(fitted),
        people_charts=[charts.people(fitted), charts.workloads(fitted) if workloads_differ else None],
        people=tables.people(fitted),
        headcount=len(fitted.people),
        pace=tables.pace(fitted),
        hour_charts=[
            charts.by_hour(fitted.visits_by_hour, "When people come", "Visits begun"),
            charts.by_hour(demand, "When tasks arrive", "Tasks arriving"),
        ],
        is_stream=fitted.demand is not None,
        groups=tables.groups(fitted),
        scenario_text=fitted.scenario_text,
        reading=labels_words.fit_reading(fitted),
    )
