"""The figures by which a planner weighs one way of running the service against another."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from crowdsim.analysis.amounts import amount
from crowdsim.analysis.estimates import Estimate
from crowdsim.analysis.measuring.decisions import by_answer
from crowdsim.analysis.measuring.patrols import PATROL_MEASURES
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.targets import Judgement, Verdict, judge, overall
from crowdsim.scenario.model import Scenario

SPENDING = ("cost", "paid_hours", "labels")  # each for a week, or for a batch
_AMOUNTS = (*SPENDING, "total_cost")
_AS_MEASURED = ("error", "missed", "turnaround_p90", "labels_per_task", "utilisation", *PATROL_MEASURES)


@dataclass(frozen=True)
class Outcome:
    figures: dict[str, Estimate | None]  # each target's too, by its name
    judgements: dict[str, Judgement]
    overloaded: bool

    def mean(self, figure: str) -> float:
        estimate = self.figures.get(figure)
        return estimate.mean if estimate else math.nan

    @property
    def price(self) -> tuple[float, ...]:
        """What cheapest means: least pay, then fewest paid hours, then fewest labels."""
        means = (self.mean(figure) for figure in SPENDING)
        return tuple(0.0 if math.isnan(mean) else float(f"{mean:.10g}") for mean in means)  # rounding breaks no tie

    @property
    def verdict(self) -> Verdict | None:
        """On all the targets together, if there are any. An overloaded service meets nothing for long."""
        return "missed" if self.overloaded and self.judgements else overall(self.judgements)


def outcome_of(scenario: Scenario, sample: Sample) -> Outcome:
    judgements = judge(scenario, sample)
    figures = sample.estimates(by_answer(scenario, _AS_MEASURED))
    figures |= {name: amount(scenario, sample, name) for name in _AMOUNTS}
    return Outcome(figures | {name: one.estimate for name, one in judgements.items()}, judgements, sample.overloaded)


def spending_among(outcomes: Iterable[Outcome]) -> str:
    """The figure that stands for cost: pay, or where there is none, paid hours, or else labels."""
    spent = {name for outcome in outcomes for name in SPENDING if outcome.mean(name) > 0}
    return next((name for name in SPENDING if name in spent), SPENDING[-1])
