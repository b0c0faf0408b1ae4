"""What a plan is chosen by, beside the scenario's targets."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from crowdsim.analysis.targets import targets_of
from crowdsim.errors import InputError, Problem, shown, suggest
from crowdsim.scenario.model import Scenario
from crowdsim.studies.outcome import Outcome
from crowdsim.studies.planning.searching.rules import affordable_quota

# It keeps up; no hours are abandoned; misses do not pay for it; work is not dropped; no sites are neglected.
# `at_least` is the file's own, so it is judged like them but cannot be turned off.
Guard = Literal["keeps_up", "hours", "misses", "work", "sites", "at_least"]
GUARDS: tuple[Guard, ...] = ("keeps_up", "hours", "misses", "work", "sites")
WAIVABLE: tuple[Guard, ...] = ("hours", "misses")  # where no plan at all can keep them
MISTAKES = ("error", "missed")  # which a budget can be spent against


@dataclass(frozen=True)
class Criteria:
    minimise: str = "cost"  # or total_cost, or one of MISTAKES
    guards: tuple[Guard, ...] = GUARDS
    waived: frozenset[str] = frozenset()  # single requirements of the guards, by name
    allows_for_doubt: bool = True  # whether a plan must hold in the futures of `unsure`

    def price(self, outcome: Outcome) -> tuple[float, ...]:
        """Order plans from the best: by the measure to minimise, and then by what they spend."""
        first = outcome.mean(self.minimise)
        return outcome.price if self.minimise == "cost" or math.isnan(first) else (first, *outcome.price)

    def without(self, *guards: Guard) -> "Criteria":
        return replace(self, guards=tuple(guard for guard in self.guards if guard not in guards))


DEFAULT = Criteria()


def read_criteria(scenario: Scenario, minimise: str | None, guards: bool) -> Criteria:
    """Check a plan's options against its scenario. With `prices`, the default is to minimise pay and harm."""
    choices = ("cost", "total_cost", *MISTAKES)
    usual = usual_criteria(scenario, guards)
    measure = str(minimise or usual.minimise).strip().lower()
    if measure not in choices:
        raise InputError(
            Problem(f"A plan cannot minimise {shown(minimise)}.", suggest(measure, choices), key="--minimise")
        )
    if measure in MISTAKES and not scenario.has_accuracy:
        cause = "Nothing is ever wrong here, since no group has an `accuracy`."
        raise InputError(Problem(cause, "Give each group one.", scenario.file, key="--minimise"))
    if measure == "missed" and scenario.answers:
        cause = "With named `answers`, each has its own misses."
        remedy = "Minimise error, and give the answer that matters a target under `missed`."
        raise InputError(Problem(cause, remedy, scenario.file, key="--minimise"))
    if measure in MISTAKES and scenario.targets.cost is None:
        cause = f"Without a budget, more work would always lower `{measure}` further."
        raise InputError(Problem(cause, "Set one, as with --set targets.cost=50000.", scenario.file, key="--minimise"))
    if measure == "total_cost" and scenario.prices is None:
        remedy = "Add some, such as prices: {missed: 30000, false_alarms: 400}."
        raise InputError(Problem("Harm has no `prices` here.", remedy, scenario.file, key="--minimise"))
    if measure == "cost" and not targets_of(scenario):
        remedy = "Add some, such as targets: {error: 5%, on_time: {share: 90%, within: 2h}}."
        cause = "A plan needs targets to meet, and there are none."
        raise InputError(Problem(cause, remedy, scenario.file, key="targets"))
    if measure in MISTAKES and (scenario.dispatch.labels_per_task or 0) > affordable_quota(scenario):
        # It is then the budget that raises misses above today's, and no saving of the plan's.
        usual = usual.without("misses")
    return replace(usual, minimise=measure)


def usual_criteria(scenario: Scenario, guards: bool) -> Criteria:
    return Criteria("total_cost" if scenario.prices else "cost", GUARDS if guards else ())
