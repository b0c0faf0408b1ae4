"""The units of a week, in seconds, and its clock times and weekdays as people type them in scenarios and tables."""

import re

from crowdsim.errors import BadValue, shown

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800
WEEKS_A_YEAR = 365.25 / 7
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::(\d\d))?)?\s*(?:([ap])\.?m\.?)?", re.ASCII)


def typed(value: str) -> str:
    """Text without what a word processor adds: curly quotes, odd spaces, capitals, wide letters, a long minus."""
    return " ".join(value.split()).translate(_FULL_WIDTH).strip("“”„‘’ ").replace("−", "-").lower()


def parse_clock(value: object) -> int:
    """Seconds from midnight; 24:00 is a whole day."""
    text = typed(value) if isinstance(value, str) else ""
    match = _CLOCK.fullmatch({"noon": "12:00", "midnight": "00:00"}.get(text, text))
    if match and (match[2] or match[4]):
        hour, minute, second = (int(part or 0) for part in match.groups()[:3])
        on_dial = not match[4] or 1 <= hour <= 12
        if match[4]:
            hour = hour % 12 + (12 if match[4] == "p" else 0)
        seconds = hour * HOUR + minute * MINUTE + second
        if on_dial and minute < 60 and second < 60 and seconds <= DAY:
            return seconds
    raise BadValue(f"{shown(value)} is not a clock time.", "Write hours and minutes, such as 07:00 or 22:30.")


def parse_weekday(value: object) -> int:
    """0 for Monday."""
    text = typed(value).rstrip(".,") if isinstance(value, str) else ""
    for number, name in enumerate(DAY_NAMES):
        if len(text) >= 2 and name.lower().startswith(text):
            return number
    raise BadValue(f"{shown(value)} is not a weekday.", f"Use one of: {', '.join(WEEKDAYS)}.")
