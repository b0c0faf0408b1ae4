"""The plans next to a plan. Every key moves both ways, since more of something is not always better."""

import math
from collections.abc import Iterator, Mapping
from itertools import permutations

from crowdsim.studies.planning.searching.ranges import Space
from crowdsim.studies.variations import Settings

_FEW = 7  # values of a key other than staff, which are then all tried: they need have no order


def steps(space: Space, plan: Settings) -> Iterator[Settings]:
    """One key changed, or the whole rota scaled."""
    for key, values in space.values.items():
        if plan[key] not in values:
            continue  # shifts that moves have improved have no neighbours among the covers
        at = values.index(plan[key])
        if key in space.staff or len(values) > _FEW:
            places = [at + sign * stride for stride in _strides(len(values)) for sign in (-1, 1)]
        else:
            places = list(range(len(values)))
        yield from (plan | {key: values[min(max(place, 0), len(values) - 1)]} for place in places)
    if len(space.staff) > 1:
        yield scaled(space, plan, 0.85)
        yield space.nearest(plan | {key: math.ceil(plan[key] * 1.15) or 1 for key in space.staff})


def scaled(space: Space, plan: Settings, factor: float) -> Settings:
    """Every team's posts times this, rounded away from what it has."""
    rounded = math.floor if factor < 1 else math.ceil
    return space.nearest(plan | {key: rounded(plan[key] * factor) for key in space.staff})


def somewhat_larger(space: Space, plan: Settings, step: float) -> Iterator[Settings]:
    """Rotas with a few `step`s more posts than this one: in its own shape, and in that of each start."""
    posts = sum(plan[key] for key in space.staff)
    yield from (scaled(space, plan, 1 + steps * step) for steps in (1, 2, 4))
    for start in space.starts:
        if own := sum(start[key] for key in space.staff):
            yield scaled(space, plan | {key: start[key] for key in space.staff}, (1 + 4 * step) * posts / own)


def swaps(space: Space, plan: Settings, prices: Mapping[str, float]) -> Iterator[Settings]:
    """Posts moved from one team to another: one for one, or for about the same money. Or a team closed."""
    for giver, taker, rate in _rates(space, prices):
        trades = {(1, 1), (math.ceil(1 / rate), 1), (plan[giver], 0)}
        for fewer in (*_strides(plan[giver] + 1), plan[giver]):
            trades |= {(fewer, math.floor(fewer * rate)), (fewer, math.ceil(fewer * rate))}
        for fewer, more in sorted(trades):
            if 0 < fewer <= plan[giver]:
                yield space.nearest(plan | {giver: plan[giver] - fewer, taker: plan[taker] + more})


def more_hands(space: Space, plan: Settings, prices: Mapping[str, float]) -> Iterator[Settings]:
    """One dear post given up for as many cheap ones as still saves.

    A rule of R labels needs R different people. Rotas with fewer all fail alike, so no walk leads from them to these.
    """
    for giver, taker, rate in _rates(space, prices):
        if plan[giver] and (more := math.ceil(rate - 1e-9) - 1) > 1:
            yield space.nearest(plan | {giver: plan[giver] - 1, taker: plan[taker] + more})


def _rates(space: Space, prices: Mapping[str, float]) -> Iterator[tuple[str, str, float]]:
    """For each two teams, how many posts of the second cost as much as one of the first."""
    for giver, taker in permutations(space.staff, 2):
        yield giver, taker, prices[giver] / prices[taker] if prices[giver] and prices[taker] else 1.0


def _strides(count: int) -> list[int]:
    """1, 4, 16..., so that a wide range is crossed in a few moves."""
    return [4**power for power in range(count.bit_length()) if power == 0 or 3 * 4**power <= count]
