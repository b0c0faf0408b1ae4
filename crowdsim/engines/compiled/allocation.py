"""The arrays of a compiled run. The kernel cannot allocate, so it comes back here when one is full."""

from dataclasses import fields
from functools import lru_cache
from typing import Any

import numpy as np

from crowdsim.dispatch.state import CANDIDATES, NONE, Job
from crowdsim.engines import handover
from crowdsim.engines.compiled.memory import Memory, as_array, keep_freed_memory, layout, row_of
from crowdsim.engines.compiled.state import BLOCK_SIZE, MARKS, Run
from crowdsim.engines.parameters import Parameters, parameters_for
from crowdsim.engines.trouble import opening_scene
from crowdsim.world.world import World

_STARTING_AT_NONE = [field.name for field in fields(Job) if field.default == NONE]


def new_run(world: World, policy: str) -> Memory:
    scenario, count = world.scenario, len(world.tasks)
    parameters, budget = parameters_for(scenario, policy), handover.budget(world)
    keep_freed_memory()
    run = Memory(Run)
    for name in _STARTING_AT_NONE:
        run.fields[name] = NONE
    run.fields["budget"], run.fields["recurring"] = budget, scenario.headcount
    _set_parameters(run, parameters)
    _set_world(run, world, policy)
    run.attach("roots", np.full(len(parameters.setup.supply), NONE, np.int64))
    run.attach("mark_holders", np.full(MARKS, NONE, np.int64))
    labels = min(budget, 32 * count) if scenario.has_budget else 4 * count
    run.resize("labels", labels + scenario.headcount + 64)
    has_other_work = any(group.other_work.mean for group in scenario.predictors.values())
    run.resize("duties", labels * has_other_work + scenario.headcount + 1024)
    for name in ("log_chances", "votes"):
        run.resize(name, count * len(scenario.answers))
    for name in ("candidates", "scratch"):
        run.resize(name, CANDIDATES)
    _add_seats(run, taken=scenario.headcount)
    _add_blocks(run, 64 + len(parameters.setup.supply) + _arriving_at_once(world) // 12)
    return run


def make_room(run: Memory) -> None:
    """Enlarge whatever the next event could overfill. `loop.has_room` asks the same questions."""
    counts, tables = run.fields, run.tables
    labels = counts["started"] + counts["requests"]
    if labels > len(tables["labels"]):
        run.resize("labels", 2 * labels)
    duties = counts["duties_begun"] + counts["requests"]
    if duties >= len(tables["duties"]):
        run.resize("duties", 2 * duties)
    splits = min(counts["requests"], counts["in_line"])
    if counts["blocks_to_spare"] <= splits:
        _add_blocks(run, len(tables["blocks"]) + splits)
    if counts["seats_to_spare"] == 0:
        _add_seats(run, taken=len(tables["workers"]))


def set_roster(run: Memory, world: World) -> None:
    roster = world.roster
    run.fields["roster_until"] = roster.until
    run.attach("people", roster.profiles.ravel())
    run.attach("visits", roster.visits)
    run.resize("left", len(roster.visits))
    run.resize("learnt", 2 * len(roster.people) * run.fields["beliefs_change"])


def _set_parameters(run: Memory, parameters: Parameters) -> None:
    scalars, tables = _packed(parameters)
    for name, value in scalars.items():
        run.fields[name] = value
    for name, table in tables.items():
        run.attach(name, table)
    run.attach("supply", tables["supply"].copy())  # the only one that a run changes


@lru_cache(maxsize=16)
def _packed(parameters: Parameters) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    given = vars(parameters) | vars(parameters.setup) | vars(parameters.mistakes)
    given |= {"team_parameters": parameters.teams, "ends_at": parameters.earliest_end}
    scalars, tables = {}, {}
    for name in given.keys() & set(layout(Run).names or ()):
        field = layout(Run)[name]
        if (row := row_of(field)) is None:
            scalars[name] = as_array([given[name]], field)[0]
        else:
            tables[name] = as_array(given[name], row)
    return scalars, tables


def _set_world(run: Memory, world: World, policy: str) -> None:
    run.attach("arrivals", world.tasks)
    run.attach("alarms", world.alarms)
    run.attach("team_keys", np.array(world.team_keys(), np.int64))
    for name, column in opening_scene(world).items():
        run.attach(name, column)
    run.resize("tasks", len(world.tasks))
    for name, column in handover.given_fields(world, policy).items():
        run.tables["tasks"][name] = column
    set_roster(run, world)


def _add_seats(run: Memory, taken: int) -> None:
    seats = 2 * taken - run.fields["recurring"] + 64
    for name in ("workers", "timers", "spare_seats"):
        run.resize(name, seats)
    run.resize("beliefs", seats * run.fields["profiles"])
    run.tables["spare_seats"][: seats - taken] = np.arange(taken, seats)
    run.fields["seats_to_spare"] = seats - taken


def _add_blocks(run: Memory, more: int) -> None:
    had, spare = len(run.tables.get("blocks", ())), run.fields["blocks_to_spare"]
    with_row_none = run.resize("blocks", had + more)
    with_row_none["all_marks"][0] = ~0  # so that no search enters an empty branch
    run.resize("places", (had + more) * BLOCK_SIZE)
    run.resize("spare_blocks", had + more)
    run.tables["spare_blocks"][spare : spare + more] = np.arange(had, had + more)
    run.fields["blocks_to_spare"] += more


def _arriving_at_once(world: World) -> int:
    return int(np.searchsorted(world.tasks["arrived"], 1))
