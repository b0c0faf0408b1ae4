"""A map laid flat in metres, and the shortest way from each site to each other."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import networkx as nx
import numpy as np

from crowdsim.scenario.keys.places import Map, Streets
from crowdsim.scenario.maps.lines import Line, decode_lines

EARTH_RADIUS = 6_371_009  # metres
STRAY = 100  # metres: a site passes over a street that leads nowhere if a connected one is only this much further

Point = tuple[float, float]


class Join(NamedTuple):
    """Where a site meets the streets."""

    segment: int
    along: float  # from 0 at the segment's start to 1 at its end
    metres: float  # from the site


@dataclass(frozen=True)
class Segments:
    """The straight pieces of the streets."""

    ends: list[tuple[Point, Point]]  # as given: streets meet where they share a point
    starts_flat: np.ndarray
    ends_flat: np.ndarray
    metres: np.ndarray
    is_one_way: np.ndarray


class Matrix(NamedTuple):
    """The streets in the form that SciPy's search takes."""

    streets: Any  # sparse, with the metres from each node to its neighbours
    rows: list[int]  # the node at which each site joins
    points: np.ndarray  # of each node


class Network:
    def __init__(self, points: tuple[Point, ...], in_degrees: bool, streets: Streets | None) -> None:
        self.in_degrees, self.origin = in_degrees, np.mean(points, axis=0)
        self.sites = self.flatten(np.array(points))
        self.streets = streets
        self.segments = self._cut_up(streets) if streets else None

    def flatten(self, points: np.ndarray) -> np.ndarray:
        """Return metres east and north. Over a city, the error of treating the Earth as flat is under 0.5%."""
        if not self.in_degrees:
            return points
        return np.radians(points - self.origin) * EARTH_RADIUS * [math.cos(math.radians(self.origin[1])), 1]

    @property
    def frame(self) -> tuple[np.ndarray, np.ndarray]:
        """The south-west corner and the size of a picture of the sites. The streets may reach much further."""
        extent = np.ptp(self.sites, axis=0)
        size = extent + 0.2 * max(extent.max(), 100)
        size[0] = max(size[0], size[1] / 1.2)
        return (self.sites.min(axis=0) + self.sites.max(axis=0) - size) / 2, size

    @cached_property
    def street_lines(self) -> list[np.ndarray]:
        """The points of each street in metres, for drawing."""
        texts = (self.streets.two_way, self.streets.one_way) if self.streets else ()
        return [self.flatten(np.array(line.points)) for text in texts for line in decode_lines(text)]

    @cached_property
    def nearest(self) -> list[Join]:
        """Each site's nearest point on any street."""
        return [self._join(site, None) for site in self.sites]

    @cached_property
    def joins(self) -> list[Join | None]:
        """Each site's point on the streets that connect most sites both ways, or None if it is cut off from those."""
        assert self.segments
        parts = nx.strongly_connected_components(self._graph([]))
        part_of = {point: number for number, part in enumerate(parts) for point in part}
        within = np.array([part_of[a] if part_of[a] == part_of[b] else -1 for a, b in self.segments.ends])
        sizes = Counter(within[within >= 0].tolist())
        if not sizes:
            return [None] * len(self.sites)
        served = Counter(int(within[join.segment]) for join in self.nearest)
        is_main = within == max(sizes, key=lambda part: (served[part], sizes[part]))
        joins: list[Join | None] = []
        for site, nearest in zip(self.sites, self.nearest, strict=True):
            join = nearest if is_main[nearest.segment] else self._join(site, is_main)
            joins.append(join if join.metres <= nearest.metres + STRAY else None)
        return joins

    @cached_property
    def metres(self) -> np.ndarray:
        """The distance from each site, by row, to each other. It includes the way between a site and its street."""
        if self.segments is None:
            return np.hypot(*np.moveaxis(self.sites[:, None] - self.sites[None], -1, 0))
        from scipy.sparse.csgraph import dijkstra

        streets, rows, _ = self._matrix
        along = np.array([dijkstra(streets, indices=row)[rows] for row in rows])
        access = np.array([join.metres for join in self.joins if join])
        is_same_spot = (self.sites[:, None] == self.sites[None]).all(axis=-1)
        return np.where(is_same_spot, 0.0, access[:, None] + along + access[None])

    def ways(self, journeys: list[tuple[int, int]]) -> list[np.ndarray]:
        """Give the points of the shortest way for each pair of sites, from the first to the second."""
        if self.segments is None:
            return [self.sites[[start, end]] for start, end in journeys]
        from scipy.sparse.csgraph import dijkstra

        streets, rows, points = self._matrix
        found = {}
        for start, own in groupby(sorted(journeys), lambda journey: journey[0]):
            _, previous = dijkstra(streets, indices=rows[start], return_predecessors=True)
            for _, end in own:
                back = [rows[end]] if self.metres[start, end] else []
                while back and back[-1] != rows[start]:
                    back.append(previous[back[-1]])
                found[start, end] = np.vstack((self.sites[start], points[back[::-1]], self.sites[end]))
        return [found[journey] for journey in journeys]

    @cached_property
    def _matrix(self) -> Matrix:
        assert self.segments
        joins = [join for join in self.joins if join]
        graph = self._graph(joins)
        row_of = {node: row for row, node in enumerate(graph)}
        streets = nx.to_scipy_sparse_array(graph, weight="metres", dtype=float)
        streets.indices, streets.indptr = streets.indices.astype(np.int32), streets.indptr.astype(np.int32)
        starts, ends = self.segments.starts_flat, self.segments.ends_flat
        points = np.zeros((len(row_of), 2))
        for side, flat in enumerate((starts, ends)):
            points[[row_of[pair[side]] for pair in self.segments.ends]] = flat
        rows = [row_of[self._node(join)] for join in joins]
        points[rows] = [starts[at] + along * (ends[at] - starts[at]) for at, along, _ in joins]
        return Matrix(streets, rows, points)

    def _cut_up(self, streets: Streets) -> Segments:
        ends: list[tuple[Point, Point]] = []
        metres: list[float] = []
        is_one_way: list[bool] = []
        for text, one_way in ((streets.two_way, False), (streets.one_way, True)):
            for line in decode_lines(text):
                ends += pairwise(line.points)
                metres += self._lengths(line)
                is_one_way += [one_way] * (len(line.points) - 1)
        flat = self.flatten(np.array(ends).reshape(-1, 2, 2))
        return Segments(ends, flat[:, 0], flat[:, 1], np.array(metres), np.array(is_one_way))

    def _lengths(self, line: Line) -> list[float]:
        lengths = np.hypot(*np.diff(self.flatten(np.array(line.points)), axis=0).T)
        if line.metres and lengths.sum():
            lengths *= line.metres / lengths.sum()
        return lengths.tolist()

    def _join(self, site: np.ndarray, allowed: np.ndarray | None) -> Join:
        assert self.segments
        starts = self.segments.starts_flat
        spans = self.segments.ends_flat - starts
        along = np.clip(((site - starts) * spans).sum(axis=1) / np.maximum((spans**2).sum(axis=1), 1e-12), 0, 1)
        gaps = np.hypot(*(starts + along[:, None] * spans - site).T)
        best = int(np.argmin(gaps if allowed is None else np.where(allowed, gaps, np.inf)))
        return Join(best, float(along[best]), float(gaps[best]))

    def _node(self, join: Join) -> object:
        assert self.segments
        if join.along in (0, 1):
            return self.segments.ends[join.segment][int(join.along)]
        return "join", join.segment, join.along

    def _graph(self, joins: list[Join]) -> nx.DiGraph:
        """Return the streets, with a node wherever one of these sites joins."""
        assert self.segments
        cuts = defaultdict(set)
        for join in joins:
            cuts[join.segment].add(join.along)
        graph: nx.DiGraph = nx.DiGraph()
        for segment, (metres, is_one_way) in enumerate(
            zip(self.segments.metres, self.segments.is_one_way, strict=True)
        ):
            for near, far in pairwise(sorted({0.0, 1.0, *cuts.get(segment, ())})):
                piece = self._node(Join(segment, near, 0)), self._node(Join(segment, far, 0))
                length = max(metres * (far - near), 1e-9)  # a sparse matrix takes 0 for no street
                for start, end in [piece] if is_one_way else [piece, piece[::-1]]:
                    known = graph.get_edge_data(start, end, {"metres": math.inf})["metres"]
                    graph.add_edge(start, end, metres=min(length, known))
        return graph


def network_of(places: Map) -> Network:
    """It is worked out once in a process, however many scenarios share the map."""
    return _network(tuple(site.point for site in places.sites.values()), places.is_in_degrees, places.streets)


_network = lru_cache(maxsize=4)(Network)
