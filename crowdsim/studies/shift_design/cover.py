"""The cheapest shifts that cover a need: Dantzig's (1954) set-covering programme, with a limit on different shifts."""

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint

from crowdsim.studies.milp import quiet_milp
from crowdsim.studies.shift_design.menu import Menu

# Limits on nodes, unlike those on time, give the same rota on every computer.
_EXACT = {"node_limit": 5_000, "mip_rel_gap": 1e-6}
_ROUGH = {"node_limit": 20, "mip_rel_gap": 0.03}
_UNMET = 20  # times its pay is what an hour of need costs that is left uncovered


class _Programme:
    """Minimise a cost over named blocks of variables that are 0 or more, subject to rows that must reach a floor."""

    def __init__(self) -> None:
        self._costs: dict[str, np.ndarray] = {}
        self._upper: list[np.ndarray] = []
        self._is_whole: list[np.ndarray] = []
        self._rows: list[tuple[np.ndarray, dict[str, np.ndarray]]] = []

    def add(self, name: str, costs: np.ndarray, upper: float | np.ndarray = np.inf, is_whole: bool = True) -> None:
        self._costs[name] = costs
        self._upper.append(np.full(len(costs), upper))
        self._is_whole.append(np.full(len(costs), is_whole))

    def require(self, floors: np.ndarray, **blocks: np.ndarray) -> None:
        self._rows.append((floors, blocks))

    def solve(self, name: str, effort: dict[str, float]) -> np.ndarray | None:
        """The best values found for the first block, whose name this is."""
        blocks = [
            [
                sparse.csr_array(own.get(key, (len(floors), len(costs))), dtype=float)
                for key, costs in self._costs.items()
            ]
            for floors, own in self._rows
        ]
        found = quiet_milp(
            np.concatenate(list(self._costs.values())),
            constraints=LinearConstraint(sparse.block_array(blocks), np.concatenate([row[0] for row in self._rows])),
            integrality=np.concatenate(self._is_whole),
            bounds=Bounds(0, np.concatenate(self._upper)),
            options=dict(effort),
        )
        return None if found.x is None else np.round(found.x[: len(self._costs[name])]).astype(int)


def cheapest_cover(
    menu: Menu, least: np.ndarray, wanted: np.ndarray | None = None, like: np.ndarray | None = None
) -> np.ndarray | None:
    """A rota with `least` posts on duty in each minute of the week, or None if none was found.

    `wanted` is how many people should be at work in each hour. The rota then has as many hours in all, and puts them
    in those hours as far as its shifts allow. Since `wanted` is a guess, that rota need only be nearly the cheapest.
    Choosing the shifts within `most` takes most of the time. It is spared if they are those of the rota `like`.
    """
    price, count = menu.pay if menu.pay.all() else menu.hours, len(menu.options)
    programme, limit = _Programme(), menu.limit
    is_chosen = like is not None and limit.most.size > 0
    upper = np.where(limit.shifts @ (like @ limit.shifts) > 0, np.inf, 0) if is_chosen else np.inf
    programme.add("posts", price / (price / menu.hours).mean(), upper)
    rows, floors, _ = _distinct(menu.on_duty[:, menu.moments].T, least[menu.moments])
    programme.require(floors, posts=rows)
    most_posts = max(least.max(), 1)
    if wanted is not None:
        rows, floors, repeats = _distinct(menu.at_work.T, wanted)
        programme.add("unmet", _UNMET * repeats, is_whole=False)
        programme.require(floors, posts=rows, unmet=np.eye(len(floors)))
        programme.require(wanted.sum(keepdims=True), posts=menu.at_work.sum(axis=1)[None])
        most_posts = max(most_posts, wanted.max())
    if limit.most.size and not is_chosen:
        if wanted is not None:  # so few shifts may have to do a whole day's work
            hours_a_day = menu.at_work.sum(axis=1) / menu.starts_on.sum(axis=1)
            most_posts = max(most_posts, wanted.sum() / 7 / limit.most[0] / hours_a_day.min())
        programme.add("used", np.zeros(len(limit.counts)), upper=1)
        programme.require(np.zeros(count), posts=-np.eye(count), used=np.ceil(most_posts) * limit.shifts)
        programme.require(-limit.most, used=-limit.counts.T)
    return programme.solve("posts", _EXACT if wanted is None else _ROUGH)


def _distinct(rows: np.ndarray, floors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each different row once, with the highest of its floors and the number of times that it came."""
    distinct, which, repeats = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    highest = np.zeros(len(distinct))
    np.maximum.at(highest, which.ravel(), floors)
    return distinct, highest, repeats
