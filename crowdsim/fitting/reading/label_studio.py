"""Label Studio's JSON export: a list of tasks, each with its annotations."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.reading.rows import CHOICES, LEVELS, Hints, Rows
from crowdsim.tables import MAX_ROWS, Column, Table, listed, plain_name, too_many_rows

_GROUND_TRUTH = "ground_truth"
_EXPORT_AGAIN = "In Label Studio, export the project as JSON (not JSON-MIN). Any other table should be CSV or .xlsx."


def label_studio_rows(text: str, file: str, hints: Hints) -> Rows:
    try:
        tasks = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(Problem(f"This is not valid JSON ({error.msg}).", _EXPORT_AGAIN, file, error.lineno)) from None
    except (RecursionError, ValueError):
        raise InputError(Problem("This JSON cannot be read.", _EXPORT_AGAIN, file)) from None
    try:
        annotations = [(task, annotation) for task in tasks for annotation in task["annotations"]]
        if len(annotations) > MAX_ROWS:
            raise too_many_rows(file, "annotations")
        answers = [_answers(annotation) for _, annotation in annotations]
        cells = {
            "id": [_text(task["id"]) for task, _ in annotations],
            "completed_by": [_person(annotation.get("completed_by")) for _, annotation in annotations],
            **{
                key: [_text(annotation.get(key)) for _, annotation in annotations]
                for key in ("created_at", "lead_time")
            },
        }
    except (KeyError, TypeError, AttributeError):
        raise InputError(Problem("This JSON is not a list of tasks with annotations.", _EXPORT_AGAIN, file)) from None
    question = _question(sorted({name for given in answers for name in given}), file, hints)
    cells[question] = [CHOICES.join(given.get(question, [])) for given in answers]
    column = {name: Column.of(name, values) for name, values in cells.items()}

    disowned = {"cancelled": np.array([bool(annotation.get("was_cancelled")) for _, annotation in annotations])}
    starred = np.array([bool(annotation.get(_GROUND_TRUTH)) for _, annotation in annotations])
    truth, warnings = None, []
    if hints.truth:
        truth = Column.of(
            _GROUND_TRUTH, (cell if star else "" for cell, star in zip(cells[question], starred, strict=True))
        )
        disowned["ground truth"] = starred
    elif starred.any():
        warnings.append(
            f"{starred.sum():,} annotations are marked as ground truth, and were read as ordinary labels. If they were "
            f"checked independently, add --truth {_GROUND_TRUTH} to score the others against them."
        )
    return Rows(
        "a Label Studio export",
        Table(file, 0, tuple(column.values()), np.zeros(len(annotations), np.int64)),
        column["id"],
        column["completed_by"],
        column[question],
        truth,
        submitted=column["created_at"],
        taken=column["lead_time"],
        paged=False,
        disowned=disowned,
        warnings=warnings,
    )


def _question(questions: list[str], file: str, hints: Hints) -> str:
    if hints.task or hints.worker or (hints.truth and plain_name(hints.truth) != plain_name(_GROUND_TRUTH)):
        remedy = f"Leave out --task and --worker. For the truth, use --truth {_GROUND_TRUTH} or --truth-file."
        raise InputError(Problem("A Label Studio export has no columns to name.", remedy, file))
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
    raise InputError(Problem(cause, f"Pick one with --label: {listed(questions)}.", file))


def _answers(annotation: dict[str, Any]) -> dict[str, list[str]]:
    """The values chosen for each question. A result that has a place in the text or image is about that place."""
    answers = defaultdict(list)
    for result in annotation.get("result") or []:
        value = result.get("value") or {}
        if len(value) == 1:
            for chosen in _chosen(value):
                answers[str(result["from_name"])].append(chosen)
    return answers


def _chosen(value: dict[str, Any]) -> Iterator[str]:
    for path in [*value.get("choices", []), *value.get("taxonomy", [])]:
        yield LEVELS.join(map(_text, path)) if isinstance(path, list) else _text(path)
    if "rating" in value:
        yield _text(value["rating"])


def _person(completed_by: object) -> str:
    return _text(completed_by.get("id", completed_by.get("email")) if isinstance(completed_by, dict) else completed_by)


def _text(value: object) -> str:
    # JSON can spell half of a surrogate pair, which no file or terminal can take.
    return "" if value is None else str(value).strip().encode(errors="replace").decode()
