"""All that the dispatcher is told and remembers. The compiled engine lays its arrays out from these classes."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import Annotated

from crowdsim.dispatch.rules import OPEN, StoppingRule
from crowdsim.scenario.policies import Traits

NONE = -1  # in place of a task, seat, label, lane or time
A_TEST = -2  # in place of a label: the person gets a hidden test
UNLIMITED = 2**60
CANDIDATES = 50  # under IG with named answers, a person chooses among so many of the most doubtful tasks in a lane
PRIORITY_STRIDE = 2**44  # in a task's major rank

# These take less room in an array. Arithmetic on them is in 64 bits all the same.
Small = Annotated[int, "i4"]
Short = Annotated[int, "i2"]
Tiny = Annotated[int, "i1"]


@dataclass(slots=True, eq=False)
class Task:
    # Whoever brings the task gives these.
    arrived: int = 0
    quota: int = 0  # the labels that it must have, which may be given at the same time
    task_class: Small = 0
    coin: Small = 0  # the decision at a tie; among named answers, a random number
    log_odds: float = 0.0  # on arrival, what is known of this task beside its class's prior
    score: float = 0.0  # the machine's, as a percentile
    machine_vote: Tiny = 0
    left_out: Small = 0  # the bit of each step whose random sample it is not in
    site: Short = 0
    earlier_check: Small = 0  # the number of the one before it at its site, plus 1

    reason: Tiny = OPEN
    decision: Tiny = 0  # NONE if it was abandoned or skipped
    opening_log_odds: float = 0.0  # before any label
    started: Small = 0  # labels, those under way included
    under_way: Small = 0
    labels: Small = 0  # those used
    yes: Small = 0
    likeliest: Tiny = 0  # of named answers
    last_label: Small = NONE
    stage: Small = 0
    lane: Small = NONE  # while it is in line
    major: int = 0  # this and the next are its rank in that lane
    minor: int = 0
    first_start: int = NONE
    closed: int = NONE

    # Under a protocol in steps.
    steps_begun: Small = 0  # a bit for each
    labels_before: Small = 0  # this and the next are the counts at which its step began
    yes_before: Small = 0
    has_machine_vote: bool = False
    final_leaders: Small = 0  # a bit for each answer that led in the last final step

    # On a map, the line is a list.
    ahead: Small = NONE
    behind: Small = NONE


@dataclass(slots=True, eq=False)
class Label:
    start: int = 0  # on a map, when the person set out
    travel: int = 0
    step: float = 0.0  # the move in log-odds
    task: Small = NONE
    predictor: Small = NONE  # the person's number
    seat: Small = NONE
    stage: Small = 0
    earlier: Small = NONE  # the label before it on the same task
    confusion: Small = NONE  # that by which it was weighed
    label: Tiny = 0
    wanted: Small = NONE  # in a collision, the task that stood first
    collision: bool = False
    used: bool = False


@dataclass(slots=True, eq=False)
class Worker:
    """A person, as the dispatcher knows them. Someone who will not return leaves their seat to the next."""

    number: int = NONE
    team: Small = NONE
    can_work: bool = False
    site: Small = 0  # where they are, or will be when their label lands
    test_credit: float = 0.0  # a hidden test is due when this reaches 1
    hidden_tests: Small = 0
    tests: Small = 0  # this and the next count those on first arrival too
    tests_right: float = 0.0
    free_since: int = 0
    ahead: Small = NONE  # this and the next are seats, in the queue of those who ask for work
    behind: Small = NONE


@dataclass(slots=True, eq=False)
class Belief:
    """How good the dispatcher takes someone to be, which may be wrong."""

    sensitivity: float = 0.5  # among named answers, their accuracy
    specificity: float = 0.5
    positives: float = 0.0  # this and the next are the number of tasks that each rate rests on
    negatives: float = 0.0
    confusion: int = NONE  # a place in Job.confusions, if their whole matrix is known


@dataclass(frozen=True, slots=True)
class ClassRules:
    priority: int
    prior: float  # log-odds
    rule: StoppingRule
    first_stage: int  # this and the next are a range of Job.stages
    end_stage: int
    profile: int  # which of a person's beliefs holds for this class
    has_steps: bool
    decides_by_majority: bool  # where no final step has
    checks_for_trouble: bool
    machine_may_close: bool  # without steps


@dataclass(frozen=True, slots=True)
class Stage:
    """A step of a protocol, or else a run of a task's labels that the same people may give."""

    first_route: int
    widest_lane: int  # that of its last route, which all who may ever take it serve
    last_label: int  # of a run: its position on the task, counting from 1

    # The rest describes a step.
    bit: int = 0
    labels: int = 0
    by_machine: bool = False
    is_final: bool = False
    if_any_yes: bool = False
    if_any_no: bool = False
    if_no_yes: bool = False
    if_unsure: bool = False
    score_above: float = 0.0
    score_below: float = 0.0


@dataclass(frozen=True, slots=True)
class Route:
    """The lane in which a task waits until it is this old. It then takes the next route."""

    lane: int
    until_age: int


@dataclass(frozen=True, slots=True)
class TeamRules:
    first: int  # this and the next are a range of Job.team_lanes, which lists the lanes that it serves
    end: int
    first_service: int  # a place in Job.mean_services
    base: int
    time_per_metre: float

    has_one_rate: bool  # for positive and negative tasks alike
    first_positives: float  # this and the next are the weights of a first Belief
    first_negatives: float
    trials: int
    prior_right: float
    test_share: float
    pass_mark: float


@dataclass(slots=True, eq=False)
class Job:
    policy: Traits
    classes: Sequence[ClassRules]
    stages: Sequence[Stage]
    routes: Sequence[Route]
    teams: Sequence[TeamRules]
    team_lanes: Sequence[int]
    supply: MutableSequence[int]  # for each lane, the people who could still serve it
    profiles: int  # beliefs about each person
    first_above: float  # the score beyond which a task goes to the front of its priority
    sites: int  # 0 without a map
    metres: Sequence[float]  # by the site left, then by the site reached
    mean_services: Sequence[float]  # on a map: by group, then by stage
    answers: int  # how many named ones; 0 for yes and no
    log_priors: Sequence[float]  # this and the next are by class, then by answer
    sure: Sequence[float]  # the log-odds that `confidence` asks for
    confusions: Sequence[float]  # by matrix, true answer and label
    row_entropies: Sequence[float]  # by matrix and true answer
    beliefs_change: bool
    learns_from_tasks: bool
    budget: int  # labels that may still be started

    tasks: Sequence[Task]  # by number, in order of arrival
    workers: Sequence[Worker]  # by seat
    beliefs: Sequence[Belief]  # by seat, then by profile
    labels: Sequence[Label]  # in the order started
    log_chances: MutableSequence[float]  # by task, then by answer; they need not sum to 1
    votes: MutableSequence[int]  # likewise
    candidates: MutableSequence[int]  # this and the next are room to work in
    scratch: MutableSequence[float]

    admitted: int = 0
    open_tasks: int = 0
    oldest_open: int = 0  # no task before this one is open
    in_line: int = 0
    first_in_line: int = NONE  # on a map
    started: int = 0
    under_way: int = 0
    most_labels: int = 0  # on any one task

    requests: int = 0
    first_request: int = NONE
    last_request: int = NONE
    newest_request: int = NONE
    offers_due: bool = False  # something has changed since work was last offered
    next_in_round: int = NONE
    tested_seat: int = NONE  # this and the next are for the last A_TEST offered
    tested_stage: int = 0

    # The information gain that a scan last worked out, and what it was for.
    gain: float = 0.0
    gain_sensitivity: float = 0.0
    gain_specificity: float = 0.0
    gain_log_odds: float = 0.0


def belief_of(job: Job, seat: int, task: Task) -> Belief:
    """Return how good the person in this seat is taken to be at this task."""
    return job.beliefs[seat * job.profiles + job.classes[task.task_class].profile]


def is_present(job: Job, label: Label) -> bool:
    """Return whether the label's giver still has their seat."""
    return job.workers[label.seat].number == label.predictor
