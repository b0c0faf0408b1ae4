"""The cheapest feasible plan when noise and prices are known: exactly, and by the paper's one-supplier rule."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import Bounds, LinearConstraint

from crowdsim.market.guarantee import ROUND_OFF, Counts, Floats, Guarantee
from crowdsim.market.solver import quiet_milp

NODE_LIMIT = 5_000  # counted, not timed, so that a busy machine finds the same plan
SAME_COST = 1e-10  # relative


@dataclass(frozen=True)
class Offers:
    """One entry per supplier, in the order listed. No limit is an infinite capacity."""

    noise: Floats
    price: Floats
    capacity: Floats

    def without(self, supplier: int) -> "Offers":
        return replace(self, capacity=np.where(np.arange(len(self.price)) == supplier, 0, self.capacity))

    def repriced(self, supplier: int, price: float) -> "Offers":
        return replace(self, price=np.where(np.arange(len(self.price)) == supplier, price, self.price))

    def suffice_for(self, guarantee: Guarantee) -> bool:
        return guarantee.is_met(self.noise, self.capacity)


@dataclass(frozen=True)
class Plan:
    labels: Counts
    cost: float
    floor: float  # no feasible plan costs less

    @property
    def doubt(self) -> float:
        """How much a cheaper plan might save; 0 once there is proof that none exists."""
        return self.cost - self.floor if self.cost - self.floor > SAME_COST * self.cost else 0.0


def near_optimal(guarantee: Guarantee, offers: Offers) -> Plan:
    """NOAR (Garg et al. 2012): everything from the supplier with the cheapest evidence, whatever its capacity."""
    rates = offers.price / guarantee.worth(offers.noise)
    winner = int(np.argmin(rates))
    labels = np.zeros(len(rates), dtype=np.int64)
    labels[winner] = guarantee.labels_for(offers.noise[winner])
    return Plan(labels, float(labels @ offers.price), guarantee.required * float(rates[winner]))


def cheapest(guarantee: Guarantee, offers: Offers, tolerance: float = 0) -> Plan:
    """A plan that costs the least, or at most `tolerance` more as a share. The offers must suffice."""
    return _Search(guarantee, offers).cheapest(tolerance)


def favour_first_listed(guarantee: Guarantee, offers: Offers, plan: Plan) -> Plan:
    """Among the plans as cheap as this one, that with most from the first supplier, then from the second..."""
    search = _Search(guarantee, offers)
    labels = plan.labels if plan.doubt else search.first_among_equals(plan)
    return replace(plan, labels=search.trimmed(labels))


class _Search:
    """The integer programme, narrowed first by its relaxation: among 200 suppliers, few are ever in question."""

    def __init__(self, guarantee: Guarantee, offers: Offers) -> None:
        self.guarantee, self.noise, self.price = guarantee, offers.noise, offers.price
        self.worth = guarantee.worth(offers.noise)
        self.most = np.minimum(offers.capacity, guarantee.labels_for(offers.noise))

        # The relaxation fills suppliers in order of price per evidence, and stops part-way through the marginal one.
        order = np.argsort(self.price / self.worth, kind="stable")
        gathered = np.cumsum((self.most * self.worth)[order])
        stop = min(int(np.searchsorted(gathered, guarantee.required * (1 - ROUND_OFF))), len(order) - 1)
        self.marginal = order[stop]
        self.filled = np.zeros(len(order))
        self.filled[order[:stop]] = self.most[order[:stop]]
        self.missing = guarantee.required - self.filled @ self.worth
        self.rate = self.price[self.marginal] / self.worth[self.marginal]

    @cached_property
    def relaxed_cost(self) -> float:
        return float(self.filled @ self.price + self.rate * self.missing)

    @cached_property
    def price_step(self) -> float:
        """What every price is a multiple of, such as a cent: no plan can be cheaper than another by less."""
        millionths = self.price * 1e6
        if millionths.max() > 1e15 or not np.allclose(millionths, np.rint(millionths), rtol=1e-13, atol=0):
            return 0.0
        return float(np.gcd.reduce(np.rint(millionths).astype(np.int64))) / 1e6

    def cheapest(self, tolerance: float) -> Plan:
        labels = self._first_guess()
        cost = float(labels @ self.price)
        budget = cost - max(self.price_step, max(tolerance, 2 * SAME_COST) * cost)
        if cost == 0 or budget * (1 + SAME_COST) < self.relaxed_cost:
            return Plan(labels, cost, cost)
        found, slack = self._solve(self.price, *self._range_within(budget), budget, tolerance)
        if found is not None and found @ self.price < cost:
            labels, cost = found, float(found @ self.price)
        slack = min(slack, cost - self.relaxed_cost)
        return Plan(labels, cost, cost - slack if slack >= self.price_step * (1 - 1e-6) else cost)

    def first_among_equals(self, plan: Plan) -> Counts:
        labels = plan.labels
        low, high = self._range_within(plan.cost)
        for supplier in np.flatnonzero(low < high).tolist():
            if labels[supplier] < high[supplier]:
                low[supplier] = labels[supplier] + 1
                found, slack = self._solve(-np.eye(1, len(labels), supplier)[0], low, high, plan.cost)
                if found is not None and found @ self.price <= plan.cost * (1 + SAME_COST):
                    labels = found
                if slack:  # too many near-ties to tell apart; any of them costs the same
                    break
            low[supplier] = high[supplier] = labels[supplier]
        return labels

    def trimmed(self, labels: Counts) -> Counts:
        """Drop the labels that the goal does not need, which a cheapest plan holds only if they are free."""
        labels = labels.copy()
        for supplier in np.flatnonzero((labels > 0) & (self.price == 0))[::-1]:
            labels[supplier] = 0
            labels[supplier] = self.guarantee.labels_for(
                self.noise[supplier], self.guarantee.required - labels @ self.worth
            )
        return labels

    def _first_guess(self) -> Counts:
        """The best plan that moves one supplier a little from the relaxation and rounds up the marginal one."""
        moves = np.where(self.filled > 0, -1, 1)[:, None] * np.minimum(np.arange(64), self.most[:, None])
        moves[self.marginal] = 0
        rest = self.guarantee.labels_for(self.noise[self.marginal], self.missing - moves * self.worth[:, None])
        extra = moves * self.price[:, None] + rest * self.price[self.marginal]
        extra[(rest > self.most[self.marginal]) & (moves != 0)] = np.inf
        best = np.unravel_index(np.argmin(extra), extra.shape)
        labels = self.filled.copy()
        labels[best[0]] += moves[best]
        labels[self.marginal] = rest[best]
        return labels.astype(np.int64)

    def _range_within(self, cost: float) -> tuple[Floats, Floats]:
        """Each supplier's range over all plans this cheap: a label away from the relaxation adds its reduced cost."""
        reduced = self.price - self.rate * self.worth
        spare = max(cost * (1 + SAME_COST) - self.relaxed_cost, 0)
        reach = np.floor(np.divide(spare, np.abs(reduced), out=np.full(len(reduced), np.inf), where=reduced != 0))
        reach[self.marginal] = np.inf
        return np.maximum(self.filled - reach, 0), np.minimum(self.filled + reach, self.most)

    def _solve(
        self, objective: Floats, low: Floats, high: Floats, budget: float, tolerance: float = 0
    ) -> tuple[Counts | None, float]:
        """The best feasible plan in these ranges and budget, and by how much it is not proved the best."""
        free = np.flatnonzero(low < high)
        if not free.size:
            return (low.astype(np.int64) if self.guarantee.is_met(self.noise, low) else None), 0.0
        # The solver's tolerances are absolute, so every row is scaled to make a label count about a thousand.
        worth, price, goal = (1e3 / (np.abs(row[free]).max() or 1) for row in (self.worth, self.price, objective))
        short = self.guarantee.required * (1 - ROUND_OFF) - low @ self.worth
        spend = budget * (1 + SAME_COST) - low @ self.price
        for margin in (0, 1e-2, 1):  # it takes 6.9999999 for 7, so a rounded plan can fall a hair short
            result = quiet_milp(
                objective[free] * goal,
                integrality=1,
                bounds=Bounds(0, (high - low)[free]),
                constraints=LinearConstraint(
                    np.array([self.worth[free] * worth, self.price[free] * price]),
                    [short * worth + margin, -np.inf],
                    [np.inf, spend * price],
                ),
                options={"mip_rel_gap": tolerance, "node_limit": NODE_LIMIT},
            )
            if result.x is None:
                return None, 0.0 if result.status == 2 else np.inf  # 2: there is none
            labels = low.astype(np.int64)
            labels[free] += np.rint(result.x).astype(np.int64)
            if self.guarantee.is_met(self.noise, labels):
                return labels, 0.0 if result.success else (result.fun - result.mip_dual_bound) / goal
        return None, np.inf
