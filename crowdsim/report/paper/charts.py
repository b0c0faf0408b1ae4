"""The charts of `crowdsim paper`."""

from collections.abc import Sequence
from dataclasses import replace

import seaborn as sns
from matplotlib.axes import Axes

from crowdsim.report.common.colours import GREY, policy_colours, series_colours
from crowdsim.report.common.figures import (
    Chart,
    canvas,
    chart,
    interval_rows,
    legend,
    rows_height,
    target_line,
    ticks_in,
)
from crowdsim.report.common.names import NOUNS, policy_code
from crowdsim.report.common.theory.charts import draw_bounds, draw_exact, draw_points, frame
from crowdsim.report.common.wording import capital, number, share
from crowdsim.studies.paper.ratios import HALF_WIDTH, PANELS, RATIO_LABELS
from crowdsim.studies.paper.setups import (
    FEW_TASKS,
    MANY_TASKS,
    SMALLEST_ERROR,
    TRIALS,
    USUAL_LABELS,
    crowd_curves,
    exact_error,
)
from crowdsim.studies.paper.study import FigurePoint, PaperStudy

_NOUNS = replace(NOUNS["crowd"], task="task")
_COLOURS = policy_colours(["uni", "us", "ig"])
_OVER_LIMIT = "Error over the exact limit"
_ESTIMATED = ("thm8_upper", "thm3_lower", "us_upper_paper", "us_upper_corrected", "us_lower_paper")
# Each panel's title, bounds, and most labels per task.
_AGAINST_LABELS = {
    "1a": ("Fixed quota", ("eq5_upper", "eq6_upper", "thm1_upper", "thm3_lower", "eq7_lower"), 100),
    "1b": ("Adaptive policies", ("us_upper_paper", "us_upper_corrected", "us_lower_paper", "any_policy_lower"), 35),
    "4a": (f"{TRIALS['4a']} gold trials", _ESTIMATED, 100),
    "4b": (f"{TRIALS['4b']} gold trials", _ESTIMATED, 100),
}
_FIGURE_2 = {
    "2a": ("Labels per worker", f"{FEW_TASKS} tasks. A worker who has labelled them all leaves US no choice."),
    "2b": ("Number of tasks", "One label per worker. A single task leaves US no choice."),
}


def paper_charts(study: PaperStudy) -> dict[str, Chart]:
    return {
        **{panel: _against_labels(study, panel) for panel in _AGAINST_LABELS},
        **{panel: _figure_2(study, panel) for panel in _FIGURE_2},
        **{panel: _ratio(study, panel) for panel in PANELS},
        "collisions": _collisions(study),
        "collision_rate": _collision_rate(study),
        "at_once": _at_once(study),
        "arrivals": _arrivals(study),
    }


def _against_labels(study: PaperStudy, panel: str) -> Chart:
    (title, bounds, most), curves = _AGAINST_LABELS[panel], crowd_curves(TRIALS[panel])
    by_policy = _by_series(study, panel)
    with canvas(3.4) as ax:
        for policy, points in by_policy.items():
            if policy != "ig":
                draw_exact(ax, curves, policy, f"Exact, {policy_code(policy)}")
            measured = [(point.x or 0, point.error) for point in points]
            draw_points(ax, measured, f"Simulated, {policy_code(policy)}", _COLOURS[policy], policy)
        draw_bounds(ax, curves, bounds)
        frame(ax, curves, _NOUNS, SMALLEST_ERROR / 5)
        ax.set_xlim(0, most * 1.02)
        legend(ax)
        whose = " Theorems 8 and 3 bound UNI, and Theorem 11 bounds US." if TRIALS[panel] else ""
        limit = f" US is simulated on {MANY_TASKS:,} tasks, and its exact curve is for endlessly many."
        return chart(
            ax,
            title=_title(panel, title),
            alt="Simulated and exact error against labels per task, with the bounds, on a logarithmic scale.",
            caption="Upper bounds are dashed and lower ones dotted." + whose + (limit if "us" in by_policy else ""),
        )


def _figure_2(study: PaperStudy, panel: str) -> Chart:
    name, caption = _FIGURE_2[panel]
    with canvas() as ax:
        for policy, label in (("uni", "Exact, UNI"), ("us", "Exact limit, US")):
            ax.axhline(exact_error(policy, USUAL_LABELS), color=_COLOURS[policy], linewidth=2.2, label=label)
        points = [(point.x or 0, point.error) for point in study.figures[panel]]
        draw_points(ax, points, "Simulated, US", _COLOURS["us"], "us")
        ax.set(yscale="log", ylim=(8e-4, 0.06), xlabel=name, ylabel="Wrong decisions (log scale)")
        ticks_in(ax.yaxis, share)
        legend(ax)
        alt = f"The error of US against the {name.lower()}, between that of UNI and its own limit."
        return chart(ax, title=_title(panel, name), alt=alt, caption=caption)


def _ratio(study: PaperStudy, panel: str) -> Chart:
    (spread, trials), ratios = PANELS[panel], study.ratios[panel]
    accuracies = [ratio.accuracy for ratio in ratios]
    with canvas(2.6) as ax:
        for values, label, style in (
            ([ratio.ratio for ratio in ratios], f"At {RATIO_LABELS} labels per task", "-"),
            ([ratio.limit for ratio in ratios], "With endless labels", ":"),
        ):
            sns.lineplot(x=accuracies, y=values, color=_COLOURS["us"], linestyle=style, label=label, ax=ax)
        target_line(ax, 2, "twice")
        ax.set(ylim=(0.8, 4.3), xlabel="Mean accuracy", ylabel="US's rate over UNI's")
        ticks_in(ax.xaxis, share)
        legend(ax)
        workers = "varied workers" if spread else "equal workers"
        within = f"Accuracies are spread evenly, to {HALF_WIDTH * 100:g} points on either side of the mean."
        return chart(
            ax,
            title=_title(panel, capital(workers) + (f", {trials} gold trials" if trials else "")),
            alt="The ratio of the two policies' rates against the workers' mean accuracy.",
            caption=within if spread else "Every worker has the same accuracy.",
        )


def _collisions(study: PaperStudy) -> Chart:
    by_pool = _by_series(study, "collisions")
    with canvas() as ax:
        for name, colour in series_colours(by_pool).items():
            _over_limit(ax, by_pool[name], capital(name), colour)
        uniform = exact_error("uni", USUAL_LABELS) / exact_error("us", USUAL_LABELS)
        ax.axhline(uniform, color=_COLOURS["uni"], label="Exact, UNI")
        ax.set(yscale="log", ylim=(0.8, 3 * uniform), xlabel="Labels per visit", ylabel=f"{_OVER_LIMIT} (log)")
        legend(ax)
        return chart(
            ax,
            title="Labels per visit, and the size of the pool",
            alt="Error over the exact limit against labels per visit, for new people and for two pools.",
            caption="Nobody may label a task twice, so long visits and small pools push labels on to tasks that are "
            "already clear. A small pool also holds fewer good workers than a hard task could use.",
        )


def _collision_rate(study: PaperStudy) -> Chart:
    by_pool = _by_series(study, "collisions")
    with canvas() as ax:
        for name, colour in series_colours(by_pool).items():
            visits, rates = zip(*((point.x, point.collision_rate) for point in by_pool[name]), strict=True)
            sns.lineplot(x=visits, y=rates, color=colour, marker="D", label=capital(name), ax=ax)
        ax.set(ylim=(-0.03, 1), xlabel="Labels per visit", ylabel="Collisions per label")
        ticks_in(ax.yaxis, share)
        legend(ax)
        return chart(
            ax,
            title="The collisions themselves",
            alt="The share of labels that are collisions, against labels per visit.",
            caption="In a collision the worker has already labelled the most uncertain task, and gets a later one.",
        )


def _at_once(study: PaperStudy) -> Chart:
    with canvas() as ax:
        _over_limit(ax, study.figures["at_once"], "US", _COLOURS["us"])
        ax.set(yscale="log", xlabel="People at work at once, on average", ylabel=f"{_OVER_LIMIT} (log)")
        return chart(
            ax,
            title="People working at once",
            alt="Error over the exact limit against the mean number of people at work.",
            caption=f"Each gives one label, so there are no collisions. But a task is with one person at a time, and "
            f"with many at work the most uncertain of the {FEW_TASKS} are already taken.",
        )


def _arrivals(study: PaperStudy) -> Chart:
    rows = [
        (capital(point.series) + (f", {point.x} h" if point.x else ""), point.over_exact, _COLOURS["us"])
        for point in study.figures["arrivals"]
    ]
    with canvas(rows_height(len(rows)) - 0.8) as ax:
        interval_rows(ax, rows)
        ax.axvline(1, color=GREY, linewidth=0.9)
        ax.set(xlim=(0, None), xlabel=_OVER_LIMIT)
        ticks_in(ax.xaxis, number)
        return chart(
            ax,
            title="A batch, rounds and streams",
            alt="Error over the exact limit for a batch, and for rounds and streams with two deadlines.",
            caption=f"{FEW_TASKS} tasks come in a day, and labels come steadily, {USUAL_LABELS} for each. The hours "
            "are the deadline, and the time between rounds. The peaked stream is four times as busy for a third of "
            "the day. A stream's last tasks have the workers to themselves, which flatters it by a few percent.",
        )


def _over_limit(ax: Axes, points: Sequence[FigurePoint], label: str, colour: str) -> None:
    ax.axhline(1, color=GREY, linewidth=0.9)
    ax.plot([point.x or 0 for point in points], [point.over_exact.mean for point in points], color=colour, lw=0.9)
    draw_points(ax, [(point.x or 0, point.over_exact) for point in points], label, colour)


def _by_series(study: PaperStudy, figure: str) -> dict[str, list[FigurePoint]]:
    return {point.series: study.series(figure, point.series) for point in study.figures[figure]}


def _title(panel: str, name: str) -> str:
    return f"{panel[0]}({panel[1]}) {name}"
