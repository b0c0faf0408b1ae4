"""A sweep's figures: each measure against one key or two, and cost against error."""

import math
from itertools import product

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from crowdsim.report.common.advice.outcomes import Figure, figure
from crowdsim.report.common.colours import GREY, HEAT, INK, policy_colours
from crowdsim.report.common.figures import Chart, canvas, chart, legend, target_line, ticks_in, wrapped
from crowdsim.report.common.names import policy_title
from crowdsim.report.common.settings import setting_title, setting_value, settings_text
from crowdsim.report.sweep import words
from crowdsim.scenario.values.ranges import magnitude
from crowdsim.studies.outcome import Outcome
from crowdsim.studies.sweep_results import SweepStudy

_MOST_WRITTEN = 6  # columns of a heat map whose cells have room for their figures
_MOST_DOTS = 3000
_BOUNDARY = "#1aa7c9"  # stands out on every shade of the heat map


class Section:
    """The grid along its first two keys that have several values. Any others stay as at the featured point."""

    def __init__(self, study: SweepStudy) -> None:
        self.study = study
        self.keys = [key for key, values in study.variations.items() if len(values) > 1][:2]
        featured = study.featured.point
        self.held = {key: value for key, value in study.points[featured].settings.items() if key not in self.keys}
        self.outcomes: dict[str, dict[tuple[int, ...], Outcome]] = {}
        for row in study.rows:
            places = dict(zip(study.variations, study.places(row.point), strict=True))
            if all(study.points[row.point].settings[key] == value for key, value in self.held.items()):
                self.outcomes.setdefault(row.policy, {})[tuple(places[key] for key in self.keys)] = row.outcome

    @property
    def note(self) -> str:
        held = f"These figures hold {settings_text(self.study.scenario, self.held)}." if self.held else ""
        still = [f"{one.name} ({text})" for one in words.figures(self.study) if (text := self._constant(one))]
        unmoved = f"These are not drawn, because they never change: {', '.join(still)}." if still else ""
        return " ".join(filter(None, (held, unmoved)))

    def lines(self) -> list[Chart]:
        return [self._lines(one) for one in self._moving(True)] if len(self.keys) == 1 else []

    def maps(self, policy: str, all_of_them: bool = False) -> list[Chart]:
        return [self._map(one, policy) for one in self._moving(all_of_them)]

    def _moving(self, all_of_them: bool) -> list[Figure]:
        return [one for one in words.figures(self.study, all_of_them) if not self._constant(one)]

    def _constant(self, shown: Figure) -> str | None:
        """Its one value, if it has only one. A target is drawn even so."""
        cells = [shown.cell(one) for outcomes in self.outcomes.values() for one in outcomes.values()]
        return cells[0].text if all(cell.text == cells[0].text and not cell.verdict for cell in cells) else None

    def _lines(self, shown: Figure) -> Chart:
        (key,), colours = self.keys, policy_colours(self.study.policies)
        places = _positions(self.study.variations[key])
        with canvas() as ax:
            limits: dict[float, float] = {}
            for policy, outcomes in self.outcomes.items():
                found = sorted(((places[at], one.figures.get(shown.key)) for (at,), one in outcomes.items()), key=_x)
                x, ends = [at for at, _ in found], [(e.mean, e.low, e.high) if e else (None,) * 3 for _, e in found]
                means, lows, highs = np.array(ends, float).T
                ax.plot(x, means, marker="o" if len(x) <= 30 else "", color=colours[policy], label=policy_title(policy))
                ax.fill_between(x, lows, highs, color=colours[policy], alpha=0.15, linewidth=0)
                judged = {at: one.judgements.get(shown.key) for (at,), one in outcomes.items()}
                limits |= {places[at]: one.target.limit for at, one in judged.items() if one}
            if len(set(limits.values())) == 1:
                target_line(ax, next(iter(limits.values())))
            elif limits:
                ax.plot(*zip(*sorted(limits.items()), strict=True), "--", color=INK, linewidth=1, label="target")
            self._name_axis(ax.xaxis, key, places)
            ticks_in(ax.yaxis, shown.unit)
            legend(ax)
            alt = f"{shown.name} against {setting_title(self.study.scenario, key)}, with a line for each policy."
            caption = "Bands are 95% intervals." + (" The dashed line is the target." if limits else "")
            return chart(ax, title=shown.name, alt=alt, caption=caption)

    def _map(self, shown: Figure, policy: str) -> Chart:
        columns, rows = (len(self.study.variations[key]) for key in self.keys)
        means, met = np.full((rows, columns), np.nan), np.zeros((rows, columns), bool)
        written = np.full((rows, columns), "", object)
        for (column, row), outcome in self.outcomes[policy].items():
            cell = shown.cell(outcome)
            means[row, column], met[row, column] = outcome.mean(shown.key), (cell.verdict or outcome.verdict) == "met"
            written[row, column] = cell.text + (" ?" if cell.verdict == "unclear" else "")
        everywhere = (one.mean(shown.key) for outcomes in self.outcomes.values() for one in outcomes.values())
        known = [mean for mean in everywhere if not math.isnan(mean)] or [0.0]
        targets = [
            one.judgements[shown.key].target for one in self.outcomes[policy].values() if shown.key in one.judgements
        ]
        has_room = (
            columns <= _MOST_WRITTEN and rows <= 2 * _MOST_WRITTEN and max(map(len, written.flat)) * columns <= 48
        )
        with canvas(min(4.2, 1.3 + 0.35 * rows) if has_room else 3.2) as ax:
            sns.heatmap(
                means,
                vmin=min(known),
                vmax=max(known),
                cmap=sns.color_palette(HEAT, as_cmap=True).reversed() if targets and targets[0].at_least else HEAT,
                annot=written if has_room else None,
                fmt="",
                annot_kws={"fontsize": 8.5},
                cbar=not has_room,
                xticklabels=False,
                yticklabels=False,
                rasterized=means.size > 400,
                ax=ax,
            )
            if bar := ax.collections[0].colorbar:
                ticks_in(bar.ax.yaxis, shown.unit)
            _outline(ax, met)
            ax.invert_yaxis()
            ax.grid(visible=False)
            for axis, key in zip((ax.xaxis, ax.yaxis), self.keys, strict=True):
                self._name_axis(axis, key, [place + 0.5 for place in range(len(self.study.variations[key]))])
            which = "this target" if targets else "every target"
            caption = f"A darker cell is {'worse' if targets else 'higher'}. " + (
                f"The blue outline holds the points that meet {which}." if met.any() else ""
            )
            if not met.any() and any(one.judgements for one in self.outcomes[policy].values()):
                caption += f"No point clearly meets {which}."
            if has_room and any("?" in text for text in written.flat):
                caption += " ? marks an unclear verdict."
            names = " and ".join(setting_title(self.study.scenario, key) for key in self.keys)
            return chart(
                ax, title=shown.name, alt=f"{shown.name} by {names}, under {policy_title(policy)}.", caption=caption
            )

    def _name_axis(self, axis: Axis, key: str, places: list[float]) -> None:
        """As many of the key's own values as fit side by side."""
        names = [wrapped(setting_value(key, value), 12) for value in self.study.variations[key]]
        widest = max(len(line) for name in names for line in name.split("\n"))
        room = (max(places) - min(places)) * ((widest + 1.5) / 46 if axis.axis_name == "x" else 1 / 13)  # type: ignore[attr-defined]
        ticks: dict[float, str] = {}
        for place, name in sorted(zip(places, names, strict=True)):
            if not ticks or place - next(reversed(ticks)) >= room:
                ticks[place] = name
        axis.set_ticks(list(ticks), list(ticks.values()))
        axis.set_label_text(wrapped(setting_title(self.study.scenario, key), 26 if axis.axis_name == "y" else 50))  # type: ignore[attr-defined]


def cost_against_error(study: SweepStudy) -> Chart | None:
    if not study.efficient:
        return None
    cost, error = (figure(study.scenario, key) for key in (study.spending, "error"))
    colours, rows = policy_colours(study.policies), [row for row in study.rows if not row.outcome.overloaded]
    with canvas(3.4) as ax:
        for (policy, colour), filled in product(colours.items(), (False, True)):
            own = [r.outcome for r in rows if r.policy == policy and (r.outcome.verdict in ("met", None)) == filled]
            x, y = ([one.mean(key) for one in own] for key in (cost.key, "error"))
            face = colour if filled else "none"
            ax.scatter(x, y, s=24, facecolors=face, edgecolors=colour, zorder=3, rasterized=len(rows) > _MOST_DOTS)
        x, y = ([row.outcome.mean(key) for row in study.efficient] for key in (cost.key, "error"))
        (front,) = ax.plot(
            x, y, "o-", color=INK, linewidth=0.8, markersize=10, fillstyle="none", drawstyle="steps-post"
        )
        limits = {row.outcome.judgements["error"].target.limit for row in rows if "error" in row.outcome.judgements}
        if len(limits) == 1:
            target_line(ax, limits.pop())
        ax.set(xlabel=cost.name, ylabel=error.name)
        ticks_in(ax.xaxis, cost.unit)
        ticks_in(ax.yaxis, error.unit)
        keys = {policy_title(policy): _dot(colour, colour) for policy, colour in colours.items()} | {"Efficient": front}
        if any(row.outcome.verdict not in ("met", None) for row in rows):
            keys["Hollow: a target not met"] = _dot("none", GREY)
        legend(ax, keys)
        left_out = " Overloaded points are left out." if len(rows) < len(study.rows) else ""
        return chart(
            ax,
            title=f"{error.name} against {cost.name.lower()}",
            alt="A dot for each point and policy, with the efficient ones ringed and joined.",
            caption="Down and to the left is better. A ringed point is efficient: no other is both cheaper and less "
            f"often wrong, going by the means. It may still be late.{left_out}",
        )


def _x(pair: tuple[float, object]) -> float:
    return pair[0]


def _dot(face: str, edge: str) -> Line2D:
    return Line2D([], [], marker="o", linestyle="", markerfacecolor=face, markeredgecolor=edge)


def _positions(values: list[object]) -> list[float]:
    """To scale where the values have sizes, and else evenly."""
    sizes = [size for value in values if (size := magnitude(value)) is not None]
    return sizes if len(sizes) == len(values) else list(map(float, range(len(values))))


def _outline(ax: Axes, inside: np.ndarray) -> None:
    padded, edges = np.pad(inside, 1), []
    for row, column in np.argwhere(padded[1:, 1:] != padded[1:, :-1]):
        edges.append([(column, row), (column, row + 1)])
    for row, column in np.argwhere(padded[1:, 1:] != padded[:-1, 1:]):
        edges.append([(column, row), (column + 1, row)])
    ax.add_collection(
        LineCollection(edges, colors=_BOUNDARY, linewidths=2.5, capstyle="round", clip_on=False), autolim=False
    )
