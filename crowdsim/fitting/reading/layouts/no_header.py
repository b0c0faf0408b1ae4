"""Tables whose first row is data. Their columns go by their place: "column 1", "column 2" and so on."""

import re
from itertools import permutations

import numpy as np

from crowdsim.errors import InputError
from crowdsim.fitting.reading.classes import meaning
from crowdsim.fitting.reading.columns import MOST_ANSWERS
from crowdsim.fitting.reading.rows import Hints
from crowdsim.tables import Column, Table, a_few, is_timestamp

_MOST_COLUMNS_TO_GUESS = 8
_NUMBER = re.compile(r"[-+]?[\d.,]+")


def with_names(table: Table, hints: Hints) -> Table:
    """The table as it is, if it has a header. If it has none, the user must say which column is which."""
    if not _lacks_header(table):
        return table
    table = table.without_header()
    if hints.worker:
        return table
    raise _refusal(table)


def _lacks_header(table: Table) -> bool:
    """Whether the first row is like the others: each cell comes again, or is a number or date among its like."""
    alike = 0
    for column in table.columns:
        values = [value for value in column.values if value]
        are_numbers = bool(values) and all(_NUMBER.fullmatch(value) or is_timestamp(value) for value in values[:50])
        if are_numbers and not (column.is_nameless or _NUMBER.fullmatch(column.name) or is_timestamp(column.name)):
            return False
        if column.name in values:
            alike += 1
        elif 2 * len(values) <= len(table) + 1:
            alike -= 1
    return alike > 0


def _refusal(table: Table) -> InputError:
    held = "; ".join(f"{column.name} has {a_few(column.values, 3)}" for column in table.columns[:8])
    answers = [column for column in table.columns if 1 < len(column.values) <= MOST_ANSWERS]
    plain = [column for column in answers if set(map(meaning, column.values)) <= {"yes", "no", ""}]
    label = (plain or sorted(answers, key=lambda column: len(column.values)) or table.columns[-1:])[0]
    if pair := _task_and_worker([column for column in table.columns if column not in (label, *plain)]):
        options = f'--task "{pair[0].name}" --worker "{pair[1].name}" --label "{label.name}"'
    else:
        options = f'--worker "{",".join(column.name for column in plain or answers)}", which lists the readers'
    return table.error(
        f"The file has no header: its first row is like the others ({held}).",
        f"Name the columns by their place. The likeliest reading is {options}.",
    )


def _task_and_worker(columns: list[Column]) -> tuple[Column, Column] | None:
    """Two columns that repeat, but seldom together. Tasks are more than people, and more often numbered."""
    repeating = [column for column in columns[:_MOST_COLUMNS_TO_GUESS] if len(column.values) < len(column.codes)]

    def likeness(pair: tuple[Column, ...]) -> tuple[int, int, bool]:
        task, worker = pair
        told_apart = len(np.unique(task.codes.astype(np.int64) * len(worker.values) + worker.codes))
        return told_apart, len(task.values) - len(worker.values), any(map(str.isdigit, task.values[0]))

    return max(permutations(repeating, 2), key=likeness, default=None)
