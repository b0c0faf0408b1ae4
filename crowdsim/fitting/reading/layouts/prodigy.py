"""Prodigy's export: a record for each answer, which accepts or rejects its task, or chooses among options."""

from crowdsim.fitting.reading.columns import task_column
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.tables import Column, Table
from crowdsim.tables.columns import first_named, required


def prodigy_rows(table: Table, hints: Hints) -> Rows | None:
    answer = table.find("answer")
    people = [column for column in table.columns if column.name in ("_annotator_id", "_session_id")]
    if not (answer and people and {"accept", "reject"} & set(answer.values)):
        return None
    disowned = {"skipped": answer.where("ignore".__eq__)}
    # Its `label` is the question that was put, and not the answer.
    label = table.column(hints.label) if hints.label else first_named(table, ["accept"]) or answer
    if label is not answer:
        disowned["rejected"] = answer.where("reject".__eq__)
    task: Column | None = first_named(table, ("_task_hash", "id", "task_id", "meta.id", "_input_hash", "text", "image"))
    return Rows(
        "a Prodigy export",
        table,
        task=task_column(table, hints.task) if hints.task else required(table, task, "--task", "the tasks"),
        worker=table.column(hints.worker) if hints.worker else min(people, key=lambda column: column.name),
        label=label,
        truth=table.column(hints.truth) if hints.truth else None,
        submitted=table.find("_timestamp"),
        disowned=disowned,
    )
