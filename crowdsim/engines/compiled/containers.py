"""The dispatcher's containers, over arrays. dispatch/containers.py says what each function does."""

from crowdsim.dispatch.state import CANDIDATES, NONE
from crowdsim.engines.compiled import labellers, lane
from crowdsim.engines.compiled.state import ANYONE, Assignment, Run
from crowdsim.engines.compiled.treap import BACK, ON


def enter(run: Run, number: int) -> None:
    task = run.tasks[number]
    lane.add(run, task.lane, task.major, task.minor, number, task.marks)


def leave(run: Run, number: int) -> None:
    lane.remove(run, run.tasks[number].lane, number)


def first(run: Run, which: int, taker: int) -> int:
    mark = ANYONE
    if taker != NONE:
        labellers.mark_if_it_pays(run, taker)
        mark = run.workers[taker].mark
    return _task_at(run, _takeable(run, lane.first(run, which, mark), ON, taker), 2)


def around(run: Run, which: int, major: int, minor: int, taker: int) -> tuple[int, int]:
    below, above = lane.around(run, which, major, minor)
    below, above = _takeable(run, below, BACK, taker), _takeable(run, above, ON, taker)
    if below != NONE:
        place, before = run.places[below], lane.beyond(run, below, BACK, ANYONE)
        if before != NONE and run.places[before].minor == place.minor:
            _, lowest_equal = lane.around(run, which, place.major, place.minor)
            below = _takeable(run, lowest_equal, ON, taker)
    return _task_at(run, below, -2), _task_at(run, above, 2)


def list_leading(run: Run, which: int, taker: int) -> int:
    mark = ANYONE if taker == NONE else run.workers[taker].mark
    count, at = 0, _takeable(run, lane.first(run, which, mark), ON, taker)
    while count < CANDIDATES and at != NONE:
        run.candidates[count] = run.places[at].task
        count += 1
        at = _takeable(run, lane.beyond(run, at, ON, mark), ON, taker)
    run.effort += count
    return count


def new_label(run: Run, seat: int, number: int) -> Assignment:
    labellers.add(run, seat, number, run.started)
    return run.labels[run.started]


def has_labelled(run: Run, seat: int, number: int) -> bool:
    return labellers.includes(run, seat, number)


def may_take(run: Run, seat: int, number: int) -> bool:
    return not labellers.includes(run, seat, number)


def forget_labellers(run: Run, number: int) -> None:
    """They take no room of their own here."""


def choose_by_own_policy(run: Run, seat: int, now: int) -> tuple[int, int]:
    """Such a policy is Python, and never comes to this engine."""
    return NONE, NONE


def weigh_by_own_policy(run: Run, row: int, now: int) -> None:
    """Likewise."""


def tell_own_policy(run: Run, row: int, now: int) -> None:
    """Likewise."""


def close_by_own_policy(run: Run, number: int, usual: int, now: int) -> int:
    """Likewise."""
    return usual


def _takeable(run: Run, at: int, way: int, taker: int) -> int:
    """Return this place, or the next one that way whose task the taker has not labelled."""
    while taker != NONE and at != NONE and labellers.includes(run, taker, run.places[at].task):
        at = lane.beyond(run, at, way, run.workers[taker].mark)
        run.workers[taker].skips += 1
        run.effort += 1
    return at


def _task_at(run: Run, at: int, look_ahead: int) -> int:
    """The task so many places further on is likely to be wanted soon. A place that is not in use does no harm."""
    if at == NONE:
        return NONE
    if 0 <= at + look_ahead < len(run.places):
        soon = run.places[at + look_ahead].task
        lane.prefetch(run.tasks[soon])
        lane.prefetch(run.arrivals[soon])
    return run.places[at].task
