"""A task's labels, weighed by what the dispatcher believes of the people who gave them."""

from crowdsim.dispatch import answers, containers, evidence
from crowdsim.dispatch.state import NONE, Job, Label, belief_of, is_present


def usual_weight(job: Job, row: int, answer: int) -> float:
    """Return how far this answer moves the log-odds, from the person who has that label in hand."""
    label = job.labels[row]
    belief = belief_of(job, label.seat, job.tasks[label.task])
    if job.answers:
        return answers.weight(job, belief, answer)
    return evidence.step(answer, belief.sensitivity, belief.specificity)


def weigh(job: Job, row: int, now: int) -> None:
    """Set a label's weight by today's beliefs."""
    label = job.labels[row]
    label.step = usual_weight(job, row, label.label)
    if job.answers:
        label.confusion = belief_of(job, label.seat, job.tasks[label.task]).confusion
    if job.policy.is_own:
        containers.weigh_by_own_policy(job, row, now)


def take_in(job: Job, row: int, now: int) -> None:
    """Count a label that has just landed and been weighed."""
    label = job.labels[row]
    task = job.tasks[label.task]
    task.labels += 1
    if job.answers:
        answers.count_vote(job, label)
    else:
        task.yes += label.label
    if job.beliefs_change:
        weigh_afresh(job, label.task, now)
    else:
        _add(job, label)


def weigh_afresh(job: Job, number: int, now: int) -> None:
    """A label keeps its last weight once its giver has left for good, since nothing more is learnt of them."""
    task = job.tasks[number]
    task.log_odds = task.opening_log_odds
    if job.answers:
        answers.start(job, number)
    row = task.last_label
    while row != NONE:
        label = job.labels[row]
        if label.used:
            if is_present(job, label):
                weigh(job, row, now)
            _add(job, label)
        row = label.earlier


def _add(job: Job, label: Label) -> None:
    if job.answers:
        answers.add(job, label)
    else:
        job.tasks[label.task].log_odds += label.step
