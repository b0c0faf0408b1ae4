import math

import pytest

from crowdsim.estimate.demand import outlook
from crowdsim.scenario.loading import load
from crowdsim.scenario.values.units import HOUR

STREAM = {"duration": "2w", "tasks": {"arrivals": {"per_hour": 12}}}


def demand(keys, dispatch=None, **groups):
    predictors = {name: {"accuracy": 0.8, **group} for name, group in groups.items()}
    dispatch = dispatch or {"labels_per_task": 1, "policies": "uni"}
    return outlook(load(keys | {"predictors": predictors, "dispatch": dispatch})).demands[-1]


def test_twelve_tasks_an_hour_overload_one_person_who_does_ten():
    found = demand(STREAM, one={"staff": 1, "service": "6min"})
    assert (found.load.needed, found.load.ratio, len(found.short_hours)) == pytest.approx((2016, 1.2, 168))


def test_hours_with_nobody_on_shift_are_busy():
    found = demand(STREAM, day={"service": "1min", "shifts": {"day": {"start": "8:00", "end": "18:00", "staff": 1}}})
    assert (found.load.ratio, len(found.short_hours)) == pytest.approx((12 * 24 / 600, 14 * 7))


def test_a_short_group_shows_though_the_total_is_enough():
    first = {"staff": 10, "service": "1min", "to_label": 1}
    second = {"staff": 1, "service": "10min", "from_label": 2}
    found = demand(STREAM, {"labels_per_task": 2}, first=first, second=second)
    assert found.load.ratio == pytest.approx(24 / 606)
    assert [(band.groups, band.load.ratio) for band in found.bands] == [
        (("first",), pytest.approx(12 / 600)),
        (("second",), pytest.approx(2)),
    ]
    assert found.tightest == pytest.approx(2)


def test_a_class_bears_the_load_of_those_before_it():
    classes = {"urgent": {"share": 0.25}, "routine": {"share": 0.75}}
    found = demand(STREAM | {"tasks": STREAM["tasks"] | {"classes": classes}}, one={"staff": 1, "service": "4min"})
    assert [kind.load.ratio for kind in found.classes] == pytest.approx([0.2, 0.8])


def test_only_the_time_that_a_round_is_open_counts():
    rounds = {"duration": "2w", "tasks": {"count": 30, "every": "1d", "decide_by": "2h"}}
    assert demand(rounds, one={"staff": 1, "service": "6min"}).load.ratio == pytest.approx(30 / 20)


def test_a_batch_waits_for_its_shift():
    shifts = {"day": {"start": "8:00", "end": "16:00", "staff": 1}}
    batch = {"starts": "mon 17:00", "tasks": {"count": 60}}
    assert demand(batch, one={"service": "10min", "shifts": shifts}).finish == pytest.approx(
        (15 + 24 + 2) * HOUR, abs=1
    )


def test_staff_who_reach_their_capacity_never_finish():
    assert demand({"tasks": {"count": 60}}, one={"staff": 2, "capacity": 10}).finish == math.inf


def test_labels_that_tell_nothing_get_no_estimate():
    crowd = {"accuracy": 0.5, "arrivals": {"per_hour": 5}, "capacity": 1}
    assert demand(STREAM, {"confidence": 0.9}, crowd=crowd).open_ended


def test_a_budget_caps_the_demand():
    crowd = {"arrivals": {"per_hour": 5}, "capacity": 1}
    found = demand({"tasks": {"count": 10}}, {"labels_per_task": 4}, crowd=crowd)
    assert (found.policies, found.open_ended, found.labels_per_task) == (("us", "ig"), False, 4)
    assert found.finish == pytest.approx(8 * HOUR, abs=1)


@pytest.mark.parametrize(("per_hour", "is_short"), [(9.94, False), (9.96, True)])
def test_a_load_that_reads_100_percent_is_short_as_it_is_in_a_run(per_hour, is_short):
    keys = STREAM | {"tasks": {"arrivals": {"per_hour": per_hour}}}
    assert demand(keys, one={"staff": 1, "service": "6min"}).is_short == is_short


def test_growing_demand_leaves_less_time_for_a_backlog():
    """Half of the time is spare at first. By week t that adds up to t - 143 (1.2^(t / 52.1) - 1) weeks.

    This reaches 10 in week 20.8, and never passes 56.
    """

    def weeks(weeks_of_work):
        tasks = {"arrivals": {"per_hour": 3, "growth": "20%"}, "backlog": 6 * 168 * weeks_of_work}
        found = demand(STREAM | {"tasks": tasks}, one={"staff": 1, "service": "10min"})
        return found.workload.catch_up.seconds / (168 * HOUR)

    assert weeks(10) == pytest.approx(20.8, rel=0.01) and weeks(80) == math.inf
