"""A work log's columns of waits and of times taken."""

import re

from crowdsim.fitting.lengths import AMOUNT, STOPWATCH, UNITS, read_lengths, seconds_per_unit, typical_value
from crowdsim.fitting.work.log import Floats
from crowdsim.tables import Column, Table
from crowdsim.tables.columns import words_of

_OF_TIME = {"time", "duration", "wait", "talk", "delay", *UNITS}


def holds_lengths(column: Column) -> bool:
    """A bare "Queue" of numbers names queues, and an "Answer time" such as 09:15:02 is a time of day."""
    words, first = set(words_of(column.name)), typical_value(column)
    if STOPWATCH.fullmatch(first):
        return words.isdisjoint({"answer", "queued", "read"}) or not words.isdisjoint({"to", "speed"})
    is_spreadsheet_date = bool(re.fullmatch(r"[345]\d{4}[.,]\d+", first))
    return bool(AMOUNT.fullmatch(first)) and not words.isdisjoint(_OF_TIME) and not is_spreadsheet_date


def seconds_in(table: Table, column: Column, guesses: list[str]) -> Floats:
    """A column that gives no unit is in seconds."""
    unit = seconds_per_unit(column)
    if unit is None:
        guesses.append(
            f'Column "{column.name}" gives no unit, and was read as seconds. If it is in minutes, rename it '
            f'"{column.name} (min)".'
        )
    return read_lengths(table, column, unit or 1, guesses)
