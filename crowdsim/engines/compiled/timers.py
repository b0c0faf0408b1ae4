"""A heap of the moments that predictors wait for. Each has at most one, which may be moved."""

from crowdsim.engines.compiled.jit import inlined, jitted
from crowdsim.engines.compiled.state import NONE, Run, Table
from crowdsim.world.clock import turn


@inlined
def set_timer(run: Run, seat: int, time: int, phase: int) -> None:
    state, predictor = run.state[0], run.seats[seat]
    if predictor.timer == NONE:
        predictor.timer = state.timers
        state.timers += 1
    _settle(run.timers, run.seats, state.timers, predictor.timer, time, turn(phase, predictor.number), seat)


@inlined
def clear_timer(run: Run, seat: int) -> None:
    state, at = run.state[0], run.seats[seat].timer
    run.seats[seat].timer = NONE
    state.timers -= 1
    if at < state.timers:
        last = run.timers[state.timers]
        _settle(run.timers, run.seats, state.timers, at, last.time, last.turn, last.seat)


@jitted
def _settle(timers: Table, seats: Table, size: int, at: int, time: int, turn: int, seat: int) -> None:
    """Move a gap up or down from `at` to where this timer belongs, and put it there."""
    while at > 0 and (time, turn) < (timers[(at - 1) >> 1].time, timers[(at - 1) >> 1].turn):
        at = _move(timers, seats, (at - 1) >> 1, at)
    while 2 * at + 1 < size:
        child = 2 * at + 1
        left, right = timers[child], timers[min(child + 1, size - 1)]
        child += (right.time, right.turn) < (left.time, left.turn)
        if (time, turn) < (timers[child].time, timers[child].turn):
            break
        at = _move(timers, seats, child, at)
    timers[at].time, timers[at].turn, timers[at].seat = time, turn, seat
    seats[seat].timer = at


@inlined
def _move(timers: Table, seats: Table, source: int, gap: int) -> int:
    timers[gap] = timers[source]
    seats[timers[gap].seat].timer = gap
    return source
