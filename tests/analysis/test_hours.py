"""Time targets by the hour of arrival, and the price of harm."""

import numpy as np
import pytest

import crowdsim
from crowdsim.analysis.estimates import pooled_share
from crowdsim.analysis.hours import EVERY_DAY, WEEKDAYS, WEEKENDS, HourCounts, Part
from crowdsim.analysis.targets import judge
from tests.analysis.test_load import FAULTS, simulated

# A task comes every hour on the hour. Nobody is in from 22:00 to 06:00, so those of 22:00 to 05:00 are late.
HOURLY = {
    "duration": "2w",
    "starts": "wed 05:00",
    "tasks": {"count": 1, "every": "1h", "prevalence": "30%"},
    "predictors": {
        "desk": {
            "accuracy": 0.8,
            "service": "1min",
            "shifts": {"day": {"start": "6:00", "end": "22:00", "staff": 1}},
            "cost": {"per_hour": 10},
        }
    },
    "dispatch": {"labels_per_task": 1},
    "targets": {"on_time": {"share": "50%", "within": "30min"}, "started_on_time": {"share": "50%", "within": "90min"}},
}


def test_tasks_are_counted_in_the_hour_of_their_arrival():
    sample = simulated(HOURLY)[1]["uni"]
    decided, started = sample.by_hour("on_time"), sample.by_hour("started_on_time")
    assert (decided.judged == 2).all()
    assert decided.on_time[0].tolist() == ([0] * 6 + [2] * 16 + [0] * 2) * 7
    assert started.on_time[0].tolist() == ([0] * 5 + [2] * 17 + [0] * 2) * 7
    assert sample.by_hour("on_time", positive=True).judged.sum(axis=1).tolist() == sample.counts("missed")[1].tolist()


@pytest.mark.parametrize(("each", "verdict"), [(None, "met"), ("day", "met"), ("hour", "missed")])
def test_the_worst_part_gives_the_verdict(each, verdict):
    scenario, samples = simulated(HOURLY, {"targets.on_time.each": each} if each else {})
    found = judge(scenario, samples["uni"])["on_time"]
    assert found.verdict == verdict
    assert found.estimate.mean == pytest.approx(0 if each == "hour" else 16 / 24)


def test_an_empty_night_is_named_though_the_average_is_met():
    night = {"predictors.rads.shifts.night.staff": 0, "tasks.classes.stat.on_time.each": "hour"}
    scenario, samples = simulated(FAULTS / "empty_night.yaml", night)
    found = judge(scenario, samples["oldest"])["stat.on_time"]
    assert samples["oldest"].classes["stat"].mean("on_time") > 0.9
    assert found.verdict == "missed" and found.part.end <= 8


def test_a_quiet_weekend_is_pooled_with_weekdays_unless_it_clearly_fails():
    judged = np.zeros((2, 168), int)
    judged[:, Part(WEEKDAYS, 0, 12).hours] = 20
    judged[:, Part(WEEKENDS, 0, 8).hours] = 2
    on_time = judged.copy()
    on_time[:, Part(WEEKENDS, 4, 8).hours] = 0
    counts = HourCounts(on_time, judged)
    expected = [Part(EVERY_DAY, 0, 4), Part(WEEKDAYS, 4, 8), Part(WEEKENDS, 4, 8), Part(WEEKDAYS, 8, 12)]
    assert counts.blocks(4, lambda share: share.high < 0.9) == expected
    assert counts.only(Part(WEEKENDS, 0, 4).hours).blocks(4, lambda share: False) == [Part(WEEKENDS, 0, 4)]


def test_a_pooled_share_weighs_every_task_the_same():
    """The residuals are -10, 0 and 10, on a mean of 100 tasks, so the standard error is 0.1 over the root of 3."""
    found = pooled_share(np.array([15, 50, 85]), np.array([50, 100, 150]))
    assert (found.mean, found.high) == pytest.approx((0.5, 0.5 + 4.302653 * 0.1 / 3**0.5))


def test_the_total_cost_is_pay_plus_harm():
    """Eight tasks a day are late, seven of them by both targets. The rota costs 160 a day."""
    sample = simulated(HOURLY, {"prices": {"missed": 1000, "false_alarms": 30, "late": 2}})[1]["uni"]
    harm = 1000 * sample.counts("missed")[0] + 30 * sample.counts("false_alarms")[0] + 2 * 8 * 14
    assert sample.values("total_cost") == pytest.approx(160 * 14 + harm)


def test_lateness_has_no_price_without_a_time_target():
    with pytest.raises(crowdsim.InputError, match="when a task is late"):
        crowdsim.load(HOURLY, {"targets": {}, "prices.late": 5})
