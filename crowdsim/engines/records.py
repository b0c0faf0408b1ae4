"""All that an engine writes. Every measure, graph and figure is derived from it. Times are in milliseconds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from crowdsim.scenario.model import Scenario
from crowdsim.world.clock import NEVER
from crowdsim.world.world import World

ASSIGNMENT = np.dtype(
    [
        ("start", "i8"),  # on a map, when the person set out
        ("travel", "i8"),
        ("end", "i8"),  # may lie beyond the end of the run
        ("step", "f8"),  # the move in log-odds
        ("task", "i4"),
        ("predictor", "i4"),
        ("visit", "i4"),  # a place in Records.visits: the one whose capacity it used
        ("wanted", "i4"),  # in a collision, the task that stood first in line; otherwise -1
        ("stage", "i4"),  # a place in Scenario.stages
        ("label", "i1"),
        ("collision", "?"),
        ("used", "?"),  # it landed before its task closed
    ],
    align=True,
)
OUTCOME = np.dtype(
    [
        ("closed", "i8"),
        ("first_start", "i8"),  # NOT_YET if it was never assigned
        ("log_odds", "f8"),
        ("started", "i4"),
        ("labels", "i4"),  # those used
        ("steps_begun", "i4"),  # a bit for each step of its protocol, the first lowest
        ("reason", "i1"),  # a place in rules.REASONS
        ("decision", "i1"),  # NO_DECISION if it was abandoned or skipped
    ],
    align=True,
)
# Other work, breaks and hidden tests. The end may lie beyond the end of the run.
DUTY = np.dtype([("start", "i8"), ("end", "i8"), ("predictor", "i8"), ("kind", "i8")], align=True)
OTHER_DUTY, TEST, LAST_TEST = range(3)  # after the last, the person was removed

NOT_YET = NO_DECISION = -1


@dataclass(frozen=True)
class Records:
    world: World
    policy: str
    end: int
    quotas: np.ndarray  # for each task, the labels that it had to have
    outcomes: np.ndarray  # OUTCOME, for each task
    assignments: np.ndarray  # ASSIGNMENT, in the order made
    duties: np.ndarray  # DUTY, in the order begun
    # For each visit that began, when its person left: NOT_YET if they were still there at the end,
    # and its own start if it was lost to a failed test or only renewed the capacity of someone present.
    left: np.ndarray
    seen_truth: np.ndarray  # for each task; with trouble, as its first label met it, and 0 if it had none
    learnt: np.ndarray  # if beliefs change: by person, the last believed sensitivity and specificity, or 0 and 0

    @property
    def scenario(self) -> Scenario:
        return self.world.scenario

    @cached_property
    def tasks(self) -> np.ndarray:
        """TASK. With trouble, a check that nobody came to is positive if there was any when it closed."""
        if not self.scenario.trouble:
            return self.world.tasks
        tasks, episodes = self.world.tasks.copy(), self.world.trouble
        closings = _by_site(tasks["site"], self.outcomes["closed"])
        begins = _by_site(episodes["site"], episodes["begins"])
        ends = np.sort(_by_site(episodes["site"], np.minimum(episodes["ends"], self.found_at)))
        at_closing = np.searchsorted(begins, closings, "right") > np.searchsorted(ends, closings, "right")
        is_check = np.array([one.checks_sites for one in self.scenario.task_classes])[tasks["task_class"]]
        tasks["truth"] = np.where(self.outcomes["started"] > 0, self.seen_truth, at_closing & is_check)
        return tasks

    @cached_property
    def found_at(self) -> np.ndarray:
        """For each episode of trouble, when a true positive decision cleared it, or NEVER."""
        episodes, outcomes = self.world.trouble, self.outcomes
        finds = np.flatnonzero((self.seen_truth == 1) & (outcomes["decision"] == 1) & (outcomes["labels"] > 0))
        if not len(finds):
            return np.full(len(episodes), NEVER)
        sites = self.world.tasks["site"]
        finds = finds[np.argsort(sites[finds], kind="stable")]
        closings = _by_site(sites[finds], outcomes["closed"][finds])
        following = np.searchsorted(closings, _by_site(episodes["site"], episodes["begins"]))
        find = finds[np.minimum(following, len(finds) - 1)]
        is_found = (following < len(finds)) & (sites[find] == episodes["site"])
        is_found &= episodes["ends"] > outcomes["first_start"][find]
        return np.where(is_found, outcomes["closed"][find], NEVER)

    @property
    def visits(self) -> np.ndarray:
        """VISIT: those that began."""
        return self.world.roster.visits[: len(self.left)]

    @property
    def departures(self) -> np.ndarray:
        """For each visit, the end of the time present that it began."""
        return np.where(self.left == NOT_YET, self.end, self.left)

    @property
    def people(self) -> np.ndarray:
        """PERSON: everyone recurring, and the one-time walk-ins who came. The beliefs are the last ones."""
        recurring = self.scenario.headcount
        people = self.world.roster.people[: max(recurring, int(self.visits["person"].max(initial=-1)) + 1)]
        if len(self.learnt):
            people, learnt = people.copy(), self.learnt[: len(people)]
            for rate, column in zip(("believed_sensitivity", "believed_specificity"), learnt.T, strict=True):
                people[rate] = np.where(column > 0, column, people[rate])
        return people

    @property
    def tests(self) -> np.ndarray:
        """DUTY: the hidden tests."""
        return self.duties[self.duties["kind"] != OTHER_DUTY]

    @cached_property
    def removed_at(self) -> np.ndarray:
        """For each person of the roster, when hidden tests ended their work, or NEVER."""
        times, last = np.full(len(self.world.roster.people), NEVER), self.duties[self.duties["kind"] == LAST_TEST]
        times[last["predictor"]] = last["end"]
        return times


def _by_site(sites: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Give each site a stretch of time of its own, so that one search serves them all."""
    return (sites.astype(np.int64) << 44) + np.minimum(times, 2**44 - 1)
