"""The plans next to a plan. Every key moves both ways, since more of something is not always better."""

import math
from collections.abc import Iterator, Mapping
from itertools import permutations

from crowdsim.studies.planning.ranges import Space
from crowdsim.studies.variations import Settings

_FEW = 7  # values of a key other than staff, which are then all tried: they need have no order


def steps(space: Space, plan: Settings) -> Iterator[Settings]:
    """One key changed, or the whole rota scaled."""
    for key, values in space.values.items():
        at = values.index(plan[key])
        if key in space.staff or len(values) > _FEW:
            places = [at + sign * stride for stride in _strides(len(values)) for sign in (-1, 1)]
        else:
            places = list(range(len(values)))
        yield from (plan | {key: values[min(max(place, 0), len(values) - 1)]} for place in places)
    if len(space.staff) > 1:
        yield space.nearest(plan | {key: math.floor(plan[key] * 0.85) for key in space.staff})
        yield space.nearest(plan | {key: math.ceil(plan[key] * 1.15) or 1 for key in space.staff})


def swaps(space: Space, plan: Settings, prices: Mapping[str, float]) -> Iterator[Settings]:
    """Posts moved from one team to another: one for one, or for about the same money. Or a team closed."""
    for giver, taker in permutations(space.staff, 2):
        rate = prices[giver] / prices[taker] if prices[giver] and prices[taker] else 1.0
        trades = {(1, 1), (math.ceil(1 / rate), 1), (plan[giver], 0)}
        for fewer in (*_strides(plan[giver] + 1), plan[giver]):
            trades |= {(fewer, math.floor(fewer * rate)), (fewer, math.ceil(fewer * rate))}
        for fewer, more in sorted(trades):
            if 0 < fewer <= plan[giver]:
                yield space.nearest(plan | {giver: plan[giver] - fewer, taker: plan[taker] + more})


def _strides(count: int) -> list[int]:
    """1, 4, 16..., so that a wide range is crossed in a few moves."""
    return [4**power for power in range(count.bit_length()) if power == 0 or 3 * 4**power <= count]
