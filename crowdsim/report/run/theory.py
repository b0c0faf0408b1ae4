"""The section of a run's report that puts the theory beside the simulation."""

from collections.abc import Sequence
from math import exp
from typing import Any

from crowdsim.report.common.colours import policy_colours
from crowdsim.report.common.figures import (
    Chart,
    canvas,
    chart,
    interval_rows,
    legend,
    rows_height,
    ticks_in,
)
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import Nouns, policy_code, policy_title
from crowdsim.report.common.theory import words as theory_words
from crowdsim.report.common.theory.charts import draw_band, draw_exact, draw_points, frame
from crowdsim.report.common.wording import estimate, number, share
from crowdsim.report.run import explain_words
from crowdsim.studies.findings.explain import Step
from crowdsim.studies.findings.run_theory import RunTheory, twin_policy
from crowdsim.studies.run import RunStudy


def theory_section(study: RunStudy) -> dict[str, Any] | None:
    """Gather the values of theory.html.jinja. Return None if the theory has nothing to go by."""
    theory = study.theory
    if theory is None:
        return None
    nouns, colours = study.scenario.nouns, policy_colours(study.samples)
    walks = {policy: steps for policy, steps in (study.explained or {}).items() if steps}
    ends = [step.error.high or step.error.mean for steps in walks.values() for step in steps if step.error]
    return {
        "finding": _finding(study, theory),
        "caveat": theory_words.caveat(theory.departures, nouns),
        "chart": _curves_chart(theory, colours, study.scenario.targets.error, nouns),
        "grid": _points_grid(theory, nouns),
        "broken_bounds": theory_words.broken_bounds(theory.curves, nouns),
        "mix": theory_words.mix_sentence(theory.curves, theory.shares, nouns),
        "has_groups": len(theory.shares) > 1,
        "belief": theory_words.belief_sentence(theory.curves),
        "departures": theory_words.departure_sentences(theory.departures, nouns),
        "knows_accuracies": theory.curves.population.known,
        "walk_tables": explain_words.walk_tables(walks, nouns),
        "walk_charts": [_walk_chart(policy, steps, colours[policy], max(ends)) for policy, steps in walks.items()],
        "step_meanings": explain_words.step_meanings(walks, nouns),
    }


def _finding(study: RunStudy, theory: RunTheory) -> str:
    policy = study.featured if study.featured in theory.points else next(iter(theory.points))
    point = theory.points[policy]
    return (
        f"Under {policy_title(policy)}, {share(point.error.mean)} of decisions are wrong. With as much work, the "
        f"theory's idealised world would get {theory_words.log_share(point.twin_log_error)} wrong."
    )


def _points_grid(theory: RunTheory, nouns: Nouns) -> Grid:
    head = ["Policy", nouns.fill("{Labels} per {task}"), "Wrong, as simulated", "Wrong, in the idealised twin"]
    rows = [
        [
            Cell.policy(policy),
            Cell(number(point.labels_per_task)),
            Cell.of(point.error, share),
            Cell(theory_words.log_share(point.twin_log_error)),
        ]
        for policy, point in theory.points.items()
    ]
    note = nouns.fill(
        "The twin gets the same {labels} per {task}. "
        "Every policy but the fixed quota is set beside most uncertain first."
    )
    return Grid("", list(map(Cell, head)), rows, note)


def _curves_chart(theory: RunTheory, colours: dict[str, str], target: float | None, nouns: Nouns) -> Chart:
    curves, points = theory.curves, theory.points
    with canvas(3.4) as ax:
        for policy in ("uni", "us"):
            draw_band(ax, curves, policy, f"Bounds, {policy_code(policy)}")
            draw_exact(ax, curves, policy, f"Twin, {policy_code(policy)}")
        for policy, point in points.items():
            label = f"Simulated, {policy_code(policy) or policy}"
            draw_points(ax, [(point.labels_per_task, point.error)], label, colours[policy], policy)
        shown = [point.error.mean or point.error.high or 1 for point in points.values()]
        shown += [exp(point.twin_log_error) for point in points.values()]
        frame(ax, curves, nouns, min(shown) / 2, target)
        legend(ax)
        return chart(
            ax,
            title=nouns.fill("Wrong decisions against {labels} per {task}"),
            alt=nouns.fill(
                "Each simulated policy as a point with its interval, beside the idealised twin's exact error and its "
                "bounds, on a logarithmic scale."
            ),
            caption="Points are this scenario as simulated, with 95% intervals; with no error seen, only the interval "
            "shows. Lines are the idealised twin's exact error under a fixed quota (UNI) and most uncertain first "
            "(US). Shading is the room that the proven bounds leave for the twin, not for the real service.",
        )


def _walk_chart(policy: str, steps: Sequence[Step], colour: str, highest: float) -> Chart:
    rows = [(explain_words.step_name(step), step.error, colour) for step in steps]
    reached = [(step.error.mean, row) for row, step in enumerate(steps) if step.error]
    with canvas(rows_height(len(rows))) as ax:
        ax.plot(*zip(*reached, strict=True), color=colour, linewidth=0.9, alpha=0.5)
        interval_rows(ax, rows)
        # All policies share the axis, so that their walks can be compared.
        ax.set(xlim=(-0.03 * highest, 1.05 * highest) if highest else (0, 0.01), xlabel="Wrong decisions")
        ticks_in(ax.xaxis, share)
        uses_us = twin_policy(policy) == "us" and policy not in ("us", "ig")
        return chart(
            ax,
            title=policy_title(policy),
            alt="The error after each step from the ideal to this scenario, with its interval.",
            caption=f"From {estimate(steps[0].error, share)} in the ideal to {estimate(steps[-1].error, share)}."
            + (" Until the real rules apply, most uncertain first stands in for this policy." if uses_us else ""),
        )
