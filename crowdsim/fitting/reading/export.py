"""From a file to its labels, with every row that is left out counted under its reason."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.reading import columns, file_warnings
from crowdsim.fitting.reading.classes import find_classes, without_blanks
from crowdsim.fitting.reading.label_studio import label_studio_rows
from crowdsim.fitting.reading.platforms import PLATFORM_COLUMNS, platform_rows
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.reading.sheets import sheet_rows
from crowdsim.fitting.reading.times import read_times
from crowdsim.fitting.reading.truth import read_truth
from crowdsim.fitting.recorded import UNKNOWN, Export, Indices, Labels, Times
from crowdsim.tables import Column, listed, read_bytes, read_table
from crowdsim.tables.text import decode

_EXPECTED = (*columns.TASK, *columns.WORKER, *columns.LABEL, *columns.TRUTH, *PLATFORM_COLUMNS)
_DIGITS = re.compile(r"\d+")


def read_export(path: str | Path, hints: Hints) -> Export:
    rows = _rows(Path(path), replace(hints, truth=None) if hints.truth_file else hints)
    rows = replace(rows, label=without_blanks(rows.label, hints))
    file, warnings = str(path), list(rows.warnings)
    task = _one_case(rows.task, rows.worker, "Tasks", warnings)
    worker = _one_case(rows.worker, task, "People", warnings)

    kept = np.ones(len(task.codes), bool)
    dropped: dict[str, int] = {}

    def drop(reason: str, unwanted: NDArray[np.bool_]) -> None:
        if count := int(np.sum(kept & unwanted)):
            dropped[reason] = count
            kept[unwanted] = False

    blanks = {"no task": task, "no worker": worker, "no answer": rows.label}
    for reason, unwanted in {**rows.disowned, **{why: ~column.where(bool) for why, column in blanks.items()}}.items():
        drop(reason, unwanted)
    if not kept.any():
        cause = f"No row can be used ({', '.join(f'{count:,} {reason}' for reason, count in dropped.items())})."
        raise InputError(Problem(cause, "Check the file, and --task, --worker and --label.", file))
    classes = find_classes(rows.label.take(kept), file, hints, warnings)
    label = classes.of_rows(rows.label)
    drop("ignored", label == UNKNOWN)
    times = read_times(rows, worker.codes.astype(np.intp), hints.dates, warnings)
    drop("repeat", _repeats(task, worker, kept, times))

    # Numbering by name makes every result independent of the order of the rows.
    task_names, task_numbers = _numbered(task.take(kept))
    worker_names, worker_numbers = _numbered(worker.take(kept))
    order = np.lexsort((worker_numbers, task_numbers))
    source = np.flatnonzero(kept)[order]
    truth, truth_name = read_truth(rows, task, task_names, classes, hints, warnings)
    if times:
        times = Times(**{name: seconds[source] for name, seconds in vars(times).items()})
    roles = {"task": rows.task, "worker": rows.worker, "label": rows.label}
    roles |= {role: column for role in ("started", "submitted", "taken") if times and (column := getattr(rows, role))}
    names = {role: [column.name] if column.name else rows.readers for role, column in roles.items()}
    labels = Labels(task_numbers[order], worker_numbers[order], label[source], truth, len(worker_names))
    warnings += file_warnings.about_reading(rows, classes, labels, worker_names, dropped)
    return Export(
        file,
        rows.layout + (f' (sheet "{rows.table.sheet}")' if rows.table.sheet else ""),
        names | ({"truth": [truth_name]} if truth_name and np.any(truth != UNKNOWN) else {}),
        classes.typed(1),
        classes.typed(0),
        dropped,
        warnings,
        worker_names,
        labels,
        times,
    )


def _rows(path: Path, hints: Hints) -> Rows:
    data = read_bytes(path)
    if re.match(rb'\s*(\[\s*[{\]]|\{\s*")', data[:400].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe")):
        return label_studio_rows(decode(data, str(path)), str(path), hints)
    del data
    given = [name for name in (hints.task, hints.worker, hints.label, hints.truth) if name]
    table = read_table(path, (*_EXPECTED, *given), hints.sheet, sheet_option="--sheet")
    return platform_rows(table, hints) or sheet_rows(table, hints)


def _one_case(names: Column, other: Column, subject: str, warnings: list[str]) -> Column:
    """`Ann` and `ann` are one person, unless both label the same task: then case tells names apart. Tasks likewise."""
    usual: dict[str, str] = {}
    for code in np.argsort(-np.bincount(names.codes, minlength=len(names.values)), kind="stable"):
        usual.setdefault(names.values[code].casefold(), names.values[code])
    if len(usual) == len(names.values):
        return names
    merged = names.map(lambda name: usual[name.casefold()])
    if len(np.unique(_pairs(merged, other))) < len(np.unique(_pairs(names, other))):
        return names
    variants = [name for name in names.values if usual[name.casefold()] != name]
    warnings.append(f"{subject} whose names differ only in capitals were taken to be the same: {listed(variants, 3)}.")
    return merged


def _pairs(first: Column, second: Column) -> NDArray[np.int64]:
    return first.codes.astype(np.int64) * len(second.values) + second.codes


def _repeats(task: Column, worker: Column, kept: NDArray[np.bool_], times: Times | None) -> NDArray[np.bool_]:
    """All but a person's first label on a task: the earliest, or without times the first in the file."""
    rows = np.flatnonzero(kept)
    if times:
        rows = rows[np.argsort(times.began[rows], kind="stable")]
    repeat = kept.copy()
    repeat[rows[np.unique(_pairs(task, worker)[rows], return_index=True)[1]]] = False
    return repeat


def _numbered(column: Column) -> tuple[list[str], Indices]:
    """The names in the order of a person's list, where w2 comes before w10, and each row's place in it."""
    names = sorted(column.values, key=lambda name: (_DIGITS.sub(lambda run: run[0].zfill(20), name.casefold()), name))
    number = {name: place for place, name in enumerate(names)}
    return names, np.array([number[name] for name in column.values], np.intp)[column.codes]
