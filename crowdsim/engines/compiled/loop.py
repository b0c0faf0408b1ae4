"""The event loop, which stands in for SimPy's."""

from crowdsim.dispatch import rules
from crowdsim.engines.compiled import dispatcher, predictor
from crowdsim.engines.compiled.jit import inlined
from crowdsim.engines.compiled.state import NONE, Run
from crowdsim.world.clock import DEADLINES, OFFERS, RUN_ENDS, TASKS_ARRIVE, VISITS_BEGIN, phase_of

DONE, PAUSED, NEEDS_VISITS = range(3)
EFFORT_AT_ONCE = 1_000_000  # a fraction of a second, after which Python gets to see Ctrl-C


def advance(run: Run) -> int:
    """Go on until the run is done, or needs something that only Python can do."""
    state = run.state[0]
    state.effort = 0
    while not (state.is_closing and state.unclosed == 0):
        if state.effort > EFFORT_AT_ONCE or not has_room(run):
            return PAUSED
        state.effort += 1
        state.now, phase = _next_event(run)
        if phase == OFFERS:
            _offer_work(run)
        elif phase == TASKS_ARRIVE:
            state.arrivals += 1
            dispatcher.admit(run, state.arrivals - 1)
        elif phase == VISITS_BEGIN:
            if state.visits == len(run.visits):
                return NEEDS_VISITS
            state.visits += 1
            predictor.arrive(run, state.visits - 1)
        elif phase == DEADLINES:
            _enforce_deadline(run)
        elif phase == RUN_ENDS:
            if state.is_closing:
                dispatcher.close_all(run, rules.UNFINISHED)
                break
            state.is_closing, state.ends_at = True, state.latest_end
        else:
            predictor.wake(run, run.timers[0].seat)
    return DONE


@inlined
def has_room(run: Run) -> bool:
    state = run.state[0]
    return (
        state.labels + state.requests <= len(run.assignments)
        and state.duties < len(run.duties)
        and state.spare_blocks > min(state.requests, state.waiting)
        and state.spare_seats > 0
    )


@inlined
def _next_event(run: Run) -> tuple[int, int]:
    """Its time and phase."""
    state = run.state[0]
    next_visit = run.visits[state.visits].start if state.visits < len(run.visits) else state.roster_until
    event = _sooner((state.ends_at, RUN_ENDS), (next_visit, VISITS_BEGIN))
    if state.bell_rung:
        event = _sooner(event, (state.now, OFFERS))
    if state.timers:
        event = _sooner(event, (run.timers[0].time, phase_of(run.timers[0].turn)))
    if state.arrivals < len(run.arrivals):
        event = _sooner(event, (run.arrivals[state.arrivals].arrived, TASKS_ARRIVE))
    if state.deadlines < len(run.deadlines):
        event = _sooner(event, (run.arrivals[run.deadlines[state.deadlines]].due, DEADLINES))
    return event


@inlined
def _sooner(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return other if other < one else one


@inlined
def _offer_work(run: Run) -> None:
    state = run.state[0]
    state.bell_rung, seat = False, state.first_request
    while seat != NONE and state.waiting and state.budget:
        behind = run.seats[seat].behind
        task, collision = dispatcher.offer(run, seat)
        if task != NONE:
            predictor.label(run, seat, task, collision)
        seat = behind
        state.effort += 1


@inlined
def _enforce_deadline(run: Run) -> None:
    task = run.deadlines[run.state[0].deadlines]
    run.state[0].deadlines += 1
    if run.tasks[task].reason == rules.OPEN:
        dispatcher.close(run, task, rules.DEADLINE)
