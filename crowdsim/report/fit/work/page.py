"""The page of `crowdsim fit --work`."""

from collections.abc import Iterator
from pathlib import Path

from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.checks import CLOSE_ENOUGH
from crowdsim.report.common.rendering import render
from crowdsim.report.common.wording import duration, share, stated
from crowdsim.report.fit import answer as label_answer, forecast as label_forecast, people as label_people
from crowdsim.report.fit.charts import hours_chart
from crowdsim.report.fit.work import answer, caveats, charts, tables


def work_page(fitted: FittedWork, scenario_text: str, command: str | None) -> str:
    """Return the page as HTML."""
    labels = fitted.draft.labels
    return render(
        "fit/work/page.html.jinja",
        title=Path(fitted.reading.file).name,
        command=command,
        lead=answer.size(fitted),
        answer=answer.work_answer(fitted),
        caveats=caveats.other_caveats(fitted),
        is_tested=fitted.backtest is not None,
        close_enough=stated(CLOSE_ENOUGH),
        overall=tables.overall(fitted),
        hour_charts=charts.charts_by_hour(fitted),
        by_hour=tables.by_hour(fitted),
        by_class=tables.by_class(fitted),
        classes=tables.classes(fitted),
        groups=tables.groups(fitted),
        shifts=tables.shifts(fitted),
        facts=list(_facts(fitted)),
        week_charts=[
            hours_chart(fitted.draft.service.demand.by_hour, "When tasks arrive", "Tasks arriving"),
            charts.presence_chart(fitted),
        ],
        accuracy=labels and label_answer.fit_answer(labels),
        accuracy_grids=[*label_forecast.grids(labels), label_people.people_grid(labels)] if labels else [],
        label_reading=label_answer.reading(labels) if labels else [],
        scenario_text=scenario_text,
        reading=answer.reading(fitted),
    )


def _facts(fitted: FittedWork) -> Iterator[tuple[str, str]]:
    draft, service = fitted.draft, fitted.draft.service
    if service.day_to_day:
        yield "Busy days", f"A whole day's demand varies by {share(service.day_to_day)} around its weekday's average."
    said = "It cannot be measured without the workers' names."
    if any(group.away for group in service.groups):
        said = f"People were away for {duration(service.mean_away)} on average before they were free for the next."
    if draft.calibrated_away is not None:
        said += f" The scenario has {duration(draft.mean_away)}, calibrated so that it gives the log's mean wait."
    yield "Time away after a task", said
