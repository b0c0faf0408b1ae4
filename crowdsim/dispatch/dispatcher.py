"""The dispatcher: it hands out tasks, takes in labels, and closes a task when it has had enough."""

from crowdsim.dispatch import containers, evidence, line, requests, rules, supply
from crowdsim.dispatch.state import NONE, Job


def admit(job: Job, number: int, now: int) -> None:
    """Take in the next task, whose given fields the caller has filled in."""
    task = job.tasks[number]
    task_class = job.classes[task.task_class]
    task.reason, task.stage, task.log_odds = rules.OPEN, task_class.first_stage, task_class.prior
    task.first_start = task.last_label = task.lane = NONE
    job.admitted += 1
    job.open_tasks += 1
    if job.policy.is_uniform and task.quota == 0:
        close(job, number, rules.QUOTA, now)
    elif job.budget == 0:
        close(job, number, rules.BUDGET, now)
    else:
        _keep_or_give_up(job, number, now)


def meet(job: Job, seat: int, number: int, team: int, sensitivity: float, specificity: float) -> None:
    """Seat a newcomer, with the rates that they are first believed to have."""
    worker = job.workers[seat]
    worker.number, worker.team, worker.can_work = number, team, True
    worker.sensitivity, worker.specificity = sensitivity, specificity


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
        job.next_in_round = job.workers[seat].behind
        row = offer(job, seat, now)
        if row != NONE:
            return row
    return NONE


def offer(job: Job, seat: int, now: int) -> int:
    """Give a task to someone who has asked. Return the row of their label, or NONE if there is nothing for them."""
    number, collision = line.choose(job, seat, now)
    if number == NONE:
        return NONE
    requests.withdraw(job, seat)
    line.remove(job, number)
    row = _start_label(job, seat, number, now)
    job.labels[row].collision = collision
    task = job.tasks[number]
    if task.started == job.stages[task.stage].last_label:
        task.stage += 1
    _line_up(job, number)
    return row


def receive(job: Job, row: int, answer: int, now: int) -> None:
    """Take in a label. One that comes after its task has closed is not used."""
    label = job.labels[row]
    task = job.tasks[label.task]
    label.label, label.step = answer, weigh(job, row, answer)
    label.used = task.reason == rules.OPEN
    job.under_way -= 1
    task.under_way -= 1
    if label.used:
        task.log_odds += label.step
        task.labels += 1
        task.yes += answer
        if task.under_way == 0:
            _close_if_settled(job, label.task, now)
    if job.budget == 0 and job.under_way == 0:
        close_all(job, rules.BUDGET, now)
    elif task.reason == rules.OPEN:
        _keep_or_give_up(job, label.task, now)


def weigh(job: Job, row: int, answer: int) -> float:
    """Return how far this answer would move the log-odds, from the person who has that label in hand."""
    worker = job.workers[job.labels[row].seat]
    return evidence.step(answer, worker.sensitivity, worker.specificity)


def expire(job: Job, number: int, now: int) -> None:
    """Decide a task that has reached its deadline."""
    if job.tasks[number].reason == rules.OPEN:
        close(job, number, rules.DEADLINE, now)


def retire(job: Job, seat: int, now: int) -> None:
    """Count out someone who has failed the test, or is staff at capacity."""
    if supply.retire(job, seat):
        for number in range(_oldest_open(job), job.admitted):
            if job.tasks[number].reason == rules.OPEN and supply.is_exhausted(job, number):
                close(job, number, rules.EXHAUSTED, now)


def close(job: Job, number: int, reason: int, now: int) -> None:
    task = job.tasks[number]
    if task.lane != NONE:
        line.remove(job, number)
    rule = job.classes[task.task_class].rule
    task.reason, task.closed = reason, now
    task.decision = rules.decision(rule, reason, task.yes, task.labels - task.yes, task.log_odds, task.coin)
    job.open_tasks -= 1
    containers.forget_labellers(job, number)


def close_all(job: Job, reason: int, now: int) -> None:
    for number in range(_oldest_open(job), job.admitted):
        if job.tasks[number].reason == rules.OPEN:
            close(job, number, reason, now)


def _start_label(job: Job, seat: int, number: int, now: int) -> int:
    row, task = job.started, job.tasks[number]
    label = containers.new_label(job, seat, number)
    label.start, label.task, label.earlier = now, number, task.last_label
    label.seat, label.predictor = seat, job.workers[seat].number
    if task.started == 0:
        task.first_start = now
    task.last_label = row
    task.started += 1
    task.under_way += 1
    job.most_labels = max(job.most_labels, task.started)
    job.started += 1
    job.under_way += 1
    job.budget -= 1
    return row


def _close_if_settled(job: Job, number: int, now: int) -> None:
    task = job.tasks[number]
    rule = job.classes[task.task_class].rule
    reason = rules.closing_reason(rule, task.quota, task.yes, task.labels - task.yes, task.log_odds)
    if reason != rules.OPEN:
        close(job, number, reason, now)


def _keep_or_give_up(job: Job, number: int, now: int) -> None:
    if supply.is_exhausted(job, number):
        close(job, number, rules.EXHAUSTED, now)
    elif job.tasks[number].lane == NONE:
        _line_up(job, number)


def _line_up(job: Job, number: int) -> None:
    """Several people may work at once on labels within the quota. Beyond it, a task goes to one at a time."""
    task = job.tasks[number]
    if task.started < task.quota or (task.under_way == 0 and not job.policy.is_uniform):
        line.add(job, number)
        _call_for_offers(job)


def _call_for_offers(job: Job) -> None:
    if job.requests and job.in_line:
        job.offers_due = True


def _oldest_open(job: Job) -> int:
    while job.oldest_open < job.admitted and job.tasks[job.oldest_open].reason != rules.OPEN:
        job.oldest_open += 1
    return job.oldest_open
