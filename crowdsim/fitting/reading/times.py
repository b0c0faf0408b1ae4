"""When each label was given and how long it took."""

import re

import numpy as np

from crowdsim.fitting.lengths import read_lengths
from crowdsim.fitting.reading.rows import Rows
from crowdsim.fitting.reading.time_columns import unit_of
from crowdsim.fitting.recorded import Floats, Indices, Times
from crowdsim.tables import Column, DateOrder, Timestamps, timestamps

_DATE_ALONE = re.compile(r"\d+([-/.])\d+\1\d+")


def read_times(rows: Rows, worker: Indices, order: DateOrder | None, warnings: list[str]) -> Times | None:
    """The times of every row, since a page's time is shared also by the answers on it that are left out."""

    def stamps(column: Column | None) -> Timestamps | None:
        # Dates alone say nothing of pace, and are not worth a question about which of day and month is first.
        if column is None or all(_DATE_ALONE.fullmatch(value) for value in column.values if value):
            return None
        read = timestamps(rows.table, column, order, rows.usual_dates)
        return read if read.has_time_of_day else None

    started, submitted = stamps(rows.started), stamps(rows.submitted)
    missing = np.full(len(worker), np.nan)
    if started and submitted:
        taken = submitted.instant - started.instant
    elif rows.taken and any(rows.taken.values) and (unit := unit_of(rows.taken)):
        taken = read_lengths(rows.table, rows.taken, unit, warnings)
    elif started or submitted:
        taken = missing
    else:
        return None
    if backwards := int(np.sum(taken < 0)):
        warnings.append(f"Rows that end before they start: {backwards:,}. Their labels are used, but not their times.")
        taken = np.where(taken < 0, np.nan, taken)

    length = np.nan_to_num(taken)
    if started:
        began, clock = started.instant, started.clock
    elif submitted:
        began, clock = submitted.instant - length, submitted.clock - length
    else:
        began = clock = missing
    ended = began + length
    if started and submitted:
        shares = _page_shares(worker, began, np.where(np.isnan(taken), np.nan, ended), rows.paged)
        return Times(began, ended, clock, *shares)
    return Times(began, ended, clock, taken, taken)


def _page_shares(worker: Indices, began: Floats, ended: Floats, paged: bool) -> tuple[Floats, Floats]:
    """Each row's share of the time that its page was held, and worked on: people accept several pages at once."""
    order = np.lexsort((began, ended, worker))
    worker, began, ended = worker[order], began[order], ended[order]
    same_person = np.append(False, worker[1:] == worker[:-1])
    opens = ~same_person | (np.diff(began, prepend=np.nan) != 0) | (np.diff(ended, prepend=np.nan) != 0)
    first, page = np.flatnonzero(opens), np.cumsum(opens) - 1
    free = np.where(same_person[first], ended[first - 1], -np.inf)
    held, worked = ended[first] - began[first], ended[first] - np.maximum(began[first], free)
    shared_by, rows = np.bincount(page) if paged else 1, page[np.argsort(order)]
    return (held / shared_by)[rows], (worked / shared_by)[rows]
