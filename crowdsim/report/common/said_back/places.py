"""The map, its trouble, and how people travel on it, in words."""

import math
from collections.abc import Iterator

from crowdsim.report.common.said_back.values import time_taken
from crowdsim.report.common.wording import counted, duration, listed, number, speed, stated, stated_duration
from crowdsim.scenario.keys.places import Map, Trouble
from crowdsim.scenario.model import Group, Scenario
from crowdsim.scenario.values.units import WEEK

_MOST_NAMED = 6  # sites in one sentence


def about_map(scenario: Scenario, places: Map) -> Iterator[str]:
    """Give its size too, which shows up coordinates in the wrong units."""
    from crowdsim.scenario.maps.network import network_of

    network, sites = network_of(places), places.sites
    width, height = network.sites.max(axis=0) - network.sites.min(axis=0)
    served = sum(site.weight > 0 for site in sites.values())
    size = f"{_length(width)} from west to east and {_length(height)} from south to north"
    yield f"It has {counted(served, 'site')}, within {size}."
    if bases := [name for name, site in sites.items() if not site.weight]:
        yield f"Beside them, {_some(bases)} {'are only bases' if len(bases) > 1 else 'is only a base'}."
    if streets := network.segments:
        one_way = streets.metres[streets.is_one_way].sum()
        part = f", of which {_length(one_way)} are one-way" if one_way else ""
        yield f"People take the shortest way along {_length(streets.metres.sum())} of streets{part}."
    else:
        yield "There are no streets, so people go in straight lines."
    weights = sorted(((site.weight, name) for name, site in sites.items() if site.weight not in (0, 1)), reverse=True)
    if weights:
        yield f"These have a weight other than 1: {_some([f'{name} ({stated(weight)})' for weight, name in weights])}."
    own = [f"{name} ({stated_duration(site.every)})" for name, site in sites.items() if site.every and site.weight]
    if own and scenario.check_intervals:
        yield f"These have their own time between checks: {_some(own)}."
    if scenario.check_intervals:
        checks = math.fsum(WEEK / every for every in scenario.check_intervals.values())
        yield f"About {checks:,.0f} checks fall due a week. A site whose last check is still open is skipped."
    if not all(one.checks_sites for one in scenario.task_classes):
        yield f"{'Other ' if scenario.check_intervals else 'The '}{scenario.nouns.tasks} fall on the sites by weight."


def about_trouble(places: Map, trouble: Trouble) -> Iterator[str]:
    """Say how much there is in all, which a planner can hold against their own records."""
    a_week = 7 * trouble.per_day * math.fsum(site.weight for site in places.sites.values())
    yield (
        f"It starts at random, {stated(trouble.per_day)} times a day at a site of weight 1, "
        f"which is {number(a_week)} times a week in all."
    )
    lasts = f", or is over by itself after {time_taken(trouble.lasts)}" if trouble.lasts else ""
    yield f"It stays until a check finds it{lasts}. Only checks find trouble, and only they are ever right or wrong."


def about_travel(places: Map, group: Group) -> Iterator[str]:
    """Say where a group starts, and how long its longest journey from there takes."""
    from crowdsim.scenario.maps.network import network_of

    assert group.speed
    names, base = list(places.sites), places.number_of(group.base)
    metres = network_of(places).metres[base]
    yield f"They start at {names[base]}, travel at {speed(group.speed)}, and stay where they finish."
    if metres.max():
        way = duration(3.6 * metres.max() / group.speed)
        yield f"The furthest site from there, {names[int(metres.argmax())]}, is {way} away."


def _length(metres: float) -> str:
    return f"{number(metres / 1000, 2)} km" if metres >= 1000 else f"{metres:.0f} m"


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED:
        return listed([*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1:,} more"])
    return listed(names)
