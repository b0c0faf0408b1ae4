"""Streets as short text: encoded polylines, each followed by its length in metres if its file stated one."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import polyline

DECIMALS = 6
_WORD = re.compile(r"([?-~]+)(\d+)?")


class Line(NamedTuple):
    points: tuple[tuple[float, float], ...]  # east and north
    metres: int | None = None


def encode_lines(lines: Iterable[Line]) -> str:
    return " ".join(
        polyline.encode(list(line.points), DECIMALS, geojson=True) + str(line.metres or "") for line in lines
    )


@lru_cache(maxsize=8)  # a plan loads the same streets thousands of times
def decode_lines(text: str) -> tuple[Line, ...]:
    """Raise ValueError or IndexError if the text is not what `encode_lines` writes."""
    lines = []
    for word in text.split():
        match = _WORD.fullmatch(word)
        if match is None:
            raise ValueError(word)
        points = tuple(polyline.decode(match[1], DECIMALS, geojson=True))
        lines.append(Line(points, int(match[2]) if match[2] else None))
    return tuple(lines)
