"""Sheets with a row for each task and a column for each reader, or the other way round."""

from collections import Counter
from dataclasses import replace

import numpy as np

from crowdsim.errors import InputError
from crowdsim.fitting.reading import columns
from crowdsim.fitting.reading.classes import meaning
from crowdsim.fitting.reading.columns import joined
from crowdsim.fitting.reading.rows import Rows
from crowdsim.tables import MAX_ROWS, Column, Table, a_few, is_missing, is_total, plain_name, too_many_rows
from crowdsim.tables.columns import inventory, words_of

# Columns that are worked out from the readers' own, and would pass for one more, very good, reader.
_SUMMARIES = ("majority", "consensus", "final", "agree", "total", "outcome", "decision", "result", "adjudicat")
_STATUSES = {
    *("status", "valid", "include", "included", "excluded", "eligible", "complete", "completed", "done", "checked"),
    *("found", "opened", "kept", "loaded", "available", "active", "consent", "consented", "duplicate"),
}
_ENOUGH_TO_BE_CONSTANT = 6  # rows
_LIST_READERS = 'list the readers\' columns, as in --worker "Ann,Bo,Cy"'


def wide_rows(table: Table, task: Column | None, truth: Column | None, readers: list[Column] | None = None) -> Rows:
    first, rows_are_tasks = table.columns[0], task is not None
    task = task or table.find("id")
    if task is None and first is not truth and first not in (readers or []) and _names_its_rows(first):
        task = first
    others = [column for column in table.columns if column not in (task, truth) and any(column.values)]
    warnings = []
    if readers is None:
        readers = _named_as_answers(table, others) or _sharing_answers(others)
        left_out = [column.name for column in others if column not in readers]
        if task and len(readers) >= 2 and len(task.values) < len(table) and not _names_its_rows(task):
            raise _repeating_tasks(table, task, readers, [column for column in others if column not in readers])
        # Without tasks, and with other columns, this is a long table with unusual names.
        if len(readers) < 2 or (left_out and not task):
            raise table.error(
                "No column was found that holds who gave each answer, nor is there a row for each task and a column "
                "for each reader.",
                f"Name the columns with --task, --worker and --label. {inventory(table)}",
            )
        _refuse_unless_alike(table, readers)
        if not rows_are_tasks:
            _refuse_if_turned(table, task, readers)
        if truth is None:
            _refuse_truth_among(table, readers)
        _refuse_statuses_among(table, readers)
        if left_out:
            remedy = f"If they are, {_LIST_READERS}." + ("" if truth else " If one is the truth, name it with --truth.")
            warnings.append(f"These columns were not taken for readers: {a_few(left_out)}. {remedy}")
    for reader in readers:
        table.column(reader.name)  # refuses a name that two columns share
    task = task or Column.of("row number", map(str, range(1, len(table) + 1)))

    is_footer = task.where(is_total)
    filled = [np.flatnonzero(reader.where(bool)) for reader in readers]
    if sum(map(len, filled)) > MAX_ROWS:
        raise too_many_rows(table.file, "labels")
    rows = np.concatenate(filled)
    answers = (reader.values[code] for reader, own in zip(readers, filled, strict=True) for code in reader.codes[own])
    names = [reader.name for reader in readers]
    worker = Column("", names, np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, filled))))
    if truth:
        truth = Column(truth.name, [*truth.values, ""], np.where(is_footer, len(truth.values), truth.codes)).take(rows)
    return Rows(
        "a wide sheet",
        replace(table, lines=table.lines[rows]),
        task.take(rows),
        worker,
        Column.of("", answers),
        truth,
        readers=names,
        source=rows,
        disowned={"total": is_footer[rows]},
        warnings=warnings,
    )


def _refuse_unless_alike(table: Table, readers: list[Column]) -> None:
    """Readers share their answers. In a log of double reading, "first reader" and "first result" share none."""
    answers = [(reader, set(map(meaning, reader.values)) - {""}) for reader in readers]
    widest, usual = max(answers, key=lambda pair: len(pair[1]))
    for reader, own in answers:
        if not own & usual:
            raise table.error(
                f'The columns "{widest.name}" and "{reader.name}" have no value in common, so they cannot both hold '
                "one person's answers.",
                'List the readers\' columns, as in --worker "Ann,Bo,Cy". If the people in a column change from row to '
                "row, make a table with a row for each answer: task, worker, label.",
            )


def _repeating_tasks(table: Table, task: Column, readers: list[Column], others: list[Column]) -> InputError:
    """The same case may have been read twice, on two screens say. Or the table is long, with unusual names."""
    rows = np.arange(len(table))
    tells_apart = [column for column in others if _names_its_rows(joined([task, column]))]
    as_tasks = [f'If each row is a task of its own, add --task "{task.name},{each.name}".' for each in tells_apart[:1]]
    as_repeats = f"To count only each reader's first answer on a task, add {_as_readers(readers)}."
    as_long = "If each row is one person's answer, name the columns with --task, --worker and --label."
    remedies = [*as_tasks, as_repeats, as_long] if len(readers) > 2 else [as_long, *as_tasks, as_repeats]
    first_again = np.setdiff1d(rows, np.unique(task.codes, return_index=True)[1])
    return table.error(
        f'Column "{task.name}" repeats: {len(table):,} rows name {len(task.values):,} tasks, and a sheet with a column '
        "for each reader has one row for each task.",
        " ".join(remedies),
        int(first_again[0]) if len(first_again) else None,
    )


def _as_readers(readers: list[Column]) -> str:
    return f'--worker "{",".join(reader.name for reader in readers)}"'


def _named_as_answers(table: Table, others: list[Column]) -> list[Column]:
    """Columns such as `ann_verdict` and `bo_verdict` say that they hold answers, which puts the rest in doubt."""
    for word in columns.LABEL:
        readers = _sharing_answers([column for column in others if word in words_of(column.name)])
        if len(readers) < 2:
            continue
        rest = [column for column in _sharing_answers(others) if column not in readers]
        if rivals := [column for column in rest if not (_is_constant(column) or _is_status(column))]:
            raise table.error(
                f"{a_few(column.name for column in rivals)} could be readers too, or say something about the tasks.",
                f"List the readers' columns: {_as_readers(readers)}, or {_as_readers(readers + rivals)}.",
            )
        return readers
    return []


def _is_constant(column: Column) -> bool:
    return len(set(map(meaning, column.values)) - {""}) == 1


def _is_status(column: Column) -> bool:
    return not _STATUSES.isdisjoint(words_of(column.name))


def _refuse_statuses_among(table: Table, readers: list[Column]) -> None:
    """A column such as "included" would pass for a reader. So would one that never changes, if there are several."""
    constant, statuses = list(filter(_is_constant, readers)), list(filter(_is_status, readers))
    if len(statuses) == len(readers):  # as in "Ann found" and "Bo found"
        statuses = []
    if len(table) >= _ENOUGH_TO_BE_CONSTANT and len(readers) / 2 <= len(constant) < len(readers):
        statuses += [reader for reader in constant if reader not in statuses]
    if statuses:
        rest = [reader for reader in readers if reader not in statuses]
        raise table.error(
            f"{a_few(column.name for column in statuses)} could say something about the tasks, and not be readers.",
            f"List the readers' columns: {_as_readers(rest)}, or {_as_readers(readers)} if they all are."
            if len(rest) > 1
            else f"If not, {_LIST_READERS}. {inventory(table)}",
        )


def _names_its_rows(column: Column) -> bool:
    return sum(not is_missing(name) for name in column.values) > max(2, 0.8 * np.sum(~column.where(is_missing)))


def _sharing_answers(others: list[Column]) -> list[Column]:
    """The columns that mostly hold the answers that other columns hold too."""
    # A word that several names share, as in "result 1" and "result 2", marks readers and not a summary of them.
    holders = [[column for column in others if word in plain_name(column.name)] for word in _SUMMARIES]
    spelt = {column: column.map(meaning) for column in others if [column] not in holders}
    spelt = {column: values for column, values in spelt.items() if len(values.values) <= columns.MOST_ANSWERS}
    uses = Counter(value for values in spelt.values() for value in values.values if value)
    common = {value for value, count in uses.items() if count >= max(2, max(uses.values()) / 2)}
    return [
        column
        for column, values in spelt.items()
        if 2 * values.where(common.__contains__).sum() > values.where(bool).sum()
    ]


def turned(table: Table, worker: Column, warnings: list[str]) -> Table | None:
    """A sheet with a row for each person, such as a form's responses, with its rows made columns. None if it is not."""
    if len(set(worker.values) - {""}) < max(2, len(table)):
        return None
    tasks = _sharing_answers([column for column in table.columns if column is not worker and any(column.values)])
    if len(tasks) < 3:
        return None
    if left_out := [column.name for column in table.columns if column is not worker and column not in tasks]:
        warnings.append(f"These columns were not taken for tasks: {a_few(left_out)}.")
    answers = zip(*(task.text() for task in tasks), strict=True)
    people = [Column.of(name, row) for name, row in zip(worker.text(), answers, strict=True) if not is_total(name)]
    names = Column.of("the headings", (task.name for task in tasks))
    return replace(table, columns=(names, *people), lines=np.full(len(tasks), table.header_line))


def _refuse_if_turned(table: Table, task: Column | None, readers: list[Column]) -> None:
    """Tasks would pass for people, and people for tasks."""
    headed_as_tasks = sum(not set(words_of(reader.name)).isdisjoint(columns.TASK) for reader in readers)
    if len(readers) > len(table) or 2 * headed_as_tasks > len(readers):
        raise table.error(
            f"With {len(table):,} rows and {len(readers):,} columns of answers, such as {a_few([readers[0].name])}, "
            "each row could be a task or a person.",
            f'Add --task "{task.name}" if the rows are tasks, or --worker "{task.name}" if they are people.'
            if task
            else 'Add a column that names the rows, headed "task" or "worker".',
        )


def _refuse_truth_among(table: Table, readers: list[Column]) -> None:
    """It would pass for a reader who is never wrong. A word that all share, as in "Pathology 1", marks readers."""
    doubtful = [reader.name for reader in readers if columns.sounds_like_truth(reader.name)]
    if 0 < len(doubtful) < len(readers):
        raise table.error(
            f'Column "{doubtful[0]}" could hold the true answers, or one more reader\'s.',
            f'If it is the truth, add --truth "{doubtful[0]}". If not, add {_as_readers(readers)}.',
        )
