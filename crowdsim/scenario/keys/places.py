"""The keys that give tasks places: sites, streets, and the trouble that starts at a site."""

import re
from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, PlainSerializer, PlainValidator, WithJsonSchema

from crowdsim.errors import BadValue, shown
from crowdsim.scenario import limits
from crowdsim.scenario.maps.lines import Line, decode_lines, encode_lines
from crowdsim.scenario.values import units
from crowdsim.scenario.values.fields import (
    NOT_EMPTY,
    Amount,
    DurationDistribution,
    PositiveAmount,
    PositiveSpan,
    Section,
    Text,
    must,
)

_KM_AN_HOUR = {"km/h": 1.0, "kmh": 1.0, "kph": 1.0, "km/hr": 1.0, "mph": 1.609344, "m/s": 3.6}
_FARTHEST = 10**8  # metres from the origin


def parse_speed(value: object) -> float:
    """Return km/h."""
    text = units.typed(str(value))
    number, unit = re.findall(r"^([^a-z]*)(.*)$", text.replace(" ", ""), re.DOTALL)[0]
    if not unit:
        raise BadValue(f"The speed {text} has no unit.", f"Write {text}km/h, {text}mph or {text}m/s.")
    if unit not in _KM_AN_HOUR or not number:
        raise BadValue(f"{shown(value)} is not a speed.", "Write one such as 30km/h, 20mph or 1.4m/s.")
    speed = units.parse_number(number) * _KM_AN_HOUR[unit]
    if not 0.01 <= speed <= 10_000:
        raise BadValue(f"Nobody travels at {shown(value)}.", "Write a speed from 0.01km/h to 10000km/h.")
    return speed


def format_speed(speed: float) -> str:
    return f"{speed:.12g}km/h"


def is_speed(value: object) -> bool:
    """Tell whether it is written with a unit of speed."""
    return isinstance(value, str) and units.typed(value).endswith(tuple(_KM_AN_HOUR))


def _parse_coordinate(value: object) -> float:
    number = units.parse_number(value)
    if abs(number) > _FARTHEST:
        raise BadValue(f"{shown(value)} is not a place on Earth.", "Give metres, or degrees.")
    return number


Speed = Annotated[  # in km/h
    float,
    PlainValidator(parse_speed),
    PlainSerializer(format_speed),
    WithJsonSchema({"type": "string"}),
]
_Coordinate = Annotated[float, PlainValidator(_parse_coordinate), WithJsonSchema({"type": "number"})]


class Site(Section):
    """A place. Give x and y, or lon and lat."""

    x: _Coordinate | None = None
    """Metres east."""
    y: _Coordinate | None = None
    """Metres north."""
    lon: _Coordinate | None = None
    """Degrees east."""
    lat: _Coordinate | None = None
    """Degrees north."""
    weight: Amount = 1.0
    """This scales the site's trouble and its share of calls. A site of weight 0 is only a base."""
    every: PositiveSpan | None = None
    """This site's own time between checks."""

    @property
    def point(self) -> tuple[float, float]:
        """East and north, in the units that it was given in."""
        if self.lon is not None:
            return self.lon, self.lat or 0.0
        return self.x or 0.0, self.y or 0.0


def _as_site(value: object) -> object:
    if not isinstance(value, list | tuple):
        return value
    if len(value) != 2:
        raise BadValue(f"Expected two numbers, but found {shown(value)}.", "Write [east, north], in metres.")
    return {"x": value[0], "y": value[1]}


def _parse_encoded(value: object) -> str:
    try:
        decode_lines(str(value))
    except (ValueError, IndexError):
        raise BadValue("These streets have been damaged.", "Name their file again, as `streets`.") from None
    return str(value)


_Encoded = Annotated[Text, PlainValidator(_parse_encoded), WithJsonSchema({"type": "string"})]


class Streets(Section):
    """The streets as crowdsim saves them, so that a result loads without their file."""

    two_way: _Encoded = ""
    """Encoded polylines with six decimals, and a space between them."""
    one_way: _Encoded = ""
    """The same, for streets that run only from their first point to their last."""


def _as_streets(value: object) -> object:
    """A few streets may be typed as lists of points."""
    if not isinstance(value, list | tuple):
        return value
    try:
        lines = [Line(tuple((_parse_coordinate(x), _parse_coordinate(y)) for x, y in points)) for points in value]
    except (TypeError, ValueError):
        lines = []
    if not lines or any(len(line.points) < 2 for line in lines):
        raise BadValue("Each street needs two points or more.", "Write one as [[0, 0], [500, 0]], or name a file.")
    return {"two_way": encode_lines(lines)}


class Checks(NamedTuple):
    """How often one site is checked."""

    site: int  # a place in Map.sites
    every: float


_FEW_SITES = must(
    lambda sites: len(sites) <= limits.SITES,
    f"This is over the limit of {limits.SITES:,} sites.",
    "Join those that lie together, or plan one district at a time.",
)
_Site = Annotated[Site, BeforeValidator(_as_site, json_schema_input_type=Site | list[float])]


class Map(Section):
    """Where the tasks are, and how people get there."""

    sites: Annotated[
        dict[str, _Site],
        BeforeValidator(lambda sites: sites, json_schema_input_type=dict[str, _Site] | str),
        NOT_EMPTY,
        _FEW_SITES,
    ]
    """A table beside the scenario, or each site's name with its place."""
    streets: Annotated[Streets, BeforeValidator(_as_streets, json_schema_input_type=Streets | list | str)] | None = None
    """A GeoJSON or GraphML file beside the scenario. Without streets, travel is in straight lines."""

    @property
    def is_in_degrees(self) -> bool:
        return any(site.lon is not None for site in self.sites.values())

    def number_of(self, base: str | None) -> int:
        """Find a group's base among the sites. By default it is the first."""
        return 0 if base is None else list(self.sites).index(base)

    def checks(self, every: float) -> list[Checks]:
        """List the sites that a round visits, each with its own interval or else this one."""
        sites = enumerate(self.sites.values())
        return [Checks(number, site.every or every) for number, site in sites if site.weight]


class Trouble(Section):
    """Something that starts at a site at random, and stays until it is found."""

    per_day: PositiveAmount
    """How often it starts at a site of weight 1."""
    lasts: DurationDistribution | None = None
    """How long it stays if nobody finds it. By default, for ever."""
