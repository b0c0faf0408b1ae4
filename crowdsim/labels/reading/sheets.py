"""People's own tables: long, with a row for each answer, or wide, with a column for each reader."""

from collections import Counter
from dataclasses import replace

import numpy as np

from crowdsim.labels.reading import columns
from crowdsim.labels.reading.classes import meaning
from crowdsim.labels.reading.columns import choose, choose_identifier, could_be_answers, named, required, varies_within
from crowdsim.labels.reading.rows import Hints, Rows
from crowdsim.tables import MAX_ROWS, Column, Table, is_timestamp, is_total, listed, plain_name, too_many_rows

_WORKERS = "who gave each answer"
# Columns of a wide sheet that are worked out from the readers' own, and would pass for one more, very good, reader.
_SUMMARIES = ("majority", "consensus", "final", "agree", "total", "outcome", "decision", "result", "adjudicat")


def sheet_rows(table: Table, hints: Hints) -> Rows:
    task = choose_identifier(table, hints.task, columns.TASK, "--task", "the tasks") or table.find("id")
    truth = choose(table, hints.truth, named(table, columns.TRUTH), "--truth", "the true answers")
    if hints.worker and "," in hints.worker and not table.find(hints.worker):
        return _wide(table, task, truth, [table.column(name) for name in hints.worker.split(",")])
    worker = choose_identifier(table, hints.worker, columns.WORKER, "--worker", _WORKERS)
    if worker or hints.label:
        task = required(table, task, "--task", "the tasks")
        return _long(table, hints, task, required(table, worker, "--worker", _WORKERS), truth)
    return _wide(table, task, truth, None)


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
    return Rows(
        "a long table",
        table,
        task,
        worker,
        label,
        truth,
        started=_time_column(table, columns.STARTED, warnings),
        submitted=_time_column(table, columns.SUBMITTED, warnings),
        seconds=next(iter(named(table, columns.SECONDS)), None),
        warnings=warnings,
    )


def _time_column(table: Table, names: tuple[str, ...], warnings: list[str]) -> Column | None:
    """Names such as `start` and `time` have other uses, so a column counts only if it mostly holds timestamps."""
    for found in named(table, names):
        column = with_date(table, found)
        sample = [value for value in column.values[:50] if value]
        if 2 * sum(map(is_timestamp, sample)) > len(sample):
            return column
        warnings.append(f'Column "{column.name}" is not used: {listed(sample[:1])} is not a date with a time.')
    return None


def with_date(table: Table, column: Column) -> Column:
    """Clock times joined to the table's `date` column, if they have no date of their own."""
    dates = next(iter(named(table, ("date", "day"))), None)
    first = next(filter(None, column.values), "")
    if dates is None or dates is column or is_timestamp(first) or ":" not in first:
        return column
    days = dates.map(lambda day: day.removesuffix("T00:00:00").removesuffix(" 00:00:00")).text()
    return Column.of(
        column.name, (f"{day} {time}" if time else "" for day, time in zip(days, column.text(), strict=True))
    )


def _wide(table: Table, task: Column | None, truth: Column | None, readers: list[Column] | None) -> Rows:
    first = table.columns[0]
    if task is None and first is not truth and first not in (readers or []) and _names_its_rows(first):
        task = first
    others = [column for column in table.columns if column not in (task, truth) and any(column.values)]
    warnings = []
    if readers is None:
        readers = _readers(others)
        left_out = [column.name for column in others if column not in readers]
        # Tasks that come again and again, or no tasks and other columns: this is a long table with unusual names.
        if len(readers) < 2 or (not _names_its_rows(task) if task else left_out):
            raise table.error(
                f"No column was found that holds {_WORKERS}, nor is there a row for each task and a column for each "
                "reader.",
                f"Name the columns with --task, --worker and --label. {columns.inventory(table)}",
            )
        _refuse_unless_alike(table, readers)
        if left_out:
            warnings.append(
                f"These columns were not taken for readers: {listed(left_out)}. To choose the readers yourself, list "
                'their columns, as in --worker "Ann,Bo,Cy".'
            )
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


def _names_its_rows(column: Column) -> bool:
    return sum(map(bool, column.values)) > max(2, 0.8 * column.where(bool).sum())


def _readers(others: list[Column]) -> list[Column]:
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
