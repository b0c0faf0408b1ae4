"""A few shifts that put about as many people at work as really were."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from crowdsim.fitting.work.log import Floats, Indices
from crowdsim.fitting.work.measuring.presence import SLOT, SLOTS_A_DAY
from crowdsim.week import DAY

MOST_SHIFTS = 10
_WEEK = 7 * SLOTS_A_DAY
_SHORTEST_PART, _LONGEST = 8, 25  # half hours
_LEAST_PENALTY = 0.12


@dataclass(frozen=True, order=True)
class Shift:
    days: tuple[int, ...]  # on which it starts, from 0 for Monday
    start: int  # seconds from midnight
    length: int
    staff: int


def posts_by_slot(shifts: list[Shift]) -> Floats:
    """Count the posts by weekday and half hour."""
    posts = np.zeros(_WEEK)
    for shift in shifts:
        for day in shift.days:
            posts[((day * DAY + shift.start) // SLOT + np.arange(shift.length // SLOT)) % _WEEK] += shift.staff
    return posts.reshape(7, SLOTS_A_DAY)


def draw_up(present: Floats, session_starts: Floats) -> list[Shift]:
    """Follow the people present, by weekday and half hour, as closely as MOST_SHIFTS allow.

    A post that is too long for one shift changes hands at the time of day when most real sessions began.
    """
    handovers = np.bincount(np.round(session_starts / SLOT).astype(int) % SLOTS_A_DAY, minlength=SLOTS_A_DAY)
    penalty = _LEAST_PENALTY
    shifts = _as_shifts(_steps_of_week(present, penalty), handovers)
    while len(shifts) > MOST_SHIFTS:
        penalty *= 1.3
        shifts = _as_shifts(_steps_of_week(present, penalty), handovers)
    if not shifts:  # the work was too scattered for any hour to have one person on average
        return _as_shifts((present >= present.max() / 2).astype(int).ravel(), handovers)
    return shifts


def _misfit(present: Floats) -> Floats:
    """The weight of a squared error in posts. One person more or less matters most where there are few."""
    return 1 / (present + 1)


def _steps_of_week(present: Floats, penalty: float) -> Indices:
    posts = np.empty(present.shape, np.intp)
    for days in _similar_days(present, 8 * penalty):
        posts[days] = _steps(present[days].mean(axis=0), penalty)
    return posts.ravel()


def _similar_days(present: Floats, penalty: float) -> list[list[int]]:
    """Join the most alike sets of weekdays for as long as that costs less than the penalty."""

    def spread(days: list[int]) -> float:
        mean = present[days].mean(axis=0)
        return float(np.sum(_misfit(mean) * (present[days] - mean) ** 2))

    sets = [[day] for day in range(7)]
    while len(sets) > 1:
        cost, one, other = min((spread(a + b) - spread(a) - spread(b), a, b) for a, b in combinations(sets, 2))
        if cost > penalty:
            break
        sets = [days for days in sets if days not in (one, other)] + [one + other]
    return sets


def _steps(present: Floats, penalty: float) -> Indices:
    """Fit whole numbers with a penalty on each change, by optimal partitioning (Jackson et al. 2005)."""
    best: list[tuple[float, list[int]]] = [(0.0, [])]
    sums, squares = (np.append(0, np.cumsum(present**power)) for power in (1, 2))
    for end in range(1, len(present) + 1):
        slots, total = end - np.arange(end), sums[end] - sums[:end]
        level = np.floor(total / slots + 0.5)
        error = squares[end] - squares[:end] - 2 * level * total + slots * level**2
        costs = np.array([cost for cost, _ in best]) + error * _misfit(level) + penalty
        begin = int(np.argmin(costs))
        best.append((costs[begin], best[begin][1] + [int(level[begin])] * (end - begin)))
    return np.array(best[-1][1])


def _as_shifts(posts: Indices, handovers: Indices) -> list[Shift]:
    held = Counter(part for start, end in _spells(posts, handovers) for part in _parts(start, end, handovers))
    days: dict[tuple[int, int, int], list[int]] = defaultdict(list)
    for (start, length), staff in sorted(held.items()):
        days[start % SLOTS_A_DAY, length, staff].append(start // SLOTS_A_DAY)
    return sorted(Shift(tuple(on), start * SLOT, length * SLOT, staff) for (start, length, staff), on in days.items())


def _spells(posts: Indices, handovers: Indices) -> Iterator[tuple[int, int]]:
    """Yield when each post opens and closes. Whoever came first leaves first."""
    always, usual_start = int(posts.min()), int(np.argmax(handovers))
    for start in range(usual_start, _WEEK, SLOTS_A_DAY):
        yield from [(start, start + SLOTS_A_DAY)] * always
    opened: deque[int] = deque()
    quietest = int(np.argmin(posts))
    for slot in range(quietest, quietest + _WEEK + 1):
        wanted = int(posts[slot % _WEEK]) - always
        opened.extend([slot] * (wanted - len(opened)))
        while len(opened) > wanted:
            yield opened.popleft(), slot


def _parts(start: int, end: int, handovers: Indices) -> Iterator[tuple[int, int]]:
    """Yield the start and length of each shift that fills one post."""
    while end - start > _LONGEST:
        choices = range(start + _SHORTEST_PART, min(start + _LONGEST, end - _SHORTEST_PART) + 1)
        middle = (start + end) / 2
        change = max(choices, key=lambda slot: (handovers[slot % SLOTS_A_DAY], -abs(slot - middle)))
        yield start % _WEEK, change - start
        start = change
    yield start % _WEEK, end - start
