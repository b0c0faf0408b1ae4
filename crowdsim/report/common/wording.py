"""Numbers, shares, durations, money and estimates as a person reads them."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

from crowdsim.errors import listed as listed
from crowdsim.printable import printable as printable

if TYPE_CHECKING:
    from crowdsim.analysis.estimates import Estimate

Unit = Callable[[float], str]
"""How to write one value: `number`, `share`, `duration` or `money`."""

UNDEFINED = "n/a"
MINUS = "\N{MINUS SIGN}"

_LEAST_SUM = 1e-6
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: float | None, digits: int = 3) -> str:
    """`digits` significant digits, but every digit of the whole part: 2.60, 0.0343, 12,346. An int stays whole."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value < 0:
        return MINUS + number(-value, digits)
    if value == 0:
        return "0"
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if not -6 <= int(exponent) < 15:
        return f"{mantissa}\N{MULTIPLICATION SIGN}{power_of_ten(int(exponent))}"
    decimals = 0 if hasattr(value, "__index__") else max(0, digits - 1 - int(exponent))
    return f"{value:,.{decimals}f}"


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


def stated(value: float) -> str:
    """A number that the user gave, neither rounded nor padded: 3, 2.5, 0.125."""
    return f"{value:,.10f}".rstrip("0").rstrip(".").replace("-", MINUS) if abs(value) >= 1e-6 else number(value)


def share(value: float | None) -> str:
    """3.2%, 0.14%, 99.97%. Only none reads 0%, and only all reads 100%."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if value < 0:
        return MINUS + share(-value)
    percent = 100.0 * value
    if abs(percent - 100) < 1e-9:
        return "100%"
    if percent < 0.995:
        return number(percent, 2) + "%"
    decimals = max(1, -math.floor(math.log10(100 - percent))) if percent < 100 else 1
    return f"{percent:,.{decimals}f}%"


def per_thousand(value: float | None) -> str:
    """A share as a number in each 1,000: 12.3."""
    return number(None if value is None else 1000.0 * value)


def stated_share(value: float) -> str:
    """A share that the user gave: 5%, 99.5%."""
    return stated(100 * value) + "%"


def points(value: float) -> str:
    """The difference between two shares, in percentage points."""
    return number(100.0 * value, 2 if abs(value) < 0.1 else 3) + " points"


def duration(seconds: float | None) -> str:
    """A measured time, to about three digits: 45 s, 6.2 min, 1 h 30 min, 2.5 days."""
    if seconds is None or not math.isfinite(seconds):
        return UNDEFINED
    if seconds < 0:
        return MINUS + duration(-seconds)
    if seconds < 59.5:
        return f"{number(float(seconds), 2)} s"
    if seconds < 3570:
        return f"{number(seconds / 60, 2)} min"
    if seconds < 48 * 3600:
        return stated_duration(60 * round(seconds / 60))
    return f"{number(seconds / 86400, 2 if seconds < 10 * 86400 else 3)} days"


def stated_duration(seconds: float) -> str:
    """A time that the user gave, in full: 2 h, 1 min 30 s, 1 day, 14 days."""
    if seconds < 0:
        return MINUS + stated_duration(-seconds)
    left = round(seconds * 1000)
    parts = []
    if left >= 2 * 86_400_000 or left == 86_400_000:
        days, left = divmod(left, 86_400_000)
        parts.append(counted(days, "day"))
    for symbol, size in (("h", 3_600_000), ("min", 60_000)):
        whole, left = divmod(left, size)
        if whole:
            parts.append(f"{whole} {symbol}")
    if left or not parts:
        parts.append(f"{stated(left / 1000)} s")
    return " ".join(parts)


def speed(km_an_hour: float) -> str:
    return f"{stated(rounded(km_an_hour))} km/h"


def money(value: float | None) -> str:
    """With no currency: 87,360, 12.50, 0.0042. What is left over from rounding is 0."""
    if value is None or not math.isfinite(value):
        return UNDEFINED
    if 0.1 <= abs(value) < 99.995:
        return f"{value:.2f}".replace("-", MINUS)
    return number(float(value), 2) if abs(value) >= _LEAST_SUM else "0"


def rounded(value: float) -> float:
    """Keep three digits of a figure that is known no better, such as a year's cost."""
    return float(f"{value:.3g}")


def money_in(currency: str | None, digits: Unit = money) -> Unit:
    """The unit of every sum: EUR 87,360, or £87,360. For a sum that the user gave, `digits` is `stated`."""
    if currency is None:
        return digits
    label = f"{currency} " if currency[-1].isalpha() or currency[-1] == "." else currency

    def labelled(value: float) -> str:
        text = digits(value)
        if text == UNDEFINED:
            return text
        return MINUS + label + text[1:] if text.startswith(MINUS) else label + text

    return labelled


def signed(unit: Unit) -> Unit:
    """The unit in which to write a change in `unit`: +1.2 points, +5.0 min."""
    size = points if unit is share else unit
    return lambda value: ("+" if value > 0 else "") + size(value)


def interval(value: Estimate | None, unit: Unit = number) -> str:
    """'3.0% to 3.4%', or nothing where an end is unknown."""
    if value is None or value.low is None or value.high is None:
        return ""
    low, high = unit(value.low), unit(value.high)
    if high.endswith(" points"):
        low = low.removesuffix(" points")
    return f"{low} to {high}"


def mean(value: Estimate | None, unit: Unit = number) -> str:
    return UNDEFINED if value is None else unit(value.mean)


def estimate(value: Estimate | None, unit: Unit = number) -> str:
    """'3.2% (3.0% to 3.4%)'. The interval is left out where it is unknown, or has no width."""
    return f"{mean(value, unit)} ({interval(value, unit)})" if varies(value) else mean(value, unit)


def varies(value: Estimate | None) -> bool:
    """Whether there is an interval worth showing."""
    if value is None or value.low is None or value.high is None:
        return False
    return not math.isclose(value.low, value.high, rel_tol=1e-9)


def counted(count: float, one: str, many: str | None = None) -> str:
    """'1 run', '2,000 items', '2.5 labels'."""
    return f"{stated(count)} {one if count == 1 else many or one + 's'}"


def capital(text: str) -> str:
    """With a capital first letter and, unlike `str.capitalize`, the rest as it was."""
    return text[:1].upper() + text[1:]


def quoted(name: str) -> str:
    """Put a name in quotes. Those within it, as around an answer, become single."""
    return "“" + name.replace("“", "‘").replace("”", "’") + "”"
