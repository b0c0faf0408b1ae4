"""Figures as small, repeatable SVG images.

    with canvas() as ax:
        sns.lineplot(frame, x="labels", y="error", errorbar=None, ax=ax)
        ticks_in(ax.yaxis, share)
        return chart(ax, title="...", alt="...", caption="...")

Every figure has the width of a phone, and a wide screen shows two side by side: make several charts, not panels.
For a plain line or a few dots use `ax.plot` or `dots`, as each call of seaborn takes about 10 ms. A run's page does
without seaborn, which takes a tenth of its time to import.
Avoid whatever seaborn draws at random (bootstrapped error bars, jitter). There is no mathtext, so that a user's `$`
stays a dollar sign: write formulas in Unicode.
"""

from __future__ import annotations

import base64
import io
import math
import re
import textwrap
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from crowdsim.progress import pulse
from crowdsim.report.common import wording
from crowdsim.report.common.colours import GREY, INK, RULE, SERIES

if TYPE_CHECKING:
    from crowdsim.analysis.estimates import Estimate

_WIDTH = 4.6  # inches: 10 pt type is then 11 px on a phone
_LEGEND_LETTERS = 56  # that fit across the figure
# Text is measured in the wide font that matplotlib ships, and drawn by the browser, which has every script.
_BROWSER_FONTS = "-apple-system,'Segoe UI',Roboto,Helvetica,Arial,sans-serif"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "crowdsim",
    "text.parse_math": False,
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "legend.fontsize": 9.5,
    "legend.frameon": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.titlesize": 10,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": f"cycler(color={list(SERIES)})",
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.7,
    "lines.markersize": 5.5,
    **{f"{axis}tick.{key}.size": 0 for axis in "xy" for key in ("major", "minor")},
    **{f"{axis}tick.labelsize": 9.5 for axis in "xy"},
}
_ONE_AT_A_TIME = threading.RLock()  # matplotlib's settings are global, so two threads would spoil each other's style
_UNNAMED = re.compile(r"|_nolegend_|_(child|container|collection)\d+")
_EXACT: dict[wording.Unit, wording.Unit] = {
    wording.share: wording.stated_share,
    wording.duration: wording.stated_duration,
}
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400)
_DAY_STEPS = (2, 4, 7, 14, 28, 50, 100, 200, 500, 1000)


@dataclass(frozen=True)
class Chart:
    """A finished figure. `alt` says what it shows to someone who cannot see it; `caption` says what to look at."""

    title: str
    alt: str
    caption: str
    svg: str

    @property
    def source(self) -> str:
        """As the `src` of an image: SVGs written inline would clash in their ids and styles."""
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()


@contextmanager
def canvas(height: float = 3.0) -> Iterator[Axes]:
    """Axes in the reports' style, `height` inches high. The user's matplotlib settings neither apply nor change."""
    pulse()
    with _ONE_AT_A_TIME, mpl.rc_context(), warnings.catch_warnings():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing|Matplotlib currently does not support")
        figure = Figure(figsize=(_WIDTH, height), dpi=72, layout="constrained")
        FigureCanvasSVG(figure)
        yield figure.add_subplot()


def chart(ax: Axes, *, title: str, alt: str, caption: str) -> Chart:
    """Finish the figure. Call it inside `canvas`."""
    figure = _figure(ax)
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            _replace_mathtext_ticks(axis)
    text = io.StringIO()
    # `savefig` would draw everything twice, once only to lay it out.
    FigureCanvasSVG(figure).print_svg(text, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Chart(title, alt, caption, _compact(text.getvalue()))


def legend(ax: Axes, entries: Mapping[str, str | Artist] | None = None) -> None:
    """A key below the plot, where it hides nothing: names with colours or artists, or else all that has a label."""
    if entries is None:
        drawn: list[Any] = [*ax.lines, *ax.collections, *ax.patches, *ax.containers]
        entries = {name: artist for artist in drawn if not _UNNAMED.fullmatch(name := artist.get_label() or "")}
    if inside := ax.get_legend():
        inside.remove()
    if not entries:
        return
    handles = [Line2D([], [], color=key, linewidth=3) if isinstance(key, str) else key for key in entries.values()]
    names = [wrapped(name, _LEGEND_LETTERS - 12) for name in entries]
    columns = max(1, min(len(names), _LEGEND_LETTERS // (max(map(len, names)) + 4)))
    figure = _figure(ax)
    lines = math.ceil(sum(name.count("\n") + 1 for name in names) / columns)
    figure.set_figheight(figure.get_figheight() + 0.2 * lines)
    key = figure.legend(
        handles,
        [f" {name}" for name in names],  # matplotlib drops a name that starts with an underscore
        loc="outside lower center",
        ncols=columns,
        handlelength=1.8,
        handletextpad=0.5,
        columnspacing=1.0,
    )
    for text, name in zip(key.get_texts(), names, strict=True):
        text.set_text(name)


def ticks_in(axis: Axis, unit: wording.Unit) -> None:
    """Write an axis's ticks as shares, durations (from seconds), money or numbers. Call it after plotting."""
    exact = _EXACT.get(unit, wording.stated)
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: exact(round(value, 12))))
    if axis.get_scale() != "linear":
        return
    low, high = sorted(axis.get_view_interval())
    steps = (*_CLOCK_STEPS, *(86400 * days for days in _DAY_STEPS))
    step = next((step for step in steps if high - low <= 4.5 * step), None)
    if unit is wording.duration and high - low > 2:
        axis.set_major_locator(ticker.MultipleLocator(step or 86400 * math.ceil((high - low) / 4.5 / 86400)))
    else:
        axis.set_major_locator(ticker.MaxNLocator(4 if high >= 10_000 else 5, steps=[1, 2, 5, 10]))


def target_line(ax: Axes, value: float, label: str = "target", *, upright: bool = False) -> None:
    """A dashed line at a limit, named at its end."""
    if upright:
        ax.axvline(value, color=INK, linestyle="--", linewidth=1)
        place, offset = ((value, 1.0), ("data", "axes fraction")), (0, 3)
    else:
        ax.axhline(value, color=INK, linestyle="--", linewidth=1)
        place, offset = ((1.0, value), ("axes fraction", "data")), (0, 2)
    ax.annotate(
        label,
        place[0],
        offset,
        xycoords=place[1],
        textcoords="offset points",
        ha="center" if upright else "right",
        va="bottom",
        fontsize=9,
    )


def dots(ax: Axes, x: ArrayLike, y: ArrayLike, colour: str | list[str], area: float, **style: Any) -> None:
    """Draw dots with white rims, as `sns.scatterplot` does, without the time that it takes over a table and ticks."""
    ax.scatter(x, y, area, colour, edgecolors="white", linewidths=0.08 * math.sqrt(area), zorder=3, **style)


def interval_rows(ax: Axes, rows: Sequence[tuple[str, Estimate | None, str]]) -> None:
    """A row for each (name, estimate, colour): a dot at the mean, on a line that spans the interval."""
    for row, (_, value, colour) in enumerate(rows):
        if value is None:
            continue
        if value.low is not None and value.high is not None:
            ax.plot([value.low, value.high], [row, row], color=colour, linewidth=2.2, solid_capstyle="butt")
        dots(ax, [value.mean], [row], colour, 55)
    name_rows(ax, [name for name, _, _ in rows])


def name_rows(ax: Axes, names: Sequence[str]) -> None:
    """Name the rows at y = 0, 1, 2... from the top down."""
    ax.set_yticks(range(len(names)), [wrapped(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)
    ax.set_ylabel("")
    ax.grid(visible=False, axis="y")
    ax.grid(visible=True, axis="x")


def rows_height(rows: int) -> float:
    """The height of a canvas for so many named rows."""
    return 0.9 + 0.45 * max(rows, 2)


def wrapped(name: str, width: int = 22) -> str:
    """A name on up to three lines, so that a long one cannot squeeze the plot away."""
    return "\n".join(textwrap.wrap(name, width, max_lines=3, placeholder="\N{HORIZONTAL ELLIPSIS}"))


def _figure(ax: Axes) -> Figure:
    assert isinstance(ax.figure, Figure)
    return ax.figure


def _replace_mathtext_ticks(axis: Axis) -> None:
    """matplotlib writes the ticks of a logarithmic axis in mathtext, which is switched off."""
    if isinstance(axis.get_major_formatter(), ticker.LogFormatter):
        axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: _log_tick(value)))
    if isinstance(axis.get_minor_formatter(), ticker.LogFormatter):
        axis.set_minor_locator(ticker.NullLocator())
        low, high = sorted(axis.get_view_interval())
        if low > 0 and high < 100 * low and isinstance(axis.get_major_locator(), ticker.LogLocator):
            axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))


def _log_tick(value: float) -> str:
    if value <= 0 or 1e-3 <= round(value, 12) < 1e6:
        return wording.stated(value)
    digit, _, exponent = f"{value:.0e}".partition("e")
    return ("" if digit == "1" else digit + "\N{MULTIPLICATION SIGN}") + wording.power_of_ten(int(exponent))


def _compact(svg: str) -> str:
    svg = svg[svg.index("<svg") :]
    # Only markup is edited: the user's text, between the tags, has its angle brackets escaped.
    svg = re.sub(r"<[^>]+>", lambda tag: _compact_tag(tag[0]), svg)
    return wording.printable(re.sub(r">\s+<", "><", svg))


def _compact_tag(tag: str) -> str:
    tag = re.sub(r"\s+", " ", tag).replace("'DejaVu Sans'", _BROWSER_FONTS)
    return re.sub(r' (?:d|x|y)="[^"]*"', lambda place: re.sub(r"(\.\d\d)\d+", r"\1", place[0]), tag)
