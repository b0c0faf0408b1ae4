"""People's own tables: long, with a row for each answer, or wide, with a column for each reader or each task."""

from dataclasses import replace

from crowdsim.fitting.reading import columns
from crowdsim.fitting.reading.columns import choose_identifier, could_be_answers
from crowdsim.fitting.reading.platforms import disowned_rows
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.reading.time_columns import time_columns
from crowdsim.fitting.reading.wide import turned, wide_rows
from crowdsim.tables import Column, Table
from crowdsim.tables.columns import choose, named, required, varies_within

_WORKERS = "who gave each answer"


def sheet_rows(table: Table, hints: Hints) -> Rows:
    task = choose_identifier(table, hints.task, columns.TASK, "--task", "the tasks")
    if hints.worker and "," in hints.worker and not table.find(hints.worker):
        return wide_rows(table, task, _truth(table, hints), [table.column(name) for name in hints.worker.split(",")])
    worker = choose_identifier(table, hints.worker, columns.WORKER, "--worker", _WORKERS)
    if not worker and not hints.label:
        return wide_rows(table, task, _truth(table, hints))
    if worker and not task and not hints.label and (rows := _by_person(table, hints, worker)):
        return rows
    task = required(table, task or table.find("id"), "--task", "the tasks")
    return _long(table, hints, task, required(table, worker, "--worker", _WORKERS), _truth(table, hints))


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
    return replace(rows, layout="a sheet with a row for each person", warnings=warnings)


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
