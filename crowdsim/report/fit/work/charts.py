"""The charts on a work log."""

import numpy as np

from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.waits import Figures
from crowdsim.report.common.colours import GREY, INK, SERIES
from crowdsim.report.common.figures import Chart, canvas, chart, dots, legend, ticks_in
from crowdsim.report.common.names import SHORT_DAYS
from crowdsim.report.common.wording import capital, duration, share
from crowdsim.report.fit.work import tables
from crowdsim.report.fit.work.figures import figure_name, unit_of


def charts_by_hour(fitted: FittedWork) -> list[Chart]:
    """Draw each figure by hour of arrival, real and forecast."""
    if len(fitted.comparison.by_hour) < 2:
        return []
    return [_by_hour(fitted, check.measure) for check in tables.shown(fitted, fitted.comparison.overall)]


def _by_hour(fitted: FittedWork, measure: str) -> Chart:
    parts, name = fitted.comparison.by_hour, figure_name(measure, fitted.draft.within)
    rivals = fitted.backtest.rivals_by_hour if fitted.backtest else {}
    middles = np.arange(24) + 0.5

    def curve(by_hour: dict[int, Figures]) -> np.ndarray:
        values = np.array([getattr(by_hour[hour], measure) if hour in by_hour else np.nan for hour in range(24)])
        return np.where(np.isfinite(values), values, np.nan)

    with canvas(2.7) as ax:
        dots(ax, middles, curve({hour: part.real for hour, part in parts.items()}), INK, 30, label="Real")
        ours = curve({hour: part.forecast for hour, part in parts.items()})
        ax.plot(middles, ours, color=SERIES[0], linewidth=2.2, label="This scenario")
        for place, (label, colour, dashes) in enumerate(
            zip(tables.RIVALS, (SERIES[2], GREY), ("--", ":"), strict=True)
        ):
            values = curve({hour: both[place] for hour, both in rivals.items()})
            if not np.isnan(values).all():
                ax.plot(middles, values, color=colour, linestyle=dashes, linewidth=1.3, label=label)
        ax.set(xlabel="Hour of arrival", xticks=range(0, 25, 3), xlim=(min(parts), max(parts) + 1), ylim=(0, None))
        ticks_in(ax.yaxis, share if unit_of(measure) is share else duration)
        legend(ax)
        alt = f"The {name} in each hour of the day, real and forecast."
        return chart(ax, title=capital(name), alt=alt, caption="The solid line should pass near the dots.")


def presence_chart(fitted: FittedWork) -> Chart:
    """Draw the people who were at work through the week, and the posts of the scenario's shifts."""
    service = fitted.draft.service
    days = np.linspace(0, 7, service.present.size + 1)
    with canvas(2.7) as ax:
        ax.stairs(service.present.ravel(), days, fill=True, color=SERIES[1], alpha=0.6)
        ax.stairs(service.posts.ravel(), days, color=SERIES[0], linewidth=1.1)
        ax.set_xticks(np.arange(7) + 0.5, SHORT_DAYS)
        ax.set(ylabel="People", xlim=(0, 7))
        ax.grid(visible=False, axis="x")
        legend(ax, {"At work, on average": SERIES[1], "Posts in the shifts": SERIES[0]})
        return chart(
            ax,
            title="Who was there",
            alt="The people at work in each half hour of the week, and the posts of the scenario's shifts.",
            caption="The shifts follow the people who were at work. They need not be those of your written rota.",
        )
