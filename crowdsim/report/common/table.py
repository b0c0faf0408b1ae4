"""A table of plain text, for the terminal and the page alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    caption: str
    head: list[str]
    rows: list[list[str]]
    note: str = ""
    words: int = 1  # so many columns, from the left, hold words; the rest hold figures
