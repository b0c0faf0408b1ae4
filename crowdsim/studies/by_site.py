"""Each site of a map, with all runs together, and the sites that an average hides."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from crowdsim.analysis.cohorts import LEEWAY
from crowdsim.analysis.estimates import share_of_tasks
from crowdsim.analysis.sample import Sample
from crowdsim.analysis.sites import SiteSums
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
    by_run = np.array([run.sites for run in sample.runs], float)  # by run, field and site
    intervals, spans = scenario.check_intervals, periods(scenario) * len(sample)
    figures = []
    for site, name in enumerate(scenario.map.sites):
        runs, sums = SiteSums(*by_run[:, :, site].T), SiteSums(*by_run[:, :, site].sum(axis=0))
        figures.append(
            SiteFigures(
                name=name,
                every=intervals.get(site, math.nan),
                checks=float(sums.checks / spans),
                rounds_skipped=_ratio(sums.skipped, sums.checks),
                between_visits_mean=_ratio(sums.gap_time, sums.gaps),
                between_visits_max=float(runs.longest_gap.mean()) if site in intervals else math.nan,
                trouble=float(sums.trouble / spans) if scenario.trouble else math.nan,
                found=_ratio(sums.found_in_time, sums.judged),
                time_to_find_mean=_ratio(sums.find_time, sums.finds),
                calls=float(sums.calls / spans),
                wait_mean=_ratio(sums.wait_time, sums.calls),
                neglected=_neglect(scenario, runs),
            )
        )
    return figures


def neglected_sites(sites: list[SiteFigures]) -> list[SiteFigures]:
    """List them from the one that goes longest without a visit."""
    return sorted((site for site in sites if site.neglected), key=lambda site: -site.between_visits_max)


def _neglect(scenario: Scenario, runs: SiteSums) -> Neglect | None:
    """A site sees little trouble, so its whole interval must lie below the floor that blocks of hours are held to."""
    if runs.skipped.sum() > MANY_SKIPPED * runs.checks.sum():
        return "rounds_skipped"
    target, found = scenario.targets.found, share_of_tasks(runs.found_in_time, runs.judged)
    if target and found and found.high is not None and found.high < target.share - LEEWAY:
        return "found"
    return None


def _ratio(part: np.ndarray, whole: np.ndarray) -> float:
    return float(part / whole) if whole else math.nan
