"""The rosters of a scenario, as the values that the terminal, the pages and the workbook show."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from crowdsim.report.common.answer import KeyFigure
from crowdsim.report.common.colours import series_colours
from crowdsim.report.common.names import SHORT_DAYS
from crowdsim.report.common.rosters import words
from crowdsim.report.common.table import Table
from crowdsim.report.common.wording import counted, listed, money_in, number, stated
from crowdsim.scenario.values.units import DAY, format_clock
from crowdsim.studies.rostering.duties import Duty
from crowdsim.studies.rostering.study import Roster, Rosters
from crowdsim.week import WEEKDAYS

_MOST_PRINTED = 40  # lines, in the terminal
_TINT = 0.25  # of a shift's colour on white, light enough to read black text on


class ShiftKey(NamedTuple):
    """A shift in a roster's legend."""

    name: str
    times: str
    colour: str


class Line(NamedTuple):
    shifts: list[ShiftKey | None]
    hours: str


@dataclass(frozen=True)
class Drawing:
    """One group's section of a page."""

    group: str
    how_to_read: str
    lines: list[Line]
    legend: list[ShiftKey]
    sentences: list[str]
    ledger: Table


def sentences(rosters: Rosters) -> list[str]:
    """What must be read beside the head count."""
    by_group = ([words.on_head_count(rosters, name), *words.on_cover(rosters, name)] for name in rosters.found)
    found = [sentence for own in by_group for sentence in own]
    return [*found, " ".join([*words.on_left_out(rosters), words.NOT_THE_LAW])] if found else []


def key_figures(rosters: Rosters, today: Rosters | None = None) -> list[KeyFigure]:
    """For all rostered groups together. There are none if a group has no roster, as the sums would be too low."""
    if rosters.impossible or not rosters.found:
        return []
    head_count, lines = words.head_count(rosters), sum(len(one.lines) for one in rosters.found.values())
    cover = f", and {head_count - lines:,} for leave" if head_count > lines else ", with no cover for leave"
    whose = f"only {listed(rosters.found)}\n" if words.left_out(rosters) else ""
    note = whose + counted(lines, "line") + cover + (f"\ntoday: {words.head_count(today):,}" if today else "")
    figures = [KeyFigure("People to employ", number(head_count), note)]
    if words.payroll(rosters):
        money = money_in(rosters.scenario.currency)
        are_all_paid = all(roster.establishment.payroll for roster in rosters.found.values())
        note = "every contracted hour, leave included" if are_all_paid else "without those who have no hourly rate"
        note += f"\ntoday: {money(words.payroll(today))}" if today else ""
        figures.append(KeyFigure("Payroll a year", money(words.payroll(rosters)), whose + note))
    return figures


def shift_keys(roster: Roster) -> dict[Duty, ShiftKey]:
    """In the order of the day. Shifts with the same times have the same colour."""
    duties = sorted({duty for line in roster.lines for duty in line if duty}, key=lambda one: (one.start, one.end, one))
    times = {duty: f"{format_clock(duty.start)} to {format_clock(duty.end % DAY or DAY)}" for duty in duties}
    colours = series_colours(times.values())
    return {duty: ShiftKey(_label(duty.name, own), own, _tint(colours[own])) for duty, own in times.items()}


def _label(name: str, times: str) -> str:
    """A shift that a plan named after its times and days needs no days in a column that is headed by one."""
    short = times.replace(" to ", "-")
    return short if re.fullmatch(rf"{short}([ -]({'|'.join(WEEKDAYS)}))*", name) else name


def _tint(colour: str) -> str:
    channels = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(255 - (255 - channel) * _TINT):02x}" for channel in channels)


def drawings(rosters: Rosters) -> list[Drawing]:
    return [_drawing(rosters, name) for name in rosters.found]


def _drawing(rosters: Rosters, name: str) -> Drawing:
    roster = rosters.found[name]
    keys = shift_keys(roster)
    lines = [
        Line([keys[duty] if duty else None for duty in line], stated(round(hours, 2)))
        for line, hours in zip(roster.lines, roster.pattern.hours_by_line, strict=True)
    ]
    about = [words.rules_kept(rosters, name), words.to_work(roster)]
    legend = [key for key in dict.fromkeys(keys.values()) if key.name != key.times.replace(" to ", "-")]
    return Drawing(name, words.how_to_read(roster), lines, legend, about, _ledger(rosters, name))


def line_tables(rosters: Rosters) -> list[Table]:
    """Each roster as plain text."""
    tables = []
    for drawing in drawings(rosters):
        rows = [
            [str(place), *(shift.name if shift else "-" for shift in line.shifts)]
            for place, line in enumerate(drawing.lines[:_MOST_PRINTED], 1)
        ]
        note = "The report and rota.xlsx have the other lines." if len(drawing.lines) > len(rows) else ""
        tables.append(Table(f"The roster of {drawing.group}", ["Line", *SHORT_DAYS], rows, note, words=8))
    return tables


def _ledger(rosters: Rosters, name: str) -> Table:
    roster = rosters.found[name]
    paid_for = roster.establishment
    contracts = f"{paid_for.head_count:,} × {stated(roster.contract.hours)}"
    hours = {
        "Rostered hours a week": paid_for.rostered_hours,
        "Hours of leave a week": paid_for.leave_hours,
        "Unused hours a week": paid_for.unused_hours,
        f"Contracted hours a week ({contracts})": paid_for.contracted_hours,
    }
    rows = [[what, stated(round(value, 1))] for what, value in hours.items()]
    caption = f"Where the contracted hours of {name} go"
    if not paid_for.payroll:
        return Table(caption, ["Item", "Amount"], rows, "No hourly pay is set.")
    money, rate = money_in(rosters.scenario.currency), money_in(rosters.scenario.currency, stated)
    if paid_for.extra_pay:
        rows.append([f"Basic pay a year, at {rate(paid_for.rate)} an hour", money(paid_for.basic_pay)])
        rows.append(["Other rates for some of the rostered hours, a year", money(paid_for.extra_pay)])
    rows.append(["Payroll a year", money(paid_for.payroll)])
    left_out = (
        "Overtime and pay for each label are" if rosters.scenario.predictors[name].cost.per_label else "Overtime is"
    )
    note = f"The payroll pays every contracted hour, worked or not, for 365¼ days. {left_out} not in it."
    return Table(f"{caption}, and what they cost", ["Item", "Amount"], rows, note)
