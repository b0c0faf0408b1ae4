"""The auction for suppliers whose noise is private (Garg et al. 2012), with Myerson's payment as an exact sum.

Suppliers are served in order of score until the goal is met, which without capacities is the paper's minimum
allocation rule. A supplier's k-th label is paid what it would cost at the lowest bid that still sells k labels.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from crowdsim.market.guarantee import ROUND_OFF, Counts, Floats, Guarantee
from crowdsim.market.mechanisms.beliefs import CostCurve, Prior, support
from crowdsim.market.mechanisms.scoring import Scoring


@dataclass(frozen=True)
class Auction:
    """One entry per supplier, in the order listed. Bids are noise rates."""

    guarantee: Guarantee
    cost: CostCurve
    priors: tuple[Prior, ...]
    bids: Floats
    capacity: Floats

    def scoring(self, supplier: int) -> Scoring:
        return Scoring(self.guarantee, self.cost, self.priors[supplier])

    @cached_property
    def scores(self) -> Floats:
        scores = np.empty(len(self.bids))
        for prior, suppliers in groupby(range(len(self.bids)), self.priors.__getitem__):
            alike = list(suppliers)
            scores[alike] = Scoring(self.guarantee, self.cost, prior).ironed(self.bids[alike])
        return scores

    def outcome(self) -> tuple[Counts, Floats]:
        """Each supplier's labels and payment."""
        order = np.argsort(self.scores, kind="stable")
        labels, payments = np.zeros(len(order), dtype=np.int64), np.zeros(len(order))
        for supplier in order[: np.count_nonzero(self.unmet(order)[:-1])]:
            sold, paid = Bidder(self, supplier).outcome(self.bids[[supplier]])
            labels[supplier], payments[supplier] = sold[0], paid[0]
        return labels, payments

    def unmet(self, order: Counts) -> Floats:
        """The evidence still wanted before each of these suppliers is served, and after the last."""
        supplied = np.cumsum(self.capacity[order] * self.guarantee.worth(self.bids[order]))
        unmet = self.guarantee.required - np.append(0, supplied)
        return np.where(unmet > ROUND_OFF * self.guarantee.required, unmet, 0)


class Bidder:
    """One supplier's view of the auction: what any bid would sell and earn while the rivals' bids stand."""

    def __init__(self, auction: Auction, supplier: int) -> None:
        self.auction, self.supplier = auction, supplier
        self.score = auction.scoring(supplier).ironed
        scores = auction.scores
        order = np.argsort(scores, kind="stable")
        rivals = order[order != supplier]
        unmet = auction.unmet(rivals)
        places = np.count_nonzero(unmet)  # behind that many rivals, nothing is left to sell
        self.unmet = np.append(unmet[:places], 0)
        self.rivals = rivals[:places]
        self.rival_scores = scores[self.rivals]

    def labels(self, bids: Floats) -> Counts:
        wanted = self.auction.guarantee.labels_for(bids, self.unmet[self._rivals_ahead(bids)])
        return np.minimum(wanted, self.auction.capacity[self.supplier]).astype(np.int64)

    def outcome(self, bids: Floats) -> tuple[Counts, Floats]:
        labels = self.labels(bids)
        paid = np.cumsum(self.auction.cost.at(self._lowest_bids_selling(int(labels.max()))))
        return labels, np.append(0, paid)[labels]

    def closed_form_payment(self, bids: Floats) -> Floats:
        """M(bid) c(q), from the authors' slides. It rewards a claim of more noise, so it is shown but never paid."""
        return self.labels(bids) * self.auction.cost.at(self.critical_bids()[:1])

    def critical_bids(self) -> Floats:
        """The lowest bid that comes first, at worst second, and so on; the top of the prior where none does."""
        places = np.arange(len(self.unmet) - 1)
        lowest, highest = support(self.auction.priors[self.supplier])
        low, high = np.full(len(places), lowest), np.full(len(places), highest)
        for _ in range(64):
            middle = (low + high) / 2
            wins = self._rivals_ahead(middle) <= places
            low, high = np.where(wins, low, middle), np.where(wins, middle, high)
        return np.where(self._rivals_ahead(np.array([lowest])) <= places, lowest, high)

    def _rivals_ahead(self, bids: Floats) -> Counts:
        """Ironing makes whole ranges of bids tie, so the payment must break ties just as the allocation does."""
        scores = self.score(bids)
        listed_earlier = self.rivals < self.supplier
        earlier = np.searchsorted(self.rival_scores[listed_earlier], scores, side="right")
        later = np.searchsorted(self.rival_scores[~listed_earlier], scores, side="left")
        return earlier + later

    def _lowest_bids_selling(self, labels: int) -> Floats:
        """For k = 1..labels. A k-th label sells from a place once k - 1 labels no longer fill what is unmet there."""
        before = np.arange(1, labels)
        bids = np.full(labels, np.inf)
        for critical, unmet in zip(self.critical_bids(), self.unmet, strict=False):
            needed = np.append(0, self.auction.guarantee.noise_worth(unmet / before))
            bids = np.minimum(bids, np.maximum(critical, needed))
        return bids
