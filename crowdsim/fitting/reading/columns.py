"""Finding the column for a role, by its name or by what it holds."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from crowdsim.tables import Column, Table, listed, plain_name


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
    "biopsy pathology histology histopathology "
    "wahrheit referenz biopsie histologie vérité référence verdad verdade referencia biopsia verità waarheid"
)

MOST_ANSWERS = 12
"""A column with more different values than this is not taken for answers unless it is named."""


def named(table: Table, names: Iterable[str], *, noted: bool = False) -> list[Column]:
    """The columns that have any of these names and are not empty, in the order of the names.

    If `noted`, a note in brackets may follow, as in "Start (UTC)". "Reader (1)" shows why that is not always so.
    """
    rank = {name: place for place, name in enumerate(map(plain_name, names))}
    plain = {
        column: plain_name(re.split(r"[(\[]", column.name)[0] if noted else column.name) for column in table.columns
    }
    found = [column for column in table.columns if plain[column] in rank and any(column.values)]
    return sorted(found, key=lambda column: rank[plain[column]])


def first_named(table: Table, names: Iterable[str]) -> Column | None:
    return next(iter(named(table, names)), None)


def words_of(name: str) -> list[str]:
    """`timeTaken_ms` has three."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def sounds_like_truth(name: str) -> bool:
    """Enough to ask about, but not to act on: "Gold" may be a surname."""
    return not set(words_of(name)).isdisjoint(_MAY_BE_TRUTH)


def choose(table: Table, given: str | None, candidates: Sequence[Column], flag: str, role: str) -> Column | None:
    """The column that the user named, or else the only candidate."""
    if given:
        return table.column(given)
    if len(candidates) > 1:
        raise table.error(
            f"Each of the columns {listed(column.name for column in candidates)} could hold {role}.",
            f'Name the one that you mean, as in {flag} "{candidates[0].name}".',
        )
    return candidates[0] if candidates else None


def choose_identifier(table: Table, given: str | None, names: Iterable[str], flag: str, role: str) -> Column | None:
    """As `choose`. Columns that tell the same rows apart, such as a number and a name, are as good as each other."""
    found = named(table, names)
    rivals = [other for other in found[1:] if varies_within(found[0], other) or varies_within(other, found[0])]
    return choose(table, given, found[:1] + rivals, flag, role)


def required(table: Table, column: Column | None, flag: str, role: str) -> Column:
    if column is None:
        raise table.error(
            f"No column was found that holds {role}.",
            f"Name it with {flag}. {inventory(table)}",
        )
    return column


def inventory(table: Table) -> str:
    """The columns, for a message about one that was not found. It may be there, with nothing in it."""
    empty = [column.name for column in table.columns if not any(column.values)]
    return f"The columns are {listed(table.names, 40)}." + (f" Nothing is in {listed(empty)}." if empty else "")


def varies_within(group: Column, column: Column) -> bool:
    """Whether two rows of one group ever differ in this column. Answers do; facts about a task do not."""
    rows = column.where(bool) & group.where(bool)
    last = np.zeros(len(group.values), np.int32)
    last[group.codes[rows]] = column.codes[rows]
    return bool(np.any(last[group.codes[rows]] != column.codes[rows]))


def could_be_answers(column: Column) -> bool:
    """Whether it has few different values and is mostly filled, unlike a box for comments."""
    return len({value.casefold() for value in column.values}) <= MOST_ANSWERS and column.where(bool).mean() > 0.5
