"""The free predictors, linked in the order that work is offered: longest free first, then by number."""

from crowdsim.engines.compiled.jit import inlined
from crowdsim.engines.compiled.state import NONE, Row, Table


@inlined
def enter(state: Row, seats: Table, seat: int) -> None:
    seats[seat].free_since = state.now
    # Those freed in one instant come in runs of rising numbers, so the place is near that of the newest.
    ahead = state.last_request if state.newest_request == NONE else state.newest_request
    while ahead != NONE and _goes_first(seats[seat], seats[ahead]):
        ahead = seats[ahead].ahead
    behind = state.first_request if ahead == NONE else seats[ahead].behind
    while behind != NONE and _goes_first(seats[behind], seats[seat]):
        ahead, behind = behind, seats[behind].behind
    _link(state, seats, ahead, seat)
    _link(state, seats, seat, behind)
    state.newest_request = seat
    state.requests += 1


@inlined
def withdraw(state: Row, seats: Table, seat: int) -> None:
    _link(state, seats, seats[seat].ahead, seats[seat].behind)
    if state.newest_request == seat:
        state.newest_request = seats[seat].ahead
    state.requests -= 1


@inlined
def _goes_first(one: Row, other: Row) -> bool:
    return (one.free_since, one.number) < (other.free_since, other.number)


@inlined
def _link(state: Row, seats: Table, ahead: int, behind: int) -> None:
    if ahead == NONE:
        state.first_request = behind
    else:
        seats[ahead].behind = behind
    if behind == NONE:
        state.last_request = ahead
    else:
        seats[behind].ahead = ahead
