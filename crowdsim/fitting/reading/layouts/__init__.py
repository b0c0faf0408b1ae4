"""The ways in which a table can hold labels. Each gives a row for each answer."""

from crowdsim.fitting.reading.layouts.label_studio import label_studio_rows
from crowdsim.fitting.reading.layouts.platforms import platform_rows
from crowdsim.fitting.reading.layouts.prodigy import prodigy_rows
from crowdsim.fitting.reading.layouts.sheets import sheet_rows
from crowdsim.fitting.reading.rows import Hints, Rows
from crowdsim.tables import Table


def rows_of(table: Table, hints: Hints) -> Rows:
    """The table's answers, by the layout of the program that exported it, or else as somebody's own sheet."""
    return (
        platform_rows(table, hints)
        or label_studio_rows(table, hints)
        or prodigy_rows(table, hints)
        or sheet_rows(table, hints)
    )
