"""What one run saw at each site of a map, as sums that can be pooled over runs."""

from typing import NamedTuple

import numpy as np

from crowdsim.analysis.measuring import patrols
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET, Records
from crowdsim.scenario.values.units import milliseconds
from crowdsim.world.clock import NEVER


class SiteSums(NamedTuple):
    """Each field has a value for each site. Times are in seconds."""

    checks: np.ndarray  # that were due
    skipped: np.ndarray
    gaps: np.ndarray  # from one visit to the next
    gap_time: np.ndarray
    longest_gap: np.ndarray
    calls: np.ndarray  # the tasks that are not checks
    wait_time: np.ndarray  # of those
    trouble: np.ndarray
    judged: np.ndarray  # the trouble that `found` counts
    found_in_time: np.ndarray
    finds: np.ndarray  # those that `time_to_find_mean` counts
    find_time: np.ndarray


def site_sums(records: Records, first: int) -> SiteSums:
    """Add up the measured span. `first` is the first measured task."""
    scenario = records.scenario
    assert scenario.map
    size = len(scenario.map.sites)

    def total(sites: np.ndarray, times: np.ndarray | None = None) -> np.ndarray:
        sums = np.bincount(sites, None if times is None else times / 1000, size)
        return sums.astype(np.int32) if times is None else sums  # a plan keeps thousands

    tasks, outcomes, is_check = records.tasks[first:], records.outcomes[first:], patrols.is_check(records)[first:]
    waits = np.where(outcomes["first_start"] != NOT_YET, outcomes["first_start"], outcomes["closed"]) - tasks["arrived"]
    whole, cut = patrols.gaps_between_visits(records)
    longest = np.zeros(size)
    for gaps in (whole, cut):
        np.maximum.at(longest, gaps.sites, gaps.times / 1000)
    searches = patrols.searches(records)
    judged, timed = patrols.judged_by_target(records, searches), patrols.judged_by_time(records, searches)
    allowed = milliseconds(scenario.targets.found.within) if scenario.targets.found else 0
    is_found = timed.times < NEVER
    return SiteSums(
        checks=total(tasks["site"][is_check]),
        skipped=total(tasks["site"][outcomes["reason"] == rules.SKIPPED]),
        gaps=total(whole.sites),
        gap_time=total(whole.sites, whole.times),
        longest_gap=longest,
        calls=total(tasks["site"][~is_check]),
        wait_time=total(tasks["site"][~is_check], waits[~is_check]),
        trouble=total(searches.sites),
        judged=total(judged.sites),
        found_in_time=total(judged.sites[judged.times <= allowed]),
        finds=total(timed.sites[is_found]),
        find_time=total(timed.sites[is_found], timed.times[is_found]),
    )
