"""Replace the files that a `map` names with what they hold, so that the scenario then stands without them."""

from pathlib import Path
from typing import Any

from crowdsim.errors import InputError
from crowdsim.scenario.text.document import Document


def read_map_files(document: Document, folder: Path) -> None:
    """Raise InputError if one cannot be read, since much else in the scenario would then seem wrong too."""
    places = document.values.get("map")
    for key in ("sites", "streets") if isinstance(places, dict) else ():
        if isinstance(name := document.values["map"].get(key), str):
            try:
                document.values["map"][key] = _read(key, folder / name)
            except InputError as error:
                problems = [document.problem_in_file(("map", key), problem) for problem in error.problems]
                raise InputError(*document.problems, *problems) from None


def _read(key: str, path: Path) -> dict[str, Any]:
    # Both are slow to import, and seldom needed.
    from crowdsim.scenario.maps.site_file import read_sites
    from crowdsim.scenario.maps.street_file import read_streets

    return read_sites(path) if key == "sites" else read_streets(path)
