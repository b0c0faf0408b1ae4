"""Hold the points of a sweep that meet their targets against the guards, and recommend the first that keeps them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from crowdsim.dispatch.own_policy import Policy, policy_name
from crowdsim.execution.compute import Compute
from crowdsim.scenario.loading import load
from crowdsim.scenario.model import Scenario
from crowdsim.studies.planning.confirmation import FEWEST_TO_CONFIRM, measure_at
from crowdsim.studies.planning.criteria import WAIVABLE, Criteria
from crowdsim.studies.planning.explaining.trade_off import TradeOff, trade_off
from crowdsim.studies.planning.judging.guards import on_guards
from crowdsim.studies.planning.judging.requirements import Assessment, Requirement
from crowdsim.studies.planning.judging.safety import screen
from crowdsim.studies.planning.judging.year import over_a_year
from crowdsim.studies.planning.searching.race import LOOKS, MOST_TO_CONFIRM
from crowdsim.studies.planning.trials import Evaluator, Trial
from crowdsim.studies.planning.waivers import waivable_failures
from crowdsim.studies.variations import Settings


class Option(NamedTuple):
    settings: Settings
    policy: str | Policy


@dataclass(frozen=True)
class Advice:
    chosen: int | None  # the place of the option to recommend
    passed_over: dict[int, Assessment]  # how each option before it stands with the guards
    dropped: dict[str, Requirement]  # the parts of guards that no option could keep
    trade_off: TradeOff | None  # None also if the scenario as it stands cannot run under the option's policy


def vet(today: Scenario, options: Sequence[Option], criteria: Criteria, compute: Compute) -> Advice:
    """Go through the options in order, with more runs where a guard needs them."""
    vetting = _Vetting(today, options, compute)
    advice = vetting.first_to_keep(criteria)
    if advice.chosen is not None:
        return advice
    firm = criteria.without(*WAIVABLE)
    for place in sorted(advice.passed_over, key=lambda place: advice.passed_over[place].shortfall):
        if waivable_failures(advice.passed_over[place]) and vetting.standing(place, firm).verdict == "met":
            return vetting.waiving_for(place, criteria)
    return advice


class _Vetting:
    def __init__(self, today: Scenario, options: Sequence[Option], compute: Compute) -> None:
        self.today, self.options, self.compute = today, options, compute
        self._evaluators: dict[str, Evaluator] = {}

    def first_to_keep(self, criteria: Criteria) -> Advice:
        passed_over: dict[int, Assessment] = {}
        for place in range(len(self.options)):
            found = self.standing(place, criteria)
            if found.verdict == "met":
                return Advice(place, passed_over, {}, self._trade_off(place, found.replications))
            passed_over[place] = found
        return Advice(None, passed_over, {}, None)

    def waiving_for(self, place: int, criteria: Criteria) -> Advice:
        """Give up what this option fails. More runs may show more of that, so it is asked until it passes."""
        dropped: dict[str, Requirement] = {}
        while more := waivable_failures(self.standing(place, criteria)):
            dropped |= more
            criteria = replace(criteria, waived=frozenset(dropped))
        return replace(self.first_to_keep(criteria), dropped=dropped)

    def standing(self, place: int, criteria: Criteria) -> Assessment:
        """Judge one option by the guards and the futures of `unsure`. The sweep has judged its targets."""
        evaluator, trial = self._on_trial(place)
        evaluator = evaluator.judging_by(criteria)
        runs = LOOKS[0]
        while True:
            found = Assessment(on_guards(evaluator, trial.scenario, evaluator.sample(trial, runs)), runs)
            is_settled = found.verdict == "met" and runs >= FEWEST_TO_CONFIRM
            if is_settled or found.verdict == "missed" or runs >= MOST_TO_CONFIRM:
                break
            runs *= 2
        if found.verdict == "missed":
            return found
        found = found.final()
        year = over_a_year(evaluator, trial) if found.verdict == "met" else None
        found = found.including(year.requirements if year else {})
        return found.including(screen(evaluator, trial) if found.verdict == "met" else {})

    def _on_trial(self, place: int) -> tuple[Evaluator, Trial]:
        settings, policy = self.options[place]
        name = policy_name(policy)
        if name not in self._evaluators:
            # If today's file cannot run under this policy, its first option stands in for today.
            today = self.today if self._runs_today(policy) else load(self.today, settings)
            self._evaluators[name] = Evaluator(today, policy, self.compute)
        trial = self._evaluators[name].trial(settings)
        assert trial
        return self._evaluators[name], trial

    def _runs_today(self, policy: str | Policy) -> bool:
        return not isinstance(policy, str) or policy in self.today.policies

    def _trade_off(self, place: int, runs: int) -> TradeOff | None:
        policy = self.options[place].policy
        if not self._runs_today(policy):
            return None
        evaluator, trial = self._on_trial(place)
        plan, today = (measure_at(evaluator, one, runs) for one in (trial, evaluator.today))
        return trade_off(plan, today, policy_name(policy))
