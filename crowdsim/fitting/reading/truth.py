"""The true answer of each task, from a column of the export or from a file of its own."""

from pathlib import Path

import numpy as np

from crowdsim.errors import shown
from crowdsim.fitting.reading import columns
from crowdsim.fitting.reading.classes import Classes, spelling
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.recorded import UNKNOWN, Indices
from crowdsim.tables import Column, Table, a_few, read_table
from crowdsim.tables.columns import choose, named, required


def read_truth(
    rows: Rows, task: Column, tasks: list[str], classes: Classes, hints: Hints, warnings: list[str]
) -> tuple[Indices, str | None]:
    """The truth of each of `tasks`, and where it came from. A truth file replaces any column of the export."""
    if hints.truth_file:
        truth, name = _from_file(Path(hints.truth_file), task.name, tasks, classes, hints, warnings)
    elif rows.truth:
        truth, name = _by_task(rows.table, task, rows.truth, classes, warnings), rows.truth.name
    else:
        return np.full(len(tasks), UNKNOWN, np.intp), None
    return np.array([truth.get(each, UNKNOWN) for each in tasks], np.intp), name


def _by_task(table: Table, task: Column, truth: Column, classes: Classes, warnings: list[str]) -> dict[str, int]:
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


def _from_file(
    path: Path, task_name: str, tasks: list[str], classes: Classes, hints: Hints, warnings: list[str]
) -> tuple[dict[str, int], str]:
    exact, loosely = set(tasks), {spelling(name): name for name in tasks}

    def as_labelled(name: str) -> str:
        return name if name in exact else loosely.get(spelling(name), name)

    table = read_table(path, (task_name, *columns.TASK, *columns.TRUTH, *columns.LABEL))
    task = table.find(task_name) or columns.choose_identifier(table, None, columns.TASK, "--task", "the tasks")
    # Failing a name, it is the column that lists the most tasks. A nameless one numbers the rows, so it loses a tie.
    task = task or max(
        table.columns,
        key=lambda column: (len(exact & set(map(as_labelled, column.values))), not column.is_nameless),
    )
    if as_labelled(task.name) in exact:  # a bare list
        place, table = table.columns.index(task), table.without_header()
        task = table.columns[place]
    others = [column for column in table.columns if column is not task]
    others = [column for column in others if not column.is_nameless] or others
    likely = named(table, columns.TRUTH, noted=True) or named(table, columns.LABEL) or others
    column = choose(table, hints.truth, likely, "--truth", "the true answers")
    column = required(table, column, "--truth", "the true answers")

    truth = _by_task(table, task.map(as_labelled), column, classes, warnings)
    if not truth:
        raise table.error(f'Column "{column.name}" gives no true answer.', "Fill it in, or name another with --truth.")
    strangers = [name for name in truth if name not in exact]
    if len(strangers) == len(truth):
        raise table.error(
            f"It gives the truth of no task that has labels. Its tasks are {a_few(task.values, 3)}, and those with "
            f"labels are {a_few(tasks, 3)}.",
            "Name the tasks in the same way in both files.",
        )
    if strangers:
        warnings.append(f"Some tasks of the truth file have no label, and are left out: {a_few(strangers, 3)}.")
    return truth, f"{column.name} in {path.name}"
