"""A table of estimates and verdicts, which a page shows with `ui.grid` and the terminal with `plain`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crowdsim.report.common import wording
from crowdsim.report.common.names import policy_code, policy_name
from crowdsim.report.common.table import Table

if TYPE_CHECKING:
    from crowdsim.analysis.estimates import Estimate


@dataclass(frozen=True)
class Cell:
    text: str
    note: str = ""  # a quieter line below
    verdict: str | None = None
    is_policy: bool = False  # then `text` is its code
    verdict_word: str = ""  # on a page, in place of the verdict's own name

    @classmethod
    def of(cls, value: Estimate | None, unit: wording.Unit, verdict: str | None = None) -> Cell:
        text, interval = wording.mean(value, unit), wording.interval(value, unit)
        return cls(text, "" if interval == f"{text} to {text}" else interval, verdict)

    @classmethod
    def policy(cls, policy: str) -> Cell:
        return cls(policy, is_policy=True)

    @property
    def in_words(self) -> str:
        """Its text, with a policy's plain name in place of its code."""
        return policy_name(self.text) if self.is_policy else self.text


@dataclass(frozen=True)
class Grid:
    caption: str
    head: list[Cell]
    rows: list[list[Cell]]
    note: str = ""
    marked: Sequence[int] = ()  # the rows to highlight, counted from 0

    def turned(self) -> Grid:
        """With rows for columns."""
        head, *rows = map(list, zip(self.head, *self.rows, strict=True))
        return Grid(self.caption, head, rows, self.note)

    def plain(self) -> Table:
        """For 80 columns: policies go by their codes, and intervals are kept where there is room or a verdict."""
        roomy = len(self.head) <= 3
        head = [policy_code(cell.text) if _has_code(cell) else cell.text for cell in self.head]
        rows = [[_lines(name.text, name.note), *(_plain(one, roomy) for one in cells)] for name, *cells in self.rows]
        key = [f"{policy_code(one.text)}: {policy_name(one.text)}." for one in self.head if _has_code(one)]
        return Table(self.caption, head, rows, _lines(" ".join(key), self.note))


def _plain(cell: Cell, roomy: bool) -> str:
    if roomy and cell.note:
        return _lines(f"{cell.text} ({cell.note})", cell.verdict)
    return _lines(cell.text, cell.verdict and cell.note, cell.verdict)


def _has_code(cell: Cell) -> bool:
    return cell.is_policy and bool(policy_code(cell.text))


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))
