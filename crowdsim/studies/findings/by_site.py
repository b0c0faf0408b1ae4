"""Each site of a map, with all runs together, and the sites that an average hides."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crowdsim.analysis.cohorts import LEEWAY
from crowdsim.analysis.estimates import Estimate, share_of_tasks
from crowdsim.analysis.measuring.sites import SiteSums
from crowdsim.analysis.sample import Sample
from crowdsim.estimate.span import periods
from crowdsim.scenario.model import Scenario

MANY_SKIPPED = 0.1  # of a site's checks

Neglect = Literal["rounds_skipped", "found"]


@dataclass(frozen=True)
class SiteFigures:
    """Counts are for a week, or for a batch, and times are in seconds. A figure with nothing to average is NaN."""

    name: str
    every: float
    checks: float  # that are due
    rounds_skipped: float
    between_visits_mean: float
    between_visits_max: float  # the mean of each run's longest
    trouble: float
    found: float
    time_to_find_mean: float
    calls: float
    wait_mean: float
    neglected: Neglect | None  # the measure that shows it


def site_figures(scenario: Scenario, sample: Sample) -> list[SiteFigures]:
    """List the sites in the scenario's order."""
    assert scenario.map
    runs, intervals, spans = sample.by_site, scenario.check_intervals, periods(scenario) * len(sample)
    slow = _slow_to_find(scenario, sample)
    figures = []
    for site, name in enumerate(scenario.map.sites):
        sums = SiteSums(*(column[:, site].sum() for column in runs))
        neglected: Neglect | None = "found" if site in slow else None
        if sums.skipped > MANY_SKIPPED * sums.checks:
            neglected = "rounds_skipped"
        figures.append(
            SiteFigures(
                name=name,
                every=intervals.get(site, math.nan),
                checks=float(sums.checks / spans),
                rounds_skipped=_ratio(sums.skipped, sums.checks),
                between_visits_mean=_ratio(sums.gap_time, sums.gaps),
                between_visits_max=float(sums.longest_gap / len(sample)) if site in intervals else math.nan,
                trouble=float(sums.trouble / spans) if scenario.trouble else math.nan,
                found=_ratio(sums.found_in_time, sums.judged),
                time_to_find_mean=_ratio(sums.find_time, sums.finds),
                calls=float(sums.calls / spans),
                wait_mean=_ratio(sums.wait_time, sums.calls),
                neglected=neglected,
            )
        )
    return figures


def neglected_sites(sites: list[SiteFigures]) -> list[SiteFigures]:
    """List them from the one that goes longest without a visit."""
    return sorted((site for site in sites if site.neglected), key=lambda site: -site.between_visits_max)


def found_at(runs: SiteSums, sites: list[int]) -> Estimate | None:
    """Estimate the share of trouble that is found in time at these sites together."""
    return share_of_tasks(runs.found_in_time[:, sites].sum(axis=1), runs.judged[:, sites].sum(axis=1))


def _slow_to_find(scenario: Scenario, sample: Sample) -> set[int]:
    """Find the sites that are clearly well below both the target and the average.

    One site sees little trouble, so those with the same interval are also judged together.
    """
    target, runs, intervals = scenario.targets.found, sample.by_site, scenario.check_intervals
    if target is None:
        return set()
    floor = min(target.share, sample.mean("found")) - LEEWAY
    is_below = runs.found_in_time.sum(axis=0) < floor * runs.judged.sum(axis=0)
    alike = [[site for site in intervals if intervals[site] == every] for every in set(intervals.values())]
    slow: set[int] = set()
    for sites in (*alike, *([site] for site in intervals)):
        found = found_at(runs, sites)
        if found and found.high is not None and found.high < floor:
            slow.update(site for site in sites if is_below[site])
    return slow


def _ratio(part: np.ndarray, whole: np.ndarray) -> float:
    return float(part / whole) if whole else math.nan
