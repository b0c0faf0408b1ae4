"""Colours that stay apart for colour-blind readers: Okabe and Ito's palette (2008), then Paul Tol's muted one."""

from collections.abc import Iterable
from itertools import cycle

INK = "#1f2933"
GREY = "#66727f"
RULE = "#e1e5ea"
ALERT = "#b3401a"
HEAT = "magma_r"
"""The colour map of every heat map: light for little, dark for much."""

_POLICIES = {"uni": "#e69f00", "us": "#0072b2", "ig": "#009e73", "oldest": "#cc79a7"}
SERIES = ("#332288", "#56b4e9", "#d55e00", "#999933", "#882255", "#44aa99", "#777777", "#ddcc77")
"""For whatever is not a built-in policy (groups, classes, suppliers), so that a policy's colour means that policy."""


def policy_colours(policies: Iterable[str]) -> dict[str, str]:
    """A built-in policy has the same colour on every page. A user's own take the spare ones, in order."""
    spare = cycle(SERIES)
    return {policy: _POLICIES.get(policy) or next(spare) for policy in dict.fromkeys(policies)}


def series_colours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(dict.fromkeys(names), cycle(SERIES)))
