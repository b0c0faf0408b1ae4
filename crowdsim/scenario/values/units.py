"""Numbers, shares, durations, clock times and weekdays, as people type them. Times are held in seconds."""

import math
import re
from decimal import Decimal

from crowdsim.errors import BadValue, shown
from crowdsim.week import DAY, HOUR, MINUTE, WEEK, WEEKDAYS, parse_clock, parse_weekday, typed

YEAR = 365 * DAY
LONGEST = 100 * YEAR
LARGEST = 1e15

_UNITS = {
    name: Decimal(str(seconds))
    for names, seconds in (
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1),
        ("m min mins minute minutes", MINUTE),
        ("h hr hrs hour hours", HOUR),
        ("d day days", DAY),
        ("w wk wks week weeks", WEEK),
        ("y yr yrs year years", YEAR),
    )
    for name in names.split()
}
_NUMBER = re.compile(r"[+-]?(\d{1,30}[.,]?\d{0,30}|[.,]\d{1,30})(e[+-]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
# 2.000 and 1.200 are thousands in much of Europe, and nobody needs the last 0 in a decimal.
POINTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d\d0", re.ASCII)
_DURATION_PART = re.compile(r"\s*([\d.,]{1,40}(?:e[+-]?\d+)?)\s*([a-z]+)[\s,]*(?:and\b)?", re.ASCII)


def refuse_pointed_thousands(value: object) -> None:
    """For quantities that may well run into thousands, which shares and weights do not."""
    if isinstance(value, str) and POINTED_THOUSANDS.fullmatch(text := typed(value)):
        raise BadValue(
            f"The point in {text} could mark thousands or decimals.",
            f"Write {text.replace('.', '')} or {float(text):g}.",
        )


def parse_number(value: object) -> float:
    if isinstance(value, str):
        value = float(_decimal(typed(value), value))
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise BadValue(f"Expected a number, but found {shown(value)}.", "Write a number such as 2.5.")
    if not abs(value) <= LARGEST:
        raise BadValue(f"{shown(value)} is not a usable number.", f"Write a number below {LARGEST:g}.")
    return float(value)


def _decimal(text: str, value: object) -> Decimal:
    if _THOUSANDS.fullmatch(text):
        raise BadValue(
            f"The comma in {shown(value)} could mark thousands or decimals.",
            f"Write {text.replace(',', '')} or {float(text.replace(',', '.')):g}.",
        )
    if not _NUMBER.fullmatch(text):
        raise BadValue(
            f"Expected a number, but found {shown(value)}.", "Write digits alone, such as 1200 or 2.5, with no symbol."
        )
    return Decimal(text.replace(",", "."))


def parse_whole(value: object) -> int:
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    refuse_pointed_thousands(value)
    number = parse_number(value)
    if not number.is_integer():
        raise BadValue(f"Expected a whole number, but found {shown(value)}.", "Write digits alone, with no point.")
    return int(number)


def parse_share(value: object) -> float:
    if isinstance(value, str) and (text := typed(value)).endswith("%"):
        share = float(_decimal(text[:-1].strip(), value) / 100)
    else:
        share = parse_number(value)
        if 1 < share <= 100:
            raise BadValue(f"A share lies between 0 and 1, not at {share:g}.", f"Write {share:g}% or {share / 100:g}.")
    if not 0 <= share <= 1:
        raise BadValue(f"{shown(value)} is not between 0% and 100%.", "Write a share such as 0.95 or 95%.")
    return share


def parse_duration(value: object) -> float:
    """Seconds."""
    text = typed(str(value))
    if _NUMBER.fullmatch(text):
        if float(text.replace(",", ".")) == 0:
            return 0.0
        if not text.startswith("-"):
            raise BadValue(f"The duration {text} has no unit.", f"Write {text}s, {text}min, {text}h or {text}d.")
    seconds, at, units = Decimal(0), 0, []
    while (part := _DURATION_PART.match(text, at)) and part[2] in _UNITS:
        refuse_pointed_thousands(part[1])
        seconds += _decimal(part[1], part[1]) * _UNITS[part[2]]
        units.append(_UNITS[part[2]])
        at = part.end()
    # Units must shrink, or "1h 2h" and "5m 2d" (months?) would pass.
    if not units or at < len(text) or units != sorted(set(units), reverse=True):
        raise BadValue(f"{shown(value)} is not a duration.", "Write one such as 45s, 10min, 1h 30min, 28d or 2w.")
    if seconds > LONGEST:
        raise BadValue(f"{shown(value)} is over 100 years.", "Write a shorter duration.")
    return float(seconds)


def parse_span(value: object) -> float:
    """A duration on the scale of a whole run, where `m` may as well mean months."""
    seconds = parse_duration(value)
    if seconds and (short := re.fullmatch(r"([\d.,]+) ?m", typed(str(value)))):
        raise BadValue(f"{shown(value)} could mean minutes or months.", f"Write {short[1]}min, or use days or weeks.")
    return seconds


def format_duration(seconds: float) -> str:
    """The shortest text that `parse_duration` reads back exactly."""
    for unit, size in (("d", DAY), ("h", HOUR), ("min", MINUTE)):
        if seconds >= size and seconds % size == 0:
            return f"{int(seconds // size)}{unit}"
    return f"{repr(float(seconds)).removesuffix('.0')}s"


def format_clock(seconds: int) -> str:
    text = f"{seconds // HOUR:02}:{seconds % HOUR // MINUTE:02}"
    return f"{text}:{seconds % MINUTE:02}" if seconds % MINUTE else text


def parse_week_time(value: object) -> int:
    """Seconds from Monday 00:00. The weekday or the clock time may be left out."""
    text = typed(value) if isinstance(value, str) else ""
    day, _, clock = text.partition(" ") if text[:1].isalpha() else ("mon", "", text or "?")
    try:
        return (parse_weekday(day) * DAY + (parse_clock(clock) if clock else 0)) % WEEK
    except BadValue:
        raise BadValue(f"{shown(value)} is not a weekday and a time.", "Write one such as mon 08:00.") from None


def format_week_time(seconds: int) -> str:
    return f"{WEEKDAYS[seconds // DAY]} {format_clock(seconds % DAY)}"


def milliseconds(seconds: float) -> int:
    """The simulation's clock counts whole milliseconds."""
    return math.floor(seconds * 1000 + 0.5)
