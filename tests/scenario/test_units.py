"""Durations, clock times, shares and numbers: the right value, or a refusal."""

import math
from contextlib import suppress

import pytest
from hypothesis import given, settings, strategies as st

from crowdsim.errors import BadValue
from crowdsim.scenario.values import units
from crowdsim.scenario.values.quantities import parse_amount, parse_weight
from crowdsim.scenario.values.units import (
    parse_clock,
    parse_duration,
    parse_share,
    parse_span,
    parse_week_time,
    parse_weekday,
    parse_whole,
)

fuzz = settings(derandomize=True, database=None, deadline=None, max_examples=200)

READ = {
    parse_duration: {
        "45s": 45, "10min": 600, "1.5h": 5400, "28d": 2_419_200, "2w": 1_209_600, "1h 30min": 5400, "1h30min": 5400,
        "10 minutes": 600, "1 Hour and 5 Secs": 3605, "1 day, 2 hours": 93_600, "1,5h": 5400, "250ms": 0.25, "5m": 300,
        "1y": 31_536_000, "1.1h": 3960, "１０ｍｉｎ": 600, "“2h”": 7200, "2\u00a0h": 7200, "0": 0, 0: 0, "0s": 0,
    },
    parse_span: {"90min": 5400, "1h 30m": 5400, "0m": 0},
    parse_clock: {
        "07:00": 25_200, "7:00": 25_200, "22:00": 79_200, "24:00": 86_400, "00:00": 0, "7am": 25_200, "7h30": 27_000,
        "7:30 PM": 70_200, "12am": 0, "12 p.m.": 43_200, "noon": 43_200, "midnight": 0, "07:00:30": 25_230,
    },
    parse_share: {
        0.95: 0.95, "95%": 0.95, "90 %": 0.9, "0,95": 0.95, "97,5 %": 0.975, "0.8%": 0.008, "1e-3": 0.001, 1: 1, 0: 0,
        "1.000": 1, "2.500%": 0.025, "0,125": 0.125, "９０％": 0.9,
    },
    parse_weekday: {"mon": 0, "Mon": 0, "Monday": 0, "TUES": 1, "Thurs.": 3, "su": 6},
    parse_week_time: {
        "mon 00:00": 0, "Tue 08:00": 115_200, "Friday, 5pm": 406_800, "wed": 172_800, "08:00": 28_800, "sun 24:00": 0,
    },
    parse_whole: {3: 3, 4.0: 4, "12": 12, "1e3": 1000},
    parse_amount: {"2,5": 2.5, 1.125: 1.125, "0.020": 0.02, "1200.500": 1200.5},
    parse_weight: {"1.080": 1.08, "25%": 0.25},
}  # fmt: skip

REFUSED = {
    parse_duration: {
        10: "no unit", "1.5": "no unit", "-5min": "not a duration", "1h30": "not a duration", "1:30": "not a duration",
        "3 months": "not a duration", "5m 2d": "not a duration", "1h 2h": "not a duration", "1,500h": "thousands",
        "2.000h": "thousands", "101y": "100 years", "1e999s": "100 years", "10²s": "not a duration",
        "1..5h": "a number", True: "not a duration", "": "not a duration", math.nan: "not a duration",
    },
    parse_span: {"3m": "minutes or months", "6 M": "minutes or months"},
    parse_clock: dict.fromkeys([7, 7.3, 700, 1320, "25:00", "24:01", "7:60", "13pm", "0am", "7:5", "-1:00"], "clock"),
    parse_share: {
        85: "Write 85% or 0.85", "101%": "between", -0.1: "between", 200: "between", math.nan: "usable",
        math.inf: "usable", True: "a number", "1/3": "a number", "%": "a number", "1e999%": "between",
    },
    parse_weekday: dict.fromkeys(["t", "s", "month", 1, ""], "not a weekday"),
    parse_week_time: dict.fromkeys(["2024-01-01", "mon 25:00", "someday", 8], "weekday and a time"),
    parse_whole: {2.5: "whole", "1,000": "Write 1000 or 1.$", "2.000": "Write 2000 or 2.", True: "a number"},
    parse_amount: {"1.200": "Write 1200 or 1.2", "1,200": "thousands", "$120": "no symbol", -1: "negative"},
}  # fmt: skip


def rows(table):
    return [(parse, typed, outcome) for parse, cases in table.items() for typed, outcome in cases.items()]


@pytest.mark.parametrize(("parse", "typed", "value"), rows(READ))
def test_what_people_type_is_read_exactly(parse, typed, value):
    assert parse(typed) == value


@pytest.mark.parametrize(("parse", "typed", "words"), rows(REFUSED))
def test_the_rest_is_refused_with_its_cause(parse, typed, words):
    with pytest.raises(BadValue, match=words):
        parse(typed)


PIECES = [*"0123456789.,:%-+eE _hmsdwy", "min", "am", "pm", "mon", "000", "999", " and ", "²", "٣", "１", "−", "\n"]
near_misses = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
anything = near_misses | st.text(max_size=8) | st.floats() | st.integers() | st.booleans() | st.none()
HIGHEST = {parse_duration: 100 * 365 * 86_400, parse_clock: 86_400, parse_share: 1, parse_week_time: 604_799}


@settings(fuzz, max_examples=1000)
@given(anything)
def test_any_value_is_in_range_or_refused(value):
    for parse, highest in (HIGHEST | {parse_amount: 1e15}).items():
        with suppress(BadValue):
            assert 0 <= parse(value) <= highest


@fuzz
@given(
    st.tuples(*[st.integers(0, 999)] * 4),
    st.sampled_from([("d", "h", "min", "s"), (" days", " hours", " minutes", " seconds"), ("D", " HR", "m", " Sec")]),
    st.sampled_from(["", " ", ", ", " and "]),
)
def test_the_parts_of_a_duration_add_up(numbers, names, between):
    between = between or " " * (names[0] != "d")
    days, hours, minutes, seconds = numbers
    text = between.join(f"{number}{name}" for number, name in zip(numbers, names, strict=True))
    assert parse_duration(text) == ((days * 24 + hours) * 60 + minutes) * 60 + seconds


@fuzz
@given(st.floats(0, units.LONGEST) | st.integers(0, 10**6).map(float))
def test_a_written_duration_reads_back_exactly(seconds):
    assert parse_span(units.format_duration(seconds)) == seconds


def test_every_minute_of_the_day_on_both_dials():
    for minute in range(24 * 60):
        hour, past = divmod(minute, 60)
        twelve = f"{hour % 12 or 12}:{past:02} {'am' if hour < 12 else 'pm'}"
        assert parse_clock(f"{hour}:{past:02}") == parse_clock(twelve) == 60 * minute
        assert units.format_clock(60 * minute) == f"{hour:02}:{past:02}"


@fuzz
@given(st.integers(0, 10_000), st.sampled_from(".,"), st.sampled_from(["%", " %"]))
def test_a_percentage_is_the_very_float_of_its_decimal(hundredths, point, sign):
    assert parse_share(f"{hundredths // 100}{point}{hundredths % 100:02}{sign}") == hundredths / 10_000
