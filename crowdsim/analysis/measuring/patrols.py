"""On a map: how long trouble took to find, and how long sites went between visits. Times are in milliseconds."""

import math
from typing import NamedTuple

import numpy as np

from crowdsim.analysis.measuring.waits import percentile
from crowdsim.dispatch import rules
from crowdsim.engines.records import NOT_YET, Records
from crowdsim.scenario.values.units import milliseconds
from crowdsim.world.clock import NEVER

PATROL_MEASURES = (
    *("found", "time_to_find_mean", "time_to_find_p90", "between_visits_mean", "between_visits_max"),
    *("travel_share", "rounds_skipped"),
)
ROUNDS_TO_JUDGE = 5  # trouble begun within so many rounds of the end would be found only if it was found quickly


class BySite(NamedTuple):
    sites: np.ndarray
    times: np.ndarray


class Searches(NamedTuple):
    """The trouble that began in the measured span."""

    sites: np.ndarray
    times: np.ndarray  # until it was found, or NEVER
    time_left: np.ndarray  # from its beginning until the rounds stopped


def is_check(records: Records) -> np.ndarray:
    return np.array([one.checks_sites for one in records.scenario.task_classes])[records.tasks["task_class"]]


def searches(records: Records) -> Searches:
    episodes, scenario = records.world.trouble, records.scenario
    found, left = records.found_at, milliseconds(scenario.duration or 0) - episodes["begins"]
    measured = (episodes["begins"] >= milliseconds(scenario.warmup)) & (left > 0)
    times = np.where(found == NEVER, NEVER, found - episodes["begins"])
    return Searches(episodes["site"][measured], times[measured], left[measured])


def judged_by_target(records: Records, found: Searches) -> BySite:
    """Keep the trouble that had the target's whole time in which to be found."""
    target = records.scenario.targets.found
    kept = found.time_left >= (milliseconds(target.within) if target else NEVER)
    return BySite(found.sites[kept], found.times[kept])


def judged_by_time(records: Records, found: Searches) -> BySite:
    """Keep the trouble that began early enough for a slow find to be seen too: in the first half at least."""
    scenario = records.scenario
    assert scenario.map
    intervals = np.zeros(len(scenario.map.sites))
    for site, every in scenario.check_intervals.items():
        intervals[site] = every
    wanted = np.maximum(ROUNDS_TO_JUDGE * intervals, scenario.targets.found.within if scenario.targets.found else 0)
    margins = 1000 * np.minimum(wanted, ((scenario.duration or 0) - scenario.warmup) / 2)
    kept = found.time_left >= margins[found.sites]
    return BySite(found.sites[kept], found.times[kept])


def gaps_between_visits(records: Records) -> tuple[BySite, BySite]:
    """Return the gaps between checks that end in the measured span, and those cut short by the run's start or end."""
    scenario, checks = records.scenario, is_check(records)
    since, until = milliseconds(scenario.warmup), milliseconds(scenario.duration or 0)
    begun = records.outcomes["first_start"]
    visited = checks & (begun != NOT_YET) & (begun <= until)
    checked = np.unique(records.tasks["site"][checks])
    sites = np.concatenate((checked, records.tasks["site"][visited], checked))
    times = np.concatenate((np.zeros(len(checked), np.int64), begun[visited], np.full(len(checked), until)))
    is_visit = np.repeat([False, True, False], [len(checked), int(visited.sum()), len(checked)])
    order = np.lexsort((times, sites))
    sites, times, is_visit = sites[order], times[order], is_visit[order]
    kept = (sites[1:] == sites[:-1]) & (times[1:] >= since)
    whole = is_visit[1:] & is_visit[:-1]
    gaps = np.diff(times)
    return BySite(sites[1:][kept & whole], gaps[kept & whole]), BySite(sites[1:][kept & ~whole], gaps[kept & ~whole])


def patrol_counts(records: Records, first: int) -> dict[str, tuple[int, int]]:
    """Return the hits and the total of each share. `first` is the first measured task."""
    target = records.scenario.targets.found
    counts = {"found": (0, 0), "rounds_skipped": (0, 0)}
    if records.scenario.map:
        skipped = np.count_nonzero(records.outcomes["reason"][first:] == rules.SKIPPED)
        counts["rounds_skipped"] = int(skipped), int(np.count_nonzero(is_check(records)[first:]))
    if target:
        times = judged_by_target(records, searches(records)).times
        counts["found"] = int(np.count_nonzero(times <= milliseconds(target.within))), len(times)
    return counts


def patrol_values(records: Records, counted: np.ndarray) -> dict[str, float]:
    """Return the measures that are not counted, with times in seconds. `counted` selects the labels that are work."""
    values = dict.fromkeys(PATROL_MEASURES, math.nan)
    if not records.scenario.map:
        return values
    labels = records.assignments
    if working := (labels["end"] - labels["start"]).sum(dtype=float, where=counted):
        values["travel_share"] = float(labels["travel"].sum(dtype=float, where=counted) / working)
    whole, cut = gaps_between_visits(records)
    if len(whole.times):
        values["between_visits_mean"] = float(whole.times.mean()) / 1000
    if len(cut.times):
        values["between_visits_max"] = float(max(whole.times.max(initial=0), cut.times.max())) / 1000
    if records.scenario.trouble:
        times = np.sort(judged_by_time(records, searches(records)).times)
        found = times[times < NEVER]
        if len(found):
            values["time_to_find_mean"] = float(found.mean()) / 1000
            p90 = percentile(times, 90)
            values["time_to_find_p90"] = p90 / 1000 if p90 <= found[-1] else math.nan  # over a tenth is never found
    return values
