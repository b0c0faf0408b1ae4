"""What the same market would charge for another error goal, or under another bound."""

from dataclasses import dataclass, replace

from crowdsim.errors import InputError
from crowdsim.market.guarantee import BOUNDS, Guarantee
from crowdsim.market.mechanisms.orders import Order, place_order
from crowdsim.scenario.market import Market

_ERROR_FACTORS = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3)


@dataclass(frozen=True)
class Quote:
    """An order, or else the reason that there is none."""

    guarantee: Guarantee
    order: Order | None
    reason: str | None = None


def quotes_by_error(market: Market, guarantee: Guarantee, order: Order, limits: bool) -> list[Quote]:
    errors = {guarantee.error} | {float(f"{guarantee.error * factor:.2g}") for factor in _ERROR_FACTORS if factor != 1}
    goals = [replace(guarantee, error=error) for error in sorted(errors) if error <= max(0.5, guarantee.error)]
    return [Quote(goal, order) if goal == guarantee else _quote(market, goal, limits) for goal in goals]


def quotes_by_bound(market: Market, guarantee: Guarantee, order: Order, limits: bool) -> list[Quote]:
    goals = [replace(guarantee, bound=bound) for bound in BOUNDS]
    return [Quote(goal, order) if goal == guarantee else _quote(market, goal, limits) for goal in goals]


def _quote(market: Market, guarantee: Guarantee, limits: bool) -> Quote:
    try:
        return Quote(guarantee, place_order(market, guarantee, limits))
    except InputError as refusal:
        return Quote(guarantee, None, refusal.problems[0].cause)
