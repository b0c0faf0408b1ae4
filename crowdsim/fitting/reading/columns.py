"""Finding the column for a role, by its name or by what it holds."""

from collections.abc import Iterable

import numpy as np

from crowdsim.tables import Column, Table, is_missing
from crowdsim.tables.columns import choose, holds_timestamps, named, varies_within, words_of


def _names(words: str, *endings: str) -> tuple[str, ...]:
    return tuple(word + ending for word in words.split() for ending in ("", *endings))


_IDS = ("id", "no", "nr", "number", "name")
TASK = _names("task item case unit question image document doc site patient study sample example slide record", *_IDS)
WORKER = _names(
    "worker annotator rater reader labeller labeler coder judge reviewer observer grader assessor contributor user "
    "person predictor physician doctor radiologist patrol inspector officer",
    *_IDS,
)
LABEL = _names(
    "label answer response rating vote judgment judgement annotation opinion decision result verdict finding"
)
TRUTH = _names(
    "truth gold groundtruth goldstandard goldstd gt true correct reference referencestandard actual expected",
    *("label", "answer", "class", "value", "result", "diagnosis"),
)
# A column named just "correct" usually says whether the label was right, which is not the truth of the task.
TRUTH = (*(name for name in TRUTH if name != "correct"), "ytrue", "answerkey")
_MAY_BE_TRUTH = _names(
    "truth gold golden gt true correct reference ref actual key label class target confirmed verified "
    "expert experts adjudicated adjudication adjudicator arbiter oracle standard solution "
    "biopsy pathology histology histopathology "
    "wahrheit referenz biopsie histologie vérité référence verdad verdade referencia biopsia verità waarheid"
)

_ABOUT_TIME = {"time", "duration", "seconds", "secs", "minutes", "ms", "elapsed", "latency"}

MOST_ANSWERS = 12
"""A column with more different values than this is not taken for answers unless it is named."""


def sounds_like_truth(name: str) -> bool:
    """Enough to ask about, but not to act on: "Gold" may be a surname."""
    return not set(words_of(name)).isdisjoint(_MAY_BE_TRUTH)


def choose_identifier(table: Table, given: str | None, names: Iterable[str], flag: str, role: str) -> Column | None:
    """As `choose`. Columns that tell the same rows apart, such as a number and a name, are as good as each other.

    Of those it takes the one with the fewest blanks: a guest may have a name and no number.
    """
    found = sorted(named(table, names), key=lambda column: np.sum(column.where(is_missing)))
    folded = {column: column.map(str.casefold) for column in found} if len(found) > 1 else {}
    rivals = [
        other
        for other in found[1:]
        if varies_within(folded[found[0]], folded[other]) or varies_within(folded[other], folded[found[0]])
    ]
    return choose(table, given, found[:1] + rivals, flag, role)


def listed_columns(table: Table, given: str) -> list[Column]:
    """The columns of an option such as --worker "Ann,Bo", unless one column has that very name."""
    whole = table.find(given)
    return [whole] if whole else [table.column(name) for name in given.split(",")]


def task_column(table: Table, given: str) -> Column:
    """The column that the user named. Where they list several, a task is named by all of them together."""
    return joined(listed_columns(table, given))


def joined(columns: list[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    cells = zip(*(column.text() for column in columns), strict=True)
    return Column.of(
        ",".join(column.name for column in columns), (" | ".join(row) if any(row) else "" for row in cells)
    )


def could_be_answers(column: Column) -> bool:
    """Whether it has few different values and is mostly filled, unlike a box for comments. Times are not."""
    if holds_timestamps(column) or not _ABOUT_TIME.isdisjoint(words_of(column.name)):
        return False
    return len({value.casefold() for value in column.values}) <= MOST_ANSWERS and column.where(bool).mean() > 0.5
