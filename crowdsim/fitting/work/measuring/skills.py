"""Who takes which classes of task."""

from dataclasses import dataclass

import numpy as np

from crowdsim.fitting.work.log import NOBODY, Flags, Floats, Indices, WorkLog
from crowdsim.fitting.work.measuring.presence import mean_present
from crowdsim.fitting.work.measuring.sessions import Sessions
from crowdsim.fitting.work.measuring.work import Work

MOST_GROUPS = 8
_MOST_CANDIDATES = 40
_HARDLY_EVER = 0.05  # of what the class's share of all tasks would give
_ENOUGH_TO_TELL = 5  # tasks expected, where none comes with a chance under 1%
_MOST_ROUNDING = 0.15


@dataclass(frozen=True, eq=False)
class Skills:
    """Groups of people who take the same classes, the busiest first."""

    group_of: Indices  # for each person
    done: Floats  # tasks, by group and class

    @property
    def takes(self) -> Flags:
        """By group and class. Every class is taken by some group."""
        takes = takes_from(self.done)
        takes[np.argmax(self.done, axis=0), np.arange(takes.shape[1])] = True
        return takes

    def for_people(self, done: Floats) -> "Skills":
        """Put other people, who did these tasks by class, each into the group whose work is most like theirs."""
        return Skills(np.argmax(_mix(done) @ _mix(self.done).T, axis=1), self.done)


def tasks_done(log: WorkLog, work: Work) -> Floats:
    """Count the tasks by person and class."""
    known = work.person != NOBODY
    done = np.zeros((work.people, len(log.classes)))
    np.add.at(done, (work.person[known], log.task_class[work.row[known]]), 1)
    return done


def takes_from(done: Floats) -> Flags:
    """Each row takes a class unless it has clearly done next to none of it."""
    expected = np.outer(done.sum(axis=1), done.sum(axis=0) / done.sum())
    return (done >= _HARDLY_EVER * expected) | (expected < _ENOUGH_TO_TELL)


def find_skills(log: WorkLog, done: Floats, sessions: Sessions) -> Skills:
    """Group people by the classes that they take, as far as each group is there steadily enough to have a rota.

    A group that is sometimes there and sometimes not cannot be given whole posts, so it joins the one most like it.
    """
    _, group_of = np.unique(takes_from(done), axis=0, return_inverse=True)
    skills = _numbered(group_of.ravel(), done)
    if len(skills.done) > _MOST_CANDIDATES:
        skills = _numbered(Skills(skills.group_of, skills.done[:_MOST_CANDIDATES]).for_people(done).group_of, done)
    while len(skills.done) > 1:
        unfit = _first_to_join(log, skills, sessions)
        if unfit is None:
            break
        likeness = _mix(skills.done) @ _mix(skills.done)[unfit] + np.all(skills.takes == skills.takes[unfit], axis=1)
        likeness[unfit] = -1
        skills = _numbered(np.where(skills.group_of == unfit, np.argmax(likeness), skills.group_of), done)
    return skills


def _first_to_join(log: WorkLog, skills: Skills, sessions: Sessions) -> int | None:
    takes = skills.takes
    for group in reversed(range(len(takes))):
        own = skills.group_of[sessions.person] == group
        present = mean_present(log, sessions.began[own], sessions.ended[own])
        is_unsteady = np.abs(present - np.round(present)).sum() >= _MOST_ROUNDING * present.sum()
        has_twin = np.all(takes == takes[group], axis=1).sum() > 1
        if is_unsteady or has_twin or group >= MOST_GROUPS:
            return group
    return None


def _numbered(group_of: Indices, done: Floats) -> Skills:
    _, group_of = np.unique(group_of, return_inverse=True)
    by_group = np.zeros((group_of.max() + 1, done.shape[1]))
    np.add.at(by_group, group_of, done)
    order = np.argsort(-by_group.sum(axis=1), kind="stable")
    return Skills(np.argsort(order)[group_of], by_group[order])


def _mix(done: Floats) -> Floats:
    """The product of two such rows is Bhattacharyya's coefficient: 1 for the same mix of classes, 0 for none shared."""
    return np.sqrt(done / np.maximum(done.sum(axis=1, keepdims=True), 1))
