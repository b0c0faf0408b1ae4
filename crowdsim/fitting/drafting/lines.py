"""Lines of YAML with a note beside each, and how values are written in them."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from crowdsim.analysis.estimates import Estimate
from crowdsim.scenario import limits
from crowdsim.scenario.text.writing import quoted
from crowdsim.tables.arrivals import Weekly
from crowdsim.week import WEEKDAYS

Line = tuple[str, str]
"""Some YAML, and where its value comes from: `measured`, `calibrated` or `assumed`, and then how."""

PAY_UNKNOWN: Line = ("cost: {per_hour: 0}", "assumed: put in what you pay; until then, a plan goes by hours")


def indented(lines: Iterable[Line]) -> Iterator[Line]:
    return ((f"  {line}", note) for line, note in lines)


def caveat_lines(caveats: Sequence[str]) -> Iterator[Line]:
    if caveats:
        yield "caveats:", "every report opens with these; delete one once you have dealt with it"
    for caveat in caveats[: limits.CAVEATS]:
        wrapped = textwrap.wrap(quoted(" ".join(caveat.split())), 100, break_long_words=False, break_on_hyphens=False)
        yield "  - " + "\n    ".join(wrapped), ""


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
    pairs = (f"{quoted(answer)}: {share(float(part))}" for answer, part in zip(answers, shares, strict=True))
    return f"{{{', '.join(pairs)}}}"


def interval(estimate: Estimate) -> str:
    if estimate.low is None:
        return "no interval, for lack of truth"
    return f"{estimate.low:.3f} to {estimate.high:.3f}"


def seconds(length: float) -> str:
    return f"{figure(max(length, 0.001), 4)}s"
