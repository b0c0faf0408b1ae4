"""A model's score for each task, from a column of the label file."""

from dataclasses import replace

import numpy as np

from crowdsim.errors import InputError, shown
from crowdsim.fitting.reading.columns import MOST_ANSWERS
from crowdsim.fitting.reading.rows import Rows
from crowdsim.fitting.recorded import Floats, Indices
from crowdsim.tables import NO_COLUMN, Column, Table, a_few, is_missing, numbers
from crowdsim.tables.columns import named

_OUTPUTS = ("score", "probability", "prob", "proba", "logit")
_OF_A_MODEL = tuple(
    f"{whose} {output}"
    for whose in ("model", "machine", "ai", "ml", "cad", "algorithm", "classifier", "predicted", "pred", "risk")
    for output in (*_OUTPUTS, "output")
)


def set_scores_aside(table: Table, given: str | None, keep: list[Column | None]) -> tuple[Table, list[Column]]:
    """The table without the columns that may hold a model's scores, and those columns.

    A plain `score` with few values may be the people's own rating, so it stays, as do the columns to `keep`.
    """
    if given:
        found = [] if given.casefold() == NO_COLUMN else [table.column(given)]
    else:
        plain = [column for column in named(table, _OUTPUTS, noted=True) if len(column.values) > MOST_ANSWERS]
        found = [column for column in named(table, _OF_A_MODEL, noted=True) if len(column.values) > 3] + plain
        found = [column for column in found if column not in keep]
    return replace(table, columns=tuple(column for column in table.columns if column not in found)), found


def with_scores(rows: Rows, table: Table, candidates: list[Column], is_given: bool) -> Rows:
    """The rows with their task's score. A column that was only guessed at, and is faulty, gets a warning."""
    usable = []
    for column in candidates:
        try:
            usable.append((column.name, _by_row(rows, table, column)))
        except InputError as error:
            if is_given:
                raise
            problem = error.problems[0]
            place = f" That is on line {problem.line}." if problem.line else ""
            guess = f'Column "{column.name}" was not used as a model\'s scores. {problem.cause}{place}'
            rows = replace(rows, warnings=[*rows.warnings, guess])
    if len(usable) > 1:
        guess = (
            f"No score was used, as each of {a_few(name for name, _ in usable)} could be a model's. Name the one that "
            f'you mean, as in --score "{usable[0][0]}".'
        )
        return replace(rows, warnings=[*rows.warnings, guess])
    return replace(rows, score_name=usable[0][0], score=usable[0][1]) if usable else rows


def _by_row(rows: Rows, table: Table, column: Column) -> Floats:
    """One row of a task is enough to give its score, but two may not disagree."""
    source: Indices = np.arange(len(table)) if rows.source is None else rows.source
    if len(source) != len(rows.task.codes):
        raise table.error("A sheet with a row for each person has no column of scores.", "Leave out --score.")
    scores = numbers(table, column.map(lambda cell: "" if is_missing(cell) else cell))[source]
    stated = np.flatnonzero(~np.isnan(scores) & ~rows.task.where(is_missing))
    of_task = np.full(len(rows.task.values), np.nan)
    of_task[rows.task.codes[stated[::-1]]] = scores[stated[::-1]]
    if len(conflicts := stated[of_task[rows.task.codes[stated]] != scores[stated]]):
        task = rows.task.values[rows.task.codes[conflicts[0]]]
        raise table.error(
            f'Column "{column.name}" gives task {shown(task)} another score than an earlier row does.',
            "A model gives each task one score: correct one of them, or name another column with --score.",
            int(source[conflicts[0]]),
        )
    return of_task[rows.task.codes]
