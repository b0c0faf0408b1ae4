"""All that a run remembers, in arrays that Python allocates and the kernel fills."""

from typing import Any, NamedTuple

import numpy as np

from crowdsim.dispatch.rules import StoppingRule
from crowdsim.engines.parameters import Parameters, TeamParameters
from crowdsim.engines.records import ASSIGNMENT, DUTY, OUTCOME
from crowdsim.world.tasks import by_deadline
from crowdsim.world.world import World

Table = Any  # an array of records, whose fields numba reads as attributes
Row = Any
NONE = -1
ANYONE = 1  # the mark of whoever has none of their own; no task ever bears it
MARKS = 62
BLOCK_SIZE = 32


def _layout(**names_by_type: str) -> np.dtype:
    return np.dtype([(name, kind) for kind, names in names_by_type.items() for name in names.split()], align=True)


TEAM = _layout(i8=" ".join(TeamParameters._fields))
# A task that has arrived. `last_label` is a row of the assignments; `marks` has that of each holder who labelled it.
PROGRESS = _layout(
    f8="log_odds hardness",
    i8="arrived key quota marks",
    i4="started under_way yes no last_label band block task_class",
    i1="truth reason in_line",
)
PLACE = _layout(i8="major minor task marks")
# Up to BLOCK_SIZE places, none before the block's own rank. Its `marks` are those that all its tasks bear, and
# `all_marks` those that the blocks below it share too.
BLOCK = np.dtype(
    [*_layout(i8="major minor task marks all_marks", i4="size in_order parent priority").descr, ("child", "i4", (2,))],
    align=True,
)
# A predictor. The recurring have the seat of their number; a one-time walk-in borrows one of the rest.
SEAT = _layout(
    i8="number shift_start shift_end break_begins free_since patience_key label_key mark skips",
    i4="team visit first_visit capacity labels all_labels last_label timer ahead behind",
    i1="doing met can_work",
)
TIMER = _layout(i8="time turn seat")
LINK = _layout(i4="on_task by_predictor")  # for each assignment, the rows of the ones before it
STATE = _layout(
    f8="correlation",
    i8="""now ends_at latest_end roster_until budget under_way unclosed waiting most_labels recurring effort
        arrivals deadlines visits labels duties timers spare_seats spare_blocks marks_given
        requests first_request last_request newest_request""",
    i1="bell_rung is_closing",
)


class Lanes(NamedTuple):
    state: Table  # this and the next are the run's
    tasks: Table
    roots: np.ndarray  # for each band
    blocks: Table  # the last is NONE
    places: Table  # BLOCK_SIZE for each block
    spare_blocks: np.ndarray


class Run(NamedTuple):
    rule: StoppingRule
    state: Table  # STATE, one row. A field named after an array counts the rows used
    # The world and the terms.
    arrivals: Table
    deadlines: np.ndarray
    people: Table
    visits: Table
    quotas: np.ndarray
    priors: np.ndarray
    teams: Table
    durations: Any
    breaks: Any
    band_starts: Any
    # The agents' memory.
    tasks: Table
    lanes: Lanes
    supply: np.ndarray
    seats: Table
    spare_seats: np.ndarray
    mark_holders: np.ndarray
    timers: Table
    links: Table
    # The records.
    outcomes: Table
    assignments: Table
    duties: Table
    left: np.ndarray


def new_run(world: World, terms: Parameters) -> Run:
    count, roster = len(world.tasks), world.roster
    recurring = world.scenario.headcount
    labels = terms.budget if world.scenario.has_budget else 4 * count
    labels = min(labels, 32 * count) + recurring + 64
    state, roots = np.zeros(1, STATE), np.full(len(terms.band_starts), NONE, np.int64)
    tasks = np.empty(count, PROGRESS)
    lanes = Lanes(state, tasks, roots, np.zeros(1, BLOCK), np.empty(0, PLACE), np.empty(0, np.int64))
    opening = {"correlation": terms.correlation, "ends_at": terms.earliest_end, "latest_end": terms.latest_end}
    opening |= {"budget": terms.budget, "unclosed": count, "recurring": recurring, "roster_until": roster.until}
    for name, value in (opening | dict.fromkeys(("first_request", "last_request", "newest_request"), NONE)).items():
        state[name] = value
    run = Run(
        rule=terms.rule,
        state=state,
        arrivals=world.tasks,
        deadlines=by_deadline(world.tasks).astype(np.int64),
        people=roster.people,
        visits=roster.visits,
        quotas=terms.quotas.astype(np.int64, copy=False),
        priors=np.array(terms.priors, float),
        teams=np.array(terms.teams, TEAM),
        durations=np.array(terms.durations, float),
        breaks=np.array(terms.breaks, np.int64),
        band_starts=np.array(terms.band_starts, np.int64),
        tasks=tasks,
        lanes=_with_more_blocks(lanes, 64 + (world.scenario.tasks.count or 0) // 12),
        supply=np.array(terms.supply, np.int64),
        seats=np.zeros(recurring, SEAT),
        spare_seats=np.empty(0, np.int64),
        mark_holders=np.full(MARKS, NONE, np.int64),
        timers=np.empty(0, TIMER),
        links=np.empty(labels, LINK),
        outcomes=np.empty(count, OUTCOME),
        assignments=np.empty(labels, ASSIGNMENT),
        duties=np.empty(labels, DUTY),
        left=np.empty(len(roster.visits), np.int64),
    )
    return with_room(run)


def with_room(run: Run) -> Run:
    """Enlarge whatever the next event could overfill. `loop.has_room` asks the same questions."""
    state = run.state[0]
    if (labels := state["labels"] + state["requests"]) > len(run.assignments):
        run = run._replace(assignments=_longer(run.assignments, 2 * labels), links=_longer(run.links, 2 * labels))
    if state["duties"] == len(run.duties):
        run = run._replace(duties=_longer(run.duties, 2 * len(run.duties)))
    if state["spare_blocks"] <= (splits := min(state["requests"], state["waiting"])):
        run = run._replace(lanes=_with_more_blocks(run.lanes, len(run.lanes.blocks) + splits))
    if state["spare_seats"] == 0:
        taken = len(run.seats)
        seats = 2 * taken - state["recurring"] + 64
        state["spare_seats"] = seats - taken
        spare = _longer(np.arange(taken, seats, dtype=np.int64), seats)
        run = run._replace(seats=_longer(run.seats, seats), timers=_longer(run.timers, seats), spare_seats=spare)
    return run


def _with_more_blocks(lanes: Lanes, more: int) -> Lanes:
    state, had = lanes.state[0], len(lanes.blocks) - 1
    blocks, spare = _longer(lanes.blocks, had + more + 1), _longer(lanes.spare_blocks, had + more)
    blocks["all_marks"][NONE] = ~0  # so that no search enters an empty branch
    spare[state["spare_blocks"] :][:more] = np.arange(had, had + more)
    state["spare_blocks"] += more
    return lanes._replace(blocks=blocks, places=_longer(lanes.places, (had + more) * BLOCK_SIZE), spare_blocks=spare)


def with_more_visits(run: Run, world: World) -> Run:
    world.draw_more_visits()
    roster = world.roster
    run.state["roster_until"] = roster.until
    return run._replace(people=roster.people, visits=roster.visits, left=_longer(run.left, len(roster.visits)))


def _longer(table: np.ndarray, rows: int) -> np.ndarray:
    longer = np.zeros(rows, table.dtype)
    longer.view(np.uint8)[: table.nbytes] = table.view(np.uint8)
    return longer
