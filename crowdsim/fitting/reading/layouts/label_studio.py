"""Label Studio's exports: JSON with a list of annotations for each task, or CSV and JSON-MIN with a row for each."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.reading.classes import meaning
from crowdsim.fitting.reading.columns import could_be_answers, task_column
from crowdsim.fitting.reading.rows import CHOICES, LEVELS, Hints, Rows
from crowdsim.tables import MAX_ROWS, NO_COLUMN, Column, Table, a_few, plain_name, too_many_rows
from crowdsim.tables.columns import choose, required, varies_within
from crowdsim.tables.json_records import Record, cell_text

_GROUND_TRUTH = "ground_truth"
_OWN_COLUMNS = {
    *("id", "annotationid", "annotator", "createdat", "updatedat", "leadtime", "agreement"),
    *("lastaction", "wascancelled", "groundtruth", "reviews"),
}
_EXPORT_AGAIN = "In Label Studio, export the project as JSON or CSV."


def label_studio_rows(table: Table, hints: Hints) -> Rows | None:
    """The rows of the CSV or JSON-MIN export, which mixes the answers with the data that was uploaded."""
    if not all(table.find(name) for name in ("id", "annotation_id", "annotator")):
        return None
    task = task_column(table, hints.task or "id")
    others = [_unpacked(column) for column in table.columns if plain_name(column.name) not in _OWN_COLUMNS]
    possible = [column for column in others if could_be_answers(column) and column.name != hints.truth]
    questions = [column for column in possible if varies_within(task, column)] or possible
    label = required(table, choose(table, hints.label, questions, "--label", "the answers"), "--label", "the answers")
    # In JSON-MIN, an annotation with one choice has it under the question's name, and one with several further in.
    if several := table.find(f"{label.name}.choices"):
        label = Column.of(label.name, (one or more for one, more in zip(label.text(), several.text(), strict=True)))
    rows = _rows(table, task, table.column(hints.worker or "annotator"), _unpacked(label), hints)
    return replace(rows, truth=table.column(hints.truth)) if hints.truth and not rows.truth else rows


def _unpacked(column: Column) -> Column:
    """In CSV, an answer of several choices, a taxonomy or a rating is written as JSON."""

    def unpack(cell: str) -> str:
        try:
            values = json.loads(cell) if cell.startswith(("{", "[")) else []
            values = values if isinstance(values, list) else [values]
            return CHOICES.join(chosen for value in values for chosen in _chosen(value)) or cell
        except (ValueError, TypeError, AttributeError, RecursionError):
            return cell

    return column.map(unpack)


def annotation_rows(tasks: list[Record], file: str, hints: Hints) -> Rows:
    """The rows of the full JSON export."""
    try:
        annotations = [(task, annotation) for task in tasks for annotation in task["annotations"]]
        if len(annotations) > MAX_ROWS:
            raise too_many_rows(file, "annotations")
        answers = [_answers(annotation) for _, annotation in annotations]
        cells = {
            "id": [cell_text(task["id"]) for task, _ in annotations],
            "completed_by": [_person(annotation.get("completed_by")) for _, annotation in annotations],
            "last_action": [_last_action(annotation) for _, annotation in annotations],
        }
        for key in ("created_at", "lead_time", "was_cancelled", _GROUND_TRUTH):
            cells[key] = [cell_text(annotation.get(key)) for _, annotation in annotations]
    except (KeyError, TypeError, AttributeError):
        raise InputError(Problem("This JSON is not a list of tasks with annotations.", _EXPORT_AGAIN, file)) from None
    question = _question(sorted({name for given in answers for name in given}), file, hints)
    label = Column.of(question, (CHOICES.join(given.get(question, [])) for given in answers))
    columns = tuple(Column.of(name, values) for name, values in cells.items())
    table = Table(file, 0, columns, np.zeros(len(annotations), np.int64))
    return _rows(table, table.column("id"), table.column("completed_by"), label, hints)


def _rows(table: Table, task: Column, worker: Column, label: Column, hints: Hints) -> Rows:
    def marked(name: str, value: str) -> np.ndarray:
        column = table.find(name)
        return column.where(lambda cell: meaning(cell) == meaning(value)) if column else np.zeros(len(table), bool)

    disowned = {"cancelled": marked("was_cancelled", "true"), "rejected": marked("last_action", "rejected")}
    starred, truth, guesses = marked(_GROUND_TRUTH, "true"), None, []
    if hints.truth and plain_name(hints.truth) == plain_name(_GROUND_TRUTH):
        truth = Column.of(_GROUND_TRUTH, np.where(starred & ~disowned["rejected"], label.text(), "").tolist())
        disowned["ground truth"] = starred
    elif starred.any():
        guesses.append(
            f"{starred.sum():,} annotations are marked as ground truth, and were read as ordinary labels. If they were "
            f"checked independently, add --truth {_GROUND_TRUTH} to score the others against them."
        )
    if fixed := int(marked("last_action", "fixed_and_accepted").sum()):
        guesses.append(
            f"Reviewers corrected {fixed:,} annotations, and the export has only the corrected answers. People "
            "therefore look more accurate than they were."
        )
    return Rows(
        "a Label Studio export",
        table,
        task,
        worker,
        label,
        truth,
        submitted=table.find("created_at"),
        taken=table.find("lead_time"),
        paged=False,
        disowned=disowned,
        warnings=guesses,
    )


def _last_action(annotation: Record) -> str:
    """The latest review stands, unless the annotation was revised after it."""
    action = cell_text(annotation.get("last_action"))
    reviews = sorted(annotation.get("reviews") or [], key=lambda review: cell_text(review.get("created_at")))
    if not reviews or reviews[-1].get("accepted") is not False or action == "fixed_and_accepted":
        return action
    reviewed_at = cell_text(reviews[-1].get("created_at"))
    is_revised = action == "updated" and "" < reviewed_at < cell_text(annotation.get("updated_at"))
    return action if is_revised else "rejected"


def _question(questions: list[str], file: str, hints: Hints) -> str:
    if hints.task or hints.worker or (hints.truth and plain_name(hints.truth) != plain_name(_GROUND_TRUTH)):
        remedy = f"Leave out --task and --worker. For the truth, use --truth {_GROUND_TRUTH} or --truth-file."
        raise InputError(Problem("A Label Studio export has no columns to name.", remedy, file))
    if hints.score and hints.score.casefold() != NO_COLUMN:
        remedy = "Leave out --score, or export the project as CSV with each task's score among its data."
        raise InputError(Problem("This export has no column of scores.", remedy, file))
    if not questions:
        cause = "No annotation answers a question about a whole task. Spans and regions are not labels."
        raise InputError(Problem(cause, "Export a project that has choices, a taxonomy or a rating.", file))
    matching = [name for name in questions if not hints.label or name.casefold() == hints.label.strip().casefold()]
    if len(matching) == 1:
        return matching[0]
    cause = (
        f'"{hints.label}" is not a question about whole tasks. Spans and regions are not labels.'
        if hints.label
        else "The annotations answer several questions."
    )
    raise InputError(Problem(cause, f"Pick one with --label: {a_few(questions)}.", file))


def _answers(annotation: Record) -> dict[str, list[str]]:
    """The values chosen for each question. A result that has a place in the text or image is about that place."""
    answers = defaultdict(list)
    for result in annotation.get("result") or []:
        value = result.get("value") or {}
        if len(value) == 1:
            for chosen in _chosen(value):
                answers[cell_text(result["from_name"])].append(chosen)
    return answers


def _chosen(value: dict[str, Any]) -> Iterator[str]:
    for path in [*value.get("choices", []), *value.get("taxonomy", [])]:
        yield LEVELS.join(map(cell_text, path)) if isinstance(path, list) else cell_text(path)
    if "rating" in value:
        yield cell_text(value["rating"])


def _person(completed_by: object) -> str:
    if isinstance(completed_by, dict):
        return cell_text(completed_by.get("id", completed_by.get("email")))
    return cell_text(completed_by)
