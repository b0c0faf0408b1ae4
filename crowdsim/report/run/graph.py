"""The study of who labelled what, from each policy's first run: its table and its figures."""

from collections.abc import Callable, Mapping

import pandas as pd
from matplotlib import ticker
from matplotlib.lines import Line2D

from crowdsim.analysis.detail.network import Network
from crowdsim.report.common.colours import ALERT, GREY, INK, policy_colours, series_colours
from crowdsim.report.common.description import under
from crowdsim.report.common.figures import Chart, canvas, chart, dots, legend, ticks_in
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import policy_name, policy_title
from crowdsim.report.common.runs.results import policy_heads
from crowdsim.report.common.wording import UNDEFINED, capital, counted, number, printable, share, stated
from crowdsim.report.run.charts.quality import policy_lines, time_axis
from crowdsim.studies.run import RunStudy

Networks = Mapping[str, Network]

_MOST_BARS = 12


def coverage(networks: Networks) -> str:
    """Says so where a graph holds only the start of its run."""
    cut = [
        f"the first {one.edges:,} of {one.assignments:,} assignments under {policy_title(policy)}"
        for policy, one in networks.items()
        if one.edges < one.assignments
    ]
    return f"The graph, here and in graph.graphml, covers only {'; '.join(cut)}." if cut else ""


def on_network(study: RunStudy, network: Network) -> str:
    """Say in one line how far the work rests on a few people."""
    nouns = study.scenario.nouns
    people, busiest = counted(network.predictors, nouns.predictor), share(network.busiest_share)
    if network.predictors == 1:
        return f"In the first run, {people} gave every {nouns.label}."
    return (
        f"In the first run, {people} gave {nouns.labels}, and the busiest {network.busiest:,} gave {busiest} of them."
    )


def on_collisions(study: RunStudy) -> str:
    """Say in one line how often the task that is first in line has to wait for someone else."""
    nouns, rate = study.scenario.nouns, study.samples[study.featured].mean("collision_rate")
    return (
        f"{share(rate)} of {nouns.labels}{under(study.scenario, study.featured)} go to a later {nouns.task}, "
        f"because the {nouns.predictor} has already seen the first in line."
    )


def network_grid(study: RunStudy, networks: Networks) -> Grid:
    nouns = study.scenario.nouns

    def row(name: str, note: str, value: Callable[[Network], Cell]) -> list[Cell]:
        return [Cell(nouns.fill(name), nouns.fill(note)), *map(value, networks.values())]

    def sharing(one: Network) -> Cell:
        if one.sharing is None:
            return Cell(UNDEFINED)
        among = f", among the busiest {one.sharing.among}" if one.sharing.among < one.predictors else ""
        return Cell(share(one.sharing.pairs), f"at most {one.sharing.most:,} in common{among}")

    rows = [
        row("{Labels}", "The graph's edges.", lambda one: Cell(number(one.edges))),
        row("{Predictors} who worked", "", lambda one: Cell(number(one.predictors))),
        row(
            "{Labels} from a typical {predictor}",
            "The median.",
            lambda one: Cell(stated(one.typical_load), f"the busiest: {one.heaviest_load:,}"),
        ),
        row(
            "Work done by the busiest tenth",
            "The higher, the more rests on a few people.",
            lambda one: Cell(share(one.busiest_share), f"by {one.busiest:,} of {one.predictors:,}"),
        ),
        row("Pairs of {predictors} with {a_task} in common", "Only those can be checked against each other.", sharing),
        row(
            "Components",
            "Parts with no {predictor} or {task} in common, and the share of {tasks} in the largest.",
            lambda one: Cell(number(one.components), f"the largest: {share(one.largest_component)}"),
        ),
    ]
    return Grid("The graph of the first run", [Cell("Measure"), *policy_heads(study.scenario, networks)], rows)


def collisions_grid(study: RunStudy, networks: Networks) -> Grid:
    """Over all runs, then by group in the first."""
    rows = [[Cell("Everyone", "All runs, after any warm-up.")]]
    rows[0] += [Cell.of(study.samples[policy].estimate("collision_rate"), share) for policy in networks]
    if len(study.scenario.predictors) > 1:
        rows += [
            [Cell(name, "First run."), *(Cell(share(one.by_group["rate"].get(name))) for one in networks.values())]
            for name in study.scenario.predictors
        ]
    caption = f"Share of {study.scenario.nouns.labels} that were collisions"
    return Grid(caption, [Cell("Given by"), *policy_heads(study.scenario, networks)], rows)


def collision_charts(study: RunStudy, networks: Networks) -> list[Chart | None]:
    if not any(one.collisions for one in networks.values()):
        return []
    views = (
        ("by_time", "Collisions over time", "", "At a peak, people keep meeting {tasks} that they have seen."),
        (
            "by_depth",
            "Collisions by how far into a visit",
            "The {predictor}'s {label} number in this visit or shift",
            "A rising line means that people who stay run out of {tasks} that they have not seen.",
        ),
        (
            "by_position",
            "Where collisions fall",
            "The {label}'s place on the {task} taken instead",
            "At 1, the {predictor} was sent on to {a_task} that nobody had seen yet.",
        ),
    )
    nouns = study.scenario.nouns
    return [
        _lines(
            study,
            {policy: getattr(one, table)["rate"] for policy, one in networks.items()},
            title,
            nouns.fill(across),
            f"Share of {nouns.labels} that collide",
            nouns.fill(caption),
        )
        for table, title, across, caption in views
    ]


def degree_charts(study: RunStudy, networks: Networks) -> list[Chart | None]:
    nouns = study.scenario.nouns
    return [
        _task_degrees(study, networks),
        _lines(
            study,
            {policy: one.loads for policy, one in networks.items()},
            nouns.fill("{Labels} from each {predictor}"),
            nouns.fill("{Predictors}, from the busiest down"),
            nouns.fill("{Labels} given"),
            "A steep start means that the work rests on a few people.",
        ),
        *(
            _lines(
                study,
                {policy: one.growth[side] for policy, one in networks.items()},
                nouns.fill(f"How {{labels}} per {{{one_of}}} grow"),
                "",
                nouns.fill(f"{{Labels}} so far, per {{{one_of}}}"),
                nouns.fill(caption),
            )
            for side, one_of, caption in (
                ("tasks", "task", "Among the {tasks} that have arrived. A dip means that they outrun the people."),
                ("predictors", "predictor", "Among those who have worked. It levels off if new people keep coming."),
            )
        ),
    ]


def _lines(
    study: RunStudy, lines: Mapping[str, pd.Series], title: str, across: str, up: str, caption: str
) -> Chart | None:
    """`across` names an axis of counts; without it, the axis is time."""
    if max(map(len, lines.values())) < 2:
        return None
    with canvas() as ax:
        policy_lines(ax, lines, study.samples, "o" if across and max(map(len, lines.values())) <= 12 else "")
        ax.set(xlabel=across, ylabel=up)
        ticks_in(ax.yaxis, share if up.startswith("Share") else number)
        if across:
            ticks_in(ax.xaxis, number)
            ax.xaxis.set_major_locator(ticker.MaxNLocator(6, integer=True))
        else:
            time_axis(ax, study.scenario)
        return chart(ax, title=title, alt=f"{title}: a line for each policy. {up} is up the side.", caption=caption)


def _task_degrees(study: RunStudy, networks: Networks) -> Chart:
    nouns, colours = study.scenario.nouns, policy_colours(study.samples)
    counts = [count for one in networks.values() for count in one.task_degrees.index]
    width = 0.8 / len(networks)
    with canvas() as ax:
        for place, (policy, network) in enumerate(networks.items()):
            labels, shares = network.task_degrees.index.to_numpy(), network.task_degrees.to_numpy()
            if max(counts) - min(counts) < _MOST_BARS:
                ax.bar(labels - 0.4 + width * place, shares, width, align="edge", color=colours[policy])
            else:
                area = 10 + 16 * (len(networks) - 1 - place)  # each policy's dots leave the earlier ones' in sight
                ax.scatter(labels, shares, area, colours[policy], linewidths=0)
        ax.xaxis.set_major_locator(ticker.MaxNLocator(_MOST_BARS // 2, integer=True, min_n_ticks=1))
        ax.set(xlabel=nouns.fill("{Labels} on one {task}"), ylabel=f"Share of {nouns.tasks}")
        ticks_in(ax.yaxis, share)
        legend(ax, {policy_name(policy): colours[policy] for policy in networks})
        return chart(
            ax,
            title=nouns.fill("{Labels} on each {task}"),
            alt=nouns.fill("The share of {tasks} with each number of {labels}, by policy."),
            caption=nouns.fill("A wide spread means that effort goes from the easy {tasks} to the doubtful ones."),
        )


def drawing(study: RunStudy, policy: str, network: Network) -> Chart:
    """A few successive assignments, with predictors on the left and tasks on the right."""
    nouns, edges = study.scenario.nouns, network.excerpt
    groups = dict(zip(edges["predictor"], edges["group"], strict=True))
    people, tasks = (_heights(list(dict.fromkeys(edges[side]))) for side in ("predictor", "task"))
    colours = series_colours(map(printable, study.scenario.predictors))  # as the graph holds the names
    with canvas(0.8 + 0.25 * max(len(people), len(tasks), 4)) as ax:
        for edge in edges.itertuples():
            style = _stroke(ALERT if edge.collision else GREY, bool(edge.label))
            ax.plot([0, 1], [people[edge.predictor], tasks[edge.task]], zorder=2 if edge.collision else 1, **style)
        shades = [colours[groups[node]] for node in people]
        dots(ax, [0] * len(people), list(people.values()), shades, 90)
        dots(ax, [1] * len(tasks), list(tasks.values()), INK, 60, marker="s")
        for heights, noun, x, side in ((people, nouns.predictor, -0.06, "right"), (tasks, nouns.task, 1.06, "left")):
            for node, height in heights.items():
                ax.text(x, height, f"{capital(noun)} {node[1:]}", ha=side, va="center", fontsize=9)
        ax.set(xlim=(-0.6, 1.55), ylim=(1, 0))
        ax.set_axis_off()
        key = {"said yes": Line2D([], [], **_stroke(GREY, True)), "said no": Line2D([], [], **_stroke(GREY, False))}
        key = key if study.scenario.has_accuracy and not study.scenario.answers else {}
        if edges["collision"].any():
            key["a collision"] = Line2D([], [], **_stroke(ALERT, True))
        members = {f"group {name}": Line2D([], [], color=colours[name], marker="o", lw=0) for name in groups.values()}
        legend(ax, key | members)
        return chart(
            ax,
            title="A part of the graph",
            alt=f"{len(people)} {nouns.predictors} on the left, joined to {len(tasks)} {nouns.tasks} on the right.",
            caption=f"Successive {nouns.labels}{under(study.scenario, policy)}, one line each."
            + (
                nouns.fill(" A red line leads to the {task} taken in place of one that the {predictor} had seen.")
                if edges["collision"].any()
                else ""
            ),
        )


def _heights(nodes: list[str]) -> dict[str, float]:
    return {node: (place + 0.5) / len(nodes) for place, node in enumerate(nodes)}


def _stroke(colour: str, positive: bool) -> dict:
    return {"color": colour, "linewidth": 2 if colour == ALERT else 1.1, "linestyle": "-" if positive else (0, (3, 2))}
