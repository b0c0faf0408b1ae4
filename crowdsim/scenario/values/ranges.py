"""The values that `--vary` gives a key: lists such as `a,b` and ranges such as `2..8`, as people type them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from crowdsim.errors import BadValue, InputError, Problem, shown
from crowdsim.scenario.keys.places import parse_speed
from crowdsim.scenario.text.syntax import parse_setting
from crowdsim.scenario.values.units import (
    POINTED_THOUSANDS,
    format_duration,
    parse_duration,
    parse_number,
    parse_share,
    typed,
)

_FORMS = "Write a range such as 2..8, 90%..99% or 5min..20min:5min (in steps of 5min), or a list such as 2,4,8."
_RANGE = re.compile(r"(.+?) ?\.\. ?(.+?)(?: ?: ?(.+)| (?:by|step) (.+))?")
_QUANTITY = re.compile(r"(\d{1,15}(?:[.,]\d{1,15})?) ?(%|[a-z/]*)", re.ASCII)
_DASHED = re.compile(r"\d[\d.]*%? ?(-|–|to) ?\d[\d.]*%?", re.ASCII)


def split_variations(texts: Iterable[str] | None) -> dict[str, str]:
    """Each `KEY=VALUES`, as `--vary` takes it."""
    found: dict[str, str] = {}
    for text in texts or ():
        key, equals, values = (part.strip() for part in text.partition("="))
        if not equals or not key:
            remedy = "Write KEY=VALUES, such as dispatch.labels_per_task=2..5."
            raise InputError(Problem(f"{shown(text)} is not a key and its values.", remedy, key="--vary"))
        if key in found:
            raise InputError(
                Problem("It is varied twice.", "List all its values at once: 2..4,8.", key=f"--vary {key}")
            )
        found[key] = values
    return found


def parse_values(text: str, key: str) -> Iterator[Any]:
    """Each as a scenario file would hold it. They are made one by one, so that a vast range can be refused unmade."""
    try:
        for entry in _entries(text):
            if entry[0] not in "\"'[{" and (".." in entry or "…" in entry):
                yield from _range(entry)
            elif _DASHED.fullmatch(typed(entry)):
                raise BadValue(f"{shown(entry)} is not a value or a range.", _FORMS)
            elif re.fullmatch(r"0\d+%?", entry):
                raise BadValue(f"A comma seems to cut a number before {entry}.", "Write 1000 for 1,000, and 1.05.")
            else:
                yield parse_setting(f"{key}={entry}")[1]
    except BadValue as error:
        raise InputError(Problem(error.cause, error.remedy, key=f"--vary {key}")) from None
    except InputError as error:
        raise InputError(*(replace(problem, key=f"--vary {key}") for problem in error.problems)) from None


def magnitude(value: object) -> float | None:
    """A number, a share, a duration in seconds or a speed, by which values are put in order. None for anything else."""
    if isinstance(value, str) and not re.match(r"\s*[\d.]", value):
        return None
    for parse in (parse_number, parse_share, parse_duration, parse_speed):
        try:
            return parse(value)
        except BadValue:
            continue
    return None


def as_number(value: Any) -> Any:
    """`97%` as 0.97 and `2,5` as 2.5, for scripts and spreadsheets. A duration keeps its unit."""
    size = magnitude(value) if isinstance(value, str) and not typed(value)[-1:].isalpha() else None
    return value if size is None else size


def _entries(text: str) -> list[str]:
    """Split outside brackets and quotes: at semicolons if there are any, which frees the comma for decimals."""
    marks: dict[str, list[int]] = {",": [], ";": []}
    depth = 0
    for token in re.finditer(r""""[^"]*"|'[^']*'|[\[\]{},;]""", text):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] in marks and depth == 0:
            marks[token[0]].append(token.start())
    cuts = marks[";"] or marks[","]
    entries = [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]
    return [entry for entry in entries if entry]


def _range(entry: str) -> Iterator[Any]:
    match = _RANGE.fullmatch(typed(entry))
    texts = [part for part in match.groups() if part] if match else []
    parts = [found for text in texts if (found := _QUANTITY.fullmatch(text))]
    if not texts or len(parts) < len(texts):
        raise BadValue(f"{shown(entry)} is not a range.", _FORMS)
    for part in parts:
        parse_number(part[1])  # refuses 1,000
        if POINTED_THOUSANDS.fullmatch(part[1]):
            raise BadValue(f"The point in {part[1]} could mark thousands or decimals.", "Write digits alone.")
    numbers = [Decimal(part[1].replace(",", ".")) for part in parts]
    units = {part[2] for part, number in zip(parts, numbers, strict=True) if number or part[2]}  # 0 needs none
    if len(units) > 1:
        if units & {"", "%"}:
            raise BadValue(f"The parts of {shown(entry)} differ in their units.", "Give each its unit. " + _FORMS)
        if len(parts) == 2:
            raise BadValue(f"{shown(entry)} has two units and no step.", f"Add one, as in {entry}:{texts[0]}.")
        seconds = [Decimal(repr(parse_duration(text))) for text in texts]
        return (format_duration(float(value)) for value in _steps(entry, seconds))
    unit = units.pop() if units else ""
    if unit:
        return (f"{value.normalize():f}{unit}" for value in _steps(entry, numbers))
    return (int(value) if value == int(value) else float(value) for value in _steps(entry, numbers))


def _steps(entry: str, numbers: list[Decimal]) -> Iterator[Decimal]:
    """With no step given, the last decimal place that was typed: 1 in 2..8, and 0.01 in 0.9..0.99."""
    first, last, *given = numbers
    step = given[0] if given else Decimal(1).scaleb(min(int(end.as_tuple().exponent) for end in (first, last)))
    if first > last:
        raise BadValue(f"The range {shown(entry)} is empty.", "Put the smaller value first.")
    if not step:
        raise BadValue(f"The range {shown(entry)} has a step of 0.", "Write a step above 0.")
    return (first + step * count for count in range(int((last - first) / step) + 1))
