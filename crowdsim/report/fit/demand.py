"""The answer and the page of a fit to a file of demand alone."""

from pathlib import Path

import numpy as np

from crowdsim.fitting.drafting.demand_only import ONLY_DEMAND
from crowdsim.report.common.answer import Answer, KeyFigure
from crowdsim.report.common.wording import number
from crowdsim.tables import a_few
from crowdsim.tables.arrivals import Demand
from crowdsim.week import DAY_NAMES


def demand_answer(demand: Demand) -> Answer:
    """Say how much arrives and when, and that nothing else is known."""
    weekly, (day, hour) = demand.weekly, divmod(int(np.argmax(demand.rates)), 24)
    a_day, peak = number(24 * weekly.per_hour), number(max(demand.rates))
    busiest = f"from {hour:02}:00" + (f" on {DAY_NAMES[day]}" if weekly.by_day or weekly.by_week else "")
    has_hours = bool(weekly.by_hour or weekly.by_week)
    source = f"It was read from the columns {a_few(demand.columns, 4)} of {Path(demand.file).name}."
    return Answer(
        headline=f"About {a_day} tasks arrive a day"
        + (f", and {peak} in the busiest hour, {busiest}." if has_hours else "."),
        tone="unclear",
        sentences=[f"{ONLY_DEMAND} A work log, given with --work, would measure those too.", source, *demand.warnings],
        key_figures=[KeyFigure("Tasks a day", a_day, "on average over the whole week")],
    )


def demand_page(demand: Demand, scenario_text: str, command: str | None) -> str:
    """Return the page as HTML."""
    from crowdsim.report.common.rendering import render
    from crowdsim.report.fit.charts import hours_chart

    return render(
        "fit/demand.html.jinja",
        title=Path(demand.file).name,
        command=command,
        answer=demand_answer(demand),
        chart=hours_chart(demand.weekly.by_hour, "When tasks arrive", "Tasks arriving"),
        scenario_text=scenario_text,
    )
