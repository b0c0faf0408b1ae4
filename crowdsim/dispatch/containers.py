"""The dispatcher's containers, as Python objects. The compiled engine has a namesake for each function here.

A `taker` is the seat of someone who must be able to take the task that is found, or NONE to find any task.
"""

from typing import Any

from crowdsim.dispatch.state import CANDIDATES, NONE, Label

PlainJob = Any  # plain_job.PlainJob; the dispatcher passes it on as a Job


def enter(job: PlainJob, number: int) -> None:
    """Put a task in its lane, at its rank."""
    task = job.tasks[number]
    job.lanes[task.lane].add(task.major, task.minor, number)


def leave(job: PlainJob, number: int) -> None:
    job.lanes[job.tasks[number].lane].remove(number)


def first(job: PlainJob, lane: int, taker: int) -> int:
    """Return the first task of a lane, or NONE."""
    if taker == NONE:
        place = job.lanes[lane].first
    else:
        place = job.lanes[lane].seek((), job.workers[taker].number)
    return place[-1] if place else NONE


def around(job: PlainJob, lane: int, major: int, minor: int, taker: int) -> tuple[int, int]:
    """Return the last task before this rank and the first from it on. Of equals, each is the lowest number."""
    seek = job.lanes[lane].seek
    predictor = NONE if taker == NONE else job.workers[taker].number
    above = seek((major, minor), predictor)
    below = seek((major, minor), predictor, backwards=True)
    if below:
        below = seek(below[:-1], predictor)
    return below[-1] if below else NONE, above[-1] if above else NONE


def list_leading(job: PlainJob, lane: int, taker: int) -> int:
    """Fill `job.candidates` with the first tasks of a lane, and return how many there are."""
    predictor = NONE if taker == NONE else job.workers[taker].number
    count = 0
    bound: tuple[int, ...] = ()
    while count < CANDIDATES and (place := job.lanes[lane].seek(bound, predictor)):
        major, minor, job.candidates[count] = place
        count, bound = count + 1, (major, minor, place[-1] + 1)
    return count


def new_label(job: PlainJob, seat: int, number: int) -> Label:
    """Return a blank row for this person's label on this task, which is out of line."""
    job.labellers[number].add(job.workers[seat].number)
    job.labels.append(Label())
    return job.labels[-1]


def has_labelled(job: PlainJob, seat: int, number: int) -> bool:
    return job.workers[seat].number in job.labellers[number]


def may_take(job: PlainJob, seat: int, number: int) -> bool:
    return job.may_take(job.workers[seat].number, number)


def forget_labellers(job: PlainJob, number: int) -> None:
    job.labellers.pop(number, None)


def choose_by_own_policy(job: PlainJob, seat: int, now: int) -> tuple[int, int]:
    return job.own_line.choose(job, seat, now)


def weigh_by_own_policy(job: PlainJob, row: int, now: int) -> None:
    job.own_line.weigh(job, row, now)


def tell_own_policy(job: PlainJob, row: int, now: int) -> None:
    job.own_line.tell(job, row, now)


def close_by_own_policy(job: PlainJob, number: int, usual: int, now: int) -> int:
    return job.own_line.closing_reason(job, number, usual, now)
