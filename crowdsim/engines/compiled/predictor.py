"""A predictor: the agent's generator, cut at each point where it waits."""

from crowdsim.dispatch import rules
from crowdsim.engines.compiled import dispatcher, requests
from crowdsim.engines.compiled.jit import inlined
from crowdsim.engines.compiled.labellers import set_mark
from crowdsim.engines.compiled.state import ANYONE, NONE, Run
from crowdsim.engines.compiled.timers import clear_timer, set_timer
from crowdsim.engines.parameters import NO_PATIENCE_LIMIT
from crowdsim.engines.records import NOT_YET
from crowdsim.world import draws
from crowdsim.world.clock import LABELS_LAND, NEVER, OTHER_WORK_ENDS, SHIFTS_END

AWAY, WAITING, LABELLING, OTHER_WORK = range(4)


@inlined
def arrive(run: Run, row: int) -> None:
    """A visit begins. For someone still present, it only renews their capacity."""
    visit, state = run.visits[row], run.state[0]
    run.left[row] = state.now
    if visit.person >= state.recurring and not run.people[visit.person].passed:
        return
    seat = _meet(run, visit.person)
    predictor, team = run.seats[seat], run.teams[run.seats[seat].team]
    predictor.visit, predictor.capacity = row, visit.capacity
    predictor.shift_start, predictor.shift_end = visit.shift_start, visit.shift_start + team.shift_length
    if predictor.can_work and predictor.doing == AWAY:
        run.left[row], predictor.first_visit, predictor.labels = NOT_YET, row, 0
        predictor.patience_key = rules.patience_key(team.key, visit.number)
        _carry_on(run, seat)


@inlined
def label(run: Run, seat: int, number: int, collision: bool) -> None:
    """A label in hand is finished, whatever ends meanwhile."""
    state, predictor, task = run.state[0], run.seats[seat], run.tasks[number]
    person, row = run.people[predictor.number], run.assignments[state.labels]
    key = rules.label_key(task.key, task.started)
    row.label = rules.answer(key, person, task.truth, task.hardness, state.correlation)
    row.step = rules.step(row.label, person.believed_sensitivity, person.believed_specificity)
    row.start = state.now
    row.end = state.now + draws.duration(run.durations, run.teams[predictor.team].service, key, rules.SERVICE)
    row.task, row.predictor, row.visit = number, predictor.number, predictor.visit
    row.collision, row.used = collision, False
    state.labels += 1
    predictor.capacity -= 1
    predictor.doing, predictor.label_key = LABELLING, key
    set_timer(run, seat, row.end, LABELS_LAND)


@inlined
def wake(run: Run, seat: int) -> None:
    """What this predictor was doing has ended."""
    predictor, now = run.seats[seat], run.state[0].now
    clear_timer(run, seat)
    if predictor.doing == LABELLING:
        row = run.assignments[predictor.last_label]
        row.used = dispatcher.receive(run, row.task, row.label, row.step)
        predictor.labels += 1
        if predictor.capacity == 0:
            return _leave(run, seat)
        law = run.teams[predictor.team].other_work
        if _do_other_work(run, seat, now + draws.duration(run.durations, law, predictor.label_key, rules.OTHER_WORK)):
            return None
    elif predictor.doing == WAITING:
        requests.withdraw(run.state[0], run.seats, seat)
        if now != predictor.break_begins:
            return _leave(run, seat)
    return _carry_on(run, seat)


@inlined
def _carry_on(run: Run, seat: int) -> None:
    """Take a break or ask for a task, unless the shift is over."""
    predictor, now = run.seats[seat], run.state[0].now
    team = run.teams[predictor.team]
    begins, ends = rules.next_break(run.breaks, team.first_break, team.last_break, predictor.shift_start, now)
    if now >= predictor.shift_end:
        _leave(run, seat)
    elif begins <= now:
        _do_other_work(run, seat, ends)
    else:
        _wait_for_task(run, seat, begins)


@inlined
def _wait_for_task(run: Run, seat: int, break_begins: int) -> None:
    predictor, out_of_patience = run.seats[seat], NEVER
    law = run.teams[predictor.team].patience
    if law != NO_PATIENCE_LIMIT:
        out_of_patience = run.state[0].now + draws.duration(
            run.durations, law, predictor.patience_key, predictor.labels
        )
    predictor.doing, predictor.break_begins = WAITING, break_begins
    dispatcher.ask(run, seat)
    time, phase = rules.end_of_waiting(out_of_patience, predictor.shift_end, break_begins)
    if time < NEVER:
        set_timer(run, seat, time, phase)


@inlined
def _do_other_work(run: Run, seat: int, until: int) -> bool:
    """Unlike a label, it stops with the shift. Returns whether it takes any time."""
    state, predictor = run.state[0], run.seats[seat]
    end = min(until, predictor.shift_end)
    if end > state.now:
        duty = run.duties[state.duties]
        duty.start, duty.end, duty.predictor = state.now, end, predictor.number
        state.duties += 1
        predictor.doing = OTHER_WORK
        set_timer(run, seat, end, SHIFTS_END if end == predictor.shift_end else OTHER_WORK_ENDS)
    return end > state.now


@inlined
def _leave(run: Run, seat: int) -> None:
    state, predictor = run.state[0], run.seats[seat]
    predictor.doing, run.left[predictor.first_visit] = AWAY, state.now
    if run.teams[predictor.team].is_staff:
        dispatcher.retire(run, seat)
    elif seat >= state.recurring:
        if predictor.mark != ANYONE:
            set_mark(run, seat, ANYONE)
        run.spare_seats[state.spare_seats] = seat
        state.spare_seats += 1


@inlined
def _meet(run: Run, number: int) -> int:
    """Their seat. A first arrival sits the gold test."""
    state, seat = run.state[0], number
    if number >= state.recurring:
        state.spare_seats -= 1
        seat = run.spare_seats[state.spare_seats]
    elif run.seats[seat].met:
        return seat
    predictor = run.seats[seat]
    predictor.number, predictor.team, predictor.met, predictor.can_work = number, run.people[number].team, True, True
    predictor.timer = predictor.last_label = NONE
    predictor.mark, predictor.skips, predictor.all_labels = ANYONE, 0, 0
    if not run.people[number].passed:
        dispatcher.retire(run, seat)
    return seat
