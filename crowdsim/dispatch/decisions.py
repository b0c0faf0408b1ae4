"""When a task that needs no more steps is settled, and what is decided, for yes and no or for several answers."""

from crowdsim.dispatch import answers, rules, steps
from crowdsim.dispatch.state import NONE, Job


def closing_reason(job: Job, number: int) -> int:
    """Return why a task closes now that all its labels so far have landed, or OPEN. Under steps it may move on."""
    task = job.tasks[number]
    task_class = job.classes[task.task_class]
    if task_class.has_steps:
        return rules.OPEN if steps.carry_on(job, number) else rules.STEPS
    if job.answers:
        return answers.closing_reason(job, number)
    return rules.closing_reason(task_class.rule, task.quota, task.yes, task.labels - task.yes, task.log_odds)


def decide(job: Job, number: int) -> None:
    """Give a task that has just closed its decision."""
    task = job.tasks[number]
    if task.reason in (rules.ABANDONED, rules.SKIPPED):
        task.decision = NONE
    elif job.answers:
        task.decision = answers.likeliest_of(job, number, _by_votes(job, number))
        task.log_odds = answers.log_odds_of(job, number, task.decision)
    else:
        leaders, rule = _by_votes(job, number), job.classes[task.task_class].rule
        if leaders in (steps.YES, steps.NO):
            task.decision = int(leaders == steps.YES)
        else:
            task.decision = rules.decision(rule, rules.OPEN, 0, 0, task.log_odds, task.coin)


def _by_votes(job: Job, number: int) -> int:
    """Return the set of answers that the votes leave, among which the log-odds decide."""
    task = job.tasks[number]
    if task.final_leaders:
        return task.final_leaders
    if task.reason == rules.AGREED or job.classes[task.task_class].decides_by_majority:
        return steps.leaders_of_all(job, number)
    return answers.EVERY_ANSWER
