"""The posterior over several named answers. While such a task is open, its `log_odds` is the gap between the top two.

Its `yes` is the most labels that say the same, so that `yes < labels` means disagreement, as it does for yes and no.
"""

import math

from crowdsim.dispatch import rules
from crowdsim.dispatch.evidence import TOLERANCE
from crowdsim.dispatch.state import NONE, Belief, Job, Label, belief_of

EVERY_ANSWER = -1  # as a set of answers, with a bit for each


def start(job: Job, number: int) -> None:
    """Set the task's posterior to its class's prior."""
    first = job.tasks[number].task_class * job.answers
    for answer in range(job.answers):
        job.log_chances[number * job.answers + answer] = job.log_priors[first + answer]
    _rank(job, number)


def weight(job: Job, belief: Belief, answer: int) -> float:
    """Return how far a label raises its own answer's log-odds against an average other one."""
    others = 0.0
    for truth in range(job.answers):
        if truth != answer:
            others += _likelihood(job, belief, truth, answer)
    return math.log(_likelihood(job, belief, answer, answer) * (job.answers - 1) / others)


def add(job: Job, label: Label) -> None:
    """Weigh in a label, by Bayes' rule. Where wrong answers are equally likely, only its own answer moves."""
    first = label.task * job.answers
    if label.confusion == NONE:
        job.log_chances[first + label.label] += label.step
    else:
        for truth in range(job.answers):
            cell = (label.confusion * job.answers + truth) * job.answers + label.label
            job.log_chances[first + truth] += math.log(job.confusions[cell])
    _rank(job, label.task)


def count_vote(job: Job, label: Label) -> None:
    at, task = label.task * job.answers + label.label, job.tasks[label.task]
    job.votes[at] += 1
    task.yes = max(task.yes, job.votes[at])


def is_sure(job: Job, number: int) -> bool:
    task = job.tasks[number]
    needed = job.sure[task.task_class * job.answers + task.likeliest] - TOLERANCE
    # The gap to the runner-up is never less than the log-odds against all the rest, and is known already.
    return task.log_odds >= needed and log_odds_of(job, number, task.likeliest) >= needed


def closing_reason(job: Job, number: int) -> int:
    """This is rules.closing_reason, in which `agree` counts equal labels."""
    task = job.tasks[number]
    rule = job.classes[task.task_class].rule
    if task.labels < task.quota:
        return rules.OPEN
    if rule.stops_at_quota:
        return rules.QUOTA
    if task.yes >= rule.agree:
        leaders = plurality(job, number, task.labels)
        if leaders & (leaders - 1) == 0:  # only one
            return rules.AGREED
    if is_sure(job, number):
        return rules.CONFIDENT
    return rules.MAX_LABELS if task.labels >= rule.max_labels else rules.OPEN


def plurality(job: Job, number: int, last: int) -> int:
    """Return the set of answers that lead among so many of the task's latest labels."""
    leaders, most = EVERY_ANSWER, 0
    for answer in range(job.answers):
        votes = _votes_for(job, number, answer, last)
        if votes > most:
            leaders, most = 0, votes
        if votes == most:
            leaders |= 1 << answer
    return leaders


def likeliest_of(job: Job, number: int, allowed: int) -> int:
    """Return the likeliest answer of this set. The task's coin picks among equals."""
    first, best = number * job.answers, -math.inf
    for answer in range(job.answers):
        if allowed >> answer & 1:
            best = max(best, job.log_chances[first + answer])
    equals = 0
    for answer in range(job.answers):
        if allowed >> answer & 1 and job.log_chances[first + answer] >= best - TOLERANCE:
            job.candidates[equals] = answer
            equals += 1
    return job.candidates[job.tasks[number].coin % equals]


def log_odds_of(job: Job, number: int, answer: int) -> float:
    """Return the log-odds of one answer against all the rest."""
    first, highest = number * job.answers, -math.inf
    for other in range(job.answers):
        if other != answer:
            highest = max(highest, job.log_chances[first + other])
    rest = 0.0
    for other in range(job.answers):
        if other != answer:
            rest += math.exp(job.log_chances[first + other] - highest)
    return job.log_chances[first + answer] - highest - math.log(rest)


def information_gain(job: Job, seat: int, number: int) -> float:
    """Return the mutual information of the truth and this person's label, as in Manino et al. (2019), Eq 34."""
    task, first = job.tasks[number], number * job.answers
    belief, total = belief_of(job, seat, task), 0.0
    for truth in range(job.answers):
        job.scratch[truth] = math.exp(job.log_chances[first + truth] - job.log_chances[first + task.likeliest])
        total += job.scratch[truth]
    gain = 0.0
    for answer in range(job.answers):
        said = 0.0
        for truth in range(job.answers):
            said += job.scratch[truth] * _likelihood(job, belief, truth, answer)
        gain -= said / total * math.log(said / total)
        if belief.confusion != NONE:
            gain -= job.scratch[answer] / total * job.row_entropies[belief.confusion * job.answers + answer]
    if belief.confusion == NONE:
        right = belief.sensitivity
        gain += right * math.log(right) + (1 - right) * math.log((1 - right) / (job.answers - 1))
    return gain


def _likelihood(job: Job, belief: Belief, truth: int, answer: int) -> float:
    if belief.confusion != NONE:
        return job.confusions[(belief.confusion * job.answers + truth) * job.answers + answer]
    if truth == answer:
        return belief.sensitivity
    return (1 - belief.sensitivity) / (job.answers - 1)


def _votes_for(job: Job, number: int, answer: int, last: int) -> int:
    task = job.tasks[number]
    if last == task.labels:
        return job.votes[number * job.answers + answer]
    votes, row = 0, task.last_label
    while last:
        label = job.labels[row]
        if label.used:  # in a live job, one may have been given back
            votes += label.label == answer
            last -= 1
        row = label.earlier
    return votes


def _rank(job: Job, number: int) -> None:
    task, first = job.tasks[number], number * job.answers
    best = second = -math.inf
    for answer in range(job.answers):
        value = job.log_chances[first + answer]
        if value > best:
            best, second, task.likeliest = value, best, answer
        elif value > second:
            second = value
    task.log_odds = best - second
