"""Who is left to label a task."""

from crowdsim.dispatch.state import NONE, Job


def retire(job: Job, seat: int) -> bool:
    """Count out someone who will never work again. Return whether that may have exhausted a task."""
    worker = job.workers[seat]
    worker.can_work = False
    team, is_scarce = job.teams[worker.team], False
    for at in range(team.first, team.end):
        lane = job.team_lanes[at]
        job.supply[lane] -= 1
        is_scarce |= job.supply[lane] <= job.most_labels
    return is_scarce


def is_exhausted(job: Job, number: int) -> bool:
    """Return whether everyone who could give the task's next label has labelled it already."""
    task = job.tasks[number]
    lane = job.stages[task.stage].widest_lane
    left = job.supply[lane]
    if task.under_way or left > task.started:
        return False
    row = task.last_label
    while row != NONE:
        # A seat passes only between people who come once, and their lanes have an unlimited supply.
        worker = job.workers[job.labels[row].seat]
        if worker.can_work and serves(job, worker.team, lane):
            left -= 1
        row = job.labels[row].earlier
    return left == 0


def serves(job: Job, team: int, lane: int) -> bool:
    at, end = job.teams[team].first, job.teams[team].end
    while at < end and job.team_lanes[at] != lane:
        at += 1
    return at < end
