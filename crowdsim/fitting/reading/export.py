"""From a file to its labels, with every row that is left out counted under its reason."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.reading import columns, file_warnings
from crowdsim.fitting.reading.classes import find_classes, without_blanks
from crowdsim.fitting.reading.entry_test import entry_test
from crowdsim.fitting.reading.folding import folding
from crowdsim.fitting.reading.layouts import rows_of
from crowdsim.fitting.reading.layouts.label_studio import annotation_rows
from crowdsim.fitting.reading.layouts.platforms import PLATFORM_COLUMNS
from crowdsim.fitting.reading.names import numbered, one_case, pairs, without_blank_names
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.reading.times import read_times
from crowdsim.fitting.reading.truth import read_truth
from crowdsim.fitting.recorded import UNKNOWN, EntryTest, Export, Floats, Indices, Labels, Times
from crowdsim.tables import Column, read_bytes, read_table
from crowdsim.tables.delimited import read_delimited
from crowdsim.tables.json_records import is_json, read_records, records_table
from crowdsim.tables.text import decode

_EXPECTED = (*columns.TASK, *columns.WORKER, *columns.LABEL, *columns.TRUTH, *PLATFORM_COLUMNS)
_FRAME = "DataFrame"  # in place of a file's name


def read_export(given: str | Path | pd.DataFrame, hints: Hints) -> Export:
    rows = _rows(given, replace(hints, truth=None) if hints.truth_file else hints)
    rows = replace(rows, label=without_blanks(rows.label, hints))
    file, warnings = _FRAME if isinstance(given, pd.DataFrame) else str(given), list(rows.warnings)
    task = one_case(without_blank_names(rows.task, rows.worker), rows.worker, "Tasks", warnings)
    worker = one_case(without_blank_names(rows.worker, task), task, "People", warnings)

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
    task_names, task_numbers = numbered(task.take(kept))
    worker_names, worker_numbers = numbered(worker.take(kept))
    order = np.lexsort((worker_numbers, task_numbers))
    source = np.flatnonzero(kept)[order]
    truth, truth_name = read_truth(rows, task, task_names, classes, hints, warnings)
    if times:
        times = Times(**{name: seconds[source] for name, seconds in vars(times).items()})
    roles = {"task": rows.task, "worker": rows.worker, "label": rows.label}
    roles |= {role: column for role in ("started", "submitted", "taken") if times and (column := getattr(rows, role))}
    names = {role: [column.name] if column.name else rows.readers for role, column in roles.items()}
    labels = Labels(task_numbers[order], worker_numbers[order], label[source], truth, len(worker_names))
    labels = replace(labels, is_test=_test_questions(rows, labels, source), answers=classes.names)
    if rows.score is not None and rows.score_name:
        names["score"] = [rows.score_name]
        labels = replace(labels, score=_rising_scores(rows.score[source], labels, rows.score_name, warnings))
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
        _entry_test(rows, worker),
        folding(labels, rows.label, source) if classes.stated else None,
    )


def _rows(given: str | Path | pd.DataFrame, hints: Hints) -> Rows:
    expected = (*_EXPECTED, *filter(None, (hints.task, hints.worker, hints.label, hints.truth)))
    if isinstance(given, pd.DataFrame):  # as text, so that it is read just as the same table in a file would be
        return rows_of(read_delimited(given.to_csv(index=any(given.index.names)), _FRAME, expected), hints)
    path = Path(given)
    data = read_bytes(path)
    if is_json(data[:400].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")):
        records = read_records(decode(data, str(path)), str(path))
        if isinstance(records[0][1].get("annotations"), list):
            return annotation_rows([record for _, record in records], str(path), hints)
        return rows_of(records_table(records, str(path)), hints)
    del data
    return rows_of(read_table(path, expected, hints.sheet, sheet_option="--sheet"), hints)


def _test_questions(rows: Rows, labels: Labels, source: Indices) -> NDArray[np.bool_] | None:
    """Which tasks were there only to test people. If all are marked so, they are the job itself."""
    if rows.is_test is None:
        return None
    is_test = np.bincount(labels.task, rows.is_test[source]) > 0
    return is_test if is_test.any() and not is_test.all() else None


def _rising_scores(of_labels: Floats, labels: Labels, name: str, warnings: list[str]) -> Floats:
    """Each task's score, turned round if it is the low ones that mean positive."""
    score = np.empty(labels.tasks)
    score[labels.task] = of_labels
    positives, negatives = (score[(labels.truth == truth) & ~np.isnan(score)] for truth in (1, 0))
    if not labels.answers and len(positives) and len(negatives) and stats.ranksums(positives, negatives).statistic < 0:
        warnings.append(f'Positive tasks have the lower values of "{name}", so a low score was taken to mean positive.')
        return -score
    return score


def _entry_test(rows: Rows, worker: Column) -> EntryTest | None:
    failed = rows.disowned.get("tainted")
    if rows.is_test is None or rows.missed is None or failed is None or not rows.is_test.any():
        return None
    return entry_test(worker.codes[rows.is_test].astype(np.intp), ~rows.missed[rows.is_test], failed[rows.is_test])


def _repeats(task: Column, worker: Column, kept: NDArray[np.bool_], times: Times | None) -> NDArray[np.bool_]:
    """All but a person's first label on a task: the earliest, or without times the first in the file."""
    rows = np.flatnonzero(kept)
    if times:
        rows = rows[np.argsort(times.began[rows], kind="stable")]
    repeat = kept.copy()
    repeat[rows[np.unique(pairs(task, worker)[rows], return_index=True)[1]]] = False
    return repeat
