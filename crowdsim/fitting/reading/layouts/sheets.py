"""People's own tables: long, with a row for each answer, or wide, with a column for each reader or each task."""

from dataclasses import replace

import numpy as np

from crowdsim.fitting.reading import columns
from crowdsim.fitting.reading.columns import choose_identifier, could_be_answers, joined, listed_columns
from crowdsim.fitting.reading.layouts.no_header import with_names
from crowdsim.fitting.reading.layouts.platforms import disowned_rows
from crowdsim.fitting.reading.layouts.wide import turned, wide_rows
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.reading.time_columns import time_columns
from crowdsim.tables import Column, Table, plain_name
from crowdsim.tables.columns import choose, named, required, varies_within

_WORKERS = "who gave each answer"


def sheet_rows(table: Table, hints: Hints) -> Rows:
    table = with_names(table, hints)
    if hints.task and len(parts := listed_columns(table, hints.task)) > 1:
        together = replace(joined(parts), name=hints.task)
        table = replace(table, columns=(together, *(column for column in table.columns if column not in parts)))
    task = choose_identifier(table, hints.task, columns.TASK, "--task", "the tasks")
    if hints.worker and len(readers := listed_columns(table, hints.worker)) > 1:
        return wide_rows(table, task, _truth(table, hints), readers)
    worker = choose_identifier(table, hints.worker, columns.WORKER, "--worker", _WORKERS)
    if not worker and not hints.label:
        return wide_rows(table, task, _truth(table, hints))
    if worker and not task and not hints.label and (rows := _by_person(table, hints, worker)):
        return rows
    task = required(table, task or table.find("id"), "--task", "the tasks")
    worker = required(table, worker, "--worker", _WORKERS)
    if judge := _person_who_is_truth(table, hints, worker):
        return _with_truth_of(judge, _long(table, hints, task, worker, None))
    return _long(table, hints, task, worker, _truth(table, hints))


def _person_who_is_truth(table: Table, hints: Hints, worker: Column) -> str | None:
    """A long table may give the true answers as the rows of one more person."""
    if hints.truth:
        wanted = set() if table.find(hints.truth) else {plain_name(hints.truth)}
    else:
        wanted = set() if _truth(table, hints) or hints.truth_file else {"truth", "groundtruth", "goldstandard"}
    return next((name for name in worker.values if plain_name(name) in wanted), None)


def _with_truth_of(person: str, rows: Rows) -> Rows:
    is_truth = rows.worker.where(person.__eq__)
    truth = Column.of(person, np.where(is_truth, rows.label.text(), "").tolist())
    return replace(rows, truth=truth, disowned=rows.disowned | {"ground truth": is_truth})


def _truth(table: Table, hints: Hints) -> Column | None:
    return choose(table, hints.truth, named(table, columns.TRUTH, noted=True), "--truth", "the true answers")


def _by_person(table: Table, hints: Hints, worker: Column) -> Rows | None:
    warnings: list[str] = []
    by_task = turned(table, worker, warnings)
    if by_task is None:
        return None
    task, *others = by_task.columns
    truth = _truth(by_task, hints)
    rows = wide_rows(by_task, task, truth, [column for column in others if column is not truth and any(column.values)])
    return replace(rows, layout="a sheet with a row for each person", source=None, warnings=warnings)


def _long(table: Table, hints: Hints, task: Column, worker: Column, truth: Column | None) -> Rows:
    others = [column for column in table.columns if column not in (task, worker, truth)]
    questions = [column for column in named(table, columns.LABEL) if column in others] or [
        column
        for column in others
        if could_be_answers(column) and varies_within(task, column) and varies_within(worker, column)
    ]
    label = required(table, choose(table, hints.label, questions, "--label", "the answers"), "--label", "the answers")
    if label in (task, worker, truth) or task is worker:
        raise table.error("One column is named for two roles.", "Check --task, --worker, --label and --truth.")
    warnings: list[str] = []
    rest = replace(table, columns=tuple(column for column in others if column is not label))
    started, submitted, taken = time_columns(rest, task, warnings)
    return Rows(
        "a long table",
        table,
        task,
        worker,
        label,
        truth,
        started,
        submitted,
        taken,
        disowned=disowned_rows(rest),
        warnings=warnings,
    )
