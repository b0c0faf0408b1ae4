"""The dispatcher: it hands out tasks, takes in labels, and closes a task when it has had enough."""

from crowdsim.dispatch import answers, containers, decisions, evidence, line, requests, rules, steps, supply, travel
from crowdsim.dispatch.state import NONE, Job, belief_of


def admit(job: Job, number: int, now: int) -> None:
    """Take in the next task, whose given fields the caller has filled in."""
    task = job.tasks[number]
    task_class = job.classes[task.task_class]
    task.reason, task.stage = rules.OPEN, task_class.first_stage
    task.log_odds += task_class.prior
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
    """Seat a newcomer. The caller then says what to `believe` of them."""
    worker = job.workers[seat]
    worker.number, worker.team, worker.can_work = number, team, True


def believe(job: Job, seat: int, profile: int, sensitivity: float, specificity: float, confusion: int) -> None:
    belief = job.beliefs[seat * job.profiles + profile]
    belief.sensitivity, belief.specificity, belief.confusion = sensitivity, specificity, confusion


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
    """Return the next label that starts in this round, or NONE. Whoever has been free longest is served first."""
    while job.next_in_round != NONE and job.in_line and job.budget:
        seat = job.next_in_round
        number, collision = line.choose(job, seat, now)
        taker = seat
        if number != NONE and job.sites:
            taker = line.nearest(job, seat, number, now)
        if taker == seat:
            job.next_in_round = job.workers[seat].behind
        if number != NONE:
            return _assign(job, taker, number, collision and taker == seat, now)
    return NONE


def receive(job: Job, row: int, answer: int, now: int) -> None:
    """Take in a label. One that comes after its task has closed is not used."""
    label = job.labels[row]
    task = job.tasks[label.task]
    label.label, label.step = answer, weigh(job, row, answer)
    label.used = task.reason == rules.OPEN
    job.under_way -= 1
    task.under_way -= 1
    if label.used:
        _weigh_in(job, row)
        if task.under_way == 0:
            _close_if_settled(job, label.task, now)
    if job.budget == 0 and job.under_way == 0:
        close_all(job, rules.BUDGET, now)
    elif task.reason == rules.OPEN:
        _keep_or_give_up(job, label.task, now)


def weigh(job: Job, row: int, answer: int) -> float:
    """Return how far this answer would move the log-odds, from the person who has that label in hand."""
    label = job.labels[row]
    belief = belief_of(job, label.seat, job.tasks[label.task])
    if job.answers:
        return answers.weight(job, belief, answer)
    return evidence.step(answer, belief.sensitivity, belief.specificity)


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
    if supply.retire(job, seat):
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
    decisions.decide(job, number)
    job.open_tasks -= 1
    containers.forget_labellers(job, number)


def close_all(job: Job, reason: int, now: int) -> None:
    for number in range(_oldest_open(job), job.admitted):
        if job.tasks[number].reason == rules.OPEN:
            close(job, number, reason, now)


def _assign(job: Job, seat: int, number: int, collision: bool, now: int) -> int:
    requests.withdraw(job, seat)
    line.remove(job, number)
    row = _start_label(job, seat, number, now)
    job.labels[row].collision = collision
    task = job.tasks[number]
    if task.started == job.stages[task.stage].last_label:
        task.stage += 1
    _line_up(job, number, now)
    return row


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


def _weigh_in(job: Job, row: int) -> None:
    label = job.labels[row]
    task = job.tasks[label.task]
    task.labels += 1
    if job.answers:
        label.confusion = belief_of(job, label.seat, task).confusion
        answers.count_vote(job, label)
        answers.add(job, label)
    else:
        task.yes += label.label
        task.log_odds += label.step


def _close_if_settled(job: Job, number: int, now: int) -> None:
    reason = decisions.closing_reason(job, number)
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
