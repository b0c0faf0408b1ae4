"""Vickrey-Clarke-Groves payments, for suppliers whose noise has been measured and whose costs are private."""

import numpy as np
from numpy.typing import NDArray

from crowdsim.market.guarantee import Floats, Guarantee
from crowdsim.market.mechanisms.plans import Offers, Plan, cheapest
from crowdsim.market.step_function import along_steps


def indispensable(guarantee: Guarantee, offers: Offers, in_house: NDArray[np.bool_]) -> list[int]:
    """The bidders without whom the goal is out of reach, and who could therefore name any price."""
    return [each for each in np.flatnonzero(~in_house).tolist() if not offers.without(each).suffice_for(guarantee)]


def payments(guarantee: Guarantee, offers: Offers, plan: Plan, in_house: NDArray[np.bool_]) -> tuple[Floats, float]:
    """Each bidder's asking price plus what its presence saves the buyer; and how far off any payment could be."""
    paid, doubt = plan.labels * offers.price, plan.doubt
    for bidder in np.flatnonzero((plan.labels > 0) & ~in_house).tolist():
        fallback = cheapest(guarantee, offers.without(bidder))
        paid[bidder] += max(fallback.cost - plan.cost, 0)
        doubt = max(doubt, fallback.doubt)
    return paid, doubt


def profits(guarantee: Guarantee, offers: Offers, bidder: int, bids: Floats) -> Floats:
    """What a bidder, whose labels truly cost it its listed price, makes from each of these rising bids."""
    # Sales never rise with the price, so a plan that sells the same at two bids is also the best between them.
    plans = along_steps(
        len(bids),
        lambda index: cheapest(guarantee, offers.repriced(bidder, bids[index])),
        lambda plan: plan.labels[bidder],
    )
    # Payment less true cost comes to the buyer's saving, counted at true prices.
    fallback = cheapest(guarantee, offers.without(bidder))
    return np.array([fallback.cost - plan.labels @ offers.price for plan in plans])
