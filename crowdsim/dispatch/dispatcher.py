"""The dispatcher: it hands out tasks, takes in labels, and closes a task when it has had enough."""

from crowdsim.dispatch import (
    answers,
    containers,
    decisions,
    learning,
    line,
    requests,
    rules,
    steps,
    supply,
    travel,
    weighing,
)
from crowdsim.dispatch.state import A_TEST, NONE, UNLIMITED, Job


def admit(job: Job, number: int, now: int) -> None:
    """Take in the next task, whose given fields the caller has filled in."""
    task = job.tasks[number]
    task_class = job.classes[task.task_class]
    task.reason, task.stage = rules.OPEN, task_class.first_stage
    task.log_odds += task_class.prior
    task.opening_log_odds = task.log_odds
    if job.answers:
        answers.start(job, number)
    task.first_start = task.last_label = task.lane = NONE
    job.admitted += 1
    job.open_tasks += 1
    reason = _reason_on_arrival(job, number)
    if reason == rules.OPEN:
        _keep_or_give_up(job, number, now)
    else:
        close(job, number, reason, now)


def meet(job: Job, seat: int, number: int, team: int) -> None:
    """Seat a newcomer. The caller then says what to believe of them."""
    worker = job.workers[seat]
    worker.number, worker.team, worker.can_work = number, team, True


def part_with(job: Job, seat: int) -> None:
    """Free the seat of someone who will not return."""
    job.workers[seat].number = NONE


def start_at_base(job: Job, seat: int) -> None:
    """Note that someone has come to work."""
    worker = job.workers[seat]
    worker.site = job.teams[worker.team].base


def ask(job: Job, seat: int, now: int) -> None:
    """Note that someone is free. They get their answer in the next round of offers."""
    requests.enter(job, seat, now)
    _call_for_offers(job)


def begin_round(job: Job) -> None:
    """Begin a round of offers. The caller then takes `next_offer` until there is none."""
    job.offers_due = False
    job.next_in_round = job.first_request


def next_offer(job: Job, now: int) -> int:
    """Return the next label that starts in this round, A_TEST, or NONE. Whoever has been free longest goes first."""
    while job.next_in_round != NONE and job.in_line and job.budget:
        seat = job.next_in_round
        number, wanted = line.choose(job, seat, now)
        taker = seat
        if number != NONE and job.sites:
            taker = line.nearest(job, seat, number, now)
        if taker == seat:
            job.next_in_round = job.workers[seat].behind
        if number != NONE:
            requests.withdraw(job, taker)
            if job.beliefs_change and _gets_test(job, taker, number):
                return A_TEST
            return assign(job, taker, number, wanted if taker == seat else NONE, now)
    return NONE


def assign(job: Job, seat: int, number: int, wanted: int, now: int) -> int:
    """Hand a waiting task to this person, and return the row of their label. `wanted` is as `line.choose` gave it."""
    line.remove(job, number)
    row = _start_label(job, seat, number, now)
    job.labels[row].wanted, job.labels[row].collision = wanted, wanted != NONE
    task = job.tasks[number]
    if task.started == job.stages[task.stage].last_label:
        task.stage += 1
    _line_up(job, number, now)
    return row


def receive(job: Job, row: int, answer: int, now: int) -> None:
    """Take in a label. One that comes after its task has closed is not used."""
    label = job.labels[row]
    task = job.tasks[label.task]
    label.label, label.used = answer, task.reason == rules.OPEN
    job.under_way -= 1
    task.under_way -= 1
    if label.used:
        weighing.weigh(job, row, now)
        weighing.take_in(job, row, now)
        if job.policy.is_own:
            containers.tell_own_policy(job, row, now)
            _call_for_offers(job)  # it may now have a task for someone whom it passed over
        if task.under_way == 0:
            _close_if_settled(job, label.task, now)
    if job.budget == 0 and job.under_way == 0:
        close_all(job, rules.BUDGET, now)
    elif task.reason == rules.OPEN:
        _keep_or_give_up(job, label.task, now)


def receive_test(job: Job, seat: int, is_positive: bool, is_right: bool, now: int) -> None:
    """Take in the answer to a hidden test, after which the person may no longer work."""
    if learning.from_test(job, seat, is_positive, is_right):
        retire(job, seat, now)


def release(job: Job, row: int, now: int) -> None:
    """Take back a task whose label will not come, as if it had not been handed out. Only real workers do this."""
    number = job.labels[row].task
    task = job.tasks[number]
    task.started -= 1
    task.under_way -= 1
    job.under_way -= 1
    job.budget += 1
    if task.reason == rules.OPEN:
        if task.lane != NONE:
            line.remove(job, number)
        if task.stage > job.classes[task.task_class].first_stage:
            task.stage -= task.started < job.stages[task.stage - 1].last_label < UNLIMITED
        _line_up(job, number, now)


def expire(job: Job, number: int, now: int) -> None:
    """Decide a task that has reached its deadline."""
    if job.tasks[number].reason == rules.OPEN:
        close(job, number, rules.DEADLINE, now)


def age(job: Job, number: int, now: int) -> None:
    """Open a task to the groups that take it only after it has waited this long."""
    if job.tasks[number].lane != NONE:
        line.remove(job, number)
        _line_up(job, number, now)


def abandon(job: Job, number: int, now: int) -> None:
    """Let a task leave at the end of its patience, unless someone has begun it."""
    task = job.tasks[number]
    if task.reason == rules.OPEN and task.started == 0:
        close(job, number, rules.ABANDONED, now)


def retire(job: Job, seat: int, now: int) -> None:
    """Count out someone who has failed the test, or is staff at capacity."""
    if job.workers[seat].can_work and supply.retire(job, seat):
        for number in range(_oldest_open(job), job.admitted):
            if job.tasks[number].reason == rules.OPEN and supply.is_exhausted(job, number):
                _give_up(job, number, now)


def close(job: Job, number: int, reason: int, now: int) -> None:
    task = job.tasks[number]
    if task.lane != NONE:
        line.remove(job, number)
    task.reason, task.closed = reason, now
    if task.first_start > now:  # whoever was on the way had not got there
        task.first_start = NONE
    if job.beliefs_change:
        weighing.weigh_afresh(job, number, now)
    if job.learns_from_tasks:
        learning.from_task(job, number)
    decisions.decide(job, number)
    job.open_tasks -= 1
    containers.forget_labellers(job, number)


def close_all(job: Job, reason: int, now: int) -> None:
    for number in range(_oldest_open(job), job.admitted):
        if job.tasks[number].reason == rules.OPEN:
            close(job, number, reason, now)


def _gets_test(job: Job, seat: int, number: int) -> bool:
    """A test takes the place of this task, which stays in line. So nobody is tested while there is no work."""
    is_test = learning.is_test_due(job, seat)
    learning.count_turn(job, seat, is_test)
    job.tested_seat, job.tested_stage = seat, job.tasks[number].stage
    return is_test


def _start_label(job: Job, seat: int, number: int, now: int) -> int:
    row, task = job.started, job.tasks[number]
    label = containers.new_label(job, seat, number)
    label.start, label.task, label.earlier = now, number, task.last_label
    label.seat, label.predictor, label.stage = seat, job.workers[seat].number, task.stage
    if job.sites:
        label.travel = travel.time_to(job, seat, task)
        job.workers[seat].site = task.site
    if task.started == 0:
        task.first_start = now + label.travel
    task.last_label = row
    task.started += 1
    task.under_way += 1
    job.most_labels = max(job.most_labels, task.started)
    job.started += 1
    job.under_way += 1
    job.budget -= 1
    return row


def _reason_on_arrival(job: Job, number: int) -> int:
    """Return why a new task closes with no person's label, or OPEN."""
    task = job.tasks[number]
    task_class = job.classes[task.task_class]
    if task.earlier_check and _is_still_being_checked(job, number):
        return rules.SKIPPED
    if task_class.has_steps:
        return rules.OPEN if steps.begin_next(job, number) else rules.STEPS
    if job.policy.is_uniform and task.quota == 0:
        return rules.QUOTA
    if task_class.machine_may_close and rules.is_sure(task_class.rule, task.log_odds):
        return rules.MACHINE
    return rules.BUDGET if job.budget == 0 else rules.OPEN


def _is_still_being_checked(job: Job, number: int) -> bool:
    task = job.tasks[number]
    earlier = job.tasks[task.earlier_check - 1]
    if earlier.reason == rules.SKIPPED:
        task.earlier_check = earlier.earlier_check
    return job.tasks[task.earlier_check - 1].reason == rules.OPEN


def _close_if_settled(job: Job, number: int, now: int) -> None:
    reason = decisions.closing_reason(job, number)
    if job.policy.is_own and not job.classes[job.tasks[number].task_class].has_steps:
        reason = containers.close_by_own_policy(job, number, reason, now)
    if reason != rules.OPEN:
        close(job, number, reason, now)


def _keep_or_give_up(job: Job, number: int, now: int) -> None:
    if supply.is_exhausted(job, number):
        _give_up(job, number, now)
    elif job.tasks[number].lane == NONE:
        _line_up(job, number, now)


def _give_up(job: Job, number: int, now: int) -> None:
    """Nobody is left for the task's next label. A step that needs no set number just ends, so later ones still run."""
    task = job.tasks[number]
    if task.lane != NONE:
        line.remove(job, number)
    while job.stages[task.stage].if_unsure:
        if not steps.finish(job, number):
            return close(job, number, rules.STEPS, now)
        if not supply.is_exhausted(job, number):
            return _line_up(job, number, now)
    return close(job, number, rules.EXHAUSTED, now)


def _line_up(job: Job, number: int, now: int) -> None:
    """Several people may work at once on labels within the quota. Beyond it, a task goes to one at a time."""
    task = job.tasks[number]
    if task.started < task.quota or (task.under_way == 0 and not job.policy.is_uniform):
        line.add(job, number, now)
        _call_for_offers(job)


def _call_for_offers(job: Job) -> None:
    if job.requests and job.in_line:
        job.offers_due = True


def _oldest_open(job: Job) -> int:
    while job.oldest_open < job.admitted and job.tasks[job.oldest_open].reason != rules.OPEN:
        job.oldest_open += 1
    return job.oldest_open
