"""A heap of the moments that predictors wait for. Each has at most one, which may be moved."""

from crowdsim.dispatch.state import NONE
from crowdsim.engines.compiled.state import Run
from crowdsim.world.clock import turn


def set_timer(run: Run, seat: int, time: int, phase: int) -> None:
    predictor = run.workers[seat]
    if predictor.timer == NONE:
        predictor.timer = run.timers_set
        run.timers_set += 1
    _settle(run, predictor.timer, time, turn(phase, predictor.number), seat)


def clear_timer(run: Run, seat: int) -> None:
    at = run.workers[seat].timer
    run.workers[seat].timer = NONE
    run.timers_set -= 1
    if at < run.timers_set:
        last = run.timers[run.timers_set]
        _settle(run, at, last.time, last.turn, last.seat)


def _settle(run: Run, at: int, time: int, turn: int, seat: int) -> None:
    """Move a gap up or down from `at` to where this timer belongs, and put it there."""
    timers, size = run.timers, run.timers_set
    while at > 0 and (time, turn) < (timers[(at - 1) >> 1].time, timers[(at - 1) >> 1].turn):
        at = _move(run, (at - 1) >> 1, at)
    while 2 * at + 1 < size:
        child = 2 * at + 1
        left, right = timers[child], timers[min(child + 1, size - 1)]
        child += (right.time, right.turn) < (left.time, left.turn)
        if (time, turn) < (timers[child].time, timers[child].turn):
            break
        at = _move(run, child, at)
    timers[at].time, timers[at].turn, timers[at].seat = time, turn, seat
    run.workers[seat].timer = at


def _move(run: Run, source: int, gap: int) -> int:
    run.timers[gap] = run.timers[source]
    run.workers[run.timers[gap].seat].timer = gap
    return source
