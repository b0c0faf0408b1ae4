"""`preview`: a first look at a file of records, for a front end to show while it is fitted."""

from pathlib import Path
from typing import NamedTuple

from crowdsim.fitting.reading.columns import LABEL, MOST_ANSWERS, TASK, WORKER
from crowdsim.tables import Table, read_table
from crowdsim.tables.columns import holds_timestamps, named, words_of

_FIRST_ROWS = 5
_OF_A_LOG = {"arrived", "arrival", "wait", "waited", "queue", "queued", "ordered", "received", "opened", "served"}
_OF_ITS_LENGTH = {"end", "ended", "finish", "finished", "closed", "completed", "service", "duration", "handle"}


class Preview(NamedTuple):
    """The top of a table, and a guess at what it holds."""

    kind: str  # "work" for a work log, "arrivals" or "labels"
    rows: int
    columns: list[str]
    first_rows: list[list[str]]
    values: dict[str, list[str]]  # all of them, for each column that has only a few
    answers: str | None  # the column that is named like one of answers


def preview(file: str | Path, sheet: str | None = None) -> Preview:
    """Read a table of any kind that `fit` accepts."""
    table = read_table(file, (*TASK, *WORKER, *LABEL), sheet, "--sheet")
    first = [[column.values[code] for code in column.codes[:_FIRST_ROWS]] for column in table.columns]
    few = {one.name: list(filter(None, one.values)) for one in table.columns if len(one.values) <= MOST_ANSWERS}
    answers = next((column.name for column in named(table, LABEL)), None)
    return Preview(_kind(table), len(table), table.names, list(map(list, zip(*first, strict=True))), few, answers)


def _kind(table: Table) -> str:
    words = {word for name in table.names for word in words_of(name)}
    times = sum(map(holds_timestamps, table.columns))
    if named(table, LABEL) and named(table, WORKER) and words.isdisjoint(_OF_A_LOG):
        return "labels"
    if times > 2 or (times and not words.isdisjoint(_OF_ITS_LENGTH)):
        return "work"
    return "arrivals" if times or not words.isdisjoint({"hour", "day", "weekday", "mon", "monday"}) else "labels"
