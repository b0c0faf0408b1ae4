"""The cheapest rota near a simulated one that a forecast says will do, found by moving posts without simulating.

It is a tabu search (Glover 1989), whose fine for lateness rises while the rota is late and falls while it is not.
"""

import random
from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from crowdsim.progress import pulse
from crowdsim.studies.shift_design.lateness import Forecast
from crowdsim.studies.shift_design.rotas import Rotas

_TRUSTED = 0.45  # the change in the square root of the people at work, up to which a forecast is believed
_STEPS, _STEPS_AN_OPTION = 60, 4
_FIRST_FINE, _FINE_STEP, _FINES = 3.0, 1.25, (0.2, 200.0)  # in posts, for each unit of strain
_LONGEST_TABU = 4  # steps
_ANOTHER_SHIFT = 0.003  # of the rota's price: what it is worth to have one different shift fewer in the week
_OVERLAP = 0.3  # of their hours, for posts to move from one shift to another in one step
_MANY = 12  # posts on a shift, from which several may move at once

Move = dict[int, int]
"""The posts that some options gain or lose."""


class Prices(NamedTuple):
    least: float  # or a post less, so that a small rota can always lose one
    below: float


class Proposal(NamedTuple):
    strain: float  # 0 if it is forecast to keep every limit
    outlay: float  # its price, with something for each different shift
    tightest: float  # the strain on the limit that is nearest to failing
    rota: np.ndarray

    def beats(self, other: "Proposal | None") -> bool:
        return other is None or self[:3] < other[:3]


class Mover:
    def __init__(self, rotas: Rotas) -> None:
        self._rotas, self._draw = rotas, random.Random(0)
        hours = rotas.at_work.reshape(len(rotas.options), rotas.groups, -1).sum(axis=1)
        self._next_to = _overlapping(hours)
        self._shifts_next_to = _overlapping(rotas.same_times.T @ hours)
        self._options_of = [np.flatnonzero(column) for column in rotas.same_times.T]

    def propose(
        self, origin: np.ndarray, forecast: Forecast, prices: Prices, tried: Container[bytes]
    ) -> Proposal | None:
        """Of the untried rotas in this range of prices, the cheapest that should do, or else the least late."""
        rotas, rota, fine = self._rotas, origin, _FIRST_FINE
        a_post = rotas.price[origin > 0].mean() if origin.any() else rotas.price.mean()
        no_losing, no_gaining = np.zeros((2, len(rota)), int)  # the last step at which each is tabu for an option
        best = None
        for step in range(1, _STEPS + _STEPS_AN_OPTION * np.count_nonzero(origin)):
            pulse()
            moves = self._allowed_moves(rota, forecast.origin)
            moves = moves[np.flatnonzero(_after(rota, moves, rotas.price) >= prices.least - a_post)]
            strains = forecast.strain(_after(rota, moves, rotas.at_work))
            strain, tightest = np.maximum(strains, 0).sum(axis=1), strains.max(axis=1)
            price = _after(rota, moves, rotas.price)
            shifts = np.count_nonzero(_after(rota, moves, rotas.same_times), axis=1)
            outlay = np.round((price + _ANOTHER_SHIFT * (origin @ rotas.price) * shifts) / a_post, 9)
            in_order = np.lexsort((tightest, outlay, strain))
            for move in in_order[price[in_order] < prices.below]:
                found = Proposal(strain[move], outlay[move], tightest[move], rota + _row(moves, move))
                if not found.beats(best):
                    break
                if found.rota.tobytes() not in tried:
                    best = found
            is_tabu = (moves < 0) @ (no_losing >= step) | (moves > 0) @ (no_gaining >= step)
            if not is_tabu.all():
                move = np.argmin(np.where(is_tabu, np.inf, outlay + fine * strain))
                change = _row(moves, move)
                rota = rota + change
                no_gaining[change < 0] = step + self._draw.randint(1, _LONGEST_TABU)
                no_losing[change > 0] = step + self._draw.randint(1, _LONGEST_TABU)
                fine = float(np.clip(fine * _FINE_STEP if strain[move] else fine / _FINE_STEP, *_FINES))
        return best

    def _allowed_moves(self, rota: np.ndarray, trusted_around: np.ndarray) -> sparse.csr_array:
        """A row for each move that keeps `at_least`, `most` and each key's range, and whose forecast is believed."""
        rotas, posts = self._rotas, rota.tolist()
        is_spent = (rota @ rotas.limited > 0) @ rotas.counted >= rotas.most
        could_open = ~(rotas.limited @ (rotas.counted @ is_spent) > 0) | (rotas.limited @ (rota @ rotas.limited) > 0)
        every = [*self._moves_of_posts(posts, could_open.tolist()), *self._moves_of_shifts(rota)]
        ends = np.cumsum([0, *map(len, every)])
        options = np.array([option for move in every for option in move], int)
        changes = np.array([change for move in every for change in move.values()], int)
        moves = sparse.csr_array((changes, options, ends), shape=(len(every), len(rota)))
        after = rota[options] + changes
        in_range = (rotas.fewest_posts[options] <= after) & (after <= rotas.most_posts[options])
        reach = np.maximum(2 * _TRUSTED * np.sqrt(trusted_around), 1) + 1e-9
        is_allowed = (
            np.logical_and.reduceat(in_range, ends[:-1])
            & ((_after(rota, moves, rotas.limited) > 0) @ rotas.counted <= rotas.most).all(axis=1)
            & (_after(rota, moves, rotas.on_duty) >= rotas.least).all(axis=1)
            & (np.abs(_after(rota, moves, rotas.at_work) - trusted_around) <= reach).all(axis=1)
        )
        return moves[np.flatnonzero(is_allowed)]

    def _moves_of_posts(self, rota: list[int], could_open: list[bool]) -> Iterator[Move]:
        """A post more or fewer, or one, a few or all of an option's posts moved to one that overlaps it."""
        for option, posts in enumerate(rota):
            if could_open[option]:
                yield {option: 1}
            if posts:
                some = {1, 1 + posts // _MANY}
                yield from ({option: -count} for count in some)
                for other in self._next_to[option]:
                    counts = some | {posts} if could_open[other] else {posts}
                    yield from ({option: -count, other: count} for count in counts)

    def _moves_of_shifts(self, rota: np.ndarray) -> Iterator[Move]:
        """A shift given other times on all its days at once, which `most` may allow where no single move would do."""
        starts_on = self._rotas.starts_on
        for shift, options in enumerate(self._options_of):
            if len(options) > 1 and rota[options].any():
                by_day = rota[options] @ starts_on[options]
                losses = {option: -rota[option] for option in options.tolist() if rota[option]}
                for others in (self._options_of[other] for other in self._shifts_next_to[shift]):
                    gains = (starts_on[others] * by_day).max(axis=1)
                    yield losses | dict(zip(others.tolist(), gains.tolist(), strict=True))


def _overlapping(hours: np.ndarray) -> list[list[int]]:
    """For each row of hours at work, the other rows that share many of them."""
    shared = hours @ hours.T
    overlaps = shared >= _OVERLAP * np.maximum.outer(shared.diagonal(), shared.diagonal())
    np.fill_diagonal(overlaps, False)
    return [np.flatnonzero(row).tolist() for row in overlaps]


def _after(rota: np.ndarray, moves: sparse.csr_array, table: np.ndarray) -> np.ndarray:
    """For each move, the sum over all posts of a table that has a row for each option."""
    return rota @ table + moves @ table


def _row(moves: sparse.csr_array, move: int | np.intp) -> np.ndarray:
    own = slice(moves.indptr[move], moves.indptr[move + 1])
    change = np.zeros(moves.shape[1], int)
    change[moves.indices[own]] = moves.data[own]
    return change
