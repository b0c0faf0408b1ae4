"""From a file to a work log."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from crowdsim.errors import InputError
from crowdsim.fitting.work.log import NOBODY, Flags, Indices, LogReading, UnclearLog, WorkLog
from crowdsim.fitting.work.reading import events, names
from crowdsim.fitting.work.reading.columns import Roles, find_columns
from crowdsim.fitting.work.reading.faults import Tally, possible_times, repeats
from crowdsim.fitting.work.reading.hints import ROLES, LogHints, option
from crowdsim.fitting.work.reading.outcomes import read_outcomes
from crowdsim.fitting.work.reading.times import Times, read_times
from crowdsim.tables import Column, Table, a_few, is_missing, is_total, plain_name, read_table
from crowdsim.tables.arrivals.dated import refuse_stray_date

FEWEST_SERVED = 50
MOST_WORKERS = 20_000
MOST_CLASSES = 12
_FEWEST_OF_A_CLASS = 30
_NO_WORKER = {"noserver", "noagent", "unassigned", "nobody", "unknown"}


def read_log(path: str | Path, hints: LogHints) -> tuple[WorkLog, LogReading]:
    """Read a table with a row for each task, or an event log. A table that cannot be understood raises UnclearLog."""
    table = read_table(path, (*names.ALL, *hints.columns.values()), hints.sheet, sheet_option="--work-sheet")
    totals = table.columns[0].where(lambda value: len(value) < 15 and not value.isdigit() and is_total(value))
    table = table.take(~totals) if 0 < totals.sum() <= 3 < len(table) else table
    reading = LogReading(table.file, table.names, len(table))
    roles: Roles = {}

    def with_columns(reading: LogReading) -> LogReading:
        return replace(reading, columns={role: roles[role].name for role in ROLES if role in roles})

    try:
        roles |= find_columns(table, hints, reading.guesses)
        log = _read_rows(table, roles, hints, reading)
    except InputError as error:
        raise UnclearLog(*error.problems, reading=with_columns(reading)) from None
    return log, with_columns(reading)


def _read_rows(table: Table, roles: Roles, hints: LogHints, reading: LogReading) -> WorkLog:
    left_out = Tally(np.zeros(len(table), bool), reading.left_out)
    if lifecycle := events.lifecycle_column(table):
        times = events.times_of_events(table, roles, lifecycle, hints.dates, reading.guesses)
        left_out.add(events.NOT_A_START, lifecycle.where(lambda value: value.lower() not in ("start", "resume")))
    elif events.is_by_case(roles):
        times = events.times_by_case(table, roles, hints.dates, reading.guesses)
    else:
        times = read_times(table, roles, hints.dates, reading.guesses)
    outcomes = read_outcomes(table, roles, times, hints, reading.guesses)
    reading.outcomes.update(outcomes.meanings)
    left_out.add("ignored, as you asked", outcomes.ignored)
    left_out.add("no time of arrival", np.isnan(times.arrived))
    left_out.add("a repeat of another row", repeats(roles, times))
    times, untimed = possible_times(times, outcomes, left_out.rows)
    reading.untimed.update(untimed)

    kept = ~left_out.rows
    _refuse_if_too_few(table, times, kept, reading)
    refuse_stray_date(table, times.arrived, kept)
    task_class, classes = _classes(roles.get("class"), kept, reading.guesses)
    worker, workers = _workers(table, roles.get("worker"), kept & ~np.isnan(times.started))
    # The order of a file's rows must not matter.
    rows = np.flatnonzero(kept)
    rows = rows[np.lexsort([key[rows] for key in (worker, task_class, times.ended, times.started, times.arrived)])]
    return WorkLog(
        table.file,
        times.arrived[rows],
        times.started[rows],
        times.ended[rows],
        outcomes.abandoned[rows],
        worker[rows],
        task_class[rows],
        workers,
        classes,
    )


def _refuse_if_too_few(table: Table, times: Times, kept: Flags, reading: LogReading) -> None:
    timed = int(np.sum(kept & (times.ended > times.started)))
    if timed < FEWEST_SERVED:
        others = "; ".join(f"{reason}: {rows:,}" for reason, rows in (reading.left_out | reading.untimed).items())
        cause = f"Only {timed:,} tasks have an arrival, a start and a later end, and a fit needs {FEWEST_SERVED}."
        cause += f" Rows were set aside ({others})." if others else ""
        raise table.error(cause, f"Give a longer log, or check its columns, as with {option('started')}.")


def _workers(table: Table, column: Column | None, served: Flags) -> tuple[Indices, list[str]]:
    worker = np.full(len(served), NOBODY)
    if column is None:
        return worker, []
    named = served & ~column.where(lambda name: is_missing(name) or plain_name(name) in _NO_WORKER)
    worker[named], workers = _by_size(column.take(named))
    if len(workers) > MOST_WORKERS:
        cause = f'Column "{column.name}" names {len(workers):,} people, and the limit is {MOST_WORKERS:,}.'
        raise table.error(cause, f"Give the log of one team, or add {option('worker', 'none')}.")
    return worker, workers


def _classes(column: Column | None, kept: Flags, guesses: list[str]) -> tuple[Indices, list[str]]:
    """The smallest classes are joined, since nothing could be measured of each."""
    task_class = np.zeros(len(kept), np.intp)
    if column is None:
        return task_class, ["all"]
    task_class[kept], classes = _by_size(column.take(kept).map(lambda name: name or "none"))
    own = min(int(np.sum(np.bincount(task_class[kept]) >= _FEWEST_OF_A_CLASS)), MOST_CLASSES)
    if len(classes) <= own + 1:
        return task_class, classes
    name = "other"
    while name in classes[:own]:
        name += " kinds"
    guesses.append(
        f'The {len(classes) - own:,} smallest kinds in column "{column.name}" ({a_few(classes[own:], 4)}), with '
        f'{np.sum(task_class >= own):,} tasks, were joined as "{name}".'
    )
    return np.minimum(task_class, own), [*classes[:own], name]


def _by_size(column: Column) -> tuple[Indices, list[str]]:
    """Number the names from the commonest. Those that differ only in case are one, spelt in the commonest way."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    spellings: dict[str, str] = {}
    for _, name in sorted(zip(-counts, column.values, strict=True)):
        spellings.setdefault(name.casefold(), name)
    column = column.map(lambda name: spellings[name.casefold()])
    counts = np.bincount(column.codes, minlength=len(column.values))
    order = sorted(range(len(counts)), key=lambda code: (-counts[code], column.values[code]))
    return np.argsort(order)[column.codes], [column.values[code] for code in order]
