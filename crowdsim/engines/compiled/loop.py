"""The event loop, which stands in for SimPy's."""

from crowdsim.dispatch import dispatcher, rules
from crowdsim.dispatch.state import A_TEST, NONE
from crowdsim.engines.compiled import predictor
from crowdsim.engines.compiled.state import Run
from crowdsim.world.clock import (
    DEADLINES,
    OFFERS,
    RUN_ENDS,
    TASKS_AGE,
    TASKS_ARRIVE,
    TASKS_LEAVE,
    VISITS_BEGIN,
    phase_of,
)

DONE, PAUSED, NEEDS_VISITS = range(3)
EFFORT_AT_ONCE = 500_000  # a fraction of a second, after which Python gets to see Ctrl-C


def advance(run: Run) -> int:
    """Go on until the run is done, or needs something that only Python can do."""
    run.effort = 0
    while run.open_tasks or run.admitted < len(run.tasks) or not run.is_closing:
        if run.effort > EFFORT_AT_ONCE or not has_room(run):
            return PAUSED
        run.effort += 1
        run.now, phase = _next_event(run)
        if phase == OFFERS:
            _offer_work(run)
        elif phase == TASKS_ARRIVE:
            dispatcher.admit(run, run.admitted, run.now)
        elif phase == VISITS_BEGIN:
            if run.visits_begun == len(run.visits):
                return NEEDS_VISITS
            predictor.arrive(run, run.visits_begun)
            run.visits_begun += 1
        elif phase in (DEADLINES, TASKS_AGE, TASKS_LEAVE):
            _sound_alarm(run, phase)
        elif phase == RUN_ENDS:
            if run.is_closing:
                dispatcher.close_all(run, rules.UNFINISHED, run.now)
                break
            run.is_closing, run.ends_at = True, run.latest_end
        else:
            predictor.wake(run, run.timers[0].seat)
    for seat in range(len(run.workers) * run.beliefs_change):
        predictor.note_belief(run, seat)
    return DONE


def has_room(run: Run) -> bool:
    return (
        run.started + run.requests <= len(run.labels)
        and run.duties_begun + run.requests < len(run.duties)
        and run.blocks_to_spare > min(run.requests, run.in_line)
        and run.seats_to_spare > 0
    )


def _next_event(run: Run) -> tuple[int, int]:
    """Return its time and phase."""
    next_visit = run.roster_until
    if run.visits_begun < len(run.visits):
        next_visit = run.visits[run.visits_begun].start
    event = _sooner((run.ends_at, RUN_ENDS), (next_visit, VISITS_BEGIN))
    if run.offers_due:
        event = _sooner(event, (run.now, OFFERS))
    if run.timers_set:
        event = _sooner(event, (run.timers[0].time, phase_of(run.timers[0].turn)))
    if run.admitted < len(run.arrivals):
        event = _sooner(event, (run.arrivals[run.admitted].arrived, TASKS_ARRIVE))
    if run.alarms_sounded < len(run.alarms):
        alarm = run.alarms[run.alarms_sounded]
        event = _sooner(event, (alarm.time, alarm.phase))
    return event


def _sooner(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    return other if other < one else one


def _offer_work(run: Run) -> None:
    run.effort += min(run.requests, 64)  # most rounds end early
    if run.sites:
        run.effort += run.in_line // 8  # the line is scanned
    dispatcher.begin_round(run)
    while True:
        row = dispatcher.next_offer(run, run.now)
        if row == NONE:
            break
        if row == A_TEST:
            predictor.sit_test(run, run.tested_seat, run.tested_stage)
        else:
            predictor.label(run, row)


def _sound_alarm(run: Run, phase: int) -> None:
    number = run.alarms[run.alarms_sounded].task
    run.alarms_sounded += 1
    if phase == DEADLINES:
        dispatcher.expire(run, number, run.now)
    elif phase == TASKS_AGE:
        dispatcher.age(run, number, run.now)
    else:
        dispatcher.abandon(run, number, run.now)
