"""Which rows of a work log were served, which were abandoned, and which are to be ignored."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.reading.classes import meaning
from crowdsim.fitting.work.log import Flags
from crowdsim.fitting.work.reading.columns import Roles, is_yes_or_no
from crowdsim.fitting.work.reading.hints import LogHints
from crowdsim.fitting.work.reading.names import gist
from crowdsim.fitting.work.reading.times import Times
from crowdsim.tables import Column, Table, a_few, is_missing, plain_name

SERVED, ABANDONED, OPEN, IGNORED = "served", "abandoned", "open", "ignored"

_WORDS = {
    ABANDONED: re.compile(r"aband|^hang$|missed|noanswer|unanswered|notanswered|reneg|lwbs|leftwithout|^lost|unserved"),
    SERVED: re.compile(r"^(?:served|answered|handled|agent|connected|complete|done|resolved|solved|closed|final|sign)"),
    OPEN: re.compile(r"^(?:open|new|pending|waiting|queued|inprogress|onhold)$"),
}
_MOST_LISTED = 50


@dataclass(frozen=True)
class Outcomes:
    abandoned: Flags
    said_served: Flags  # by the column of outcomes, whatever its times
    ignored: Flags
    meanings: dict[str, str]  # of each value in that column


def read_outcomes(table: Table, roles: Roles, times: Times, hints: LogHints, guesses: list[str]) -> Outcomes:
    """Go by a row's outcome where its meaning is plain. Otherwise a task that ended without work was abandoned."""
    column = roles.get("outcome") or Column("", [""], np.zeros(len(table), np.int32))
    _refuse_unless_present(table, hints.abandoned, [column], "--abandoned")
    by_value = [each for each in (column, roles.get("class")) if each]
    _refuse_unless_present(table, hints.ignore, by_value, "--work-ignore")
    ignored = np.any([each.where(lambda value: _is_among(value, hints.ignore)) for each in by_value], axis=0)

    meanings = _meanings(column, hints)
    known = column.where(meanings.__getitem__)
    left_unserved = np.isnan(times.started) & ~np.isnan(times.ended)
    if "wait" in roles:  # which is given for those who hang up too
        left_unserved = ~np.isnan(times.started) & ~(times.ended > times.started)
    abandoned = column.where(lambda value: meanings[value] == ABANDONED) | (~known & left_unserved)
    if (guessed := abandoned & ~known & ~ignored).any():
        values = [value for value in column.take(guessed).values if value]
        said = f"{guessed.sum():,} rows end without any work, and were taken for tasks that gave up waiting."
        if values:
            said += f' Their outcomes are {a_few(values, 6)}. To leave some out, add --work-ignore "{values[0]}".'
        guesses.append(said)

    shares = np.bincount(column.codes, abandoned) / np.maximum(np.bincount(column.codes), 1)
    shown = {
        value: meanings[value] or (ABANDONED if share > 0.5 else SERVED)
        for value, share in zip(column.values[:_MOST_LISTED], shares, strict=False)
        if value
    }
    return Outcomes(abandoned, column.where(lambda value: meanings[value] == SERVED), ignored, shown)


def _meanings(column: Column, hints: LogHints) -> dict[str, str | None]:
    asks = gist(column.name) if is_yes_or_no(column) else None

    def outcome(value: str) -> str | None:
        if _is_among(value, hints.ignore):
            return IGNORED
        if _is_among(value, hints.abandoned):
            return ABANDONED
        if asks in ("abandoned", "answered", "served") and not is_missing(value):
            is_yes = meaning(value) == "yes"
            return ABANDONED if is_yes == (asks == "abandoned") else SERVED
        return next((said for said, words in _WORDS.items() if words.search(plain_name(value))), None)

    return {value: outcome(value) for value in column.values}


def _is_among(value: str, given: Sequence[str]) -> bool:
    return any(value.casefold() == one.strip().casefold() for one in given)


def _refuse_unless_present(table: Table, given: Sequence[str], columns: list[Column], flag: str) -> None:
    values = [value for column in columns for value in column.values if value]
    for one in given:
        if not any(_is_among(value, [one]) for value in values):
            remedy = f"Use one of {a_few(values, 30)}." if values else 'Add --work-column "outcome=NAME".'
            raise table.error(f'No row has the value "{one}", which {flag} names.', remedy)
