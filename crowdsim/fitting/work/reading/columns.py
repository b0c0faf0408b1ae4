"""Which column of a work log has which role."""

from collections.abc import Sequence
from dataclasses import replace

from crowdsim.errors import InputError, Problem
from crowdsim.fitting.reading.classes import meaning, spelling
from crowdsim.fitting.work.reading import names
from crowdsim.fitting.work.reading.hints import ROLES, LogHints, option
from crowdsim.fitting.work.reading.lengths import holds_lengths
from crowdsim.tables import Column, Table, a_few, is_missing
from crowdsim.tables.columns import holds_timestamps, inventory, with_date
from crowdsim.tables.table import NO_COLUMN

Roles = dict[str, Column]


def find_columns(table: Table, hints: LogHints, guesses: list[str]) -> Roles:
    """Give each role to the column that the user named, or else to the free one with the surest name."""
    roles = {role: column for role, name in hints.columns.items() if (column := _given(table, role, name))}
    filled = [column for column in table.columns if any(column.values)]
    moments = [column for column in filled if holds_timestamps(with_date(table, column))]
    # A bare date gives way to the clock times that it belongs to.
    moments.sort(key=lambda column: not any(":" in value for value in column.values[:50]))
    texts = [column for column in filled if column not in moments]

    def free(columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if column not in roles.values()]

    def choose(role: str, candidates: list[Column]) -> None:
        if role in hints.columns or not candidates:
            return
        roles[role] = chosen = candidates[0]
        others = [column.name for column in candidates if names.gist(column.name) != names.gist(chosen.name)]
        if others and role != "task":
            guesses.append(
                f'Column "{chosen.name}" was taken to say {ROLES[role]}, though {a_few(others)} might. '
                f"To change that, add {option(role, others[0])}."
            )

    lengths = [column for column in filled if holds_lengths(column)]
    for role, known in names.LENGTHS.items():
        choose(role, called(free(lengths), known))
    choose("arrived", _arrivals(free(moments), roles))
    for role in ("started", "ended"):
        choose(role, called(free(moments), names.MOMENTS[role]))
    for moment, length in (("started", "wait"), ("ended", "service")):
        if moment in roles and length in roles:
            unused = moment if length in hints.columns else length
            del roles[unused]
    choose("worker", [column for column in called(free(texts), names.TEXTS["worker"]) if not is_yes_or_no(column)])
    for role in ("outcome", "class", "task"):
        choose(role, called(free(texts), names.TEXTS[role]))
    return roles


def called(columns: Sequence[Column], known: Sequence[str]) -> list[Column]:
    """The columns with any of these names, the surest first."""
    found = [column for column in columns if names.gist(column.name) in known]
    return sorted(found, key=lambda column: known.index(names.gist(column.name)))


def is_yes_or_no(column: Column) -> bool:
    """Some databases write -1 for yes, and some for no, so it says neither."""
    values = (value for value in column.values if not is_missing(value))
    return all(meaning(value) in ("yes", "no") and spelling(value) != "-1" for value in values)


def not_found(table: Table, role: str, otherwise: str = "") -> InputError:
    remedy = f"Name it with {option(role)}{otherwise}. {inventory(table)}"
    cause = f"No column was found that says {ROLES[role]}."
    return InputError(Problem(cause, remedy, table.file, table.header_line, path=("work_columns", role)))


def _given(table: Table, role: str, name: str) -> Column | None:
    try:
        return table.find(name) if name.casefold() == NO_COLUMN else table.column(name)
    except InputError as error:
        raise InputError(replace(error.problems[0], path=("work_columns", role))) from None


def _arrivals(moments: list[Column], roles: Roles) -> list[Column]:
    found = called(moments, names.MOMENTS["arrived"])
    if called(moments, names.REPORT_BEGUN):
        found = called(moments, names.EXAM_DONE) + found
    if not found and (roles.keys() & {"started", "wait"} or called(moments, names.SURE_START)):
        found = called(moments, (*names.PLAIN_START, *names.ANY_MOMENT))[:1]
    return found
