"""All that the dispatcher is told and remembers. The compiled engine lays its arrays out from these classes."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import Annotated

from crowdsim.dispatch.rules import OPEN, StoppingRule
from crowdsim.scenario.policies import Traits

NONE = -1  # in place of a task, seat, label, lane or time
UNLIMITED = 2**60

# These take less room in an array. Arithmetic on them is in 64 bits all the same.
Small = Annotated[int, "i4"]
Tiny = Annotated[int, "i1"]


@dataclass(slots=True, eq=False)
class Task:
    # Whoever brings the task gives these.
    arrived: int
    quota: int
    task_class: Small
    coin: Tiny  # the decision at a tie

    reason: Tiny = OPEN
    decision: Tiny = 0
    log_odds: float = 0.0
    started: Small = 0  # labels, those under way included
    under_way: Small = 0
    labels: Small = 0  # those used
    yes: Small = 0
    last_label: Small = NONE
    stage: Small = 0
    lane: Small = NONE  # while it is in line
    major: int = 0  # this and the next are its rank in that lane
    minor: int = 0
    first_start: int = NONE
    closed: int = NONE


@dataclass(slots=True, eq=False)
class Label:
    start: int = 0
    step: float = 0.0  # the move in log-odds
    task: Small = NONE
    predictor: Small = NONE  # the person's number
    seat: Small = NONE
    earlier: Small = NONE  # the label before it on the same task
    label: Tiny = 0
    collision: bool = False
    used: bool = False


@dataclass(slots=True, eq=False)
class Worker:
    """A person, as the dispatcher knows them. Someone who will not return leaves their seat to the next."""

    number: int = NONE
    team: Small = NONE
    can_work: bool = False
    sensitivity: float = 0.5  # this and the next are beliefs, which may be wrong
    specificity: float = 0.5
    free_since: int = 0
    ahead: Small = NONE  # this and the next are seats, in the queue of those who ask for work
    behind: Small = NONE


@dataclass(frozen=True, slots=True)
class ClassRules:
    priority: int
    prior: float  # log-odds
    rule: StoppingRule
    first_stage: int


@dataclass(frozen=True, slots=True)
class Stage:
    """A run of a task's labels that the same people may give. A class's stages follow one another in Job.stages."""

    last_label: int  # its position on the task, counting from 1
    lane: int


@dataclass(frozen=True, slots=True)
class TeamLanes:
    """A range of Job.team_lanes, which lists the lanes whose tasks this team may take."""

    first: int
    end: int


@dataclass(slots=True, eq=False)
class Job:
    policy: Traits
    classes: Sequence[ClassRules]
    stages: Sequence[Stage]
    teams: Sequence[TeamLanes]
    team_lanes: Sequence[int]
    supply: MutableSequence[int]  # for each lane, the people who could still serve it
    budget: int  # labels that may still be started

    tasks: Sequence[Task]  # by number, in order of arrival
    workers: Sequence[Worker]  # by seat
    labels: Sequence[Label]  # in the order started

    admitted: int = 0
    open_tasks: int = 0
    oldest_open: int = 0  # no task before this one is open
    in_line: int = 0
    started: int = 0
    under_way: int = 0
    most_labels: int = 0  # on any one task

    requests: int = 0
    first_request: int = NONE
    last_request: int = NONE
    newest_request: int = NONE
    offers_due: bool = False  # something has changed since work was last offered
    next_in_round: int = NONE
