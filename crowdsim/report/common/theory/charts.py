"""Error against labels per task: the parts that every chart of the theory is drawn from."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common.colours import ALERT, SERIES, policy_colours
from crowdsim.report.common.figures import target_line, ticks_in
from crowdsim.report.common.names import Nouns
from crowdsim.report.common.wording import number, share, stated_share
from crowdsim.theory.accuracies import Floats
from crowdsim.theory.bounds import BOUNDS, bound_name
from crowdsim.theory.curves import Curves

_SMALLEST = 1e-10  # no axis goes lower; the tables do
_MARKERS = {"uni": "s", "us": "o", "ig": "x", "oldest": "^"}


def draw_exact(ax: Axes, curves: Curves, policy: str, label: str) -> None:
    _line(ax, curves, curves.exact[policy], label, color=policy_colours([policy])[policy], linewidth=2.2)


def draw_bounds(ax: Axes, curves: Curves, keys: Sequence[str]) -> None:
    """Upper bounds are dashed, lower ones dotted."""
    colours = cycle(colour for colour in SERIES if colour != SERIES[2])  # that one is too near to ALERT
    for key in keys:
        if key in curves.bounds:
            side, style = ("upper", "--") if BOUNDS[key].upper else ("lower", ":")
            label = f"{bound_name(key, curves.population)} ({side})"
            colour = ALERT if key == "us_upper_paper" else next(colours)
            _line(ax, curves, curves.bounds[key], label, color=colour, linestyle=style, linewidth=1.3)


def draw_band(ax: Axes, curves: Curves, policy: str, label: str) -> None:
    """The room that the proven bounds leave."""
    lower, upper = map(_shares, curves.proven(policy))
    colour = policy_colours([policy])[policy]
    ax.fill_between(curves.labels, lower, upper, color=colour, alpha=0.13, linewidth=0, label=label)


def draw_points(ax: Axes, points: Sequence[tuple[float, Estimate]], label: str, colour: str, policy: str = "") -> None:
    """Measured values with their intervals. A zero has no place on a logarithmic axis, so only its interval shows."""
    for x, value in points:
        if value.low is not None and value.high is not None:
            ax.plot([x, x], [max(value.low, _SMALLEST / 10), value.high], color=colour, linewidth=1.2, zorder=3)
    marker = _MARKERS.get(policy, "D")
    ax.plot(
        [x for x, _ in points],
        [value.mean or np.nan for _, value in points],
        marker,
        color=colour,
        markeredgecolor=colour if marker == "x" else "white",
        markeredgewidth=1.3 if marker == "x" else 0.5,
        markersize=6.5,
        label=label,
        zorder=4,
    )


def frame(ax: Axes, curves: Curves, nouns: Nouns, lowest: float, target: float | None = None) -> None:
    """Axes from no labels to the curves' end, and from an error of 1 down to just below `lowest` and the target."""
    if target and target > 2 * _SMALLEST:
        lowest = min(lowest, target)
        target_line(ax, target, f"target {stated_share(target)}")
    ax.set(yscale="log", ylim=(min(max(lowest / 2, _SMALLEST), 0.05), 1.05), xlim=(0, curves.labels[-1]))
    ax.set(xlabel=nouns.fill("{Labels} per {task}"), ylabel="Wrong decisions (log scale)")
    ticks_in(ax.xaxis, number)
    ticks_in(ax.yaxis, share)


def _line(ax: Axes, curves: Curves, logs: Floats, label: str, **style: Any) -> None:
    ax.plot(curves.labels, _shares(logs), label=label, **style)


def _shares(logs: Floats) -> Floats:
    """Kept within floating point; what is clipped lies far outside the axes."""
    return np.exp(np.clip(logs, -600, 50))
