"""The tables on a work log: its waits against their forecasts, and what was measured."""

from collections.abc import Mapping

from crowdsim.fitting.work.fit import FittedWork
from crowdsim.fitting.work.forecasting.checks import CLOSE_ENOUGH_IN_A_PART, FEWEST_IN_A_PART, Check, Part
from crowdsim.fitting.work.log import date_text
from crowdsim.fitting.work.measuring.service import Group
from crowdsim.fitting.work.writing import end_of, named_shifts
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.wording import capital, duration, listed, number, stated
from crowdsim.report.fit.work.figures import days_text, figure_name, unit_of
from crowdsim.scenario.values.units import format_clock

RIVALS = ("Erlang A", "The same as before")
_VERDICTS = {"met": "close", "unclear": "unclear", "missed": "off"}


def shown(fitted: FittedWork, part: Part) -> list[Check]:
    """Leave out abandonment where the log has none."""
    return [check for check in part.checks if check.measure != "abandoned" or fitted.draft.log.abandoned.any()]


def overall(fitted: FittedWork) -> Grid:
    """Set the real figures beside each forecast."""
    tested, checks = fitted.backtest, shown(fitted, fitted.comparison.overall)
    rows = [
        [Cell("Real"), *(Cell.of(check.real, unit_of(check.measure)) for check in checks)],
        [Cell("This scenario"), *map(_judged, checks)],
    ]
    if tested is None:
        return Grid("Waits on the days that were fitted", _head(fitted, ""), rows)
    others = [*zip(RIVALS, tested.rivals, strict=True), ("This scenario, with hindsight", tested.hindsight)]
    for name, figures in others:
        rows.append([Cell(name), *(Cell(unit_of(check.measure)(getattr(figures, check.measure))) for check in checks)])
    note = "With hindsight, the scenario is given the later days' real demand and shifts."
    return Grid(f"Waits from {date_text(tested.split)}", _head(fitted, ""), rows, note, marked=[1])


def by_class(fitted: FittedWork) -> Grid:
    """Set each class's forecast above its real figures."""
    return _parts(fitted, "Class", fitted.comparison.by_class)


def by_hour(fitted: FittedWork) -> Grid:
    """Do the same for each hour of arrival."""
    return _parts(fitted, "Hour", {f"{hour:02}:00": part for hour, part in fitted.comparison.by_hour.items()})


def _parts(fitted: FittedWork, what: str, parts: Mapping[str, Part]) -> Grid:
    def cell(check: Check) -> Cell:
        unit, verdict = unit_of(check.measure), "missed" if check.verdict == "missed" else None
        return Cell(unit(check.forecast), f"really {unit(check.real.mean)}", verdict, verdict_word=_VERDICTS["missed"])

    rows = [[Cell(name, f"{part.tasks:,} tasks"), *map(cell, shown(fitted, part))] for name, part in parts.items()]
    note = (
        f"A figure is marked if it is out by over {stated(CLOSE_ENOUGH_IN_A_PART)} times, and by more than chance. "
        f"Any {what.lower()} with under {FEWEST_IN_A_PART} tasks is left out."
    )
    return Grid(f"The scenario's waits by {what.lower()}", _head(fitted, what), rows, note)


def _head(fitted: FittedWork, corner: str) -> list[Cell]:
    names = [figure_name(check.measure, fitted.draft.within) for check in shown(fitted, fitted.comparison.overall)]
    return [Cell(corner), *(Cell(capital(name)) for name in names)]


def _judged(check: Check) -> Cell:
    return Cell(unit_of(check.measure)(check.forecast), verdict=check.verdict, verdict_word=_VERDICTS[check.verdict])


def classes(fitted: FittedWork) -> Grid:
    """List what was measured of each class."""
    log = fitted.draft.log
    rows = [
        [
            one.name,
            number(24 * one.demand.per_hour),
            duration(one.service.law.mean),
            duration(one.patience.law.mean) if one.patience else "never leaves",
            str(one.priority),
        ]
        for one in fitted.draft.service.classes
    ]
    head = ("Class", "Tasks a day", "Mean time of work", "Mean patience", "Priority")
    note = "Tasks a day are averaged over the whole week. Priority 1 goes first."
    if log.abandoned.any():
        note += " Few tasks wait as long as the mean patience, so it rests on how fast they left in the waits seen."
    return Grid("The tasks", list(map(Cell, head)), [list(map(Cell, row)) for row in rows], note)


def groups(fitted: FittedWork) -> Grid:
    """List who takes what, and their hours."""
    service = fitted.draft.service
    rows = [
        [
            group.name,
            number(len(group.people)) if group.people else "not named",
            "everything" if len(group.takes) == len(service.classes) else listed(group.takes),
            number(group.present.mean() * 168),
            number(group.posts.mean() * 168),
        ]
        for group in service.groups
    ]
    head = ("Group", "People", "Takes", "Hours a week at work", "Hours in its shifts")
    return Grid("The people", list(map(Cell, head)), [list(map(Cell, row)) for row in rows])


def shifts(fitted: FittedWork) -> Grid:
    """List the scenario's shifts."""
    everyone = fitted.draft.service.groups
    rows = [
        [Cell(f"{group.name}: {name}" if len(everyone) > 1 else name), *map(Cell, rest)]
        for group in everyone
        for name, *rest in _shift_rows(group)
    ]
    note = "A post is someone at work on these tasks. Long breaks, other duties, absence and leave come on top."
    return Grid(
        "Shifts that give the people who were present", list(map(Cell, ("Shift", "Days", "Hours", "Posts"))), rows, note
    )


def _shift_rows(group: Group) -> list[tuple[str, str, str, str]]:
    if group.never_leaves:
        return [("staff", days_text(range(7)), "all day", f"{group.posts.max():.0f}")]
    return [
        (name, days_text(shift.days), f"{format_clock(shift.start)} to {format_clock(end_of(shift))}", str(shift.staff))
        for name, shift in named_shifts(group.shifts).items()
    ]
