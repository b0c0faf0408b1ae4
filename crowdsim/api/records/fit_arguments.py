"""Checking the arguments of `fit` that say which files it has, and how to read a work log."""

from collections.abc import Mapping, Sequence

from crowdsim.api.records.label_files import Answers, as_texts
from crowdsim.errors import BadValue, InputError, Problem, shown
from crowdsim.fitting.work.reading import LogHints
from crowdsim.scenario.values.units import parse_duration
from crowdsim.tables import DateOrder


def refuse_without_files(
    labels: object, work: object, arrivals: object, on_labels: Mapping[str, object], on_log: Mapping[str, object]
) -> None:
    """There must be a file, and no option may be about a file that was not given, since it would do nothing."""
    if not (labels or work or arrivals):
        remedy = "Give a label file, a work log with --work, or a file of demand with --arrivals."
        raise InputError(Problem("There is nothing to fit.", remedy))
    for file, options, kind, remedy in (
        (labels, on_labels, "label file", 'For a column of a work log, use --work-column "ROLE=NAME".'),
        (work, on_log, "work log", "Give the log with --work."),
    ):
        if not file and (name := next((name for name, value in options.items() if value), None)):
            raise InputError(Problem(f"This option is about a {kind}, and none was given.", remedy, key=name))


def log_hints(
    columns: Mapping[str, str] | Sequence[str] | None,
    abandoned: Answers | None,
    ignore: Answers | None,
    sheet: str | None,
    dates: DateOrder | None,
) -> LogHints:
    """`columns` maps roles to names, or lists them as "role=name"."""
    if not isinstance(columns, Mapping):
        columns = dict(map(_role_and_name, as_texts(columns)))
    named = {role: str(name) for role, name in columns.items() if name}
    return LogHints(named, as_texts(abandoned), as_texts(ignore), sheet, dates)


def time_allowed(within: str | None) -> float | None:
    """Read the time allowed for a start, in seconds."""
    if within is None:
        return None
    try:
        seconds = parse_duration(within)
    except BadValue as error:
        raise InputError(Problem(error.cause, error.remedy, key="within")) from None
    if seconds < 1:
        raise InputError(Problem("The time allowed is under a second.", "Give one such as 20s or 4h.", key="within"))
    return seconds


def _role_and_name(text: str) -> tuple[str, str]:
    role, _, name = text.partition("=")
    if not name.strip():
        cause = f"{shown(text)} does not give both a role and a column."
        raise InputError(Problem(cause, 'Write them as in "started=Answer time".', key="work_columns"))
    return role.strip().lower(), name.strip()
