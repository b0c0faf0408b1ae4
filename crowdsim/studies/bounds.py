"""What the theory says of a scenario's idealised twin, without simulating."""

from dataclasses import asdict, dataclass, fields
from math import exp, log
from sys import float_info
from typing import Any

from crowdsim.estimate.capacity import group_shares
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.usage import NoEstimateError, Reader, require
from crowdsim.theory.bounds import BOUNDS, NO_DRIFT, UNI_BOUNDS, is_broken, log_bound, panel_log_bound, why_not
from crowdsim.theory.constants import Constants, constants, rate_ratio
from crowdsim.theory.curves import Curves, curves
from crowdsim.theory.departures import Departure, departures
from crowdsim.theory.ideal import committee, twin
from crowdsim.theory.population import Population
from crowdsim.theory.sizing import MOST_LABELS, LabelsNeeded, uni_labels_needed, us_labels_needed
from crowdsim.theory.uni import panel_log_error, uni_log_error
from crowdsim.theory.us import us_log_error

EXACT = ("uni_error", "us_error")
_USUAL_TARGETS = (0.1, 0.05, 0.01, 0.001)
_CONSTANTS = tuple(field.name for field in fields(Constants))


@dataclass(frozen=True)
class Sizing:
    error: float
    uni: LabelsNeeded
    us: LabelsNeeded


@dataclass(frozen=True)
class TheoryStudy:
    scenario: Scenario
    shares: dict[str, float]
    departures: list[Departure]
    reasons: dict[str, str]  # why a constant, a bound or an exact error has no value
    logs: dict[str, float]  # the bounds and exact errors that have one, as natural logarithms
    committee: dict[str, float]  # the same under UNI for the very people of the scenario, if each labels every task
    sizings: list[Sizing]
    curves: Curves | None  # None if nobody gives a label

    @property
    def population(self) -> Population | None:
        return self.curves.population if self.curves else None

    @property
    def constants(self) -> dict[str, float | None]:
        return asdict(constants(self.population)) if self.population else dict.fromkeys(_CONSTANTS)

    @property
    def rate_ratio(self) -> float | None:
        return rate_ratio(self.population) if self.population else None

    @property
    def violated(self) -> list[str]:
        """The bounds that the exact error breaks at the scenario's labels per task."""
        return [
            key
            for key, bound in BOUNDS.items()
            if {key, exact := f"{bound.policy}_error"} <= self.logs.keys()
            and is_broken(key, self.logs[key], self.logs[exact])
        ]

    @property
    def target(self) -> Sizing | None:
        return next((sizing for sizing in self.sizings if sizing.error == self.scenario.targets.error), None)

    def summary(self) -> dict[str, Any]:
        def values(logs: dict[str, float], keys: tuple[str, ...]) -> dict[str, float | None]:
            return {key: exp(logs[key]) if key in logs else None for key in keys}

        return {
            "labels_per_task": self.scenario.dispatch.labels_per_task,
            "group_shares": self.shares,
            "departures": [str(departure) for departure in self.departures],
            "calibrated": self.population.calibrated if self.population else None,
            "constants": self.constants,
            "bounds": values(self.logs, tuple(BOUNDS)),
            "exact": values(self.logs, EXACT),
            "violated": self.violated,
            "log10": {key: value / log(10) for key, value in self.logs.items()},
            "reasons": self.reasons,
            "labels_needed": [asdict(sizing) for sizing in self.sizings],
            "committee": values(self.committee, ("uni_error", *UNI_BOUNDS)) if self.committee else None,
        }


def theory_study(scenario: Scenario) -> TheoryStudy:
    try:
        require(scenario, Reader.THEORY, "the error in theory")
        shares = group_shares(scenario)
        population = twin(scenario, shares)
    except NoEstimateError as error:
        return _without_values(scenario, {}, error.problems[0].cause)
    if population is None:
        reason = "Nobody is expected to give a label: check the gold test's `pass_mark`, and each shift's `lateness`."
        return _without_values(scenario, shares, reason)

    labels, target = scenario.dispatch.labels_per_task, scenario.targets.error
    logs, reasons = _at(population, labels)
    for key, value in asdict(constants(population)).items():
        if value is None:
            reasons[key] = NO_DRIFT
    sizings = {
        error: Sizing(error, uni_labels_needed(population, error), us_labels_needed(population, error))
        for error in sorted({*_USUAL_TARGETS, target or 0.01}, reverse=True)
    }
    needed = sizings[target or 0.01].uni.exact if target or not labels else None
    most = min(max(6.0, 2 * (labels or 0), 1.25 * (needed or 0)), MOST_LABELS)
    drawn = curves(population, most, including=[labels] if labels and labels <= most else [])
    return TheoryStudy(
        scenario, shares, departures(scenario), reasons, logs, _committee(scenario), list(sizings.values()), drawn
    )


def _without_values(scenario: Scenario, shares: dict[str, float], reason: str) -> TheoryStudy:
    reasons = dict.fromkeys((*_CONSTANTS, *BOUNDS, *EXACT), reason)
    return TheoryStudy(scenario, shares, departures(scenario), reasons, {}, {}, [], None)


def _at(population: Population, labels: float | None) -> tuple[dict[str, float], dict[str, str]]:
    if labels is None:
        return {}, dict.fromkeys((*BOUNDS, *EXACT), "The scenario sets no `dispatch.labels_per_task`.")
    logs, reasons = {}, {}
    for key in BOUNDS:
        value = log_bound(key, population, labels)
        if value is not None and _fits(value):
            logs[key] = value
        else:
            reasons[key] = why_not(key, [(population, 1)]) or "It is so far above 1 that it says nothing."
    if labels > MOST_LABELS:
        return logs, reasons | dict.fromkeys(EXACT, f"Exact errors stop at {MOST_LABELS:,} labels per task.")
    logs["uni_error"] = uni_log_error(population, labels)
    logs["us_error"] = us_log_error(population, labels)
    return logs, reasons


def _committee(scenario: Scenario) -> dict[str, float]:
    panel = committee(scenario)
    if panel is None or sum(staff for _, staff in panel) > MOST_LABELS:
        return {}
    bounds = {key: value for key in UNI_BOUNDS if (value := panel_log_bound(key, panel)) is not None and _fits(value)}
    return {"uni_error": panel_log_error(panel)} | bounds


def _fits(log_value: float) -> bool:
    return log_value < log(float_info.max)
