"""The people who are free, linked in the order that work is offered: longest free first, then by number."""

from crowdsim.dispatch.state import NONE, Job


def enter(job: Job, seat: int, now: int) -> None:
    job.workers[seat].free_since = now
    # Those freed in one instant come in runs of rising numbers, so the place is near that of the newest.
    ahead = job.newest_request
    if ahead == NONE:
        ahead = job.last_request
    while ahead != NONE and _goes_first(job, seat, ahead):
        ahead = job.workers[ahead].ahead
    behind = job.first_request if ahead == NONE else job.workers[ahead].behind
    while behind != NONE and _goes_first(job, behind, seat):
        ahead, behind = behind, job.workers[behind].behind
    _link(job, ahead, seat)
    _link(job, seat, behind)
    job.newest_request = seat
    job.requests += 1


def withdraw(job: Job, seat: int) -> None:
    worker = job.workers[seat]
    _link(job, worker.ahead, worker.behind)
    if job.newest_request == seat:
        job.newest_request = worker.ahead
    job.requests -= 1


def _goes_first(job: Job, seat: int, other_seat: int) -> bool:
    one, other = job.workers[seat], job.workers[other_seat]
    return (one.free_since, one.number) < (other.free_since, other.number)


def _link(job: Job, ahead: int, behind: int) -> None:
    if ahead == NONE:
        job.first_request = behind
    else:
        job.workers[ahead].behind = behind
    if behind == NONE:
        job.last_request = ahead
    else:
        job.workers[behind].ahead = ahead
