"""Conflicts in the map, and in the keys that need one."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from crowdsim.errors import listed, suggest
from crowdsim.scenario.keys.places import Map, Streets
from crowdsim.scenario.maps.lines import decode_lines
from crowdsim.scenario.model import Scenario, Tasks
from crowdsim.scenario.text.document import Conflict, KeyPath

if TYPE_CHECKING:
    from crowdsim.scenario.maps.network import Network

FAR_FROM_A_STREET = 500  # metres
WIDEST = 1_000_000  # metres from the middle of the sites
_SITES = ("map", "sites")
_SWAP = "Give `lon` as degrees east and `lat` as degrees north."


def in_places(scenario: Scenario) -> Iterator[Conflict]:
    yield from _in_travel(scenario)
    yield from _in_trouble(scenario)
    if scenario.map:
        # Each test relies on the one before.
        yield from list(_in_coordinates(scenario.map)) or list(_in_spread(scenario.map)) or _in_streets(scenario.map)
        if not any(site.weight for site in scenario.map.sites.values()):
            yield Conflict(_SITES, "Every site has a `weight` of 0, so is only a base.", "Give one a weight above 0.")


def _in_travel(scenario: Scenario) -> Iterator[Conflict]:
    sites = scenario.map.sites if scenario.map else {}
    for name, group in scenario.predictors.items():
        path = ("predictors", name)
        if not sites:
            for key in ("base", "speed"):
                if getattr(group, key) is not None:
                    yield Conflict((*path, key), f"`{key}` applies only with a `map`.", "Add one, or remove this key.")
        elif group.speed is None:
            yield Conflict(path, "On a `map`, every group needs a `speed`.", "Add one, such as speed: 30km/h.")
        if sites and group.base is not None and group.base not in sites:
            remedy = suggest(group.base, sites) if len(sites) <= 20 else _nearest_site(group.base, list(sites))
            yield Conflict((*path, "base"), f"There is no site called {group.base} on the `map`.", remedy)
    for one in scenario.task_classes:
        if one.checks_sites and one.backlog:
            of_class: KeyPath = ("tasks", "classes", one.name) if one.name else ("tasks",)
            cause = "A site has one open check at most, so checks can have no `backlog`."
            yield Conflict(of_class, cause, "Give the backlog to another class.")


def _nearest_site(name: str, sites: list[str]) -> str:
    remedy = suggest(name, sites)
    return remedy if remedy.startswith("Did") else f"Name a site, such as {sites[0]}."


def _in_trouble(scenario: Scenario) -> Iterator[Conflict]:
    target = scenario.targets.found
    if target and not scenario.trouble:
        yield Conflict(("targets", "found"), "There is no `trouble` to find.", "Add it, or remove this target.")
    if target and (target.each or target.counting):
        yield Conflict(("targets", "found"), "`found` counts all hours alike.", "Give only `share` and `within`.")
    if target and scenario.duration and scenario.warmup + target.within >= scenario.duration:
        cause = "All trouble would begin too near the end of the run to tell whether it is found in time."
        yield Conflict(("targets", "found"), cause, "Lengthen `duration`.")
    if not scenario.trouble:
        return
    rounds = sum(demand.checks_sites for demand in scenario.tasks.demands)
    if not scenario.map:
        yield Conflict(("trouble",), "Trouble starts at sites, and there is no `map`.", "Add one.")
    elif rounds != 1:
        cause = "Nothing looks for trouble." if not rounds else "Several classes check the sites for the same trouble."
        yield Conflict(("trouble",), cause, "Give one class `every` and no `count`. A site may have its own `every`.")
    if scenario.machine:
        cause = "The `machine` scores a task on arrival, before it is settled whether there is `trouble`."
        yield Conflict(("machine",), cause, "Remove one of the two.")
    stated = any(keys.prevalence is not None for keys in (scenario.tasks.classes or {}).values())
    if stated or scenario.tasks.prevalence != Tasks().prevalence:
        cause = "`trouble` settles which checks are positive, so a `prevalence` would do nothing."
        yield Conflict(("tasks",), cause, "Remove `prevalence`.")
    for name, keys in (scenario.tasks.classes or {}).items():
        own = [key for key in ("dispatch", "error", "missed", "false_alarms") if getattr(keys, key)]
        if own and not (keys.checks_sites or scenario.tasks.checks_sites):
            cause = "With `trouble`, only checks are right or wrong. Other tasks take one visit each."
            yield Conflict(("tasks", "classes", name, own[0]), cause, "Remove this key.")


def _in_coordinates(places: Map) -> Iterator[Conflict]:
    wanted = (False, False, True, True) if places.is_in_degrees else (True, True, False, False)
    for name, site in places.sites.items():
        if tuple(value is not None for value in (site.x, site.y, site.lon, site.lat)) != wanted:
            remedy = "Give every site `lon` and `lat`, or every site `x` and `y` in metres."
            yield Conflict((*_SITES, name), "The sites' coordinates are mixed or incomplete.", remedy)
            return
        if places.is_in_degrees and not _is_in_degrees(site.point):
            if _is_in_degrees(site.point[::-1]):
                yield Conflict((*_SITES, name), "This latitude is beyond the pole, so the two seem swapped.", _SWAP)
            else:
                yield Conflict((*_SITES, name), "These are not degrees.", "For metres, call them `x` and `y`.")
            return


def _in_spread(places: Map) -> Iterator[Conflict]:
    import numpy as np

    from crowdsim.scenario.maps.network import network_of

    flat = network_of(places).sites
    gaps = np.hypot(*(flat - np.median(flat, axis=0)).T)
    if gaps.max() > WIDEST:
        name = list(places.sites)[int(gaps.argmax())]
        cause = f"This site lies {gaps.max() / 1000:,.0f} km from the others."
        yield Conflict((*_SITES, name), cause, "Check that its coordinates are not swapped, or in other units.")
    elif not places.is_in_degrees and 0 < gaps.max() < 1:
        cause = "All the sites lie within a metre or two, so their `x` and `y` seem to be degrees."
        yield Conflict(_SITES, cause, "For degrees, call them `lon` and `lat`.")


def _in_streets(places: Map) -> Iterator[Conflict]:
    from crowdsim.scenario.maps.network import network_of

    if places.streets is None:
        return
    network, names = network_of(places), list(places.sites)
    if not network.segments or not network.segments.ends:
        yield Conflict(("map", "streets"), "There are no streets here.", "Name a file, or leave `streets` out.")
    elif _seem_in_degrees(places.streets) != places.is_in_degrees:
        units = ("degrees", "metres") if places.is_in_degrees else ("metres", "degrees")
        cause = "The coordinates are mixed: the sites are in {}, and the streets in {}.".format(*units)
        yield Conflict(("map", "streets"), cause, "Give both in the same units.")
    elif far := [number for number, join in enumerate(network.nearest) if join.metres > FAR_FROM_A_STREET]:
        if _fits_when_swapped(places, network, far[0]):
            yield Conflict((*_SITES, names[far[0]]), "This site lies on the streets only if swapped.", _SWAP)
        else:
            cause = f"This site is {network.nearest[far[0]].metres:,.0f} m from any street{_and_more(names, far)}."
            remedy = f"Move it to within {FAR_FROM_A_STREET} m of one, or give streets that reach it."
            yield Conflict((*_SITES, names[far[0]]), cause, remedy)
    elif cut_off := [number for number, join in enumerate(network.joins) if join is None]:
        cause = f"This site is unreachable: no street leads both to it and back{_and_more(names, cut_off)}."
        yield Conflict((*_SITES, names[cut_off[0]]), cause, "Check for a gap or a one-way street, or move the site.")


def _and_more(names: list[str], numbers: list[int]) -> str:
    others = [names[number] for number in numbers[1:4]] + [f"{len(numbers) - 4} more"] * (len(numbers) > 4)
    return f" (likewise {listed(others)})" if others else ""


def _fits_when_swapped(places: Map, network: "Network", site: int) -> bool:
    import numpy as np

    assert network.segments
    corners = np.array(network.segments.ends).reshape(-1, 2)
    point = np.array(list(places.sites.values())[site].point)
    is_inside = [((corners.min(axis=0) <= at) & (at <= corners.max(axis=0))).all() for at in (point, point[::-1])]
    return places.is_in_degrees and is_inside == [False, True]


def _is_in_degrees(point: tuple[float, ...]) -> bool:
    return abs(point[0]) <= 180 and abs(point[1]) <= 90


def _seem_in_degrees(streets: Streets) -> bool:
    """A town in metres that fits the range of degrees is told apart by its streets, which are many units long."""
    lines = (*decode_lines(streets.two_way)[:50], *decode_lines(streets.one_way)[:50])
    is_short = any(
        abs(line.points[0][0] - x) + abs(line.points[0][1] - y) < 2 for line in lines for x, y in line.points[1:]
    )
    return is_short and all(_is_in_degrees(point) for line in lines for point in line.points)
