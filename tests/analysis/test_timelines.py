import numpy as np
import pytest

from crowdsim.analysis.detail.timelines import backlog, present
from crowdsim.execution.compute import Compute
from crowdsim.execution.replicate import record
from crowdsim.scenario.loading import load
from crowdsim.studies.findings.run_detail import run_detail

# Two tasks come each day at 07:00. One person comes at 08:00, and decides them at 08:30 and 09:00.
SHIFTS = {"day": {"start": "8:00", "end": "9:30", "staff": 1}}
ROUNDS = load(
    {
        "starts": "tue 07:00",
        "duration": "2w",
        "tasks": {"count": 2, "every": "1d"},
        "predictors": {"one": {"accuracy": 0.8, "service": "30min", "shifts": SHIFTS}},
        "dispatch": {"labels_per_task": 1, "policies": "uni"},
        "targets": {"on_time": {"share": 0.9, "within": "100min"}},
    }
)
HOURS = 3600 * np.arange(5)


@pytest.fixture(scope="module")
def records():
    return record(ROUNDS, "uni", 0, Compute("simpy"))


def test_backlog_and_people_by_the_hour(records):
    assert backlog(records, HOURS).tolist() == [2, 1.5, 0, 0]
    assert present(records, HOURS)["one"].tolist() == [0, 1, 0.5, 0]


def test_a_long_run_is_also_shown_by_the_day(records):
    assert run_detail(records).daily_backlog.tolist() == pytest.approx([3.5 / 24] * 14, abs=1e-6)
