"""Figures of the week, with all runs pooled by the hour."""

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from crowdsim.report.common.colours import ALERT, HEAT, RULE, SERIES
from crowdsim.report.common.description import under
from crowdsim.report.common.figures import Chart, canvas, chart, legend, ticks_in, wrapped
from crowdsim.report.common.names import SHORT_DAYS
from crowdsim.report.common.runs.needed import people_needed
from crowdsim.report.common.runs.shifts import team_name
from crowdsim.report.common.wording import share, stated
from crowdsim.scenario.model import Scenario, Shift, Team
from crowdsim.scenario.values.units import DAY, HOUR
from crowdsim.studies.findings.by_hour import Week
from crowdsim.week import DAY_NAMES

_HOURS = np.arange(169)
_PRESENT = "#b9dcf2"
_MOST_SHIFTS = 12  # that get a line of their own below the plot
_LEAST_DARK = 0.1  # a share late that is below this is never drawn in the darkest colour


def demand_and_capacity(scenario: Scenario, policy: str, week: Week, with_shifts: bool = True) -> Chart | None:
    """Draw the people needed against those present, with the shifts below. Rounds come at once, so show who is busy."""
    needed, name, is_stream, doubts = people_needed(scenario, week)
    if not np.nansum(needed):
        return None
    top = 1.08 * max(np.nanmax(needed), np.nanmax(week.present))
    shifts = [(team, team.shift) for team in scenario.teams if team.shift and with_shifts][:_MOST_SHIFTS]
    with canvas(2.6 + 0.18 * len(shifts)) as ax:
        ax.fill_between(_HOURS, _closed(week.present), step="post", color=_PRESENT, linewidth=0)
        ax.plot(_HOURS, _closed(needed), drawstyle="steps-post", color=ALERT, linewidth=1.1)
        _draw_shifts(ax, scenario, shifts, top)
        ax.set_xticks(range(0, 169, 24), [""] * 8)
        ax.set_xticks(range(12, 168, 24), SHORT_DAYS, minor=True)
        ax.tick_params(axis="x", which="minor", length=0)
        ax.grid(visible=True, axis="x")
        ax.set_xlim(0, 168)
        ax.set_ylabel("People", loc="top")
        legend(ax, {"Present": Patch(color=_PRESENT), name: Line2D([], [], color=ALERT)})
        caption = f"This shows all runs{under(scenario, policy)}."
        if is_stream:
            caption += " Where the line is above the shading, more work arrives than can be done, and a queue builds."
        caption += "".join(f" {doubt}" for doubt in doubts)
        return chart(
            ax,
            title="Demand against capacity",
            alt=f"The people present in each hour of the week, and those {name.lower()}.",
            caption=caption + (" The bars below are the shifts, each with its number of posts." if shifts else ""),
        )


def _closed(values: np.ndarray) -> np.ndarray:
    """Repeat the last hour's value, to give its step an end."""
    return np.append(values, values[-1])


def _draw_shifts(ax: Axes, scenario: Scenario, shifts: list[tuple[Team, Shift]], top: float) -> None:
    """Draw a line of bars for each shift below the axis, and name it among the ticks."""
    marks = ticker.MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(0, top)
    ticks = {float(at): stated(at) for at in marks if at <= top}
    share_names = len({team.shift_name for team, _ in shifts}) < len(shifts)
    step = 0.09 * top
    for row, (team, shift) in enumerate(shifts, 1):
        starts = [(day * DAY + shift.start) / HOUR - earlier for day in shift.days for earlier in (0, 168)]
        middle = -step * (row + 0.2)
        bars = [(start, shift.length / HOUR) for start in starts]
        ax.broken_barh(bars, (middle - 0.3 * step, 0.6 * step), color=SERIES[0] if shift.staff else RULE, linewidth=0)
        name = team_name(scenario, team) if share_names else str(team.shift_name)
        ticks[middle] = f"{wrapped(name, 18).splitlines()[0]}: {shift.staff}"
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.set_ylim(-step * (len(shifts) + 0.8) if shifts else 0, top)


def lateness_map(scenario: Scenario, policy: str, week: Week) -> Chart | None:
    """Map the share that is late by the first time target, if any task is."""
    if not week.on_time:
        return None
    measure, on_time = next(iter(week.on_time.items()))
    late = (1 - on_time).reshape(7, 24)
    if np.isfinite(late).sum() < 2 or not np.nanmax(late):
        return None
    day, hour = divmod(int(np.nanargmax(late)), 24)
    worst = f"The worst hour is {DAY_NAMES[day]} {hour:02}:00, with {share(late[day, hour])} late."
    with canvas(2.7) as ax:
        darkest = max(_LEAST_DARK, np.nanmax(late))
        cells = ax.pcolormesh(late, vmin=0, vmax=darkest, cmap=HEAT)
        scale = ax.figure.colorbar(cells, label="Share late")
        scale.outline.set(visible=False)
        ax.set_yticks(np.arange(7) + 0.5, SHORT_DAYS)
        ax.set_ylim(7, 0)
        ax.spines["bottom"].set_visible(False)
        ax.set_xticks(range(0, 25, 6), [f"{hour:02}:00" for hour in range(0, 25, 6)], rotation=0)
        ax.set(xlabel="Hour of arrival", facecolor=RULE)
        ax.grid(visible=False)
        ticks_in(scale.ax.yaxis, share)
        if np.isnan(late).any():
            legend(ax, {"none arrived": Patch(color=RULE)})
        return chart(
            ax,
            title=f"When {scenario.nouns.tasks} are {'late' if measure == 'on_time' else 'started late'}",
            alt=f"A map of the share late, by weekday and hour of arrival. {worst}",
            caption=f"This shows all runs{under(scenario, policy)}. {worst}",
        )
