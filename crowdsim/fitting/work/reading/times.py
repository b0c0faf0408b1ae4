"""When each row's task arrived, began and ended, whether the file gives moments or lengths of time."""

import re
from dataclasses import dataclass, replace

from crowdsim.fitting.work.log import Floats
from crowdsim.fitting.work.reading.columns import Roles, not_found
from crowdsim.fitting.work.reading.hints import option
from crowdsim.fitting.work.reading.lengths import seconds_in
from crowdsim.tables import Column, DateOrder, Table, Timestamps, timestamps
from crowdsim.tables.columns import first_value, with_date
from crowdsim.week import DAY

_NEVER_HAPPENED = re.compile(r"[0 :./T-]+|(?:1899|1900|1970|0001|9999)-\d\d-\d\d.*")
_IN_UTC = re.compile(r"(?i)(?:\dz|utc|[+]00:?00)$")


@dataclass(frozen=True)
class Times:
    """Seconds since 1970 for each row, by the clock of its arrival, and NaN where the file gives none."""

    arrived: Floats
    started: Floats
    ended: Floats


def read_times(table: Table, roles: Roles, dates: DateOrder | None, guesses: list[str]) -> Times:
    if "arrived" not in roles:
        raise not_found(table, "arrived")
    if not roles.keys() & {"started", "wait"}:
        raise not_found(table, "started", f", or a column of waits with {option('wait')}")
    if not roles.keys() & {"ended", "service"}:
        raise not_found(table, "ended", f", or a column of the time that it took with {option('service')}")
    arrived = moments(table, roles["arrived"], dates)
    note_if_utc(roles["arrived"], guesses)

    def since_arrival(column: Column) -> Floats:
        passed = moments(table, column, dates).instant - arrived.instant
        if with_date(table, column) is not column:  # it shares the row's date, and may have passed midnight
            passed[passed < -DAY / 2] += DAY
        return passed

    wait = since_arrival(roles["started"]) if "started" in roles else seconds_in(table, roles["wait"], guesses)
    if "ended" in roles:
        stay = since_arrival(roles["ended"])
    else:
        stay = wait + seconds_in(table, roles["service"], guesses)
    return Times(arrived.clock, arrived.clock + wait, arrived.clock + stay)


def moments(table: Table, column: Column, dates: DateOrder | None) -> Timestamps:
    """Read a column of moments. Databases write zeros, or a date such as 1900-01-01, for what never happened."""
    dated = with_date(table, column)
    dated = replace(dated, values=["" if _NEVER_HAPPENED.fullmatch(value) else value for value in dated.values])
    read = timestamps(table, dated, dates)
    if not read.has_time_of_day:
        cause = f'Column "{column.name}" has dates without times of day, so waits and shifts cannot be measured.'
        raise table.error(cause, "Export the times too, as in 2024-03-31 14:05:00.")
    return read


def note_if_utc(column: Column, guesses: list[str]) -> None:
    if _IN_UTC.search(first_value(column)) or "utc" in column.name.lower():
        guesses.append(
            f'The times in column "{column.name}" are in UTC, and so are the hours and shifts below. For a rota by '
            "your own clock, export local times."
        )
