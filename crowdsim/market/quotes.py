"""What the same market would charge for another error goal, or under another bound."""

from dataclasses import dataclass, replace

from crowdsim.market.guarantee import BOUNDS, Guarantee
from crowdsim.market.orders import Order, place_order
from crowdsim.scenario.market import Market
from crowdsim.scenario.problems import InputError, Problem

_ERROR_FACTORS = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3)
_CURVE_TOLERANCE = 1e-4  # too little to see in a chart, and it spares VCG hundreds of searches


@dataclass(frozen=True)
class Quote:
    """An order, or else the reason that there is none."""

    guarantee: Guarantee
    order: Order | None
    refusal: Problem | None = None


def quotes_by_error(market: Market, guarantee: Guarantee, order: Order) -> list[Quote]:
    errors = {guarantee.error} | {float(f"{guarantee.error * factor:.2g}") for factor in _ERROR_FACTORS if factor != 1}
    return [
        Quote(guarantee, order)
        if error == guarantee.error
        else _quote(market, replace(guarantee, error=error), _CURVE_TOLERANCE)
        for error in sorted(errors)
        if error <= max(0.5, guarantee.error)
    ]


def quotes_by_bound(market: Market, guarantee: Guarantee, order: Order) -> list[Quote]:
    return [
        Quote(guarantee, order) if bound == guarantee.bound else _quote(market, replace(guarantee, bound=bound), 0)
        for bound in BOUNDS
    ]


def _quote(market: Market, guarantee: Guarantee, tolerance: float) -> Quote:
    try:
        return Quote(guarantee, place_order(market, guarantee, tolerance))
    except InputError as refusal:
        return Quote(guarantee, None, refusal.problems[0])
