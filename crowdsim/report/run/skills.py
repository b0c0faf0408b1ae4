"""Who did which class's work."""

import math

from crowdsim.analysis.amounts import amount
from crowdsim.estimate.workload import ClassLoad
from crowdsim.report.common.description import period, under
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import UNDEFINED, listed, mean, number, share
from crowdsim.studies.run import RunStudy


def who_did_what_grid(study: RunStudy, policy: str) -> Grid | None:
    """Show each group's part in each class's work, where groups differ in what they take."""
    scenario, sample = study.scenario, study.samples[policy]
    groups = {name: own for name, own in sample.groups.items() if own.classes}
    if not groups or not scenario.has_skills:
        return None
    loads = {one.task_class: one for one in sample.loads}

    def part(group: str, task_class: str) -> Cell:
        if not scenario.predictors[group].skill(task_class):
            return Cell("\N{EN DASH}")
        own = groups[group].classes[task_class]
        total = sum(one.classes[task_class].mean("labels") for one in groups.values())
        hours = mean(amount(scenario, own, "work_hours"), lambda value: number(value, 2))
        return Cell(share(own.mean("labels") / total if total else None), f"{hours} h {period(scenario)}")

    rows = [[Cell(name), *(part(group, name) for group in groups)] for name in sample.classes]
    head = ["Class", *groups]
    note = f"Each group's share of the class's {scenario.nouns.labels}. A dash means that it may not take them."
    if loads:
        head.append("Load")
        note += " The load is that of the class's tightest groups, with the work that it may have to wait for."
        for row, name in zip(rows, sample.classes, strict=True):
            row.append(_class_load(loads.get(name), name in sample.overloaded_classes))
    return Grid(f"Who did which class's work{under(scenario, policy)}", list(map(Cell, head)), rows, note)


def _class_load(load: ClassLoad | None, is_overloaded: bool) -> Cell:
    if load is None or not math.isfinite(load.ratio):
        return Cell(UNDEFINED)
    verdict = "missed" if is_overloaded else None
    return Cell(f"{load.ratio:.0%}", listed(load.groups), verdict, verdict_word="overloaded")
