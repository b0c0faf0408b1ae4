from itertools import islice

import pytest
from hypothesis import given, settings, strategies as st

from crowdsim import InputError
from crowdsim.scenario.values.ranges import magnitude, parse_values, split_variations
from crowdsim.studies.variations import read_variations


def values(text):
    return read_variations({"key": text}, limited=True)["key"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2..5", [2, 3, 4, 5]),
        (" 2 .. 4 ", [2, 3, 4]),
        ("3..3", [3]),
        ("0..10:4", [0, 4, 8]),
        ("0..10 step 5", [0, 5, 10]),
        ("0.1..0.3", [0.1, 0.2, 0.3]),  # in floats, 0.1 + 0.1 + 0.1 is above 0.3
        ("0.97..0.99", [0.97, 0.98, 0.99]),
        ("1..2:0.5", [1, 1.5, 2]),
        ("90%..100%:5%", ["90%", "95%", "100%"]),
        ("0..20 %:10%", ["0%", "10%", "20%"]),
        ("5MIN..15min:5min", ["5min", "10min", "15min"]),
        ("30min..2h:45min", ["30min", "75min", "2h"]),
        ("1..3,5,", [1, 2, 3, 5]),
        ("0,5;1,5", ["0,5", "1,5"]),
        ("1,5..2,5:0,5;", [1.5, 2, 2.5]),
        ("uni, us", ["uni", "us"]),
        ("07:00,08:30", ["07:00", "08:30"]),
        ("null,3", [None, 3]),
        ("[mon,tue],[sat]", [["mon", "tue"], ["sat"]]),
        ("{beta: [4, 3]},0.7", [{"beta": [4, 3]}, 0.7]),
        ("'a,b','../up'", ["a,b", "../up"]),
    ],
)
def test_values(text, expected):
    assert values(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no values"),
        (" , ", "no values"),
        ("8..2", "is empty"),
        ("2..", "not a range"),
        ("2...8", "not a range"),
        ("2…8", "not a range"),
        ("2-8", "2..8"),
        ("2 to 8", "2..8"),
        ("1..2..3", "not a range"),
        ("1..5:0", "step of 0"),
        ("90..99%", "differ in their units"),
        ("30min..2h", "no step"),
        ("07:00..09:00", "not a range"),
        ("1,000,2,000", "comma seems to cut"),
        ("500..1,000", "is empty"),
        ("1.000..3.000", "thousands"),
        ("0,5,0,7", "listed twice"),
        ("97%,0.97", "listed twice"),
        ("60s,1min", "listed twice"),
        ("1..999999999999999", "over the limit of 10,000"),
        ("0..999999999999999:0.000000000000001", "over the limit of 10,000"),
        ("{a: 1", "YAML"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(InputError, match=f"--vary key: .*{cause}"):
        values(text)


@pytest.mark.parametrize("texts", [["a"], ["=1"], ["a=1", " a =2"]])
def test_each_key_comes_once_with_its_values(texts):
    with pytest.raises(InputError, match="--vary"):
        split_variations(texts)


def test_a_key_cannot_be_varied_inside_another():
    with pytest.raises(InputError, match="varied twice"):
        read_variations({"dispatch.confidence": [0.9], "dispatch.confidence.positive": [0.9]}, limited=True)


PIECES = [*"0159.,;:%-[]{}'\" #&*!e\n", "..", "min", "h", "by", " step ", "null", "٣", "²", "１", "…", "9" * 15]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12))
def test_any_text_gives_values_or_a_message(text):
    try:
        sizes = [magnitude(value) for value in islice(parse_values(text, "key"), 30)]
    except InputError as error:
        assert all(problem.key == "--vary key" and problem.remedy for problem in error.problems)
    else:
        assert all(size is None or size == size for size in sizes)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(0, 40), st.integers(1, 99), st.sampled_from(["", "%", "min"]))
def test_a_range_holds_its_ends_and_every_step(first, steps, step, unit):
    """In hundredths, so that the expected values are whole numbers."""
    text = f"{first / 100:.2f}{unit}..{(first + steps * step) / 100:.2f}{unit}:{step / 100:.2f}{unit}"
    found = [float(str(value).removesuffix(unit)) for value in values(text)]
    assert found == [(first + count * step) / 100 for count in range(steps + 1)]
