"""How a policy holds up over the futures that `unsure` allows: in words, a table and a tornado chart."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.description import guess_unit
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import interval, stated_share
from crowdsim.scenario.model import Scenario
from crowdsim.studies.run import RunStudy

if TYPE_CHECKING:
    from crowdsim.studies.findings.futures import Holding, Swing

_MATTERS = 0.2  # a smaller swing may come from how the other guesses fell


def percent(share: float) -> str:
    """A share of futures, which is known only to a few points."""
    return f"{share:.0%}"


def caveat(holding: "Holding") -> str | None:
    """The sentence that must follow a headline on the stated values, if other futures tell against it."""
    if holding.verdict == "met":
        return None
    found, wanted = percent(holding.holds.mean), stated_share(holding.wanted)
    if holding.verdict == "missed":
        return f"But that holds in only {found} of the futures that your guesses allow, short of the {wanted} wanted."
    return f"That holds in about {found} of the futures that your guesses allow, too near the {wanted} wanted to tell."


def sentences(study: RunStudy, policy: str) -> Iterator[str]:
    """Say how often the targets hold, and which guess matters most."""
    holding = study.futures[policy]
    aim = "Every target holds" if study.judgements[policy] else "The service keeps up"
    yield (
        f"The figures here are for the stated values. {aim} in {percent(holding.holds.mean)} of the futures that "
        f"your guesses allow ({interval(holding.holds, percent)})."
    )
    swing = holding.swings[0]
    if swing.size >= _MATTERS:
        low, high = ends(study.scenario, swing)
        opening = f"The guess that matters most is {swing.key}: at" if holding.swings[1:] else f"With {swing.key} at"
        if_low, if_high = percent(swing.holds_if_low), percent(swing.holds_if_high)
        yield f"{opening} {low} that share is {if_low}, and at {high} it is {if_high}."


def ends(scenario: Scenario, swing: "Swing") -> tuple[str, str]:
    """Write the lowest and the highest quarter of a guess's values."""
    unit = guess_unit((scenario.unsure or {})[swing.key])
    low, high = (" to ".join(dict.fromkeys(map(unit, values))) for values in (swing.low_values, swing.high_values))
    return low, high


def cell(holding: "Holding") -> Cell:
    return Cell.of(holding.holds, percent, holding.verdict)


def key_figure(holding: "Holding") -> KeyFigure:
    found = cell(holding)
    note = f"{found.note}\nTarget: at least {stated_share(holding.wanted)}"
    return KeyFigure("Futures in which it holds", found.text, note, found.verdict)


def futures_grid(study: RunStudy) -> Grid:
    """Give a row to each policy."""
    rows = [[Cell.policy(policy), cell(holding)] for policy, holding in study.futures.items()]
    wanted = stated_share(study.futures[study.featured].wanted)
    note = f"The target is at least {wanted}. More runs (--replications) narrow the intervals."
    return Grid("Futures", [Cell("Policy"), Cell("Futures in which it holds")], rows, note)
