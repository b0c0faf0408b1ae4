"""A rota as the keys of a scenario. A chosen shift is named after its times, and its days where they differ."""

from collections import Counter, defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from crowdsim.scenario.model import Shift
from crowdsim.scenario.values.units import DAY, WEEKDAYS, format_clock
from crowdsim.studies.shift_design.menu import Menu


def as_shifts(menu: Menu, rota: np.ndarray) -> dict[str, Any]:
    """The value of `shifts`. A group that is to have no posts keeps one empty shift, as a file needs one."""
    days: dict[Shift, list[int]] = defaultdict(list)
    for place in np.flatnonzero(rota) if rota.any() else [0]:
        shift = menu.options[place].shift
        assert shift
        days[shift.model_copy(update={"staff": int(rota[place]), "days": ()})] += shift.days
    uses = Counter(map(_times, days))
    named = {}
    for shift, own in sorted(days.items(), key=lambda item: (item[0].start, item[0].length, min(item[1]))):
        keys = shift.model_copy(update={"days": tuple(sorted(own))}).model_dump(mode="json", exclude_none=True)
        unstated = [key for key, is_usual in (("days", len(own) == 7), ("breaks", not shift.breaks)) if is_usual]
        name = _times(shift) if uses[_times(shift)] == 1 else f"{_times(shift)} {_days(sorted(own))}"
        named[name] = {key: value for key, value in keys.items() if key not in unstated}
    return named


def _times(shift: Shift) -> str:
    return f"{format_clock(shift.start)}-{format_clock(shift.end or DAY)}"


def _days(days: list[int]) -> str:
    """'mon wed-fri'."""
    runs = ([day for _, day in run] for _, run in groupby(enumerate(days), lambda pair: pair[1] - pair[0]))
    return " ".join("-".join(WEEKDAYS[day] for day in dict.fromkeys((run[0], run[-1]))) for run in runs)
