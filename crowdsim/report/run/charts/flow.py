"""The flow of tasks through the steps, drawn from the top down."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from crowdsim.report.common.colours import GREY, INK, SERIES
from crowdsim.report.common.description import under
from crowdsim.report.common.figures import Chart, canvas, chart, legend, name_rows, rows_height, ticks_in
from crowdsim.report.common.wording import capital, share
from crowdsim.studies.run import RunStudy

_WAITING = "#b9dcf2"
_HALF = 0.2  # of a step's bar, in rows


class _Way(NamedTuple):
    """The tasks that go through the same steps, as a strip of the drawing."""

    rows: list[int]
    left: float
    width: float


def flow(study: RunStudy, policy: str) -> Chart | None:
    """Draw each way through the steps as a strip that is as wide as its share, and ends at its last step."""
    sample, tasks = study.samples[policy], study.scenario.nouns.tasks
    names, ways = list(sample.steps), sum((Counter(run.ways) for run in sample.runs), Counter())
    if not ways.total():
        return None
    reached = [share(step.mean("reached")) for step in sample.steps.values()]
    said = "; ".join(f"{name}: {text}" for name, text in zip(names, reached, strict=True))
    with canvas(rows_height(len(names) + 1)) as ax:
        for way in _side_by_side(names, ways):
            _draw(ax, way)
        for row, text in enumerate(["100%", *reached]):
            ax.text(1.02, row, text, va="center", color=INK, fontsize=9.5)
        name_rows(ax, ["Arrive", *names])
        ax.set(xlim=(0, 1.17), xlabel=f"Share of {tasks}")
        ticks_in(ax.xaxis, share)
        ax.set_xticks(np.linspace(0, 1, 5))
        legend(ax, {"in this step": Patch(color=SERIES[0]), "on the way to a later one": Patch(color=_WAITING)})
        return chart(
            ax,
            title=f"The flow of {tasks} through the steps",
            alt=f"{capital(tasks)} that reach each step. {said}.",
            caption=f"This shows all runs{under(study.scenario, policy)}. Read from the top down: a strip ends at the "
            f"last step that its {tasks} go through.",
        )


def _side_by_side(names: list[str], ways: Counter[tuple[str, ...]]) -> list[_Way]:
    """Put those that take the earlier steps on the left, so that each step's tasks lie together as far as they can."""
    strips, left = [], 0.0
    for way in sorted(ways, key=lambda way: [name not in way for name in names]):
        strips.append(_Way([1 + names.index(name) for name in way], left, ways[way] / ways.total()))
        left += strips[-1].width
    return strips


def _draw(ax: Axes, way: _Way) -> None:
    ax.bar(way.left, max(way.rows, default=0), way.width, 0, align="edge", color=_WAITING, linewidth=0)
    rows = np.array([0, *way.rows])
    colours = [GREY] + [SERIES[0]] * len(way.rows)
    ax.bar(way.left, 2 * _HALF, way.width, rows - _HALF, align="edge", color=colours, edgecolor=colours, linewidth=0.4)
