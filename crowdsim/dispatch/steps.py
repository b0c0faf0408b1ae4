"""A task's way through a protocol in steps, and the decision that it leads to."""

from crowdsim.dispatch import rules
from crowdsim.dispatch.state import NONE, Job, Stage, Task


def begin_next(job: Job, task: Task) -> bool:
    """Take the task to the first step from its stage on that needs a person. Return False if there is none."""
    task_class = job.classes[task.task_class]
    while task.stage < task_class.end_stage:
        stage = job.stages[task.stage]
        if _applies(stage, task) and not (stage.if_unsure and rules.is_sure(task_class.rule, task.log_odds)):
            task.steps_begun |= stage.bit
            if not stage.by_machine:
                task.labels_before, task.yes_before = task.labels, task.yes
                task.quota = task.started + (0 if stage.if_unsure else stage.labels)
                return True
            task.has_machine_vote = True
            if stage.is_final:
                task.final_lead = 2 * task.machine_vote - 1
                task.has_final = True
        task.stage += 1
    task.stage -= 1
    return False


def carry_on(job: Job, task: Task) -> bool:
    """Move on if the step is done, now that all its labels so far have landed. Return whether more are wanted."""
    stage = job.stages[task.stage]
    given = task.labels - task.labels_before
    is_sure = stage.if_unsure and rules.is_sure(job.classes[task.task_class].rule, task.log_odds)
    if given < stage.labels and not is_sure:
        return True
    return finish(job, task)


def finish(job: Job, task: Task) -> bool:
    """End the task's step. Return whether a later one wants a label."""
    given = task.labels - task.labels_before
    if job.stages[task.stage].is_final and given:
        task.final_lead = 2 * (task.yes - task.yes_before) - given
        task.has_final = True
    task.stage += 1
    return begin_next(job, task)


def majority(job: Job, task: Task) -> int:
    """Return the decision by votes, or NONE where the log-odds decide."""
    lead = 0
    if task.has_final:
        lead = task.final_lead
    elif job.classes[task.task_class].decides_by_majority:
        yes, no = _votes(task)
        lead = yes - no
    return NONE if lead == 0 else int(lead > 0)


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
