"""What can be said of a scenario without simulating it."""

import math
from dataclasses import dataclass
from typing import Literal

from crowdsim.analysis.targets import targets_of
from crowdsim.estimate.demand import Band, ClassDemand, Demand, Outlook, outlook
from crowdsim.estimate.scenario_warnings import scenario_warnings
from crowdsim.estimate.workload import BUSY, FULL_LOAD
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.usage import NoEstimateError

_UNEVEN = 0.005  # a smaller difference in load does not show in whole percentages

Staffing = Literal["short", "ends_early", "tight", "short_hours", "enough", "unknown"]
Fate = Literal["unfinished", "cut_short", "abandoned", "piles_up"]


@dataclass(frozen=True)
class Shortage:
    """What becomes of the work that the people cannot do."""

    fate: Fate
    classes: list[str]  # those that are short of people; empty if all are


@dataclass(frozen=True)
class Finding:
    """How the demand of one stopping rule stands against the people."""

    demand: Demand
    shortage: Shortage | None
    is_tight: bool  # some group is so busy that queues are to be expected
    bottleneck: Band | None  # the busiest groups, if they are busier than the people as a whole
    most_pressing: ClassDemand | None  # of the classes with short hours


@dataclass(frozen=True)
class CheckStudy:
    """All that the page of `check` shows."""

    scenario: Scenario
    outlook: Outlook
    findings: list[Finding]  # one for each of the outlook's demands
    staffing: Staffing  # the worst that is found under any stopping rule
    warnings: list[str]
    no_estimate: str | None = None  # why the outlook is empty


def check_study(scenario: Scenario) -> CheckStudy:
    """Estimate demand against capacity, and judge whether there are enough people."""
    try:
        found = outlook(scenario)
    except NoEstimateError as error:
        return CheckStudy(scenario, Outlook(0, [], []), [], "unknown", scenario_warnings(scenario), str(error))
    findings = [_finding(scenario, demand) for demand in found.demands]
    return CheckStudy(scenario, found, findings, _staffing(scenario, findings), scenario_warnings(scenario))


def _finding(scenario: Scenario, demand: Demand) -> Finding:
    busier = (band for band in demand.bands if band.load.ratio > demand.load.ratio + _UNEVEN)
    return Finding(
        demand,
        shortage=_shortage(scenario, demand) if demand.is_short else None,
        is_tight=not scenario.is_batch and demand.tightest >= BUSY,
        bottleneck=max(busier, key=lambda band: band.load.ratio, default=None),
        most_pressing=_most_pressing(scenario, demand),
    )


def _shortage(scenario: Scenario, demand: Demand) -> Shortage:
    if scenario.is_batch:
        return Shortage("unfinished", [])
    pairs = zip(scenario.task_classes, demand.classes, strict=True)
    short = [task_class for task_class, own in pairs if own.load.ratio >= FULL_LOAD] or scenario.task_classes
    names = [str(one.name) for one in short] if len(short) < len(demand.classes) else []
    if all(one.decide_by for one in short):
        return Shortage("cut_short", names)
    if all(one.decide_by or one.patience for one in short):
        return Shortage("abandoned", names)
    return Shortage("piles_up", names)


def _most_pressing(scenario: Scenario, demand: Demand) -> ClassDemand | None:
    """Choose the class that can wait least, and then the one with the most short hours."""
    waits = [one.on_time.within if one.on_time else math.inf for one in scenario.task_classes]
    short = [(wait, own) for wait, own in zip(waits, demand.classes, strict=True) if own.short_hours]
    return min(short, key=lambda one: (one[0], -len(one[1].short_hours)))[1] if short else None


def _staffing(scenario: Scenario, findings: list[Finding]) -> Staffing:
    demands = [finding.demand for finding in findings]
    if any(finding.shortage for finding in findings):
        return "short"
    if any(demand.open_ended or demand.exhausted for demand in demands):
        return "ends_early"
    if any(finding.is_tight for finding in findings):
        return "tight"
    is_timed = any(target.is_on_time for target in targets_of(scenario))
    return "short_hours" if is_timed and any(demand.short_hours for demand in demands) else "enough"
