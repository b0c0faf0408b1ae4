"""A table of sites, to the keys that a scenario would give for them."""

import math
from pathlib import Path
from typing import Any

from crowdsim.errors import BadValue
from crowdsim.scenario import limits
from crowdsim.scenario.values.units import parse_span
from crowdsim.tables import Column, Table, is_total, numbers, read_table
from crowdsim.tables.columns import inventory, named

_NAMES = {
    "name": ("name", "site", "site name", "site id", "id", "location", "place"),
    "lon": ("lon", "longitude", "lng", "long"),
    "lat": ("lat", "latitude"),
    "x": ("x", "easting"),
    "y": ("y", "northing"),
    "weight": ("weight",),
    "every": ("every", "interval"),
}
_COLUMNS = 'Give the columns "name", and "lon" and "lat" or "x" and "y".'


def read_sites(path: Path) -> dict[str, dict[str, Any]]:
    table = read_table(path, [name for names in _NAMES.values() for name in names])
    found = {key: columns[0] for key, names in _NAMES.items() if (columns := named(table, names, noted=True))}
    pairs = [pair for pair in (("lon", "lat"), ("x", "y")) if found.keys() >= set(pair)]
    if len(pairs) > 1:
        raise table.error("The sites are placed both in degrees and in metres.", "Remove one pair of columns.")
    if "name" not in found or not pairs:
        raise table.error(f"The sites' names or places are missing. {inventory(table)}", _COLUMNS)
    if len(table) > limits.SITES:
        raise table.error(
            f"{len(table):,} sites are over the limit of {limits.SITES:,}.", "Join those that lie together."
        )
    figures = {key: numbers(table, found[key]).tolist() for key in (*pairs[0], "weight") if key in found}
    intervals = _intervals(table, found.get("every"))
    sites: dict[str, dict[str, Any]] = {}
    for row, name in enumerate(found["name"].text()):
        site: dict[str, Any] = {key: column[row] for key, column in figures.items() if not math.isnan(column[row])}
        if is_total(name) and _sums_the_rest(figures[pairs[0][1]], row):
            continue
        if not name or not site.keys() >= set(pairs[0]):
            raise table.error("This site lacks its name or its place.", "Fill it in, or remove the row.", row)
        if name in sites:
            raise table.error(f"There are two sites called {name}.", "Give each a name of its own.", row)
        if site.get("weight", 1) < 0:
            raise table.error("This site's weight is negative.", "Write 0 or more.", row)
        sites[name] = site | ({"every": intervals[row]} if intervals[row] else {})
    return sites


def _sums_the_rest(column: list[float], row: int) -> bool:
    """A site may really be called Total, as filling stations are."""
    others = math.fsum(column[:row] + column[row + 1 :])
    return math.isnan(column[row]) or (len(column) > 2 and math.isclose(column[row], others, rel_tol=1e-4))


def _intervals(table: Table, column: Column | None) -> list[str]:
    if column is None:
        return [""] * len(table)
    for value in filter(None, column.values):
        try:
            parse_span(value)
        except BadValue as error:
            raise table.value_error(
                column, value, "is not a time between checks", error.remedy.rstrip(".") + "."
            ) from None
    return column.text()
