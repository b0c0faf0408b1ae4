"""Where each task is, and when trouble starts at each site."""

import math
from typing import NamedTuple

import numpy as np

from crowdsim.scenario.keys.places import Map, Trouble
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.values.units import DAY, milliseconds
from crowdsim.world.clock import NEVER
from crowdsim.world.streams import Stream, durations, pick_weighted

EPISODE = np.dtype([("site", "i8"), ("begins", "i8"), ("ends", "i8")], align=True)  # it ends so unless found


class Round(NamedTuple):
    arrived: np.ndarray
    sites: np.ndarray


def draw_checks(places: Map, every: float, duration: int) -> Round:
    """Return a check of each site in each of its rounds, by time and then by site."""
    checks = places.checks(every)
    times = [np.arange(0, duration, milliseconds(one.every), dtype=np.int64) for one in checks]
    sites = np.repeat([one.site for one in checks], [len(own) for own in times])
    arrived = np.concatenate(times)
    order = np.argsort(arrived, kind="stable")
    return Round(arrived[order], sites[order])


def draw_sites(places: Map, count: int, stream: Stream) -> np.ndarray:
    weights = np.array([site.weight for site in places.sites.values()])
    chosen = pick_weighted((stream / "site").generator, tuple(weights / weights.sum()), count)
    return np.minimum(chosen, np.flatnonzero(weights)[-1])  # rounding must not send one to a base


def earlier_checks(scenario: Scenario, tasks: np.ndarray) -> np.ndarray:
    """Return for each check the number of the one before it at its site, and -1 for any other task."""
    classes = scenario.task_classes
    checks = np.flatnonzero(np.array([one.checks_sites for one in classes])[tasks["task_class"]])
    series = tasks["site"][checks].astype(np.int64)
    if not scenario.tasks.checks_sites:  # each class makes its own rounds
        series = series * len(classes) + tasks["task_class"][checks]
    order = np.argsort(series, kind="stable")
    follows = np.diff(series[order]) == 0
    earlier = np.full(len(tasks), -1)
    earlier[checks[order][1:][follows]] = checks[order][:-1][follows]
    return earlier


def draw_trouble(scenario: Scenario, places: Map, trouble: Trouble, stream: Stream) -> np.ndarray:
    """Return EPISODE, by site and then by time, for as long as a run can last. It does not depend on the checks."""
    horizon = 2 * milliseconds(scenario.duration or 0)
    rates = trouble.per_day / (1000 * DAY) * np.array([site.weight for site in places.sites.values()])
    counts = (stream / "count").generator.poisson(rates * horizon)
    episodes = np.zeros(counts.sum(), EPISODE)
    episodes["site"] = np.repeat(np.arange(len(counts)), counts)
    begins = np.floor((stream / "begins").generator.random(len(episodes)) * horizon)
    episodes["begins"] = begins[np.lexsort((begins, episodes["site"]))]
    episodes["ends"] = NEVER
    if trouble.lasts:
        episodes["ends"] = episodes["begins"] + durations(trouble.lasts, len(episodes), stream / "lasts")
    return episodes


def expected_trouble(scenario: Scenario) -> float:
    """Count the episodes that a run draws."""
    if not (scenario.map and scenario.trouble):
        return 0.0
    weight = math.fsum(site.weight for site in scenario.map.sites.values())
    return scenario.trouble.per_day * weight * 2 * (scenario.duration or 0) / DAY
