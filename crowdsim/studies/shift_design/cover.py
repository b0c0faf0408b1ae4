"""The cheapest shifts that cover a need: Dantzig's (1954) set-covering programme, with a limit on different shifts."""

import math
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint

from crowdsim.progress import pulse
from crowdsim.studies.milp import quiet_milp
from crowdsim.studies.shift_design.menu import Menu

# Limits on nodes, unlike those on time, give the same rota on every computer.
_EXACT = {"node_limit": 500, "mip_rel_gap": 1e-4}
_ROUGH = {"node_limit": 20, "mip_rel_gap": 0.03}
_FEW_SHIFTS = 30  # among more, choosing the best `most` takes minutes, so the choice is from a shortlist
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
        pulse()
        found = quiet_milp(
            np.concatenate(list(self._costs.values())),
            constraints=LinearConstraint(sparse.block_array(blocks), np.concatenate([row[0] for row in self._rows])),
            integrality=np.concatenate(self._is_whole),
            bounds=Bounds(0, np.concatenate(self._upper)),
            options=dict(effort),
        )
        return None if found.x is None else np.round(found.x[: len(self._costs[name])]).astype(int)


def covering_options(menu: Menu, minutes: np.ndarray) -> np.ndarray | None:
    """Some options that keep to `most` and between them are on duty in all these minutes, or None if there are none."""
    limit = menu.limit
    if not limit.most.size:
        return np.ones(len(menu.options), bool) if menu.reachable[minutes].all() else None
    moments = np.union1d(menu.moments, np.flatnonzero(np.diff(minutes)) + 1)
    rows, floors, _ = _distinct(menu.on_duty[:, moments].T @ limit.shifts > 0, minutes[moments])
    programme = _Programme()
    programme.add("used", np.zeros(len(limit.counts)), upper=1)
    programme.require(floors, used=rows)
    programme.require(-limit.most, used=-limit.counts.T)
    used = programme.solve("used", _EXACT)
    return None if used is None else limit.shifts @ used > 0


def cheapest_cover(
    menu: Menu, least: np.ndarray, wanted: np.ndarray | None = None, among: np.ndarray | None = None
) -> np.ndarray | None:
    """A rota with `least` posts on duty in each minute of the week, or None if none was found.

    `wanted` is how many people should be at work in each hour. The rota then has as many hours in all, and puts them
    in those hours as far as its shifts allow. Since `wanted` is a guess, that rota need only be nearly the cheapest.
    `among` marks the options that it may use.
    """
    limit, count = menu.limit, len(menu.options)
    if among is None:
        among = _shortlist(menu, least, wanted) if len(limit.counts) > _FEW_SHIFTS else np.ones(count, bool)
    price = menu.pay if menu.pay.all() else menu.hours
    programme = _Programme()
    programme.add("posts", price / (price / menu.hours).mean(), upper=np.where(among, np.inf, 0))
    rows, floors, _ = _distinct(menu.on_duty[:, menu.moments].T, least[menu.moments])
    programme.require(floors, posts=rows)
    if wanted is not None:
        rows, floors, repeats = _distinct(menu.at_work.T, wanted)
        programme.add("unmet", _UNMET * repeats, is_whole=False)
        programme.require(floors, posts=rows, unmet=np.eye(len(floors)))
        programme.require(wanted.sum(keepdims=True), posts=menu.at_work.sum(axis=1)[None])
    if ((among @ limit.shifts > 0) @ limit.counts > limit.most).any():
        programme.add("used", np.zeros(len(limit.counts)), upper=1)
        programme.require(np.zeros(count), posts=-np.eye(count), used=_most_posts(menu, least, wanted) * limit.shifts)
        programme.require(-limit.most, used=-limit.counts.T)
    return programme.solve("posts", _EXACT if wanted is None else _ROUGH)


def _shortlist(menu: Menu, least: np.ndarray, wanted: np.ndarray | None) -> np.ndarray:
    """The options of the shifts that are used most when there is no `most`, and of some that cover all within it."""
    everything, shifts = np.ones(len(menu.options), bool), menu.limit.shifts
    free = cheapest_cover(replace(menu, most=None), least, wanted)
    if free is None:
        return everything
    hours = (free * menu.hours) @ shifts
    busiest = np.argsort(-hours, kind="stable")[: min(_FEW_SHIFTS, np.count_nonzero(hours))]
    covering = covering_options(menu, (free @ menu.on_duty > 0) | (least > 0))
    covering = covering_options(menu, least > 0) if covering is None else covering
    return everything if covering is None else covering | shifts[:, busiest].any(axis=1)


def _most_posts(menu: Menu, least: np.ndarray, wanted: np.ndarray | None) -> int:
    """On one option. Few shifts may have to do a whole day's work, and the solver is the quicker for a low bound."""
    if wanted is None:
        return max(least.max(), 1)
    shortest = (menu.at_work.sum(axis=1) / menu.starts_on.sum(axis=1)).min()
    return math.ceil(max(least.max(), 1, wanted.max(), wanted.sum() / 7 / menu.limit.most[0] / shortest))


def _distinct(rows: np.ndarray, floors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each different row once, with the highest of its floors and the number of times that it came."""
    distinct, which, repeats = np.unique(rows, axis=0, return_inverse=True, return_counts=True)
    highest = np.zeros(len(distinct))
    np.maximum.at(highest, which.ravel(), floors)
    return distinct, highest, repeats
