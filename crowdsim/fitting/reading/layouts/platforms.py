"""The tables that MTurk, Appen and Toloka export."""

import re

import numpy as np
from numpy.typing import NDArray

from crowdsim.fitting.reading.classes import meaning
from crowdsim.fitting.reading.columns import could_be_answers, joined, task_column
from crowdsim.fitting.reading.layouts.radio_buttons import joined_buttons
from crowdsim.fitting.reading.rows import CHOICES, Hints, Rows
from crowdsim.tables import Column, Table, plain_name
from crowdsim.tables.columns import choose, required, varies_within

PLATFORM_COLUMNS = ("HITId", "AssignmentId", "_unit_id", "_worker_id", "ASSIGNMENT:worker_id", "ASSIGNMENT:status")

_ANSWERS = "the answers"
_APPEN_MARKS = ("_", "X_")  # the second is R's spelling
_APPEN_OWN = {
    *("unitid", "workerid", "id", "createdat", "startedat", "golden", "missed", "tainted", "channel", "trust"),
    *("country", "region", "city", "ip"),
}


def _mturk(table: Table, hints: Hints) -> Rows:
    answers = _starting(table, "answer")
    questions = joined_buttons(answers, [_after("answer", column.name) for column in answers])
    label = _question(table, hints, questions, "Answer.")
    return Rows(
        "an MTurk batch",
        table,
        task=task_column(table, hints.task or "HITId"),
        worker=table.column(hints.worker or "WorkerId"),
        label=label.map(lambda answer: answer.replace("|", CHOICES)),
        truth=table.column(hints.truth) if hints.truth else None,
        started=table.find("AcceptTime"),
        submitted=table.find("SubmitTime"),
        usual_dates="month-first",
        paged=False,
        disowned=disowned_rows(table),
    )


def _appen(table: Table, hints: Hints, unit: Column) -> Rows:
    def is_appens(column: Column) -> bool:
        return _is_marked(column) if _is_marked(unit) else plain_name(column.name) in _APPEN_OWN

    task = task_column(table, hints.task) if hints.task else unit
    worker = table.column(hints.worker) if hints.worker else _appens(table, "worker_id")
    # The job's own columns mix the answers with the data that was uploaded, which is the same for all rows of a task.
    own = [column for column in table.columns if not is_appens(column) and could_be_answers(column)]
    questions = [column for column in own if varies_within(task, column)]
    label = _question(table, hints, questions or [column for column in own if table.find(f"{column.name}_gold")], "")
    gold = table.find(f"{label.name}_gold")
    if gold is not None:
        # Several gold answers mean that any of them passes, which does not give the truth.
        gold = gold.map(lambda answer: "" if CHOICES in answer else answer)
    return Rows(
        "an Appen report",
        table,
        task=task,
        worker=required(table, worker, "--worker", "who gave each answer"),
        label=label,
        truth=table.column(hints.truth) if hints.truth else gold,
        started=_appens(table, "started_at"),
        submitted=_appens(table, "created_at"),
        is_test=_says_yes(_appens(table, "golden")),
        missed=_says_yes(_appens(table, "missed")),
        usual_dates="month-first",
        disowned=disowned_rows(table),
    )


def _toloka(table: Table, hints: Hints) -> Rows:
    label = _question(table, hints, _starting(table, "output"), "OUTPUT:")
    identifier = table.find("ASSIGNMENT:task_id")
    inputs = _starting(table, "input")
    task = task_column(table, hints.task) if hints.task else identifier or (joined(inputs) if inputs else None)
    gold = table.find(f"GOLDEN:{_after('output', label.name)}")
    return Rows(
        "a Toloka export",
        table,
        task=required(table, task, "--task", "the tasks"),
        worker=table.column(hints.worker or "ASSIGNMENT:worker_id"),
        label=label,
        truth=table.column(hints.truth) if hints.truth else gold,
        started=table.find("ASSIGNMENT:started"),
        submitted=table.find("ASSIGNMENT:submitted"),
        is_test=gold.where(bool) if gold else None,
        disowned=disowned_rows(table),
    )


def platform_rows(table: Table, hints: Hints) -> Rows | None:
    """The rows, if the table has some platform's own columns. Spreadsheets and R respell them, which is allowed for."""
    if table.find("HITId") and table.find("AssignmentId", "AssignmentStatus") and _starting(table, "answer"):
        return _mturk(table, hints)
    if table.find("ASSIGNMENT:worker_id") and table.find("ASSIGNMENT:status"):
        return _toloka(table, hints)
    # `unit_id` beside `worker_id` is anybody's table, unless something more shows that it is Appen's.
    unit = _appens(table, "unit_id")
    if unit and _appens(table, "worker_id") and (_is_marked(unit) or _appens(table, "tainted", "golden")):
        return _appen(table, hints, unit)
    return None


def disowned_rows(table: Table) -> dict[str, NDArray[np.bool_]]:
    """The rows that a platform has disowned, by reason. Its columns for that outlive much editing of an export."""
    disowned = {}
    if status := table.find("ASSIGNMENT:status"):  # which also finds MTurk's AssignmentStatus
        disowned = {why: status.map(str.lower).where(why.__eq__) for why in ("expired", "skipped", "rejected")}
    if (tainted := _says_yes(_appens(table, "tainted"))) is not None:
        disowned["tainted"] = tainted
    return disowned


def _says_yes(flags: Column | None) -> NDArray[np.bool_] | None:
    return flags.where(lambda flag: meaning(flag) == "yes") if flags else None


def _appens(table: Table, *names: str) -> Column | None:
    return table.find(*(f"{mark}{name}" for name in names for mark in _APPEN_MARKS))


def _is_marked(column: Column) -> bool:
    return column.name.startswith(_APPEN_MARKS)


def _starting(table: Table, word: str) -> list[Column]:
    """The columns whose name goes on after this word."""
    return [column for column in table.columns if _after(word, column.name) and any(column.values)]


def _after(word: str, name: str) -> str:
    parts = re.fullmatch(rf"(?i:{word})(?:[\W_]+|(?=[A-Z]))(.+)", name)
    return parts[1] if parts else ""


def _question(table: Table, hints: Hints, questions: list[Column], prefix: str) -> Column:
    if hints.label:
        names = {plain_name(hints.label), plain_name(prefix + hints.label)}
        question = next((column for column in questions if plain_name(column.name) in names), None)
        return table.find(hints.label, prefix + hints.label) or question or table.column(hints.label)
    likely = [column for column in questions if could_be_answers(column)] or questions
    return required(table, choose(table, None, likely, "--label", _ANSWERS), "--label", _ANSWERS)
