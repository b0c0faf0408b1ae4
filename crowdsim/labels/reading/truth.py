"""The true answer of each task, from a column of the export or from a file of its own."""

from pathlib import Path

import numpy as np

from crowdsim.labels.reading import columns
from crowdsim.labels.reading.classes import Classes
from crowdsim.labels.reading.rows import Hints
from crowdsim.labels.recorded import UNKNOWN
from crowdsim.scenario.problems import shown
from crowdsim.tables import Column, Table, read_table


def truth_by_task(table: Table, task: Column, truth: Column, classes: Classes, warnings: list[str]) -> dict[str, int]:
    """One row of a task is enough to give its truth, but two may not disagree."""
    value = classes.of_truth(table, truth, warnings)
    rows = np.flatnonzero((value != UNKNOWN) & task.where(bool))
    tasks, first = np.unique(task.codes[rows], return_index=True)
    stated = np.full(len(task.values), UNKNOWN)
    stated[tasks] = value[rows[first]]
    if len(conflicts := rows[stated[task.codes[rows]] != value[rows]]):
        raise table.error(
            f'Column "{truth.name}" gives task {shown(task.values[task.codes[conflicts[0]]])} another truth than an '
            "earlier row does.",
            "Correct one of them, or name the column that holds each task's true answer with --truth.",
            int(conflicts[0]),
        )
    return {task.values[code]: int(stated[code]) for code in tasks}


def read_truth_file(path: str | Path, task_name: str, hints: Hints) -> tuple[Table, Column, Column]:
    """The table, its tasks and their truth. With two columns, their names do not matter."""
    table = read_table(path, (task_name, *columns.TASK, *columns.TRUTH, *columns.LABEL))
    task = table.find(task_name) or columns.choose_identifier(table, None, columns.TASK, "--task", "the tasks")
    task = task or table.find("id") or table.columns[0]
    others = [column for column in table.columns if column is not task]
    likely = columns.named(table, columns.TRUTH) or columns.named(table, columns.LABEL) or others
    truth = columns.choose(table, hints.truth, likely, "--truth", "the true answers")
    return table, task, columns.required(table, truth, "--truth", "the true answers")
