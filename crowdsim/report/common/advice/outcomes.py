"""An Outcome's figures, named and written out, for sweeps and plans alike."""

from collections.abc import Sequence
from typing import NamedTuple

from crowdsim.analysis.measuring.decisions import by_answer
from crowdsim.analysis.targets import Target
from crowdsim.report.common.description import period, target_name
from crowdsim.report.common.grid import Cell
from crowdsim.report.common.names import measure_unit
from crowdsim.report.common.runs.results import judged, row_name
from crowdsim.report.common.wording import Unit, capital, number
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import Outcome


class Figure(NamedTuple):
    key: str  # in Outcome.figures
    name: str
    unit: Unit
    currency: str | None = None

    def cell(self, outcome: Outcome) -> Cell:
        judgement = outcome.judgements.get(self.key)
        return judged(judgement, self.currency) if judgement else Cell.of(outcome.figures.get(self.key), self.unit)


def figure(scenario: Scenario, key: str) -> Figure:
    totals = {"paid_hours": "Paid hours", "labels": capital(scenario.nouns.labels)}
    if key in totals:
        return Figure(key, f"{totals[key]} {period(scenario)}", number)
    return Figure(key, row_name(scenario, key), measure_unit(key, scenario.currency), scenario.currency)


def target_figure(scenario: Scenario, target: Target) -> Figure:
    own = figure(scenario, target.measure)
    return own if target.name == target.measure else Figure(target.name, target_name(scenario, target), own.unit)


def figures_of(scenario: Scenario, outcomes: Sequence[Outcome], others: Sequence[str]) -> list[Figure]:
    """Every target's, then those of the others that have something to show."""
    targets = {name: one.target for outcome in outcomes for name, one in outcome.judgements.items()}
    others = by_answer(scenario, others)
    shown = [key for key in others if key not in targets and any(one.mean(key) > 0 for one in outcomes)]
    return [target_figure(scenario, target) for target in targets.values()] + [figure(scenario, key) for key in shown]


def spent(scenario: Scenario, spending: str, outcome: Outcome) -> str:
    """'87,360 a week', '336 paid hours a week'."""
    return amount_text(scenario, spending, outcome.mean(spending))


def amount_text(scenario: Scenario, spending: str, amount: float) -> str:
    what = {"cost": "", "paid_hours": " paid hours", "labels": f" {scenario.nouns.labels}"}[spending]
    return f"{figure(scenario, spending).unit(amount)}{what} {period(scenario)}"
