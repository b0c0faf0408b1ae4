"""A run's figures on quality and service. Each is None where it would have nothing to show."""

from collections.abc import Collection, Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.estimates import Estimate
from crowdsim.report.common import figures
from crowdsim.report.common.colours import GREY, policy_colours, series_colours
from crowdsim.report.common.description import period, time_allowed, under
from crowdsim.report.common.figures import Chart, canvas, chart, legend, rows_height, target_line, ticks_in
from crowdsim.report.common.names import SHORT_DAYS, measure_name, policy_name, policy_title
from crowdsim.report.common.runs.results import MISTAKES, telling
from crowdsim.report.common.wording import Unit, capital, duration, mean, number, share, stated_duration, stated_share
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.policies import is_uniform
from crowdsim.scenario.values.units import DAY, WEEK
from crowdsim.studies.findings.run_detail import RunDetail
from crowdsim.studies.run import RunStudy

_DOT_AND_LINE = "The dot is the mean of the runs, and the line its 95% interval."
_MOST_DOTS = 200
_DASHES: tuple[Any, ...] = ("-", (0, (2.5, 2)), (0, (5, 1.2)))  # so that a line shows through one that covers it


def _by_policy(
    values: Mapping[str, Estimate | None], unit: Unit, title: str, axis: str, caption: str, limit: float | None = None
) -> Chart | None:
    if not any(values.values()):
        return None
    colours = policy_colours(values)
    largest = max(limit or 0, *(value.high or value.mean for value in values.values() if value))
    with canvas(rows_height(len(values))) as ax:
        figures.interval_rows(ax, [(policy_name(policy), value, colours[policy]) for policy, value in values.items()])
        if limit is not None:
            target_line(ax, limit, upright=True)
        ax.set(xlabel=axis, xlim=(-0.02 * (largest or 1), 1.1 * largest or 1))
        ticks_in(ax.xaxis, unit)
        alt = "; ".join(f"{policy_title(policy)}: {mean(value, unit)}" for policy, value in values.items())
        return chart(ax, title=title, alt=f"{title}. {alt}.", caption=caption)


def _row_names(scenario: Scenario, policies: Collection[str]) -> list[str]:
    return [policy_name(one) if len(policies) > 1 or under(scenario, one) else "" for one in policies]


def error(study: RunStudy) -> Chart | None:
    scenario = study.scenario
    caption = f"Further left is better. {_DOT_AND_LINE}"
    if scenario.targets.error:
        caption += " The target is met only if the whole line lies to its left."
    values = {policy: sample.estimate("error") for policy, sample in study.samples.items()}
    axis = f"Share of all {scenario.nouns.tasks}"
    return _by_policy(values, share, "Wrong decisions", axis, caption, scenario.targets.error)


def mistakes(study: RunStudy, measure: str) -> Chart | None:
    scenario = study.scenario
    nouns = scenario.nouns
    truth, decision = ("positive", "negative") if measure == "missed" else ("negative", "positive")
    values = {policy: amount(scenario, sample, measure) for policy, sample in study.samples.items()}
    caption = f"Truly {truth} {nouns.tasks} that are decided {decision}. Look for a policy that is low on both kinds."
    return _by_policy(values, number, capital(MISTAKES[measure]), f"{capital(nouns.tasks)} {period(scenario)}", caption)


def labels(study: RunStudy) -> Chart | None:
    nouns = study.scenario.nouns
    values = {policy: sample.estimate("labels_per_task") for policy, sample in study.samples.items()}
    name = measure_name("labels_per_task", nouns)
    caption = nouns.fill("The work that each policy asks for. One that stops when sure spends less on easy {tasks}.")
    return _by_policy(values, number, name, f"{name}, on average", caption)


def spread(study: RunStudy) -> Chart | None:
    scenario = study.scenario
    if scenario.replications == 1 or not telling(["error"], scenario, study.samples.values()):
        return None
    colours, shown = policy_colours(study.samples), min(scenario.replications, _MOST_DOTS)
    span = "one batch" if scenario.is_batch else stated_duration((scenario.duration or 0) - scenario.warmup)
    with canvas(rows_height(len(colours))) as ax:
        for row, (policy, sample) in enumerate(study.samples.items()):
            heights = row + np.linspace(-0.22, 0.22, shown)  # in place of jitter, which is random
            figures.dots(ax, sample.values("error")[:shown], heights, colours[policy], 22, alpha=0.8)
        figures.name_rows(ax, _row_names(scenario, colours))
        if scenario.targets.error:
            target_line(ax, scenario.targets.error, upright=True)
        right = ax.get_xlim()[1]
        ax.set(xlabel="Wrong decisions in one run", xlim=(-0.02 * right, 1.05 * right))
        ticks_in(ax.xaxis, share)
        return chart(
            ax,
            title="Spread across runs",
            alt="The share of wrong decisions in each run, as a row of dots for each policy.",
            caption=f"Each dot is {span}, with its people drawn afresh. A real service is one such dot: "
            "it may be on the wrong side of a target that the average meets."
            + (f" The first {shown} runs are shown." if shown < scenario.replications else ""),
        )


def turnaround(study: RunStudy) -> Chart | None:
    scenario = study.scenario
    marks = {"turnaround_p50": ("half", "o"), "turnaround_p90": ("90%", "s"), "turnaround_p95": ("95%", ">")}
    if not telling(["turnaround_p95"], scenario, study.samples.values()):
        return None
    colours, target = policy_colours(study.samples), None if scenario.tasks.classes else scenario.targets.on_time
    with canvas(rows_height(len(colours))) as ax:
        for row, (policy, sample) in enumerate(study.samples.items()):
            times = [sample.mean(measure) for measure in marks]
            ax.plot(times, [row] * len(times), color=colours[policy], linewidth=1)
            for time, (_, marker) in zip(times, marks.values(), strict=True):
                figures.dots(ax, [time], [row], colours[policy], 60, marker=marker)
        figures.name_rows(ax, _row_names(scenario, colours))
        if target and not target.counting:
            target_line(ax, target.within, f"target for {stated_share(target.share)}", upright=True)
        ax.set(xlabel="Time from arrival to decision", xlim=(0, 1.05 * ax.get_xlim()[1]))
        ticks_in(ax.xaxis, duration)
        legend(ax, {name: Line2D([], [], color=GREY, marker=marker, linewidth=0) for name, marker in marks.values()})
        return chart(
            ax,
            title="Turnaround",
            alt="The time within which half, 90% and 95% are decided.",
            caption=f"The time within which half, 90% and 95% of {scenario.nouns.tasks} are decided. "
            "A long line means that a few wait far longer than most.",
        )


def time_axis(ax: Axes, scenario: Scenario) -> None:
    """Weekdays for a span of a few days, and otherwise the time since the start. Call it after plotting."""
    low, high = ax.get_xlim()
    if not 2 * DAY <= high - low <= WEEK + DAY:
        ax.set_xlabel("Time since the start")
        ticks_in(ax.xaxis, duration)
        return
    days = range(-int(-(low + scenario.starts) // DAY), int((high + scenario.starts) // DAY) + 1)
    ax.set_xticks([day * DAY - scenario.starts for day in days], [SHORT_DAYS[day % 7] for day in days])
    ax.set(xlabel="Day, marked at its start (00:00)", xlim=(low, high))


def policy_lines(ax: Axes, lines: Mapping[str, pd.Series], among: Mapping[str, object], marker: str = "") -> None:
    """A line for each policy, from zero up, with their key. `among` is all of the page's policies."""
    adaptive = (policy for policy in among if not is_uniform(policy))  # only these are likely to coincide
    colours, dashes = policy_colours(among), {"uni": _DASHES[0]} | dict(zip(adaptive, cycle(_DASHES)))
    for policy, line in lines.items():
        dot = marker or ("o" if len(line) == 1 else "")
        style: dict[str, Any] = {"marker": dot, "markersize": 4.5, "linewidth": 1.5, "linestyle": dashes[policy]}
        ax.plot(line.dropna().sort_index(), color=colours[policy], markeredgecolor="white", **style)
    top = 1.08 * max(line.max() for line in lines.values()) or 1
    ax.set_ylim(-0.02 * top, top)
    ax.margins(x=0.03 if marker else 0)
    if len(among) > 1:
        legend(ax, {policy_name(one): Line2D([], [], color=colours[one], ls=dashes[one], lw=2) for one in lines})


def _span(scenario: Scenario) -> str:
    if scenario.is_batch:
        return "the first run"
    whole = (scenario.duration or 0) - scenario.warmup <= WEEK
    return "the measured part of the first run" if whole else "the first measured week of the first run"


def backlog(study: RunStudy, details: Mapping[str, RunDetail], whole_run: bool = False) -> Chart | None:
    scenario = study.scenario
    tasks = scenario.nouns.tasks
    found = {policy: one.daily_backlog if whole_run else one.backlog for policy, one in details.items()}
    lines = {policy: line for policy, line in found.items() if line is not None}
    if not any(line.any() for line in lines.values()):
        return None
    if whole_run:
        caption = "These are daily averages in the first run. A line that keeps climbing means too few people."
    elif scenario.is_batch:
        flat = f" A line stays flat while a policy keeps all {tasks} open, to return to them."
        caption = f"From {_span(scenario)}.{flat if scenario.has_choice_of_policy else ''}"
    else:
        caption = f"From {_span(scenario)}. Look at when the peaks come, and whether they clear."
    with canvas() as ax:
        policy_lines(ax, lines, study.samples)
        ax.set_ylabel(f"Open {tasks}")
        ticks_in(ax.yaxis, number)
        time_axis(ax, scenario)
        title = "Backlog over the whole run" if whole_run else "Backlog"
        return chart(ax, title=title, alt=f"The number of open {tasks} over time.", caption=caption)


def present(study: RunStudy, policy: str, detail: RunDetail) -> Chart | None:
    people = detail.present
    if (people.nunique() == 1).all():
        return None
    colours = series_colours(people.columns)
    with canvas() as ax:
        ax.stackplot(people.index, people.to_numpy().T, colors=list(colours.values()), step="mid", linewidth=0)
        ax.set(ylabel="People present, on average", xlim=(people.index[0], people.index[-1]))
        ticks_in(ax.yaxis, number)
        time_axis(ax, study.scenario)
        legend(ax, colours)
        return chart(
            ax,
            title="People present",
            alt="The number of people present over time, with the groups stacked.",
            caption=f"From {_span(study.scenario)}{under(study.scenario, policy)}. Hold its dips against the backlog's "
            "peaks. Whoever is absent, or has reached their limit, is not counted.",
        )


def class_on_time(study: RunStudy) -> list[Chart | None]:
    """A figure for each class with a target, if there are policies to compare."""
    scenario = study.scenario
    return [
        _by_policy(
            {policy: sample.classes[load.name].estimate("on_time") for policy, sample in study.samples.items()},
            share,
            f"Decided on time: {load.name}",
            f"Share decided within {time_allowed(load.on_time.within, load.on_time.counting)}",
            f"Further right is better. {_DOT_AND_LINE}",
            load.on_time.share,
        )
        for load in scenario.task_classes
        if load.name is not None and load.on_time and len(study.samples) > 1
    ]
