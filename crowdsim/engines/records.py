"""All that an engine writes. Every measure, graph and figure is derived from it. Times are in milliseconds."""

from dataclasses import dataclass

import numpy as np

from crowdsim.scenario.model import Scenario
from crowdsim.world.world import World

ASSIGNMENT = np.dtype(
    [
        ("start", "i8"),
        ("end", "i8"),  # may lie beyond the end of the run
        ("step", "f8"),  # the move in log-odds
        ("task", "i4"),
        ("predictor", "i4"),
        ("visit", "i4"),  # a place in Records.visits: the one whose capacity it used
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
        ("decision", "i1"),  # NO_DECISION if it was abandoned
    ],
    align=True,
)
# Other work and breaks. The end may lie beyond the end of the run.
DUTY = np.dtype([("start", "i8"), ("end", "i8"), ("predictor", "i8")], align=True)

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

    @property
    def scenario(self) -> Scenario:
        return self.world.scenario

    @property
    def tasks(self) -> np.ndarray:
        """TASK."""
        return self.world.tasks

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
        """PERSON: everyone recurring, and the one-time walk-ins who came."""
        recurring = self.scenario.headcount
        return self.world.roster.people[: max(recurring, int(self.visits["person"].max(initial=-1)) + 1)]
