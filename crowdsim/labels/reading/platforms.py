"""The tables that MTurk, Appen and Toloka export."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from crowdsim.labels.reading.columns import choose, could_be_answers, required, varies_within
from crowdsim.labels.reading.rows import CHOICES, Hints, Rows
from crowdsim.tables import Column, Table

_ANSWERS = "the answers"


def _mturk(table: Table, hints: Hints) -> Rows:
    label = _question(table, hints, _starting(table, "answer."), "Answer.")
    return Rows(
        "an MTurk batch",
        table,
        task=table.column(hints.task or "HITId"),
        worker=table.column(hints.worker or "WorkerId"),
        label=label.map(lambda answer: answer.replace("|", CHOICES)),
        truth=table.column(hints.truth) if hints.truth else None,
        started=table.find("AcceptTime"),
        submitted=table.find("SubmitTime"),
        usual_dates="month-first",
        paged=False,
        disowned=_with_status(table.find("AssignmentStatus"), "rejected"),
    )


def _appen(table: Table, hints: Hints) -> Rows:
    task = table.column(hints.task or "_unit_id")
    # The job's own columns mix the answers with the data that was uploaded, which is the same for all rows of a task.
    own = [column for column in table.columns if not column.name.startswith("_") and could_be_answers(column)]
    questions = [column for column in own if varies_within(task, column)]
    label = _question(table, hints, questions or [column for column in own if table.find(f"{column.name}_gold")], "")
    gold = table.find(f"{label.name}_gold")
    if gold is not None:
        # Several gold answers mean that any of them passes, which does not give the truth.
        gold = gold.map(lambda answer: "" if CHOICES in answer else answer)
    tainted = table.find("_tainted")
    return Rows(
        "an Appen report",
        table,
        task=task,
        worker=table.column(hints.worker or "_worker_id"),
        label=label,
        truth=table.column(hints.truth) if hints.truth else gold,
        started=table.find("_started_at"),
        submitted=table.find("_created_at"),
        usual_dates="month-first",
        disowned={"tainted": tainted.where(lambda flag: flag.lower() in ("true", "1"))} if tainted else {},
    )


def _toloka(table: Table, hints: Hints) -> Rows:
    label = _question(table, hints, _starting(table, "output:"), "OUTPUT:")
    identifier = table.find("ASSIGNMENT:task_id")
    task = choose(table, hints.task, [identifier] if identifier else _starting(table, "input:"), "--task", "the tasks")
    return Rows(
        "a Toloka export",
        table,
        task=required(table, task, "--task", "the tasks"),
        worker=table.column(hints.worker or "ASSIGNMENT:worker_id"),
        label=label,
        truth=table.column(hints.truth) if hints.truth else table.find(f"GOLDEN:{label.name.partition(':')[2]}"),
        started=table.find("ASSIGNMENT:started"),
        submitted=table.find("ASSIGNMENT:submitted"),
        disowned=_with_status(table.find("ASSIGNMENT:status"), "expired", "skipped", "rejected"),
    )


_PLATFORMS: dict[tuple[str, str], Callable[[Table, Hints], Rows]] = {
    ("HITId", "AssignmentId"): _mturk,
    ("_unit_id", "_worker_id"): _appen,
    ("ASSIGNMENT:worker_id", "ASSIGNMENT:status"): _toloka,
}
PLATFORM_COLUMNS = tuple(name for names in _PLATFORMS for name in names)


def platform_rows(table: Table, hints: Hints) -> Rows | None:
    """The rows, if the table has some platform's own columns."""
    # Punctuation counts: `unit_id` beside `worker_id` is anybody's table, not Appen's.
    names = {name.casefold() for name in table.names}
    for marks, read in _PLATFORMS.items():
        if all(mark.casefold() in names for mark in marks):
            return read(table, hints)
    return None


def _starting(table: Table, prefix: str) -> list[Column]:
    return [column for column in table.columns if column.name.lower().startswith(prefix) and any(column.values)]


def _question(table: Table, hints: Hints, questions: list[Column], prefix: str) -> Column:
    if hints.label:
        return table.find(hints.label, prefix + hints.label) or table.column(hints.label)
    likely = [column for column in questions if could_be_answers(column)] or questions
    return required(table, choose(table, None, likely, "--label", _ANSWERS), "--label", _ANSWERS)


def _with_status(status: Column | None, *reasons: str) -> dict[str, NDArray[np.bool_]]:
    return {reason: status.map(str.lower).where(reason.__eq__) for reason in reasons} if status else {}
