"""Who goes where, on a map. A task's place then depends on who asks, so the whole line is scanned."""

import math

from crowdsim.dispatch import answers, containers, gain, supply
from crowdsim.dispatch.evidence import ticks
from crowdsim.dispatch.state import NONE, PRIORITY_STRIDE, UNLIMITED, Job, Task, belief_of

Standing = tuple[int, int, float, int, int]  # priority; round or arrival; doubt or gain; travel time; task number
NO_STANDING = (UNLIMITED, 0, 0.0, 0, NONE)


def time_to(job: Job, seat: int, task: Task) -> int:
    worker = job.workers[seat]
    metres = job.metres[worker.site * job.sites + task.site]
    return math.floor(metres * job.teams[worker.team].time_per_metre + 0.5)


def enter(job: Job, number: int) -> None:
    task = job.tasks[number]
    task.ahead, task.behind = NONE, job.first_in_line
    if job.first_in_line != NONE:
        job.tasks[job.first_in_line].ahead = number
    job.first_in_line = number


def leave(job: Job, number: int) -> None:
    task = job.tasks[number]
    if task.ahead == NONE:
        job.first_in_line = task.behind
    else:
        job.tasks[task.ahead].behind = task.behind
    if task.behind != NONE:
        job.tasks[task.behind].ahead = task.ahead


def choose(job: Job, seat: int) -> tuple[int, int]:
    """Return this person's task or NONE, and the first of those before it that they have labelled, or NONE."""
    team = job.workers[seat].team
    best = best_seen = NO_STANDING
    number = job.first_in_line
    while number != NONE:
        task = job.tasks[number]
        if task.major // PRIORITY_STRIDE <= best[0] and supply.serves(job, team, task.lane):
            standing = _standing(job, seat, number)
            if standing < best:
                if task.started == 0 or containers.may_take(job, seat, number):
                    best = standing
                elif standing < best_seen:
                    best_seen = standing
        number = task.behind
    return best[-1], best_seen[-1] if best_seen < best else NONE


def is_nearer(job: Job, other: int, seat: int, number: int) -> bool:
    """Return whether the other person may take the task, and would be there sooner than the one in this seat."""
    task = job.tasks[number]
    if time_to(job, other, task) >= time_to(job, seat, task):
        return False
    return supply.serves(job, job.workers[other].team, task.lane) and containers.may_take(job, other, number)


def _standing(job: Job, seat: int, number: int) -> Standing:
    task = job.tasks[number]
    priority, journey = task.major // PRIORITY_STRIDE, time_to(job, seat, task)
    if job.policy.oldest_first or task.started < task.quota:
        return priority, task.arrived, 0.0, journey, number
    belief = belief_of(job, seat, task)
    if job.policy.by_gain and (job.answers or abs(belief.sensitivity + belief.specificity - 1) >= gain.NO_GAIN):
        service = job.mean_services[job.teams[job.workers[seat].team].first_service + task.stage]
        return priority, UNLIMITED, -_gain(job, seat, number) / max(journey + service, 1), journey, number
    doubt = ticks(abs(task.log_odds - job.classes[task.task_class].rule.threshold))
    return priority, UNLIMITED, float(doubt), journey, number


def _gain(job: Job, seat: int, number: int) -> float:
    """The last answer is kept, since most tasks of a scan are alike and it takes long to work out."""
    if job.answers:
        return ticks(answers.information_gain(job, seat, number)) / 1e9
    task = job.tasks[number]
    belief = belief_of(job, seat, task)
    asked = (belief.sensitivity, belief.specificity, task.log_odds)
    if asked != (job.gain_sensitivity, job.gain_specificity, job.gain_log_odds):
        job.gain_sensitivity, job.gain_specificity, job.gain_log_odds = asked
        job.gain = gain.information_gain(ticks(task.log_odds) / 1e9, belief.sensitivity, belief.specificity)
    return job.gain
