"""Distributions and shifts as lines of a scenario."""

from collections import Counter
from collections.abc import Iterator

from crowdsim.fitting.drafting.lines import Line, figure
from crowdsim.fitting.work.measuring.rota import Shift
from crowdsim.fitting.work.measuring.service import Group
from crowdsim.scenario.text.writing import inline
from crowdsim.scenario.values.distributions import (
    Distribution,
    Empirical,
    Exponential,
    Gamma,
    Lognormal,
    Mixture,
    Uniform,
)
from crowdsim.scenario.values.units import format_clock
from crowdsim.week import DAY, HOUR, MINUTE, WEEKDAYS


def law_lines(key: str, law: Distribution, note: str) -> Iterator[Line]:
    match law:
        case Mixture(weights, parts):
            yield f"{key}:", note
            yield "  mixture:", ""
            for weight, part in zip(weights, parts, strict=True):
                yield f"    - [{figure(100 * weight, 4)}%, {_law(part)}]", ""
        case Empirical():
            yield f"{key}:", f"{note}; the mean is {_time(law.mean)}"
            yield f"  {_law(law)[1:-1]}", ""
        case _:
            yield f"{key}: {_law(law)}", note


def _law(law: Distribution) -> str:
    match law:
        case Exponential(mean):
            return f"{{exponential: {_time(mean)}}}"
        case Lognormal(mean, sd) | Gamma(mean, sd):
            return f"{{{type(law).__name__.lower()}: {{mean: {_time(mean)}, sd: {_time(sd)}}}}}"
        case Uniform(low, high):
            return f"{{uniform: [{_time(low)}, {_time(high)}]}}"
        case Empirical(values):
            return f"{{empirical: [{', '.join(map(_time, values))}]}}"
    return _time(law.mean)


def _time(seconds: float) -> str:
    unit, size = ("h", HOUR) if seconds >= 10 * HOUR else ("min", MINUTE) if seconds >= 10 * MINUTE else ("s", 1)
    return f"{figure(round(seconds / size, 3), 3)}{unit}"


def shift_lines(group: Group, note: str) -> Iterator[Line]:
    if group.never_leaves or not group.shifts:
        yield f"staff: {group.posts.max():.0f}", note
        return
    yield "shifts:", note
    for name, shift in named_shifts(group.shifts).items():
        hours = {"start": format_clock(shift.start), "end": format_clock(end_of(shift))}
        days = {} if len(shift.days) == 7 else {"days": [WEEKDAYS[day] for day in shift.days]}
        yield f"  {name}: {inline({**hours, 'staff': shift.staff, **days})}", ""


def end_of(shift: Shift) -> int:
    """The clock time, with 24:00 for midnight."""
    return (shift.start + shift.length) % DAY or DAY


def named_shifts(shifts: list[Shift]) -> dict[str, Shift]:
    """Name each by the part of the day that its middle lies in, and number those that share one."""
    ordered = sorted(shifts, key=lambda shift: (-len(shift.days), shift))
    parts = [_part_of_day((shift.start + shift.length / 2) % DAY / HOUR) for shift in ordered]
    names = [
        part if Counter(parts)[part] == 1 else f"{part}_{parts[: place + 1].count(part)}"
        for place, part in enumerate(parts)
    ]
    return dict(zip(names, ordered, strict=True))


def _part_of_day(hour: float) -> str:
    return next(
        name
        for until, name in ((5, "night"), (11.5, "early"), (16, "day"), (22, "late"), (24, "night"))
        if hour < until
    )
