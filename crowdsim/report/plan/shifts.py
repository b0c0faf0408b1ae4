"""The shifts that a plan chose, and Erlang C's beside them."""

from collections.abc import Iterator

from crowdsim.report.common.advice.outcomes import figure
from crowdsim.report.common.description import target_name
from crowdsim.report.common.grid import Cell, Grid
from crowdsim.report.common.names import SHORT_DAYS
from crowdsim.report.common.wording import counted, listed, mean, quoted, share, stated
from crowdsim.report.plan.tables import main_sums
from crowdsim.scenario.model import Group
from crowdsim.scenario.values.units import DAY, HOUR, format_clock
from crowdsim.studies.planning.rota import FULL_TIME
from crowdsim.studies.planning.study import PlanStudy
from crowdsim.studies.shift_design.comparison import Side

_ERLANG_VERDICTS = {"met": "it meets the targets too", "unclear": "it is too close to call", "missed": "it falls short"}


def posts_by_times(group: Group) -> dict[tuple[int, int], list[int]]:
    """For each start and length that has posts, those on each weekday."""
    found: dict[tuple[int, int], list[int]] = {}
    for shift in (group.shifts or {}).values():
        for day in shift.days if shift.staff else ():
            found.setdefault((shift.start, shift.length), [0] * 7)[day] += shift.staff
    return dict(sorted(found.items()))


def weekly_hours(group: Group) -> float:
    return sum(shift.staff * shift.hours_a_week for shift in (group.shifts or {}).values())


def chosen_shifts(study: PlanStudy) -> list[Grid]:
    """A table for each group that got new shifts."""
    assert study.best
    planned, today = study.best.tested.scenario.predictors, study.scenario.predictors
    return [
        _shifts_grid(f"The shifts of {name}", planned[name], " ".join(_notes(planned[name], today[name])))
        for name in study.ranges.design.groups
    ]


def _shifts_grid(caption: str, group: Group, note: str) -> Grid:
    """Days in a row that have the same posts share a column."""
    posts = posts_by_times(group)
    on = [[own[day] for own in posts.values()] for day in range(7)]
    firsts = [day for day in range(7) if day == 0 or on[day] != on[day - 1]]
    spans = zip(firsts, [*firsts[1:], 7], strict=True)
    names = [" to ".join(dict.fromkeys((SHORT_DAYS[first], SHORT_DAYS[end - 1]))) for first, end in spans]
    head = ["Shift", *(["Posts every day"] if len(firsts) == 1 else names), "Hours a week"]
    rows = [
        [f"{format_clock(start)} to {format_clock((start + length) % DAY or DAY)}"]
        + [stated(own[day]) if own[day] else "–" for day in firsts]
        + [stated(sum(own) * length / HOUR)]
        for (start, length), own in posts.items()
    ]
    rows.append(["In all", *(stated(sum(on[day])) for day in firsts), stated(weekly_hours(group))])
    return Grid(caption, list(map(Cell, head)), [list(map(Cell, row)) for row in rows], note)


def _notes(planned: Group, today: Group) -> Iterator[str]:
    yield "A post is one person on duty, and a shift stands on the day on which it starts."
    if not planned.contract:
        yield (
            f"The hours are those of {weekly_hours(planned) / FULL_TIME:,.1f} people at {FULL_TIME} a week, without "
            "leave or rules on rest: for a head count, give the group a contract."
        )
    if today.shifts:
        yield f"These replace {listed(today.shifts)}, which have {counted(weekly_hours(today), 'hour')} a week."
        if any(shift.breaks for shift in today.shifts.values()):
            yield "Each has one break, halfway through, for the same share of its time as today's have."
        if any(shift.per_hour is not None for shift in today.shifts.values()):
            yield "Each is paid what today's shifts pay for the same hours."


def on_erlang(study: PlanStudy) -> Iterator[str]:
    """Say in a sentence how the usual method's rota compares."""
    if study.erlang is None:
        return
    ours, theirs = study.erlang.plan, study.erlang.erlang
    if ours.hours == theirs.hours:
        size = "has as many hours"
    else:
        gap = f"{share(abs(theirs.hours / ours.hours - 1))} {'more' if theirs.hours > ours.hours else 'fewer'}"
        size = f"has {counted(theirs.hours, 'hour')} a week, {gap} than the plan's {stated(ours.hours)}"
    result = _ERLANG_VERDICTS[theirs.tested.assessment.verdict]
    if (measure := study.criteria.minimise) != "cost":
        shown = figure(study.scenario, measure)
        result += f", and {quoted(shown.name)} is {mean(theirs.tested.outcome.figures[measure], shown.unit)}"
    yield f"Sizing each hour by Erlang C, as workforce tools do, gives a rota that {size}; simulated alike, {result}."


def erlang_grids(study: PlanStudy) -> list[Grid]:
    if study.erlang is None:
        return []
    scenario, sides = study.scenario, (study.erlang.plan, study.erlang.erlang)
    rows = [[Cell("Rostered hours a week"), *(Cell(stated(side.hours)) for side in sides)]]
    for shown in (figure(scenario, measure) for measure in main_sums(study)):
        rows.append([Cell(shown.name), *(shown.cell(side.tested.outcome) for side in sides)])
    for place, worst in enumerate(study.erlang.plan.worst_hours):
        heading = Cell(f"{target_name(scenario, worst.target)}, in the worst hour")
        rows.append([heading, *(_worst_hour(side, place) for side in sides)])
    rows.append([Cell("Targets and guards"), *(Cell("", verdict=side.tested.assessment.verdict) for side in sides)])
    runs = counted(study.erlang.plan.tested.assessment.replications, "run")
    ((name, group),) = study.erlang.erlang.tested.scenario.predictors.items()
    method = (
        "Erlang C takes each hour for a queue of its own, with exponential times and no work carried over. "
        "Its need is covered at least cost from the same choices, with the same rule."
    )
    return [
        Grid("", [Cell(""), Cell("The plan"), Cell("Erlang C")], rows, f"Both had the same {runs}."),
        _shifts_grid(f"Erlang C's shifts for {name}", group, method),
    ]


def _worst_hour(side: Side, place: int) -> Cell:
    worst = side.worst_hours[place]
    return Cell(mean(worst.estimate, share), worst.part.name if worst.part else "")
