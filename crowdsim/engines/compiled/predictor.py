"""A predictor: the agent's generator, cut at each point where it waits."""

from crowdsim.dispatch import dispatcher, requests, weighing
from crowdsim.dispatch.state import NONE
from crowdsim.engines import trouble
from crowdsim.engines.compiled.labellers import set_mark
from crowdsim.engines.compiled.state import ANYONE, Run
from crowdsim.engines.compiled.timers import clear_timer, set_timer
from crowdsim.engines.introduction import introduce
from crowdsim.engines.parameters import NO_PATIENCE_LIMIT
from crowdsim.engines.records import LAST_TEST, NOT_YET, TEST
from crowdsim.world import clock, draws, labels
from crowdsim.world.clock import LABELS_LAND, NEVER, OTHER_WORK_ENDS, SHIFTS_END

AWAY, WAITING, LABELLING, OTHER_WORK, SITTING_TEST = range(5)


def arrive(run: Run, row: int) -> None:
    """A visit begins. For someone still present, it only renews their capacity."""
    visit = run.visits[row]
    run.left[row] = run.now
    if visit.person >= run.recurring and not run.people[visit.person * run.profiles].passed:
        return
    seat = _meet(run, visit.person)
    predictor = run.workers[seat]
    predictor.visit, predictor.capacity = row, visit.capacity
    predictor.shift_start = visit.shift_start
    predictor.shift_end = visit.shift_start + run.team_parameters[predictor.team].shift_length
    if predictor.can_work and predictor.doing == AWAY:
        run.left[row] = NOT_YET
        predictor.first_visit, predictor.given = row, 0
        predictor.patience_key = draws.mix(run.team_keys[predictor.team], visit.number)
        dispatcher.start_at_base(run, seat)
        _carry_on(run, seat)


def label(run: Run, row: int) -> None:
    """A label in hand is finished, whatever ends meanwhile."""
    assignment = run.labels[row]
    number, predictor = assignment.task, run.workers[assignment.seat]
    task, position = run.arrivals[number], run.tasks[number].started
    task_class = run.classes[task.task_class]
    truth = task.truth
    if task_class.checks_for_trouble:
        if position == 1:
            trouble.look(run, run, number, run.now)
        truth = run.truth[number]
    key = labels.label_key(task.key, position)
    rates = run.people[predictor.number * run.profiles + task_class.profile]
    if run.answers:
        assignment.label = labels.named_answer(
            run, run.answers, key, task.key, rates, truth, task.hardness, run.correlation
        )
    else:
        assignment.label = labels.answer(key, rates, truth, task.hardness, run.correlation)
    assignment.step = weighing.usual_weight(run, row, assignment.label)
    service = run.services[run.teams[predictor.team].first_service + assignment.stage]
    assignment.end = run.now + assignment.travel + draws.duration(run.durations, service, key, labels.SERVICE)
    assignment.visit = predictor.visit
    predictor.capacity -= 1
    predictor.doing, predictor.label_key = LABELLING, key
    set_timer(run, assignment.seat, assignment.end, LABELS_LAND)


def sit_test(run: Run, seat: int, stage: int) -> None:
    """To the person it is a label like any other."""
    predictor, duty = run.workers[seat], run.duties[run.duties_begun]
    key = labels.hidden_key(run.team_keys[predictor.team], predictor.number, predictor.hidden_tests)
    service = run.services[run.teams[predictor.team].first_service + stage]
    duty.start, duty.predictor, duty.kind = run.now, predictor.number, TEST
    duty.end = run.now + draws.duration(run.durations, service, key, labels.SERVICE)
    predictor.capacity -= 1
    predictor.doing, predictor.label_key, predictor.test_duty = SITTING_TEST, key, run.duties_begun
    run.duties_begun += 1
    set_timer(run, seat, duty.end, LABELS_LAND)


def note_belief(run: Run, seat: int) -> None:
    """Write down what is believed of the person in this seat, if anyone, before that is lost."""
    predictor, belief = run.workers[seat], run.beliefs[seat * run.profiles]
    if run.beliefs_change and predictor.has_come and predictor.number != NONE:
        run.learnt[2 * predictor.number], run.learnt[2 * predictor.number + 1] = belief.sensitivity, belief.specificity


def wake(run: Run, seat: int) -> None:
    """What this predictor was doing has ended."""
    predictor = run.workers[seat]
    clear_timer(run, seat)
    if predictor.doing in (LABELLING, SITTING_TEST):
        if predictor.doing == LABELLING:
            dispatcher.receive(run, predictor.last_label, run.labels[predictor.last_label].label, run.now)
        else:
            _hand_in_test(run, seat)
        predictor.given += 1
        if predictor.capacity == 0 or not predictor.can_work:
            return _leave(run, seat)
        law = run.team_parameters[predictor.team].other_work
        other_work = draws.duration(run.durations, law, predictor.label_key, labels.OTHER_WORK)
        if _do_other_work(run, seat, run.now + other_work):
            return None
    elif predictor.doing == WAITING:
        requests.withdraw(run, seat)
        if run.now != predictor.break_begins:
            return _leave(run, seat)
    return _carry_on(run, seat)


def _hand_in_test(run: Run, seat: int) -> None:
    """The questions are positive and negative in turn."""
    predictor = run.workers[seat]
    is_positive = predictor.hidden_tests % 2 == 0
    is_right = labels.passes_test(predictor.label_key, run.people[predictor.number * run.profiles], is_positive)
    dispatcher.receive_test(run, seat, is_positive, is_right, run.now)
    if not predictor.can_work:
        run.duties[predictor.test_duty].kind = LAST_TEST


def _carry_on(run: Run, seat: int) -> None:
    """Take a break or ask for a task, unless the shift is over."""
    predictor = run.workers[seat]
    team = run.team_parameters[predictor.team]
    begins, ends = clock.next_break(run.breaks, team.first_break, team.last_break, predictor.shift_start, run.now)
    if run.now >= predictor.shift_end:
        _leave(run, seat)
    elif begins <= run.now:
        _do_other_work(run, seat, ends)
    else:
        _wait_for_task(run, seat, begins)


def _wait_for_task(run: Run, seat: int, break_begins: int) -> None:
    predictor, out_of_patience = run.workers[seat], NEVER
    law = run.team_parameters[predictor.team].patience
    if law != NO_PATIENCE_LIMIT:
        out_of_patience = run.now + draws.duration(run.durations, law, predictor.patience_key, predictor.given)
    predictor.doing, predictor.break_begins = WAITING, break_begins
    dispatcher.ask(run, seat, run.now)
    time, phase = clock.end_of_waiting(out_of_patience, predictor.shift_end, break_begins)
    if time < NEVER:
        set_timer(run, seat, time, phase)


def _do_other_work(run: Run, seat: int, until: int) -> bool:
    """Unlike a label, it stops with the shift. Return whether it takes any time."""
    predictor = run.workers[seat]
    end = min(until, predictor.shift_end)
    if end <= run.now:
        return False
    duty = run.duties[run.duties_begun]
    duty.start, duty.end, duty.predictor = run.now, end, predictor.number
    run.duties_begun += 1
    predictor.doing = OTHER_WORK
    set_timer(run, seat, end, SHIFTS_END if end == predictor.shift_end else OTHER_WORK_ENDS)
    return True


def _leave(run: Run, seat: int) -> None:
    predictor = run.workers[seat]
    predictor.doing = AWAY
    run.left[predictor.first_visit] = run.now
    if run.team_parameters[predictor.team].is_staff:
        _retire(run, seat)
    elif seat >= run.recurring:
        if predictor.mark != ANYONE:
            set_mark(run, seat, ANYONE)
        note_belief(run, seat)
        dispatcher.part_with(run, seat)
        run.spare_seats[run.seats_to_spare] = seat
        run.seats_to_spare += 1


def _meet(run: Run, number: int) -> int:
    """Return their seat. A first arrival sits the gold test."""
    seat = number
    if number >= run.recurring:
        run.seats_to_spare -= 1
        seat = run.spare_seats[run.seats_to_spare]
    elif run.workers[seat].has_come:
        return seat
    person, predictor = run.people[number * run.profiles], run.workers[seat]
    dispatcher.meet(run, seat, number, person.team)
    for profile in range(run.profiles):
        introduce(run, seat, profile, run.people[number * run.profiles + profile])
    predictor.has_come = True
    predictor.timer = predictor.last_label = NONE
    predictor.mark, predictor.skips, predictor.all_labels = ANYONE, 0, 0
    if not person.passed:
        _retire(run, seat)
    return seat


def _retire(run: Run, seat: int) -> None:
    run.effort += run.open_tasks  # it may look at each
    dispatcher.retire(run, seat, run.now)
