"""Event logs, as process-mining tools write them: a task is one activity of a case."""

from collections import defaultdict, deque

import numpy as np

from crowdsim.fitting.work.log import Floats, Indices
from crowdsim.fitting.work.reading import names
from crowdsim.fitting.work.reading.columns import Roles, called, not_found
from crowdsim.fitting.work.reading.hints import option
from crowdsim.fitting.work.reading.times import Times, moments, note_if_utc
from crowdsim.tables import Column, DateOrder, Table
from crowdsim.tables.columns import holds_timestamps

NOT_A_START = "an event that is not a start"


def lifecycle_column(table: Table) -> Column | None:
    """The column that says whether a row is the start or the end of an activity, as in the XES standard."""
    found = called(table.columns, names.LIFECYCLE)
    return next((column for column in found if {"start", "complete"} <= set(map(str.lower, column.values))), None)


def is_by_case(roles: Roles) -> bool:
    """Whether the rows are activities with a start and an end, whose arrival only their case can tell."""
    has_cases = "task" in roles and len(roles["task"].values) < len(roles["task"].codes)
    return has_cases and "arrived" not in roles and roles.keys() >= {"started", "ended"}


def times_by_case(table: Table, roles: Roles, dates: DateOrder | None, guesses: list[str]) -> Times:
    started, ended = (moments(table, roles[role], dates).clock for role in ("started", "ended"))
    note_if_utc(roles["started"], guesses)
    guesses.append(
        f'The log does not say when a task arrived. Each was taken to arrive when the one before it in "'
        f'{roles["task"].name}" ended, and the first of each as it began. So its waits may include time in which '
        f"nobody could have begun it. If a column does say, add {option('arrived')}."
    )
    return Times(_end_of_the_one_before(roles["task"], started, ended), started, ended)


def times_of_events(
    table: Table, roles: Roles, lifecycle: Column, dates: DateOrder | None, guesses: list[str]
) -> Times:
    """Give each start the next completion of its activity in its case. Other rows get no times."""
    stamps = [column for column in called(table.columns, names.ANY_MOMENT) if holds_timestamps(column)]
    stamp = roles.get("arrived") or roles.get("ended") or roles.get("started") or next(iter(stamps), None)
    if stamp is None or "task" not in roles:
        raise not_found(table, "task" if stamp else "started")
    roles.update(dict.fromkeys(("arrived", "started", "ended"), stamp))
    clock, case = moments(table, stamp, dates).clock, roles["task"]
    note_if_utc(stamp, guesses)
    activity = roles["class"].codes if "class" in roles else np.zeros(len(table), int)
    transitions = lifecycle.map(str.lower).text()

    ended = np.full(len(table), np.nan)
    under_way: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    for row in np.argsort(clock, kind="stable").tolist():
        key = (case.codes[row], activity[row])
        if transitions[row] in ("start", "resume"):
            under_way[key].append(row)
        elif transitions[row] in ("complete", "suspend") and key in under_way:
            ended[under_way[key].popleft()] = clock[row]
            if not under_way[key]:
                del under_way[key]
    guesses.append(
        f'The log has a row for each event. A task runs from a "start" in column "{lifecycle.name}" to its "complete", '
        "and was taken to arrive at its case's last event before that. So its waits may include time in which nobody "
        "could have begun it."
    )
    return Times(_end_of_the_one_before(case, clock, clock), clock, ended)


def _end_of_the_one_before(case: Column, started: Floats, ended: Floats) -> Floats:
    order: Indices = np.lexsort((started, case.codes))
    rows, before = order[1:], order[:-1]
    follows = case.codes[rows] == case.codes[before]
    arrived = started.copy()
    arrived[rows[follows]] = np.fmin(ended[before], started[rows])[follows]
    return np.where(np.isnan(started), np.nan, arrived)
