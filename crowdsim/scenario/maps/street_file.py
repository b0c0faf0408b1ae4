"""A GeoJSON or OSMnx GraphML file, to the keys under which a scenario keeps its streets."""

import io
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from crowdsim.errors import BadValue, InputError, Problem, shown
from crowdsim.scenario import limits
from crowdsim.scenario.maps.lines import DECIMALS, Line, encode_lines
from crowdsim.tables import plain_name, read_bytes
from crowdsim.tables.files import SizeLimit
from crowdsim.tables.text import decode

Street = tuple[Line, bool]  # and whether it is one-way
_SMALLER = "Cut the map down to the district that the sites are in."
_FORMS = "Export the streets as GeoJSON lines, or save them with OSMnx as GraphML."
_FORWARD = ("yes", "y", "true", "1", "1.0", "ft")
_BACKWARD = ("-1", "-1.0", "reverse", "tf")  # against the order of the points
_BOTH_WAYS = ("no", "n", "false", "0", "0.0", "b", "both", "reversible", "alternating", "none", "null", "nan", "")


def read_streets(path: Path) -> dict[str, str]:
    def refusal(cause: str, remedy: str, line: int | None = None) -> InputError:
        return InputError(Problem(cause, remedy, str(path), line))

    data = read_bytes(path, SizeLimit(limits.STREET_FILE_BYTES, _SMALLER))
    text = decode(data, str(path)).lstrip()
    try:
        found = _from_graphml(data) if text.startswith("<") else _from_geojson(json.loads(text), False)
        streets = list(_up_to_the_limit(found))
    except json.JSONDecodeError as error:
        raise refusal("This is neither GeoJSON nor GraphML.", _FORMS, error.lineno) from None
    except BadValue as error:
        raise refusal(error.cause, error.remedy) from None
    except (ParseError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise refusal("A street's points cannot be read.", _FORMS) from None
    if not streets:
        raise refusal("The file holds no lines.", _FORMS)
    return {
        "two_way": encode_lines(line for line, is_one_way in streets if not is_one_way),
        "one_way": encode_lines(line for line, is_one_way in streets if is_one_way),
    }


def _up_to_the_limit(streets: Iterator[Street]) -> Iterator[Street]:
    points = 0
    for line, is_one_way in streets:
        points += len(line.points)
        if points > limits.STREET_POINTS:
            raise BadValue(f"The streets are over the limit of {limits.STREET_POINTS:,} points.", _SMALLER)
        yield line, is_one_way


def _from_geojson(part: dict[str, Any], one_way: object) -> Iterator[Street]:
    _refuse_stretched(part.get("crs"))
    properties = {plain_name(key): value for key, value in (part.get("properties") or {}).items()}
    one_way = properties.get("oneway", one_way)
    for inner in filter(None, [*part.get("features", ()), *part.get("geometries", ()), part.get("geometry")]):
        yield from _from_geojson(inner, one_way)
    if part.get("type") not in ("LineString", "MultiLineString"):
        return
    way = str(one_way).strip().lower()
    if way not in (*_FORWARD, *_BACKWARD, *_BOTH_WAYS):
        raise BadValue(
            f"A street's `oneway` is {shown(one_way)}, which is unclear.", "Write yes, no, or -1 for reverse."
        )
    for given in [part["coordinates"]] if part["type"] == "LineString" else part["coordinates"]:
        points = _points(given)
        if len(points) > 1 and way in _BACKWARD:
            yield Line(points[::-1]), True
        elif len(points) > 1:
            yield Line(points), way in _FORWARD


def _from_graphml(data: bytes) -> Iterator[Street]:
    """OSMnx writes a two-way street as two edges, and gives the bent ones a geometry."""
    import networkx as nx

    try:
        graph = nx.read_graphml(io.BytesIO(data))
    except nx.NetworkXError as error:
        raise ValueError from error
    _refuse_stretched(graph.graph.get("crs"))
    lines: dict[Line, None] = {}
    for start, end, edge in graph.edges(data=True):
        ends = _points([(graph.nodes[node]["x"], graph.nodes[node]["y"]) for node in (start, end)])
        bends = _points(re.findall(r"([-+.\de]+) +([-+.\de]+)", str(edge.get("geometry", ""))))
        if bends and math.dist(bends[0], ends[0]) > math.dist(bends[-1], ends[0]):
            bends = bends[::-1]
        metres = round(float(edge["length"])) if "length" in edge else None
        if metres is not None and metres < 0:
            raise ValueError
        lines[Line((ends[0], *bends[1:-1], ends[1]), metres)] = None
    for line in lines:
        back = Line(line.points[::-1], line.metres)
        if not graph.is_directed() or (back in lines and line.points <= back.points):
            yield line, False
        elif back not in lines:
            yield line, True


def _refuse_stretched(system: object) -> None:
    if re.search(r"\b(3857|900913)\b", str(system)):
        cause = "The streets are in Web Mercator (EPSG:3857), whose metres are far too long away from the equator."
        raise BadValue(cause, "Export the streets and the sites in degrees (EPSG:4326).")


def _points(given: Any) -> tuple[tuple[float, float], ...]:
    points = tuple((round(float(point[0]), DECIMALS), round(float(point[1]), DECIMALS)) for point in given)
    if not all(abs(number) < 1e8 for point in points for number in point):
        raise ValueError
    return points
