"""The order in which tasks wait, and which of them a person gets."""

from crowdsim.dispatch import answers, containers, gain, travel
from crowdsim.dispatch.evidence import ticks
from crowdsim.dispatch.state import NONE, PRIORITY_STRIDE, UNLIMITED, Job, Task, belief_of

BEYOND_QUOTA = 2**43  # later than any arrival, so that such tasks rank after those short of their quota


def add(job: Job, number: int, now: int) -> None:
    task = job.tasks[number]
    route = job.stages[task.stage].first_route
    while now - task.arrived >= job.routes[route].until_age:
        route += 1
    task.lane = job.routes[route].lane
    task.major, task.minor = rank(job, task)
    if _is_scanned(job):
        travel.enter(job, number)
    else:
        containers.enter(job, number)
    job.in_line += 1


def remove(job: Job, number: int) -> None:
    if _is_scanned(job):
        travel.leave(job, number)
    else:
        containers.leave(job, number)
    job.tasks[number].lane = NONE
    job.in_line -= 1


def rank(job: Job, task: Task) -> tuple[int, int]:
    """Return a task's place in line, lowest first. Ties go to the lowest task number.

    Under IG a task beyond its quota stands by its signed log-odds, and `_most_telling` chooses among such tasks.
    """
    task_class = job.classes[task.task_class]
    is_behind = task.score <= job.first_above
    base = (2 * task_class.priority + is_behind) * PRIORITY_STRIDE
    if task.started < task.quota:
        return base + task.arrived, task.started
    if job.policy.by_gain and not job.answers:
        return base + BEYOND_QUOTA, ticks(task.log_odds)
    doubt = ticks(abs(task.log_odds - task_class.rule.threshold))  # Manino et al. (2019), Eq 24
    if job.policy.oldest_first:
        return base + task.arrived, BEYOND_QUOTA + doubt
    return base + BEYOND_QUOTA, doubt


def choose(job: Job, seat: int, now: int) -> tuple[int, int]:
    """Return this person's task or NONE. In a collision, also return the first in line, which they had labelled."""
    if job.policy.is_own:
        return containers.choose_by_own_policy(job, seat, now)
    if job.sites:
        return travel.choose(job, seat)
    first = _best(job, seat, NONE)
    if first == NONE or containers.may_take(job, seat, first):
        return first, NONE
    return _best(job, seat, seat), first if containers.has_labelled(job, seat, first) else NONE


def nearest(job: Job, seat: int, number: int, now: int) -> int:
    """Return the seat of the free person nearest to the task, among those who have nothing more urgent to do."""
    priority = job.tasks[number].major // PRIORITY_STRIDE
    other = job.first_request
    while other != NONE:
        if travel.is_nearer(job, other, seat, number):
            own_choice, _ = choose(job, other, now)
            if job.tasks[own_choice].major // PRIORITY_STRIDE == priority:
                seat = other
        other = job.workers[other].behind
    return seat


def _is_scanned(job: Job) -> bool:
    return job.sites > 0 and not job.policy.is_own


def _best(job: Job, seat: int, taker: int) -> int:
    """Return the first in this person's line that the taker may take. With no taker, it is the first of all."""
    team = job.teams[job.workers[seat].team]
    best = (UNLIMITED, 0, 0.0, NONE)
    for at in range(team.first, team.end):
        number = containers.first(job, job.team_lanes[at], taker)
        if number == NONE:
            continue
        task = job.tasks[number]
        place = (task.major, task.minor, 0.0, number)
        if job.policy.by_gain and task.started >= task.quota:
            if job.answers:
                place = _most_telling_of_doubtful(job, task, seat, taker)
            else:
                shortfall, number = _most_telling(job, task, seat, taker)
                place = (task.major, 0, shortfall, number)
        if place < best:
            best = place
    return best[-1]


def _most_telling(job: Job, first: Task, seat: int, taker: int) -> tuple[float, int]:
    """Return the shortfall and number of the best task for this person, among those of `first`'s lane and priority.

    Information gain is concave in the posterior, so that task lies next to the log-odds at which they tell most.
    """
    belief = belief_of(job, seat, first)
    sensitivity, specificity = belief.sensitivity, belief.specificity
    threshold = job.classes[first.task_class].rule.threshold
    aim = gain.aim(sensitivity, specificity, threshold)
    best = (0.0, NONE)
    for number in containers.around(job, first.lane, first.major, aim, taker):
        if number != NONE and job.tasks[number].major == first.major:
            z = job.tasks[number].log_odds
            shortfall = gain.shortfall(z, sensitivity, specificity, threshold, job.profiles == 1)
            if best[-1] == NONE or (shortfall, number) < best:
                best = (shortfall, number)
    return best


def _most_telling_of_doubtful(job: Job, first: Task, seat: int, taker: int) -> tuple[int, int, float, int]:
    """Return the place of the best task among the most doubtful of `first`'s lane. Equal gains go by doubt."""
    best = (UNLIMITED, 0, 0.0, NONE)
    for at in range(containers.list_leading(job, first.lane, taker)):
        number = job.candidates[at]
        task = job.tasks[number]
        if task.major == first.major:
            place = (task.major, -ticks(answers.information_gain(job, seat, number)), float(task.minor), number)
            if place < best:
                best = place
    return best
