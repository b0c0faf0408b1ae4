"""The cheapest feasible plan when noise and prices are known: exactly, and by the paper's one-supplier rule."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import Bounds, LinearConstraint

from crowdsim.market.guarantee import ROUND_OFF, Counts, Floats, Guarantee
from crowdsim.market.mechanisms.relaxation import SAME_COST, Relaxation
from crowdsim.studies.milp import quiet_milp

NODE_LIMIT = 5_000  # counted, not timed, so that a busy machine finds the same plan
# On a programme of two rows these take most of the time. SciPy passes them on to HiGHS, with a warning.
_BRANCHING_ALONE = {"presolve": False} | {
    f"mip_heuristic_run_{name}": False for name in ("feasibility_jump", "rins", "rens", "root_reduced_cost")
}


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

    def evidence_prices(self, guarantee: Guarantee) -> Floats:
        """price / psi: the lower, the better value."""
        return self.price / guarantee.worth(self.noise)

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
    rates = offers.evidence_prices(guarantee)
    winner = int(np.argmin(rates))
    labels = np.zeros(len(rates), dtype=np.int64)
    labels[winner] = guarantee.labels_for(offers.noise[winner])
    return Plan(labels, float(labels @ offers.price), guarantee.required * float(rates[winner]))


def cheapest(guarantee: Guarantee, offers: Offers) -> Plan:
    """A plan that costs the least. The offers must suffice."""
    return _Search(guarantee, offers).cheapest()


def favour_first_listed(guarantee: Guarantee, offers: Offers, plan: Plan) -> Plan:
    """Among the plans as cheap as this one, that with most from the first supplier, then from the second..."""
    search = _Search(guarantee, offers)
    labels = plan.labels if plan.doubt else search.first_among_equals(plan)
    return replace(plan, labels=search.trimmed(labels))


class _Search:
    """The integer programme, narrowed first by its relaxation: among 200 suppliers, few are ever in question."""

    def __init__(self, guarantee: Guarantee, offers: Offers) -> None:
        self.guarantee, self.noise, self.price = guarantee, offers.noise, offers.price
        self.relaxed = Relaxation(guarantee, offers.noise, offers.price, offers.capacity)
        self.worth = self.relaxed.worth

    def cheapest(self) -> Plan:
        labels, step = self.relaxed.first_guess(), self.relaxed.price_step
        cost = float(labels @ self.price)
        budget = cost - max(step, 2 * SAME_COST * cost)
        if cost == 0 or budget * (1 + SAME_COST) < self.relaxed.cost:
            return Plan(labels, cost, cost)
        found, slack = self._solve(self.price, *self.relaxed.range_within(budget), budget)
        if found is not None and found @ self.price < cost:
            labels, cost = found, float(found @ self.price)
        slack = min(slack, cost - self.relaxed.cost)
        return Plan(labels, cost, cost - slack if slack >= step * (1 - 1e-6) else cost)

    def first_among_equals(self, plan: Plan) -> Counts:
        labels = plan.labels
        low, high = self.relaxed.range_within(plan.cost)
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

    def _solve(self, objective: Floats, low: Floats, high: Floats, budget: float) -> tuple[Counts | None, float]:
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
                options=_BRANCHING_ALONE | {"mip_rel_gap": 0, "node_limit": NODE_LIMIT},
            )
            if result.x is None:
                return None, 0.0 if result.status == 2 else np.inf  # 2: there is none
            labels = low.astype(np.int64)
            labels[free] += np.rint(result.x).astype(np.int64)
            if self.guarantee.is_met(self.noise, labels):
                return labels, 0.0 if result.success else (result.fun - result.mip_dual_bound) / goal
        return None, np.inf
