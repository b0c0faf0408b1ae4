import pytest

import crowdsim
from crowdsim.analysis.measuring.measures import Measures
from crowdsim.analysis.sample import Sample
from crowdsim.report.common.runs.changes import change, told


def misses(*counts):
    runs = (Measures({"missed": count / 1000, "tasks": 5000}, {"missed": (count, 1000)}) for count in counts)
    return Sample(tuple(runs))


# Differences of -4, -5 and -6 have a mean of -5, give or take 4.303 / sqrt(3) = 2.484.
@pytest.mark.parametrize(
    ("duration", "later", "expected"),
    [
        ("1w", (6, 15, 24), "5.0 fewer misses a week, 95% interval 2.5 to 7.5"),
        ("2w", (14, 25, 36), "2.5 more misses a week, 95% interval 1.3 to 3.7"),
        ("365.25d", (6, 15, 24), "5.0 fewer misses a year, 95% interval 2.5 to 7.5"),
        ("1w", (8, 19, 30), "no clear change in misses, 95% interval 3.5 fewer to 1.5 more a week"),
        ("1w", (10, 20, 30), "no change in misses"),
        ("1w", (8, 18, 28), "2.0 fewer misses a week, in every run"),
    ],
)
def test_a_change_in_words(clinic, duration, later, expected):
    scenario = crowdsim.load(clinic, {"duration": duration})
    assert told(scenario, misses(*later), misses(10, 20, 30), "missed").sentence == expected


def test_one_run_is_never_clear(clinic):
    found = told(crowdsim.load(clinic), misses(0), misses(90), "missed")
    assert (found.is_clear, found.sentence) == (False, "45 fewer misses a week, in one run, so it may be chance")


def test_a_share_changes_by_points(clinic):
    cell = change(crowdsim.load(clinic), misses(6, 15, 24), misses(10, 20, 30), "missed").cell
    assert (cell.text, cell.note) == ("0.50 points lower", "0.25 to 0.75 points")
