"""The map of a run: its streets, its bases, and each site coloured by how long it waits."""

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crowdsim.report.common.colours import ALERT, GREY, HEAT, INK, SERIES
from crowdsim.report.common.description import under
from crowdsim.report.common.figures import Chart, canvas, chart, legend, ticks_in, wrapped
from crowdsim.report.common.names import measure_name
from crowdsim.report.common.wording import duration, stated
from crowdsim.scenario.maps.network import network_of
from crowdsim.scenario.model import Scenario
from crowdsim.studies.findings.by_site import SiteFigures, neglected_sites

_STREET = "#c3cad2"
_MOST_NAMED = 12
_FEW_SITES = 40  # so few are all named, where there is room


def site_map(scenario: Scenario, policy: str, sites: list[SiteFigures]) -> Chart:
    """Colour by the time between visits, or by the wait where no site has checks."""
    assert scenario.map
    network = network_of(scenario.map)
    points = network.sites
    x, y = points.T
    measure = "between_visits_mean" if scenario.check_intervals else "wait_mean"
    title = measure_name(measure, scenario.nouns)
    values = np.array([getattr(site, measure) for site in sites])
    weights = np.array([site.weight for site in scenario.map.sites.values()])
    areas = np.clip(2400 / len(sites), 10, 70) * np.clip(weights / np.median(weights[weights > 0]), 0.5, 3)
    numbers = {site.name: number for number, site in enumerate(sites)}
    neglected = [numbers[site.name] for site in neglected_sites(sites)]
    bases = list(dict.fromkeys(scenario.map.number_of(group.base) for group in scenario.predictors.values()))
    corner, size = network.frame
    with canvas(0.9 + 4.4 * size[1] / size[0]) as ax:
        _frame(ax, corner, size)
        ax.plot(*_as_one_line(network.street_lines).T, color=_STREET, linewidth=0.5 if len(sites) > _FEW_SITES else 1.2)
        key: dict[str, str | Artist] = {"Base": _marker("s", SERIES[0])}
        ax.scatter(x[bases], y[bases], 110, "none", marker="s", edgecolors=SERIES[0], linewidths=1.4, zorder=2.5)
        if (known := np.isfinite(values)).any():
            _colour(ax, points[known], areas[known], values[known], title)
        if (unvisited := ~known & (weights > 0)).any():
            ax.scatter(x[unvisited], y[unvisited], 30, INK, marker="x", zorder=3)
            key["Too few visits to tell"] = _marker("x", INK)
        if neglected:
            ax.scatter(x[neglected], y[neglected], 2.6 * areas[neglected], "none", edgecolors=ALERT, zorder=4)
            key["Neglected"] = _marker("o", ALERT)
        others = np.argsort(-weights, kind="stable").tolist() if len(sites) <= _FEW_SITES else []
        _name(ax, points, sites, [*neglected[:_MOST_NAMED], *bases, *others])
        legend(ax, key)
        caption = f"This shows all runs{under(scenario, policy)}. North is up."
        if np.ptp(weights[weights > 0]):
            caption += " A larger dot has a higher weight."
        alt = f"A map of the sites, each coloured by its {title.lower()}. The table of sites has the same figures."
        return chart(ax, title="The sites", alt=alt, caption=caption)


def _frame(ax: Axes, corner: np.ndarray, size: np.ndarray) -> None:
    """Show the land around the sites, with a scale bar below them."""
    ax.set(xlim=(corner[0], corner[0] + size[0]), ylim=(corner[1], corner[1] + size[1]), aspect="equal")
    ax.set_axis_off()
    metres = ticker.MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, 0.75 * size[0])[1]
    left, level = corner + 0.01 * size[0]
    ax.plot([left, left + metres], [level, level], color=GREY, linewidth=2, solid_capstyle="butt")
    length = f"{stated(metres / 1000)} km" if metres >= 1000 else f"{stated(metres)} m"
    ax.annotate(length, (left, level), (0, 3), textcoords="offset points", fontsize=8, color=GREY)


def _as_one_line(lines: list[np.ndarray]) -> np.ndarray:
    """Join them with gaps, as thousands of separate lines would swell the page."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for line in lines for part in (line, gap))])


def _colour(ax: Axes, points: np.ndarray, areas: np.ndarray, values: np.ndarray, title: str) -> None:
    x, y = points.T
    most = 1.15 * max(values.max(), 1)
    dots = ax.scatter(x, y, areas, values, cmap=HEAT, vmin=0, vmax=most, edgecolors=GREY, linewidths=0.4)
    dots.set_zorder(3)
    scale = ax.figure.colorbar(dots, ax=ax, label=title, location="top", shrink=0.7, aspect=30, pad=0.0)
    scale.outline.set(visible=False)
    ticks_in(scale.ax.xaxis, duration)


def _name(ax: Axes, points: np.ndarray, sites: list[SiteFigures], wanted: list[int]) -> None:
    """Name each site above or below its dot, in order of importance, unless a dot or an earlier name is in the way."""
    to_type = 310 / np.ptp(ax.get_xlim())  # points of type for each metre, roughly
    taken = [(x, y, 3.0) for x, y in points * to_type] if len(sites) <= _FEW_SITES else []
    for number in dict.fromkeys(wanted):
        name = wrapped(sites[number].name, 20).partition("\n")[0]
        (x, y), half = points[number] * to_type, 2.2 * len(name)
        for rise in (10, -11):
            if all(abs(x - at) > half + other or abs(y + rise - level) > 8 for at, level, other in taken):
                taken.append((x, y + rise, half))
                ax.annotate(
                    name,
                    points[number],
                    (0, rise),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    fontsize=8,
                    color=ALERT if sites[number].neglected else INK,
                    bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
                    zorder=5,
                ).set_in_layout(False)
                break


def _marker(shape: str, colour: str) -> Line2D:
    return Line2D([], [], marker=shape, linestyle="", color=colour, markerfacecolor="none", markersize=8)
