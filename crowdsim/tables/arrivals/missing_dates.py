"""Telling dates that a record leaves out from those on which nothing happened to arrive."""

import numpy as np
from numpy.typing import NDArray

from crowdsim.errors import listed
from crowdsim.tables.arrivals.weekly import TOO_MANY_TO_MISS, Floats, hour_of_week
from crowdsim.week import DAY

Dates = NDArray[np.int64]
"""Days since 1970, in order."""

_MOST_NAMED = 8


def missing_dates(clock: Floats, counts: Floats) -> Dates:
    """The dates with no rows, on weekdays that usually have them, where chance cannot explain it."""
    day = (clock // DAY).astype(np.int64)
    dates = np.arange(day.min(), day.max() + 1)
    has_rows = np.bincount(day - dates[0]) > 0
    arrived = np.bincount(day - dates[0], counts)
    weekday = hour_of_week(dates * float(DAY)) // 24
    missing = np.zeros(len(dates), bool)

    def by_weekday(values: np.ndarray) -> Floats:
        """For each date, the mean over the dates of its weekday that are not known to be missing."""
        seen = np.bincount(weekday[~missing], minlength=7)
        return (np.bincount(weekday[~missing], values[~missing], 7) / np.maximum(seen, 1))[weekday]

    # A long record has many chances of a quiet spell, so it takes more to be surprised by one.
    too_many = max(TOO_MANY_TO_MISS, np.log(5 * has_rows.sum()))
    spells = _unbroken(np.flatnonzero(~has_rows))
    if has_rows.sum() > 2 * len(spells):  # or else work comes in batches, with nothing between them
        expected = by_weekday(arrived)
        for spell in spells:
            missing[spell] = len(spell) >= 7 and expected[spell].sum() > too_many

    is_open = by_weekday(has_rows) >= 0.5
    expected = by_weekday(arrived) * is_open
    writes_zeros = bool(np.any(counts == 0))
    for spell in spells:
        missing[spell] |= is_open[spell] & (writes_zeros or expected[spell].sum() > too_many)
    return dates[missing]


def date_ranges(dates: Dates) -> str:
    """Such as "2024-03-11 and 2024-03-25 to 2024-03-28"."""
    spells = _unbroken(dates)
    named = [" to ".join(map(str, np.unique(spell[[0, -1]]).astype("datetime64[D]"))) for spell in spells[:_MOST_NAMED]]
    others = sum(map(len, spells[_MOST_NAMED:]))
    return listed([*named, f"{others:,} more dates"] if others else named)


def _unbroken(numbers: np.ndarray) -> list[np.ndarray]:
    return np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1) if len(numbers) else []
