"""The auction for suppliers whose noise is private (Garg et al. 2012), with Myerson's payment as an exact sum.

Suppliers are served in order of score until the goal is met, which without capacities is the paper's minimum
allocation rule. A supplier's k-th label is paid what it would cost at the lowest bid that still sells k labels.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.market.beliefs import CostCurve, Prior, inverse_hazard, support
from crowdsim.market.guarantee import ROUND_OFF, Counts, Floats, Guarantee

REGULARITY_POINTS = 2001


@dataclass(frozen=True)
class Auction:
    """One entry per supplier, in the order listed. Bids are noise rates."""

    guarantee: Guarantee
    cost: CostCurve
    priors: tuple[Prior, ...]
    bids: Floats
    capacity: Floats

    def score(self, supplier: int, bids: Floats) -> Floats:
        """Virtual cost per unit of evidence. v = c - c' (1 - F) / f adds the premium that honesty costs the buyer."""
        virtual_cost = self.cost.at(bids) - self.cost.slope(bids) * inverse_hazard(self.priors[supplier], bids)
        return virtual_cost / self.guarantee.worth(bids)

    @cached_property
    def scores(self) -> Floats:
        return np.concatenate([self.score(supplier, self.bids[[supplier]]) for supplier in range(len(self.bids))])

    def irregular_at(self, supplier: int) -> float | None:
        """The lowest noise from which this supplier's score rises. Honesty pays only if there is none."""
        low, high = support(self.priors[supplier])
        # The extra points catch the infinite slope that the chernoff bound has at zero noise.
        shares = np.union1d(np.linspace(0, 1, REGULARITY_POINTS), np.geomspace(1e-9, 1e-4, 6))
        bids = low + shares * (high - low)
        scores = self.score(supplier, bids)
        rising = np.flatnonzero(np.diff(scores) > ROUND_OFF * np.abs(scores[1:]))
        return float(bids[rising[0]]) if rising.size else None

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
        scores = auction.scores
        order = np.argsort(scores, kind="stable")
        rivals = order[order != supplier]
        unmet = auction.unmet(rivals)
        places = np.count_nonzero(unmet)  # behind that many rivals, nothing is left to sell
        self.unmet = np.append(unmet[:places], 0)
        self.rivals = rivals[:places]
        self.rival_scores = scores[self.rivals]

    def labels(self, bids: Floats) -> Counts:
        scores = self.auction.score(self.supplier, bids)[:, None]
        ahead = (self.rival_scores < scores) | ((self.rival_scores == scores) & (self.rivals < self.supplier))
        wanted = self.auction.guarantee.labels_for(bids, self.unmet[ahead.sum(axis=1)])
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
        to_beat = np.append(self.rival_scores, np.inf)[: len(self.unmet) - 1]
        lowest, highest = support(self.auction.priors[self.supplier])
        low, high = np.full(len(to_beat), lowest), np.full(len(to_beat), highest)
        for _ in range(64):
            middle = (low + high) / 2
            wins = self.auction.score(self.supplier, middle) <= to_beat
            low, high = np.where(wins, low, middle), np.where(wins, middle, high)
        return np.where(self.auction.score(self.supplier, np.array([lowest])) <= to_beat, lowest, high)

    def _lowest_bids_selling(self, labels: int) -> Floats:
        """For k = 1..labels. A k-th label sells from a place once k - 1 labels no longer fill what is unmet there."""
        before = np.arange(1, labels)
        bids = np.full(labels, np.inf)
        for critical, unmet in zip(self.critical_bids(), self.unmet, strict=False):
            needed = np.append(0, self.auction.guarantee.noise_worth(unmet / before))
            bids = np.minimum(bids, np.maximum(critical, needed))
        return bids
