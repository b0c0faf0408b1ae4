"""What rota.xlsx holds: a summary, the posts by shift and day, the rosters, and the results by hour."""

from collections.abc import Iterator

from crowdsim.analysis.measuring.pay_rates import mean_rate
from crowdsim.report.common.answer import Answer
from crowdsim.report.common.names import SHORT_DAYS, measure_name
from crowdsim.report.common.rosters import parts, words
from crowdsim.report.common.wording import capital
from crowdsim.report.workbook.writing import Cell, Row, Sheet, workbook_bytes
from crowdsim.scenario.model import Scenario, Team
from crowdsim.scenario.values.units import DAY, HOUR, WEEK
from crowdsim.studies.findings.by_hour import Week
from crowdsim.studies.rostering.study import Rosters

_WHOLE, _TENTHS, _MONEY, _SHARE, _CLOCK = "#,##0", "#,##0.0", "#,##0", "0.0%", "hh:mm"
_ON_HOURS = (
    "The results by hour are simulated means, for the tasks that arrive in each hour. One hour of one weekday has few "
    "tasks, so its share on time is less sure than a target's, which pools days."
)
_ON_LEAVERS = " The hours of work leave out the tasks that give up waiting, so the real need is higher."


def rota_workbook(answer: Answer, rosters: Rosters, week: Week | None) -> bytes:
    """A batch has no week, and so no results by hour."""
    sheets = [_summary(answer, rosters, week), _posts(rosters.scenario)]
    if rosters.found:
        sheets.append(_lines(rosters))
    if week:
        sheets.append(_by_hour(rosters.scenario, week))
    return workbook_bytes(sheets)


def _summary(answer: Answer, rosters: Rosters, week: Week | None) -> Sheet:
    rows: list[Row] = [[Cell(answer.headline, is_bold=True)]]
    rows += [[sentence] for sentence in (*answer.caveats, *answer.sentences)]
    rows += [[what, "all posts", figure] for what, figure in _rota_figures(rosters.scenario)]
    for name in rosters.found:
        rows += [[what, name, figure] for what, figure in _roster_figures(rosters, name)]
        rows.append([f"{words.how_to_read(rosters.found[name])} {words.rules_kept(rosters, name)}"])
    if week:
        rows.append([_ON_HOURS + (_ON_LEAVERS if rosters.scenario.has_patience else "")])
    return Sheet("Summary", [rosters.scenario.name, "Of", "Figure"], rows)


def _rota_figures(scenario: Scenario) -> Iterator[tuple[str, Cell]]:
    weekly = [_team_figures(team)[-2:] for team in _teams_with_posts(scenario) if not scenario.is_batch]
    hours, pay = (sum(own[place] for own in weekly) for place in (0, 1))
    if hours:
        yield "Rostered hours a week", Cell(hours, _TENTHS)
    if pay:
        yield _in_money("Rostered pay a week", scenario), Cell(pay, _MONEY)


def _teams_with_posts(scenario: Scenario) -> list[Team]:
    return [team for team in scenario.teams if team.group.arrivals is None and team.headcount]


def _roster_figures(rosters: Rosters, name: str) -> Iterator[tuple[str, Cell]]:
    roster = rosters.found[name]
    paid_for = roster.establishment
    yield "People to employ", Cell(paid_for.head_count, _WHOLE, is_bold=True)
    yield "Lines of the roster", Cell(len(roster.lines), _WHOLE)
    yield "Contracted hours a week", Cell(paid_for.contracted_hours, _TENTHS)
    yield "Rostered hours a week", Cell(paid_for.rostered_hours, _TENTHS)
    yield "Hours of leave a week", Cell(paid_for.leave_hours, _TENTHS)
    yield "Unused hours a week", Cell(paid_for.unused_hours, _TENTHS)
    if paid_for.payroll:
        yield _in_money("Payroll a year", rosters.scenario), Cell(paid_for.payroll, _MONEY, is_bold=True)


def _in_money(heading: str, scenario: Scenario) -> str:
    return f"{heading} ({scenario.currency})" if scenario.currency else heading


def _posts(scenario: Scenario) -> Sheet:
    """A shift stands on the day on which it starts."""
    teams = _teams_with_posts(scenario)
    is_paid = any(team.per_hour for team in teams)
    head = ["Group", "Shift", "Start", "End", *SHORT_DAYS, "Hours a week"]
    head += [_in_money("Rostered pay a week", scenario)] if is_paid else []
    formats = [_WHOLE] * 7 + [_TENTHS] + [_MONEY] * is_paid
    figures = [_team_figures(team)[: len(formats)] for team in teams]
    rows: list[Row] = [
        [*_team_heading(team), *map(Cell, own, formats)] for team, own in zip(teams, figures, strict=True)
    ]
    if len(teams) > 1:
        totals = [Cell(sum(own[place] for own in figures), style, is_bold=True) for place, style in enumerate(formats)]
        rows.append([Cell("In all", is_bold=True), None, None, None, *totals])
    return Sheet("Posts", head, rows)


def _team_heading(team: Team) -> Row:
    if team.shift is None:
        return [team.group_name, "always present", None, None]
    times = (Cell(time % DAY / DAY, _CLOCK) for time in (team.shift.start, team.shift.end))
    return [team.group_name, team.shift_name, *times]


def _team_figures(team: Team) -> list[float]:
    """The posts on each day, their hours a week, and the pay for those."""
    hours = team.headcount * (team.shift.hours_a_week if team.shift else WEEK / HOUR)
    days = team.shift.days if team.shift else range(7)
    return [*(team.headcount * (day in days) for day in range(7)), hours, hours * mean_rate(team)]


def _lines(rosters: Rosters) -> Sheet:
    rows: list[Row] = []
    for name, roster in rosters.found.items():
        keys = parts.shift_keys(roster)
        for place, (line, hours) in enumerate(zip(roster.lines, roster.pattern.hours_by_line, strict=True), 1):
            days = (Cell(keys[duty].name, fill=keys[duty].colour) if duty else None for duty in line)
            rows.append([name, place, *days, Cell(hours, _TENTHS)])
    return Sheet("Roster", ["Group", "Line", *SHORT_DAYS, "Hours"], rows)


def _by_hour(scenario: Scenario, week: Week) -> Sheet:
    nouns = scenario.nouns
    columns = {capital(nouns.tasks): (week.tasks, _TENTHS)}
    columns |= {measure_name(measure, nouns): (shares, _SHARE) for measure, shares in week.on_time.items()}
    columns |= {
        "Hours of work that they bring": (week.work, _TENTHS),
        "People present": (week.present, _TENTHS),
        "Share of them busy": (week.utilisation, _SHARE),
        f"{capital(nouns.tasks)} still open": (week.backlog, _TENTHS),
    }
    rows: list[Row] = [
        [
            SHORT_DAYS[hour // 24],
            Cell(hour % 24 / 24, _CLOCK),
            *(Cell(round(float(values[hour]), 4), style) for values, style in columns.values()),
        ]
        for hour in range(len(week.tasks))
    ]
    return Sheet("By hour", ["Day", "From", *columns], rows)
