import subprocess
import sys

import numpy as np
import pytest

from crowdsim.report.common import wording as w
from crowdsim.report.common.colours import policy_colours
from crowdsim.report.common.names import NOUNS, measure_name, policy_title


@pytest.mark.parametrize(
    ("unit", "value", "text"),
    [
        (w.number, 2.6, "2.60"),
        (w.number, 9.996, "10.0"),
        (w.number, 12345.6, "12,346"),
        (w.number, 0.034349, "0.0343"),
        (w.number, np.int64(7), "7"),
        (w.number, -0.0, "0"),
        (w.number, -1.5, "−1.50"),
        (w.number, 3.2e-40, "3.20×10⁻⁴⁰"),
        (w.stated, 100, "100"),
        (w.stated, 0.125, "0.125"),
        (w.share, 0.0316, "3.2%"),
        (w.share, 0.0014, "0.14%"),
        (w.share, 0.00999, "1.0%"),
        (w.share, 0.000004, "0.00040%"),
        (w.share, 0.9997, "99.97%"),
        (w.share, 0.99996, "99.996%"),
        (w.share, 1, "100%"),
        (w.share, 0, "0%"),
        (w.stated_share, 0.07, "7%"),
        (w.stated_share, 0.995, "99.5%"),
        (w.duration, 0, "0 s"),
        (w.duration, 45.2, "45 s"),
        (w.duration, 59.9, "1.0 min"),
        (w.duration, 372, "6.2 min"),
        (w.duration, 3599, "1 h"),
        (w.duration, 54_600, "15 h 10 min"),
        (w.duration, 216_000, "2.5 days"),
        (w.stated_duration, 90, "1 min 30 s"),
        (w.stated_duration, 0.25, "0.25 s"),
        (w.stated_duration, 129_600, "36 h"),
        (w.stated_duration, 14 * 86_400, "14 days"),
        (w.money, 87_360.4, "87,360"),
        (w.money, 12.5, "12.50"),
        (w.money, 0.0042, "0.0042"),
        (w.signed(w.share), 0.012, "+1.2 points"),
        (w.signed(w.duration), -300, "−5.0 min"),
    ],
)
def test_a_value_reads_as_a_person_would_write_it(unit, value, text):
    assert unit(value) == text


@pytest.mark.parametrize("unit", [w.number, w.share, w.duration, w.money])
@pytest.mark.parametrize("value", [None, float("nan"), float("inf")])
def test_an_undefined_value_never_reads_as_a_number(unit, value):
    assert unit(value) == "n/a"


def test_lists_and_counts():
    assert [w.listed("abc"[:size]) for size in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert [w.counted(1, "run"), w.counted(2000, "person", "people")] == ["1 run", "2,000 people"]


def test_printable_keeps_all_but_control_characters(hostile_names):
    assert [w.printable(name) for name in hostile_names] == hostile_names
    assert w.printable("\x1b[2J") == "\N{REPLACEMENT CHARACTER}[2J"


def test_names_follow_the_domain_and_own_policies_keep_theirs():
    assert measure_name("labels_per_task", NOUNS["medical"]) == "Opinions per case"
    assert [policy_title("us"), policy_title("{mine}")] == ["Most uncertain first (US)", "{mine}"]


def test_each_policy_has_its_own_colour_and_a_built_in_one_keeps_it():
    colours = policy_colours(["mine", "uni", "us", "ig", "oldest", "yours"])
    assert len(set(colours.values())) == 6
    assert policy_colours(["us"])["us"] == colours["us"]


def test_the_terminals_words_import_nothing_heavy():
    code = "import sys, crowdsim.report.common.names, crowdsim.report.common.colours; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "crowdsim.report.common.wording" in loaded
    assert not {"matplotlib", "seaborn", "pandas", "jinja2"} & set(loaded)


def test_quotes_within_quotes_become_single():
    assert w.quoted("Missed “spam”") == "“Missed ‘spam’”"
