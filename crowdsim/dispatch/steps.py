"""A task's way through a protocol in steps."""

from crowdsim.dispatch import answers, rules
from crowdsim.dispatch.state import Job, Stage, Task

NO, YES = 1, 2  # as sets of answers, with a bit for each


def begin_next(job: Job, number: int) -> bool:
    """Take the task to the first step from its stage on that needs a person. Return False if there is none."""
    task = job.tasks[number]
    while task.stage < job.classes[task.task_class].end_stage:
        stage = job.stages[task.stage]
        if _applies(stage, task) and not (stage.if_unsure and _is_sure(job, number)):
            task.steps_begun |= stage.bit
            if not stage.by_machine:
                task.labels_before, task.yes_before = task.labels, task.yes
                task.quota = task.started + (0 if stage.if_unsure else stage.labels)
                return True
            task.has_machine_vote = True
            if stage.is_final:
                task.final_leaders = 1 << task.machine_vote
        task.stage += 1
    task.stage -= 1
    return False


def carry_on(job: Job, number: int) -> bool:
    """Move on if the step is done, now that all its labels so far have landed. Return whether more are wanted."""
    task = job.tasks[number]
    stage = job.stages[task.stage]
    if task.labels - task.labels_before >= stage.labels or (stage.if_unsure and _is_sure(job, number)):
        return finish(job, number)
    return True


def finish(job: Job, number: int) -> bool:
    """End the task's step. Return whether a later one wants a label."""
    task = job.tasks[number]
    given = task.labels - task.labels_before
    if job.stages[task.stage].is_final and given:
        if job.answers:
            task.final_leaders = answers.plurality(job, number, given)
        else:
            yes = task.yes - task.yes_before
            task.final_leaders = _leaders(yes, given - yes)
    task.stage += 1
    return begin_next(job, number)


def leaders_of_all(job: Job, number: int) -> int:
    """Return the set of answers that lead among all the task's labels, the machine's vote included."""
    task = job.tasks[number]
    if job.answers:
        return answers.plurality(job, number, task.labels)
    yes, no = _votes(task)
    return _leaders(yes, no)


def _leaders(yes: int, no: int) -> int:
    return YES * (yes >= no) + NO * (no >= yes)


def _is_sure(job: Job, number: int) -> bool:
    task = job.tasks[number]
    if job.answers:
        return answers.is_sure(job, number)
    return rules.is_sure(job.classes[task.task_class].rule, task.log_odds)


def _applies(stage: Stage, task: Task) -> bool:
    yes, no = _votes(task)
    if stage.if_any_yes and yes == 0:
        return False
    if stage.if_any_no and no == 0:
        return False
    if stage.if_no_yes and yes > 0:
        return False
    return stage.score_above < task.score < stage.score_below and not task.left_out & stage.bit


def _votes(task: Task) -> tuple[int, int]:
    yes, no = task.yes, task.labels - task.yes
    if task.has_machine_vote:
        return yes + task.machine_vote, no + 1 - task.machine_vote
    return yes, no
