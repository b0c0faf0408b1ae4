"""The arrays of a compiled run. The kernel cannot allocate, so it comes back here when one is full."""

from bisect import bisect_left
from dataclasses import fields
from typing import Any

import numpy as np

from crowdsim.dispatch.state import CANDIDATES, NONE, Job
from crowdsim.engines import handover
from crowdsim.engines.compiled.memory import Memory, as_array, keep_freed_memory, layout, row_of
from crowdsim.engines.compiled.state import BLOCK_SIZE, MARKS, Run
from crowdsim.engines.parameters import parameters_for
from crowdsim.engines.trouble import opening_scene
from crowdsim.scenario.model import Scenario
from crowdsim.scenario.remembering import remembered
from crowdsim.world.world import World

_STARTING_AT_NONE = [field.name for field in fields(Job) if field.default == NONE]


def new_run(world: World, policy: str) -> Memory:
    scenario, count, budget = world.scenario, len(world.tasks), handover.budget(world)
    keep_freed_memory()
    run = _with_parameters(scenario, policy).copy()
    run.fields["budget"] = budget
    _add_working_room(run)
    _set_world(run, world, policy)
    labels = min(budget, 32 * count) if scenario.has_budget else 4 * count
    run.resize("labels", labels + scenario.headcount + 64)
    has_other_work = any(group.other_work.mean for group in scenario.predictors.values())
    run.resize("duties", labels * has_other_work + scenario.headcount + 1024)
    for name in ("log_chances", "votes") if scenario.answers else ():
        run.resize(name, count * len(scenario.answers))
    _add_seats(run, taken=scenario.headcount)
    _add_blocks(run, 64 + len(run.tables["supply"]) + _arriving_at_once(world) // 12)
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


@remembered
def _with_parameters(scenario: Scenario, policy: str) -> Memory:
    """Return the part of a run that is the same in every replication. Runs share its tables, and only read them."""
    parameters, run = parameters_for(scenario, policy), Memory(Run)
    given: dict[str, Any] = dict.fromkeys(_STARTING_AT_NONE, NONE)
    given |= vars(parameters) | vars(parameters.setup) | vars(parameters.mistakes)
    given |= {"team_parameters": parameters.teams, "ends_at": parameters.earliest_end, "recurring": scenario.headcount}
    for name in given.keys() & set(layout(Run).names or ()):
        field = layout(Run)[name]
        if (row := row_of(field)) is None:
            run.fields[name] = as_array([given[name]], field)[0]
        else:
            run.attach(name, as_array(given[name], row))
    return run


def _add_working_room(run: Memory) -> None:
    run.attach("supply", run.tables["supply"].copy())
    run.attach("roots", np.full(len(run.tables["supply"]), NONE, np.int64))
    run.attach("mark_holders", np.full(MARKS, NONE, np.int64))
    run.resize("candidates", CANDIDATES)
    run.resize("scratch", CANDIDATES)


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
    return bisect_left(world.tasks["arrived"], 1)
