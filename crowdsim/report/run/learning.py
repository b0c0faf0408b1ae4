"""What the dispatcher learnt about people: belief against truth, who was removed, and what the tests cost."""

from typing import Any

import numpy as np

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.measuring.learning import accuracy_of, who_worked
from crowdsim.engines.records import Records
from crowdsim.report.common.colours import GREY, SERIES
from crowdsim.report.common.description import period, under
from crowdsim.report.common.figures import Chart, canvas, chart, dots, legend, ticks_in
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import Unit, money_in, number, points, share
from crowdsim.studies.run import RunStudy
from crowdsim.world.clock import NEVER

_MOST_DOTS = 600
_ON_BELIEFS = {"first_belief_gap": "Belief is off by, at first", "last_belief_gap": "Belief is off by, in the end"}
_ON_REMOVALS = {
    "removed_rightly": "People removed rightly",
    "removed_wrongly": "People removed, though good enough",
    "kept_below_mark": "People kept, though below the mark",
}


def section(study: RunStudy, policies: list[str]) -> dict[str, Any] | None:
    """Gather the section's values, with a table for each of these policies. It is None if beliefs never change."""
    if not study.scenario.beliefs_change:
        return None
    first_run = study.first_runs.get(study.featured)
    return {
        "chart": beliefs_chart(first_run) if first_run else None,
        "grids": [learning_grid(study, policy) for policy in policies],
    }


def learning_grid(study: RunStudy, policy: str) -> Grid:
    """Give a column to each group."""
    scenario, samples = study.scenario, study.samples[policy].groups
    groups = scenario.predictors.values()

    def row(name: str, measure: str, unit: Unit, is_total: bool = False) -> list[Cell]:
        values = (amount(scenario, own, measure) if is_total else own.estimate(measure) for own in samples.values())
        return [Cell(f"{name} {period(scenario)}" if is_total else name), *(Cell.of(value, unit) for value in values)]

    rows = [row(name, measure, points) for measure, name in _ON_BELIEFS.items()]
    note = "The first two rows are the average distance between a person's believed and true accuracy."
    if any(group.removes_people for group in groups):
        rows += [row(name, measure, number) for measure, name in _ON_REMOVALS.items()]
        note += " A removal is right if the person's true accuracy is below the pass mark."
    if any(group.test_share for group in groups):
        rows += [row("Hidden tests", "tests", number, True), row("Hours on them", "test_hours", number, True)]
    if any(own.mean("test_cost") for own in samples.values()):
        rows.append(row("Their cost", "test_cost", money_in(scenario.currency), True))
        note += " The tests' cost is their pay, by the piece and for their time. It is part of the whole cost."
    return Grid(f"Learning about each group{under(scenario, policy)}", list(map(Cell, ["", *samples])), rows, note)


def beliefs_chart(records: Records) -> Chart | None:
    """Draw a dot for each person who worked."""
    worked = who_worked(records)
    if not len(worked):
        return None
    numbers = worked[:: -(-len(worked) // _MOST_DOTS)]
    people, is_removed = records.people[numbers], records.removed_at[numbers] < NEVER
    true, believed = accuracy_of(people), accuracy_of(people, believed=True)
    marks = {one.gold.pass_mark for one in records.scenario.predictors.values() if one.gold and one.removes_people}
    low = max(float(np.min([true, believed])) - 0.05, 0.0)
    with canvas(3.6) as ax:
        ax.plot([low, 1], [low, 1], color=GREY, linewidth=1)
        dots(ax, true[~is_removed], believed[~is_removed], SERIES[0], 34, alpha=0.8, label="Kept")
        if is_removed.any():
            dots(ax, true[is_removed], believed[is_removed], SERIES[1], 50, marker="X", label="Removed")
        for place, mark in enumerate(sorted(filter(None, marks))):
            ax.axvline(mark, color=GREY, linestyle="--", linewidth=1, label="" if place else "Pass mark")
        ax.set(xlabel="True accuracy", ylabel="Believed accuracy, in the end")
        ticks_in(ax.xaxis, share)
        ticks_in(ax.yaxis, share)
        if marks:
            legend(ax)
        who = "a person" if len(numbers) == len(worked) else f"one of {len(numbers):,} of the {len(worked):,} people"
        return chart(
            ax,
            title=f"Belief against true accuracy{under(records.scenario, records.policy)}",
            alt="Each person's believed accuracy at the end of the first run, against their true accuracy.",
            caption=f"Each mark is {who} in the first run. Those above the solid line are trusted too much, and those "
            "below it too little.",
        )
