"""The ways in which a table can hold labels. Each gives a row for each answer."""

from crowdsim.fitting.reading.layouts.label_studio import label_studio_rows
from crowdsim.fitting.reading.layouts.platforms import platform_rows
from crowdsim.fitting.reading.layouts.prodigy import prodigy_rows
from crowdsim.fitting.reading.layouts.sheets import sheet_rows
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.fitting.reading.scores import set_scores_aside, with_scores
from crowdsim.tables import Table


def rows_of(table: Table, hints: Hints) -> Rows:
    """The table's answers, by the layout of the program that exported it, or else as somebody's own sheet."""
    named = [table.find(name) for name in (hints.task, hints.worker, hints.label, hints.truth) if name]
    rest, scores = set_scores_aside(table, hints.score, keep=named)
    rows = (
        platform_rows(rest, hints)
        or label_studio_rows(rest, hints)
        or prodigy_rows(rest, hints)
        or sheet_rows(rest, hints)
    )
    return with_scores(rows, table, scores, is_given=bool(hints.score))
