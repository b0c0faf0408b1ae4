"""All that a compiled run remembers: the dispatcher's Job, and the engine's own fields. memory.py lays it out."""

from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from crowdsim.dispatch.state import Job, Label, Small, Task, Tiny, Worker
from crowdsim.engines.parameters import TeamParameters
from crowdsim.engines.records import DUTY
from crowdsim.engines.trouble import Scene
from crowdsim.world.alarms import ALARM
from crowdsim.world.labels import Mistakes
from crowdsim.world.people import PERSON
from crowdsim.world.tasks import TASK
from crowdsim.world.visits import VISIT

ANYONE = 1  # the mark of whoever has none of their own; no task ever bears it
MARKS = 62
BLOCK_SIZE = 32


@dataclass(kw_only=True)
class MarkedTask(Task):
    marks: int  # that of each holder who has labelled it
    block: Small


@dataclass(kw_only=True)
class Assignment(Label):
    end: int
    visit: Small
    earlier_by_predictor: Small


@dataclass(kw_only=True)
class Seat(Worker):
    """The recurring have the seat of their number, and a one-time walk-in borrows one of the rest."""

    has_come: bool
    doing: Tiny
    visit: Small
    first_visit: Small  # of this stay
    capacity: Small
    given: Small  # labels in this stay
    shift_start: int
    shift_end: int
    break_begins: int
    patience_key: int
    label_key: int
    timer: Small
    test_duty: Small
    first_label: Small
    last_label: Small
    all_labels: Small
    mark: int
    skips: int


@dataclass
class Place:
    major: int
    minor: int
    task: int
    marks: int


@dataclass
class Block:
    """Up to BLOCK_SIZE places, none before the block's own rank, as a node of its lane's treap."""

    major: int
    minor: int
    task: int
    marks: int  # those that all its tasks bear
    all_marks: int  # those that the blocks below it share too
    size: Small
    in_order: Small
    parent: Small
    priority: Small
    child: Annotated[MutableSequence[int], "2i4"]


@dataclass
class Timer:
    time: int
    turn: int
    seat: int


@dataclass(kw_only=True)
class Run(Job, Scene, Mistakes):
    tasks: Sequence[MarkedTask]
    workers: Sequence[Seat]
    labels: Sequence[Assignment]

    # The world and the parameters.
    arrivals: Sequence[Annotated[Any, TASK]]
    alarms: Sequence[Annotated[Any, ALARM]]
    people: Sequence[Annotated[Any, PERSON]]  # by number, then by profile
    visits: Sequence[Annotated[Any, VISIT]]
    team_parameters: Sequence[TeamParameters]
    team_keys: Sequence[int]
    services: Sequence[int]
    durations: Sequence[float]
    breaks: Sequence[int]
    correlation: float
    recurring: int
    roster_until: int
    latest_end: int

    # The event loop.
    now: int
    ends_at: int
    is_closing: bool  # the run now ends as soon as no task is left
    effort: int
    alarms_sounded: int
    visits_begun: int
    timers: MutableSequence[Timer]
    timers_set: int
    spare_seats: MutableSequence[int]
    seats_to_spare: int

    # The lanes.
    roots: MutableSequence[int]
    blocks: Sequence[Block]  # row NONE is an empty branch
    places: MutableSequence[Place]  # BLOCK_SIZE for each block
    spare_blocks: MutableSequence[int]
    blocks_to_spare: int
    mark_holders: MutableSequence[int]
    marks_given: int

    # The records that the dispatcher does not keep.
    duties: Sequence[Annotated[Any, DUTY]]
    duties_begun: int
    left: MutableSequence[int]
    learnt: MutableSequence[float]  # two for each person, if beliefs change
