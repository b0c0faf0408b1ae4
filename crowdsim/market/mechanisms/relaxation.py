"""The cheapest plan if labels could be bought in fractions, and what that tells about the plans of whole labels."""

from functools import cached_property

import numpy as np

from crowdsim.market.guarantee import ROUND_OFF, Counts, Floats, Guarantee

SAME_COST = 1e-10  # relative
# How widely the first guess looks. These change only how soon the exact search ends.
_SUPPLIERS_MOVED, _LABELS_MOVED, _GUESSES_KEPT = 24, 63, 2000


class Relaxation:
    """Suppliers are filled in order of price per evidence, stopping part-way through the marginal one."""

    def __init__(self, guarantee: Guarantee, noise: Floats, price: Floats, capacity: Floats) -> None:
        self.guarantee, self.noise, self.price = guarantee, noise, price
        self.worth = guarantee.worth(noise)
        self.most = np.minimum(capacity, guarantee.labels_for(noise))

        order = np.argsort(price / self.worth, kind="stable")
        gathered = np.cumsum((self.most * self.worth)[order])
        stop = min(int(np.searchsorted(gathered, guarantee.required * (1 - ROUND_OFF))), len(order) - 1)
        self.marginal = order[stop]
        self.filled = np.zeros(len(order))
        self.filled[order[:stop]] = self.most[order[:stop]]
        self.missing = guarantee.required - self.filled @ self.worth
        self.rate = price[self.marginal] / self.worth[self.marginal]
        self.cost = float(self.filled @ price + self.rate * self.missing)
        self.reduced_costs = np.abs(price - self.rate * self.worth)  # the least that a label more or fewer adds

    @cached_property
    def price_step(self) -> float:
        """What every price is a multiple of, such as a cent: no plan can be cheaper than another by less."""
        millionths = self.price * 1e6
        if millionths.max() > 1e15 or not np.allclose(millionths, np.rint(millionths), rtol=1e-13, atol=0):
            return 0.0
        return float(np.gcd.reduce(np.rint(millionths).astype(np.int64))) / 1e6

    def range_within(self, cost: float) -> tuple[Floats, Floats]:
        """Each supplier's fewest and most labels, over all plans this cheap."""
        spare = max(cost * (1 + SAME_COST) - self.cost, 0)
        bounded = self.reduced_costs > spare * 1e-18
        reach = np.floor(np.divide(spare, self.reduced_costs, out=np.full(len(bounded), np.inf), where=bounded))
        reach[self.marginal] = np.inf
        return np.maximum(self.filled - reach, 0), np.minimum(self.filled + reach, self.most)

    def first_guess(self) -> Counts:
        """A feasible plan, nearly always the cheapest. The closer it is, the less the exact search has to rule out.

        A beam search: suppliers nearest in value to the marginal one give a few labels more or fewer, one supplier
        after another, and the marginal one makes up the rest.
        """
        best = self.filled.copy()
        best[self.marginal] = self._rest(np.zeros(1))[0]
        nearest = np.argsort(self.reduced_costs, kind="stable")
        movers = nearest[(nearest != self.marginal) & (self.most[nearest] > 0)][:_SUPPLIERS_MOVED]
        moves = np.zeros((1, len(movers)))  # a row for each guess
        for place, mover in enumerate(movers):
            budget = float(best @ self.price) - self.price_step
            low, high = self.range_within(budget)
            if budget * (1 + SAME_COST) < self.cost or low[mover] == high[mover]:
                break
            steps = np.arange(min(high[mover] - low[mover], _LABELS_MOVED) + 1) * (-1 if self.filled[mover] else 1)
            cost, evidence = (
                ((moves @ each[movers])[:, None] + steps * each[mover]).ravel() for each in (self.price, self.worth)
            )
            kept = self._promising(cost, evidence, spare=max(budget - self.cost, 0))
            moves = moves[kept // len(steps)]
            moves[:, place] = steps[kept % len(steps)]

            rest = self._rest(moves @ self.worth[movers])
            costs = moves @ self.price[movers] + rest * self.price[self.marginal]
            costs[rest > self.most[self.marginal]] = np.inf
            if len(costs) and costs.min() < (best - self.filled) @ self.price:
                best[movers] = self.filled[movers] + moves[costs.argmin()]
                best[self.marginal] = rest[costs.argmin()]
        return best.astype(np.int64)

    def _rest(self, evidence: Floats) -> Floats:
        return self.guarantee.labels_for(self.noise[self.marginal], self.missing - evidence)

    def _promising(self, cost: Floats, evidence: Floats, spare: float) -> Counts:
        """The guesses that waste least, but for those that another beats in both cost and evidence."""
        waste = cost - self.rate * evidence
        kept = np.flatnonzero(waste <= spare + SAME_COST * self.cost)
        kept = kept[np.lexsort((-evidence[kept], cost[kept]))]
        kept = kept[evidence[kept] > np.append(-np.inf, np.maximum.accumulate(evidence[kept]))[:-1]]
        return kept[np.argsort(waste[kept], kind="stable")[:_GUESSES_KEPT]]
