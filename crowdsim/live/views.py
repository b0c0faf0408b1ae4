"""A live job's state, as its user sees it."""

from typing import TYPE_CHECKING, NamedTuple

from crowdsim.dispatch import answers, rules
from crowdsim.dispatch.evidence import sigmoid
from crowdsim.dispatch.state import NONE
from crowdsim.live.job import LiveJob, Name
from crowdsim.live.reading import YES_AND_NO

if TYPE_CHECKING:
    import pandas as pd


class TaskStatus(NamedTuple):
    """Where a task stands. A test question is never open, and its decision is its truth."""

    open: bool
    decision: str | None
    """It is None while the task is open."""
    confidence: float | None
    """The dispatcher's chance that the decision is right, or while the task is open, that the likeliest answer is.

    It is None where the scenario gives no accuracies.
    """
    labels: int
    """Those that were used."""
    reason: str | None
    """Why it closed."""


def status_of(live: LiveJob, name: Name) -> TaskStatus:
    item, names = live.items[name], live.scenario.answers or YES_AND_NO
    if item.truth is not None:
        return TaskStatus(False, names[item.truth], 1.0, len(live.answers[name]), "test")
    task = live.job.tasks[item.number]
    is_open = task.reason == rules.OPEN
    if live.job.answers:
        support = answers.log_odds_of(live.job, item.number, task.likeliest if is_open else task.decision)
    elif is_open:
        support = abs(task.log_odds)
    else:
        support = task.log_odds * (2 * task.decision - 1)
    confidence = sigmoid(support) if live.scenario.has_accuracy else None
    if is_open:
        return TaskStatus(True, None, confidence, task.labels, None)
    return TaskStatus(False, names[task.decision], confidence, task.labels, rules.REASONS[task.reason])


def labels_table(live: LiveJob) -> "pd.DataFrame":
    import pandas as pd

    names = live.scenario.answers or YES_AND_NO
    rows = []
    for name, given in live.answers.items():
        truth = live.items[name].truth
        known = None if truth is None else names[truth]
        rows += [(name, who, names[one.label], known, one.started, one.submitted) for who, one in given.items()]
    table = pd.DataFrame(rows, columns=["task", "worker", "label", "truth", "started", "submitted"])
    for column in ("started", "submitted"):
        table[column] = pd.to_datetime(table[column].astype("int64"), unit="ms", utc=True)
    return table.sort_values("submitted", kind="stable", ignore_index=True)


def decisions_table(live: LiveJob) -> "pd.DataFrame":
    import pandas as pd

    rows = [(name, *status_of(live, name)) for name, item in live.items.items() if item.number != NONE]
    return pd.DataFrame(rows, columns=["task", *TaskStatus._fields])


def workers_table(live: LiveJob) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for name, member in live.members.items():
        person, belief = live.job.workers[member.seat], live.job.beliefs[member.seat * live.job.profiles]
        rows.append((name, member.group, belief.sensitivity, belief.specificity, person.tests, not person.can_work))
    return pd.DataFrame(rows, columns=["worker", "group", "sensitivity", "specificity", "tests", "removed"])
