"""Lines of YAML with a note beside each, and how values are written in them."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.scenario import limits
from crowdsim.scenario.text.writing import inline, paragraph
from crowdsim.tables.archives import stem
from crowdsim.tables.arrivals import Weekly
from crowdsim.week import WEEKDAYS

Line = tuple[str, str]
"""Some YAML, and where its value comes from: `measured`, `calibrated` or `assumed`, and then how.

A user's names go into the YAML only through `inline`. With no YAML, the note is a comment on a line of its own.
"""

PAY_UNKNOWN: Line = ("cost: {per_hour: 0}", "assumed: put in what you pay; until then, a plan goes by hours")
INDEPENDENT: Line = ("correlation: 0", "assumed: errors are independent, which in real work is too hopeful")


def indented(lines: Iterable[Line]) -> Iterator[Line]:
    return ((f"  {line}", note) for line, note in lines)


def opening_lines(file: str, caveats: Sequence[str]) -> Iterator[Line]:
    """The keys with which every fitted scenario begins."""
    yield "format: 1", ""
    yield f"name: {inline(stem(Path(file).name))}", ""
    if caveats:
        yield "caveats:", "every report opens with these; delete one once you have dealt with it"
    for caveat in caveats[: limits.CAVEATS]:
        yield "  - " + "\n    ".join(paragraph(caveat)), ""
    yield "domain: crowd", "assumed: or medical, or patrol; it only chooses the report's words"


def file_name(file: str) -> str:
    """For a note."""
    return f'"{Path(file).name}"'


def pattern_lines(weekly: Weekly, source: str) -> Iterator[Line]:
    """The keys of `arrivals` that give its weekly pattern."""
    if weekly.by_week:
        yield "by_week:", f"measured: {source}; each day from Monday has hours of its own"
        for day, hours in zip(WEEKDAYS, weekly.by_week, strict=True):
            yield f"  - {_listed(hours)}", f"measured: {day}"
        return
    for key, weights in (("by_hour", weekly.by_hour), ("by_day", weekly.by_day)):
        if weights:
            yield f"{key}: {_listed(weights)}", f"measured: {source}"


def _listed(weights: Sequence[float]) -> str:
    return f"[{', '.join(figure(weight, 3) for weight in weights)}]"


def figure(value: float, digits: int) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def share(value: float) -> str:
    """With three digits of whichever is smaller, the share or its complement, and never exactly 0 or 1."""
    value = min(max(value, 1e-6), 1 - 1e-6)
    return f"{value:.{2 - math.floor(math.log10(min(value, 1 - value)))}f}".rstrip("0")


def shares_by_answer(answers: Sequence[str], shares: Iterable[float]) -> str:
    pairs = (f"{inline(answer)}: {share(float(part))}" for answer, part in zip(answers, shares, strict=True))
    return f"{{{', '.join(pairs)}}}"


def interval(estimate: Estimate) -> str:
    if estimate.low is None:
        return "no interval, for lack of truth"
    return f"{estimate.low:.3f} to {estimate.high:.3f}"


def seconds(length: float) -> str:
    return f"{figure(max(length, 0.001), 4)}s"
