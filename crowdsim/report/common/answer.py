"""A result in plain words and figures, which the terminal, the pages and any other front end show alike."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crowdsim.report.common.grid import Grid
from crowdsim.report.common.table import Table


class KeyFigure(NamedTuple):
    """One of the few figures that stand beside the headline."""

    name: str
    value: str
    note: str = ""
    verdict: str | None = None  # met, missed or unclear


class Topic(NamedTuple):
    """Some sentences under a heading."""

    heading: str
    sentences: Sequence[str]


@dataclass(frozen=True)
class Answer:
    """What a result comes to. All of it is plain text that may hold a user's own names, so escape it for HTML."""

    headline: str
    tone: str = "plain"  # or met, missed or unclear
    sentences: Sequence[str] = ()  # what follows the headline, a paragraph each
    key_figures: Sequence[KeyFigure] = ()
    details: Sequence[Topic | Table | Grid] = ()  # in the order of reading
    caveats: Sequence[str] = ()  # the scenario's own, to be shown next to the headline

    def with_caveats(self, caveats: Sequence[str]) -> "Answer":
        """A result that rests on a scenario with caveats is never plainly good."""
        return replace(self, caveats=caveats, tone="unclear" if caveats and self.tone == "met" else self.tone)

    @property
    def tables(self) -> list[Table]:
        """The tables among the details, as plain text."""
        return [
            detail.plain() if isinstance(detail, Grid) else detail
            for detail in self.details
            if not isinstance(detail, Topic)
        ]
