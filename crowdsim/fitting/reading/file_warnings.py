"""Signs that a file means something other than what it was read as."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from crowdsim.fitting.reading.classes import Classes, meaning
from crowdsim.fitting.reading.columns import MOST_ANSWERS, sounds_like_truth
from crowdsim.fitting.reading.rows import Rows
from crowdsim.fitting.recorded import UNKNOWN, Floats, Indices, Labels
from crowdsim.tables import Column, a_few, is_missing
from crowdsim.tables.columns import first_named, varies_within

_MANY_DROPPED = 0.1
_ENOUGH_TO_JUDGE = 30  # tasks


def about_reading(
    rows: Rows, classes: Classes, labels: Labels, people: list[str], dropped: dict[str, int]
) -> Iterator[str]:
    total = len(rows.label.codes)
    for reason in ("no task", "no worker", "no answer", "repeat"):
        if dropped.get(reason, 0) > _MANY_DROPPED * total:
            check = "that the file has one question only" if reason == "repeat" else "that this is as you expect"
            yield f'{dropped[reason]:,} of the {total:,} rows were dropped as "{reason}". Check {check}.'
    if len(labels.known):
        yield from _about_truth(labels)
    elif not rows.readers:
        yield from _about_unused_truth(rows, classes, people)
    if rows.readers:
        yield from _about_readers(_commonest_or_not(labels) if labels.answers else labels, people)
    else:
        yield from _about_status(rows)


def _about_truth(labels: Labels) -> Iterator[str]:
    known = labels.of_tasks(labels.known)
    if np.ptp(known.truth) == 0:
        return
    if labels.answers:
        truth = known.truth[known.task]
        is_followed = (_go_together(1.0 * (known.label == one), 1 * (truth == one)) for one in np.unique(truth))
        if known.tasks >= _ENOUGH_TO_JUDGE and 2 * sum(is_followed) <= len(np.unique(truth)):
            yield "The labels follow the truth no more than chance would. Check that both name the answers alike."
        return
    said = known.positives_per_task / known.per_task
    if known.label[known.truth[known.task] == 1].mean() < known.label[known.truth[known.task] == 0].mean():
        yield (
            "The labels are wrong more often than a coin. Check that labels and truth mean the same by positive, and "
            "that the truth holds answers, not marks of which tasks are tests."
        )
    elif known.tasks >= _ENOUGH_TO_JUDGE and not _go_together(said, known.truth):
        yield (
            "The labels follow the truth no more than chance would. Check that the truth holds each task's answer, not "
            "a mark of which tasks are tests, and that no blank cell means no."
        )


def _about_unused_truth(rows: Rows, classes: Classes, people: list[str]) -> Iterator[str]:
    answers = set(map(meaning, classes.answers))

    def could_be_truth(column: Column) -> bool:
        if column.name == rows.label.name or len(column.values) > MOST_ANSWERS:
            return False
        values = {meaning(value) for value in column.values if not is_missing(value)}
        return len(values) > 1 and values <= answers and not varies_within(rows.task, column)

    if found := [column.name for column in rows.table.columns if could_be_truth(column)]:
        yield (
            f"No truth was found, but each task has one answer in {a_few(found, 5)}. If that is the true one, add "
            f'--truth "{max(found, key=sounds_like_truth)}".'
        )
    if len(found := [name for name in people if sounds_like_truth(name)]) == 1:
        yield (
            f"{a_few(found)} was taken for a person. If those rows are the true answers, add --truth {a_few(found)}."
        )


def _about_readers(labels: Labels, people: list[str]) -> Iterator[str]:
    """A fact about the task, such as "urgent", passes for a reader, but one who has nothing to do with the rest."""
    others = (labels.per_task - 1)[labels.task]
    rest = (labels.positives_per_task[labels.task] - labels.label) / np.maximum(others, 1)
    guide = np.where(labels.truth[labels.task] == UNKNOWN, rest, labels.truth[labels.task])
    by_person = np.split(np.argsort(labels.worker, kind="stable"), np.cumsum(labels.per_worker)[:-1])
    shared = {name: own[others[own] > 0] for name, own in zip(people, by_person, strict=True)}
    judged = {name: own for name, own in shared.items() if len(own) >= _ENOUGH_TO_JUDGE}
    odd = [name for name, own in judged.items() if not _go_together(guide[own], labels.label[own])]
    if 0 < len(odd) < len(judged) / 2:
        rest_named = ",".join(name for name in people if name not in odd)
        yield (
            f"The answers of {a_few(odd, 5)} agree with the rest no more than chance would. If these are facts about "
            f'the tasks and not people, list the real readers: --worker "{rest_named}".'
        )


def _commonest_or_not(labels: Labels) -> Labels:
    commonest = np.bincount(labels.label).argmax()
    truth = np.where(labels.truth == UNKNOWN, UNKNOWN, labels.truth == commonest)
    return replace(labels, label=1 * (labels.label == commonest), truth=truth, answers=())


def _about_status(rows: Rows) -> Iterator[str]:
    """Outside a platform's own columns, it could be the case that was rejected, and not the label."""
    status = first_named(rows.table, ("status", "state", "review status", "approval"))
    if status and status.name != rows.label.name:
        void = status.map(str.lower).where({"rejected", "expired", "skipped", "cancelled", "canceled"}.__contains__)
        if count := int(np.sum(void & rows.label.where(bool))):
            yield (
                f'{count:,} rows have {a_few(status.take(void).values, 3)} in column "{status.name}", and were used. '
                "Delete them if their labels should not count."
            )


def _go_together(first: Floats, second: Indices) -> bool:
    """Whether their correlation is over two of its standard errors, which are 1 / sqrt(n) if they are unrelated."""
    if np.ptp(first) == 0 or np.ptp(second) == 0:
        return False
    return bool(np.corrcoef(first, second)[0, 1] * np.sqrt(len(first)) > 2)
