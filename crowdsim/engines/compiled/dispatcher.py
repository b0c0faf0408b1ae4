"""The dispatcher: it hands out tasks, takes in labels, and closes a task when it has had enough."""

from crowdsim.dispatch import rules
from crowdsim.engines.compiled import line, requests, supply
from crowdsim.engines.compiled.jit import inlined, jitted
from crowdsim.engines.compiled.labellers import add_labeller
from crowdsim.engines.compiled.state import NONE, Run
from crowdsim.engines.records import NOT_YET


@inlined
def ask(run: Run, seat: int) -> None:
    requests.enter(run.state[0], run.seats, seat)
    _ring(run)


@inlined
def admit(run: Run, number: int) -> None:
    task, given = run.tasks[number], run.arrivals[number]
    task.arrived, task.key, task.hardness = given.arrived, given.key, given.hardness
    task.task_class, task.truth = given.task_class, given.truth
    task.quota, task.log_odds = run.quotas[number], run.priors[given.task_class]
    task.started = task.under_way = task.yes = task.no = task.band = task.in_line = 0
    task.marks, task.last_label, task.reason = 0, NONE, rules.OPEN
    run.outcomes[number].first_start = NOT_YET
    if run.rule.policy == rules.UNI and task.quota == 0:
        close(run, number, rules.QUOTA)
    elif run.state[0].budget == 0:
        close(run, number, rules.BUDGET)
    else:
        _keep_or_give_up(run, number)


@inlined
def offer(run: Run, seat: int) -> tuple[int, bool]:
    """The task that this free predictor now has, or NONE, and whether getting it was a collision."""
    number, collision = line.choose(run, seat)
    if number == NONE:
        return NONE, False
    state, task = run.state[0], run.tasks[number]
    line.remove(run, number)
    if task.started == 0:
        run.outcomes[number].first_start = state.now
    task.started += 1
    task.under_way += 1
    add_labeller(run, seat, number, state.labels)
    task.band = rules.band_of(run.band_starts, task.started + 1)
    state.most_labels = max(state.most_labels, task.started)
    state.budget -= 1
    state.under_way += 1
    requests.withdraw(state, run.seats, seat)
    if rules.is_available(run.rule.policy, task.started, task.under_way, task.quota):
        line.add(run, number)
        _ring(run)  # its next label may be one for somebody who was just passed over
    return number, collision


@inlined
def receive(run: Run, number: int, label: int, step: float) -> bool:
    """A label lands. Returns whether it came in time to be used."""
    state, task = run.state[0], run.tasks[number]
    state.under_way -= 1
    task.under_way -= 1
    used = task.reason == rules.OPEN
    if used:
        task.log_odds += step
        task.yes += label
        task.no += 1 - label
        if task.under_way == 0:
            reason = rules.closing_reason(run.rule, task.quota, task.yes, task.no, task.log_odds)
            if reason != rules.OPEN:
                close(run, number, reason)
    if state.budget == 0 and state.under_way == 0:
        close_all(run, rules.BUDGET)
    elif task.reason == rules.OPEN:
        _keep_or_give_up(run, number)
    return used


@jitted
def retire(run: Run, seat: int) -> None:
    """Someone has failed the test, or is staff at capacity."""
    if supply.retire(run, seat):
        run.state[0].effort += run.state[0].arrivals
        for number in range(run.state[0].arrivals):
            if run.tasks[number].reason == rules.OPEN and supply.is_exhausted(run, number):
                close(run, number, rules.EXHAUSTED)


@inlined
def close(run: Run, number: int, reason: int) -> None:
    task, outcome = run.tasks[number], run.outcomes[number]
    if task.in_line:
        line.remove(run, number)
    task.reason = outcome.reason = reason
    outcome.closed, outcome.log_odds = run.state[0].now, task.log_odds
    outcome.started, outcome.labels = task.started, task.yes + task.no
    outcome.decision = rules.decision(run.rule, reason, task.yes, task.no, task.log_odds, run.arrivals[number].coin)
    run.state[0].unclosed -= 1


@jitted
def close_all(run: Run, reason: int) -> None:
    for number in range(run.state[0].arrivals):
        if run.tasks[number].reason == rules.OPEN:
            close(run, number, reason)


@inlined
def _keep_or_give_up(run: Run, number: int) -> None:
    task = run.tasks[number]
    if supply.is_exhausted(run, number):
        close(run, number, rules.EXHAUSTED)
    elif not task.in_line and rules.is_available(run.rule.policy, task.started, task.under_way, task.quota):
        line.add(run, number)
        _ring(run)


@inlined
def _ring(run: Run) -> None:
    state = run.state[0]
    if state.requests and state.waiting:
        state.bell_rung = True
