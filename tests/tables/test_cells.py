import math
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings, strategies as st

from crowdsim.errors import InputError
from crowdsim.tables import numbers, timestamps
from crowdsim.tables.delimited import read_delimited


def column_of(cells, separator=";"):
    rows = "".join(f'r{separator}"{cell}"\n' for cell in cells)
    table = read_delimited(f"row{separator}x\n{rows}", "cells.csv", ("row", "x"))
    return table, table.column("x")


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.5", "-2", "1e-3", ".5"], [1.5, -2, 0.001, 0.5]),
        (["1,5", "\u22122", "1,234"], [1.5, -2, 1.234]),
        (["1.234,5", "1.234"], [1234.5, 1234]),
        (["1,234.5", "1,234"], [1234.5, 1234]),
        (["1 234,5", "12,5 %"], [1234.5, 0.125]),
        (["0,123", ""], [0.123, math.nan]),
    ],
)
def test_numbers(cells, values):
    assert list(numbers(*column_of(cells))) == pytest.approx(values, nan_ok=True)


def test_the_rest_of_the_file_settles_a_doubtful_number():
    table = read_delimited("x;y\n1,234;0,5\n", "cells.csv", ())
    assert list(numbers(table, table.column("x"))) == [1.234]
    assert list(numbers(*column_of(["1.234"], separator=","))) == [1.234]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "1,234"], "line 3: .* could be 1234 or 1.234"),
        (["1.234"], "could be 1.234 or 1234"),
        (["1,5", "2.5"], "decimal comma"),
        *(([cell], "not a number") for cell in ("nan", "inf", "1e999", "1_0", "1.2.3", "five")),
    ],
)
def test_doubtful_numbers_are_refused(cells, message):
    with pytest.raises(InputError, match=message):
        numbers(*column_of(cells))


MOMENT = datetime(2024, 3, 25, 14, 5, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-03-25 14:05", "2024-03-25T14:05:00.000Z", "2024/3/25 14:05:00", "20240325T140500", "20240325140500"),
        *("25/03/2024 14:05", "3/25/2024 2:05 PM", "3/25/24 2:05:00\u202fpm", "25.03.2024, 14:05", "25-Mar-24 14:05"),
        *("March 25th, 2024 at 2:05 p.m.", "Mon, 25 Mar 2024 14:05:00 GMT", "2024-03-25 14:05:00 UTC"),
        *("Mon Mar 25 07:05:00 PDT 2024", "2024-03-25T15:05:00+01:00", "Mon Mar 25 2024 09:05:00 GMT-0500 (Central)"),
        *("1711375500", "1711375500000", "45376.58680556"),
    ],
)
def test_spellings_of_one_moment(cell):
    assert timestamps(*column_of([cell])).instant[0] == MOMENT


def test_the_clock_is_kept_as_written():
    assert timestamps(*column_of(["Mon Mar 25 14:05:00 PDT 2024"])).clock[0] == MOMENT


def test_day_or_month_first_is_never_guessed():
    with pytest.raises(InputError, match=r"line 2: .*--dates day-first"):
        timestamps(*column_of(["03/04/2024 10:00"]))
    april, march = (datetime(2024, *day, tzinfo=UTC).timestamp() for day in [(4, 3), (3, 4)])
    assert timestamps(*column_of(["03/04/2024"]), "day-first").clock[0] == april
    assert timestamps(*column_of(["03/04/2024"]), usual="month-first").clock[0] == march
    assert timestamps(*column_of(["03/04/2024", "13/04/2024"]), usual="month-first").clock[0] == april


@pytest.mark.parametrize(
    "cells", [["13/04/2024", "04/13/2024"], ["31/02/2024"], ["soon"], ["12"], ["10:30"], ["2024-03-25 14:05 XYZ"]]
)
def test_impossible_dates_are_refused(cells):
    with pytest.raises(InputError, match=r"cells.csv, line \d"):
        timestamps(*column_of(cells))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"/-.:, T+e%²", "2024", "03", "9" * 400, "1", "mar", "pm", "PST"]), max_size=12))
def test_any_cell_gives_a_value_or_a_message(parts):
    for read in (numbers, lambda *column: timestamps(*column).instant):
        try:
            assert not math.isinf(read(*column_of(["".join(parts)]))[0])
        except InputError as error:
            assert "line 2" in str(error)
