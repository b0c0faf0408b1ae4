"""What `fit` and `replay` share: the arguments on how to read a label file, and the account of how it was read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, get_args

from crowdsim.errors import InputError, Problem, shown
from crowdsim.fitting.reading import Hints
from crowdsim.fitting.recorded import Export
from crowdsim.tables import DateOrder

Answers = str | int | Sequence[str | int]


class Reading(TypedDict, total=False):
    """Needed only where a file is ambiguous; the message then says which."""

    task: str | None  # this and the next three are column names
    worker: str | None  # in a wide sheet, the readers' columns with commas between
    label: str | None
    truth: str | None
    truth_file: str | Path | None
    positive: Answers | None  # every other answer that is not ignored is then negative
    ignore: Answers | None
    sheet: str | None
    dates: str | None  # day-first or month-first


def as_texts(values: Answers | None) -> tuple[str, ...]:
    """One value of a file, or several, as the file spells them."""
    if values is None:
        return ()
    return tuple(map(str, values if isinstance(values, list | tuple | set) else [values]))


def hints_from(reading: Reading) -> Hints:
    given: dict[str, Any] = {key: value for key, value in reading.items() if value is not None}
    for key in given.keys() & {"positive", "ignore"}:
        given[key] = as_texts(given[key])
    if "dates" in given and given["dates"] not in get_args(DateOrder):
        remedy = f"Use {' or '.join(get_args(DateOrder))}."
        raise InputError(Problem(f"{shown(given['dates'])} is not an order of day and month.", remedy, key="dates"))
    return Hints(**given)


def data_keys(export: Export) -> dict[str, Any]:
    """`data` in summary.json."""
    labels = export.labels
    return {
        "tasks": labels.tasks,
        "workers": labels.workers,
        "labels": len(labels),
        "positive": None if labels.answers else int(labels.label.sum()),
        "answers": list(labels.answers),
        "folding": export.folding,
        "dropped": export.dropped,
        "tasks_with_truth": len(labels.known),
        "positive_answers": export.positive,
        "negative_answers": export.negative,
        "columns": export.columns,
        "job": {"tasks": labels.job.tasks, "labels": len(labels.job)},
        "test_questions": labels.tasks - labels.job.tasks,
        "entry_test": export.entry_test,
    }
