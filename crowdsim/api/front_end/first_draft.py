"""`draft_from_answers`: a first scenario from a few plain answers."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from crowdsim.api.front_end.draft import Draft
from crowdsim.errors import BadValue, InputError, Problem
from crowdsim.scenario.text.writing import inline
from crowdsim.scenario.values import fields
from crowdsim.scenario.values.units import DAY, HOUR, WEEKDAYS, format_clock, format_duration

_LONGEST_SHIFT = 12 * HOUR
_DEAD_OF_NIGHT, _AFTERNOON = 3 * HOUR, 14 * HOUR
_KINDS: dict[str, Any] = {
    "tasks_a_day": fields.PositiveAmount,
    "days": fields.Days,
    "opens": fields.Clock,
    "closes": fields.Clock,
    "service": fields.PositiveDuration,
    "posts": fields.PositiveCount,
    "pay": fields.Amount,
    "share": fields.InnerShare,
    "within": fields.PositiveDuration,
}
_CAVEAT = (
    "Work is taken to arrive evenly through the opening hours, with nobody absent, on a break or on other duties. "
    "Put in your busy hours and lost time, and then delete this caveat."
)
_TEXT = """\
# Made from a few answers. Times need a unit (45s, 10min, 2h, 3d). Shares may be written 0.3 or 30%.
name: {name}
domain: {domain}
caveats: [{caveat}]
duration: 5w
warmup: 1w               # the first week fills the queue, and is not measured

tasks:
  arrivals:
    per_day: {per_day}   # the average over all seven days
{pattern}

predictors:
  staff:
    service: {{exponential: {service}}}   # assumed: times vary as much as they usually do in a queue
    shifts:
{shifts}
    cost: {{per_hour: {pay}}}

targets:
  on_time: {{share: {share}, within: {within}}}
"""


def draft_from_answers(
    *,
    name: str,
    tasks_a_day: str | float,
    service: str,
    posts: str | int,
    share: str | float,
    within: str,
    days: str = "daily",
    opens: str = "00:00",
    closes: str = "24:00",
    pay: str | float = 0,
    domain: str = "crowd",
) -> Draft:
    """Draft a service in which each task needs one person once, and `posts` people are on in all opening hours.

    `tasks_a_day` counts open days only. Each answer is read as in a file, and a problem's `path` is its argument.
    """
    typed = {"tasks_a_day": tasks_a_day, "days": days, "opens": opens, "closes": closes, "service": service}
    given = _read(typed | {"posts": posts, "pay": pay or 0, "share": share, "within": within})
    open_days, start = sorted(set(given["days"])), given["opens"] % DAY
    length = (given["closes"] - start) % DAY or DAY
    shifts = _shifts(start, length, open_days, given["posts"])
    text = _TEXT.format(
        name=inline(name.strip() or "My service"),
        domain=inline(domain),
        caveat=inline(_CAVEAT),
        per_day=f"{given['tasks_a_day'] * len(open_days) / 7:.6g}",
        pattern=_pattern(_open_hours(start, length, open_days)),
        service=format_duration(given["service"]),
        shifts="\n".join(f"      {own}: {inline(keys)}" for own, keys in shifts.items()),
        pay=inline(given["pay"]),
        share=f"{100 * given['share']:.10g}%",
        within=format_duration(given["within"]),
    )
    return Draft(text, Path("scenario.yaml"))


def _read(typed: dict[str, Any]) -> dict[str, Any]:
    given, problems = {}, []
    for key, value in typed.items():
        read: Callable[[Any], Any] = TypeAdapter(_KINDS[key]).validate_python
        try:
            if not str(value).strip():
                problems.append(Problem("This is needed.", "A rough figure will do.", key=key))
            else:
                given[key] = read(value)
        except ValidationError as error:
            fault = error.errors()[0].get("ctx", {}).get("error")
            fault = fault if isinstance(fault, BadValue) else BadValue("This cannot be read.", "Check it.")
            problems.append(Problem(fault.cause, fault.remedy, key=key))
    if problems:
        raise InputError(*problems)
    return given


def _open_hours(start: int, length: int, days: list[int]) -> list[list[float]]:
    """Give the share of each hour of the week that is open."""
    minutes = [0] * 168
    for day in days:
        for moment in range(day * DAY + start, day * DAY + start + length, 60):
            minutes[moment // HOUR % 168] += 1
    return [[round(count / 60, 4) for count in minutes[24 * day : 24 * day + 24]] for day in range(7)]


def _pattern(week: list[list[float]]) -> str:
    """Write the week as one day and its weekdays if that says the same, since those are easier to change."""
    open_days = [day for day in week if any(day)]
    if any(day != open_days[0] for day in open_days):
        days = (f"      - {inline(day)}" for day in week)
        return "\n".join(["    by_week:   # how busy each hour is, from Monday 00:00", *days])
    return (
        f"    by_hour: {inline(open_days[0])}   # how busy each hour is, from midnight\n"
        f"    by_day: {inline([int(any(day)) for day in week])}   # from Monday"
    )


def _shift_names(edges: list[int]) -> list[str]:
    """Name the shifts between these times after their hours of the day."""
    starts = [begin % DAY for begin in edges[:-1]]
    names = {begin % DAY: "night" for begin, end in pairwise(edges) if (_DEAD_OF_NIGHT - begin) % DAY < end - begin}
    by_day = sorted(set(starts) - set(names))
    if len(by_day) == 2:
        names |= dict(zip(by_day, ("early", "late"), strict=True))
    return [names.get(start, "day" if start < _AFTERNOON else "late") for start in starts]


def _shifts(start: int, length: int, days: list[int], posts: int) -> dict[str, dict[str, Any]]:
    """Cut long opening hours into equal shifts."""
    count = 1 if length <= _LONGEST_SHIFT else 3 if length == DAY else 2
    edges = [start + length * part // count // 60 * 60 for part in range(count + 1)]
    return {
        name: {"start": format_clock(begin % DAY), "end": format_clock(end % DAY), "staff": posts}
        | ({"days": [WEEKDAYS[(day + begin // DAY) % 7] for day in days]} if len(days) < 7 else {})
        for name, begin, end in zip(_shift_names(edges), edges, edges[1:], strict=False)
    }
