"""What the player's map is given. Points are whole numbers in a frame 1,000 wide, with y running south."""

from typing import Any

import numpy as np

from crowdsim.analysis.detail.day import Day
from crowdsim.scenario.maps.network import network_of

_WIDTH = 1000


def map_data(day: Day, labels: np.ndarray) -> dict[str, Any] | None:
    """Gather the streets, the sites, and the way to each of these labels, which are rows of the assignments."""
    records, places = day.records, day.records.scenario.map
    if places is None:
        return None
    network = network_of(places)
    corner, size = network.frame
    height = round(_WIDTH * size[1] / size[0])

    def framed(points: np.ndarray) -> np.ndarray:
        return np.rint([0, height] + (points - corner) * [1, -1] * _WIDTH / size[0]).astype(int)

    def is_in_view(line: np.ndarray) -> bool:
        return bool((line.max(axis=0) >= 0).all() and (line.min(axis=0) <= [_WIDTH, height]).all())

    sites = records.tasks["site"]
    origins = day.sites_at(labels["predictor"], labels["start"])
    journeys = list(zip(origins, sites[labels["task"]].tolist(), strict=True))
    ways = {journey: number for number, journey in enumerate(dict.fromkeys(journeys))}
    streets = (_corners(line) for line in map(framed, network.street_lines) if is_in_view(line))
    visits = records.visits[day.visits]
    return {
        "size": [_WIDTH, height],
        "streets": "".join("M" + " ".join(map(str, line.ravel())) for line in streets),
        "names": list(places.sites),
        "points": framed(network.sites).tolist(),
        "bases": sorted({places.number_of(group.base) for group in records.scenario.predictors.values()}),
        "ways": [_corners(framed(way)).tolist() for way in network.ways(list(ways))],
        "taskSites": sites[day.tasks].tolist(),
        "labelWays": [ways[journey] for journey in journeys],
        "labelTravel": (labels["travel"] // 1000).tolist(),
        "visitSites": day.sites_at(visits["person"], np.maximum(visits["start"], day.start)),
    }


def _corners(line: np.ndarray) -> np.ndarray:
    """Leave out the points at which a line runs straight on."""
    line = line[np.append(True, np.diff(line, axis=0).any(axis=1))]
    if len(line) < 3:
        return line
    before, after = np.diff(line, axis=0)[:-1], np.diff(line, axis=0)[1:]
    turns = (before[:, 0] * after[:, 1] != before[:, 1] * after[:, 0]) | ((before * after).sum(axis=1) < 0)
    return line[np.concatenate(([True], turns, [True]))]
