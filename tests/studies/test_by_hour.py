"""The week by the hour, the shift that is short, and what a run says of them."""

import pandas as pd
import pytest

import crowdsim
from tests.analysis.test_hours import HOURLY
from tests.analysis.test_load import FAULTS

HOW = {"engine": "simpy", "jobs": 1}
FAST = {"engine": "compiled", "jobs": 1}


def opening(result):
    return " ".join([result.answer.headline, *result.answer.sentences])


@pytest.fixture(scope="module")
def hourly():
    """A task of a minute comes each hour. The eight of the night wait for the desk to open at 06:00."""
    return crowdsim.run(crowdsim.load(HOURLY, {"replications": 2, "duration": "15d", "warmup": "1d"}), **HOW)


def test_each_hour_holds_the_figures_worked_by_hand(hourly, tmp_path):
    hourly.save(tmp_path)
    table = pd.read_csv(tmp_path / "by_hour.csv").set_index(["policy", "day", "hour"])
    assert len(table) == 168 and (table["tasks"] == 1).all()
    columns = ["on_time", "started_on_time", "work", "present", "utilisation", "backlog"]
    night, morning, noon = (table.loc[("uni", "sat", hour), columns].tolist() for hour in (2, 6, 12))
    assert night == pytest.approx([0, 0, 1 / 60, 0, float("nan"), 5], abs=1e-6, nan_ok=True)
    # Nine tasks close after 1, 2... 9 minutes.
    assert morning == pytest.approx([1, 1, 1 / 60, 1, 9 / 60, 45 / 60], abs=1e-6)
    assert noon == pytest.approx([1, 1, 1 / 60, 1, 1 / 60, 1 / 60], abs=1e-6)


def test_the_hours_that_no_shift_covers_have_a_row(hourly):
    day, closed = hourly._study.weeks["uni"].shifts
    assert (day.tasks, day.on_time["on_time"].mean, day.utilisation) == pytest.approx((7 * 16, 1, 24 / 960))
    assert (closed.team, closed.tasks, closed.on_time["on_time"].mean, closed.backlog) == (None, 7 * 8, 0, 8)


def test_a_post_that_cannot_help_is_not_advised():
    result = crowdsim.run(crowdsim.load(HOURLY, {"replications": 2, "targets.on_time.share": "90%"}), **HOW)
    assert "no clear difference" in opening(result) and "is short" not in opening(result)


def test_the_specialists_behind_a_large_backlog_are_named_and_only_they_are_tried():
    """One specialist has half their time to spare, so 500 hours of backlog take 1,000 hours."""
    classes = {
        "ct": {"arrivals": {"per_hour": 1}, "service": "6min"},
        "mr": {"arrivals": {"per_hour": 1}, "service": "30min", "backlog": 1000},
    }
    keys = {
        "duration": "2d",
        "replications": 2,
        "tasks": {"classes": classes},
        "predictors": {"general": {"takes": ["ct"], "staff": 4}, "neuro": {"takes": ["mr"], "staff": 1}},
        "targets": {"on_time": {"share": 0.6, "within": "2h"}},
    }
    result = crowdsim.run(keys, **HOW)
    assert [post["group"] for post in result.to_dict()["one_more_post"]["posts"]] == ["neuro"]
    assert "worked off by neuro, and new work already takes 50% of their time" in opening(result)
    assert "usual length after about 41.7 days" in opening(result) and "Only neuro may take" in opening(result)
    assert ["50% (neuro)"] in [row[1:] for row in result.answer.tables[0].rows]


def test_a_target_that_no_post_helps_does_not_hide_one_that_a_post_would():
    """A check each day finds half the trouble within 12 hours at best. Calls keep one guard busy half the time."""
    calls = {"arrivals": {"per_hour": 1}, "service": "30min", "started_on_time": {"share": 0.8, "within": "1min"}}
    keys = {
        "domain": "patrol",
        "duration": "8d",
        "replications": 4,
        "map": {"sites": {"gate": [0, 0]}},
        "trouble": {"per_day": 2},
        "tasks": {"classes": {"calls": calls, "checks": {"every": "1d", "service": "1min"}}},
        "predictors": {"guards": {"speed": "6km/h", "accuracy": 0.99, "staff": 1}},
        "dispatch": {"policies": "oldest", "agree": 1},
        "targets": {"found": {"share": 0.95, "within": "12h"}},
    }
    said = opening(crowdsim.run(keys, **HOW))
    assert "shorten `every`" in said and "one more post there takes “Started on time, calls”" in said
    assert "calls tasks" not in said
    assert "On a map, the load cannot be worked out in advance" in opening(crowdsim.check(keys))


def test_a_batch_has_no_week(tmp_path):
    crowdsim.run(crowdsim.load(HOURLY, {"tasks": {"count": 3}, "replications": 2}), **HOW).save(tmp_path)
    assert not (tmp_path / "by_hour.csv").exists()


def test_the_day_shift_of_the_ward_is_short_though_the_evening_is_late():
    result = crowdsim.run(FAULTS / "ward.yaml", **FAST)
    day, night = result.to_dict()["one_more_post"]["posts"]
    assert (day["shift"], night["shift"]) == ("day", "night")
    assert (day["estimate"]["mean"], night["estimate"]["mean"]) == pytest.approx((0.92, 0.48), abs=0.04)
    assert day["cost"]["mean"] == pytest.approx(84 * 120, rel=0.02)
    assert "The day shift (08:00 to 20:00, every day) is short" in opening(result)


def test_the_shift_named_for_medical_is_the_best_on_other_runs_too():
    named = crowdsim.run("medical", **FAST).to_dict()["one_more_post"]
    on_time = {}
    for team in crowdsim.load("medical").teams[:3]:
        larger = crowdsim.load("medical", {"seed": 1, "replications": 40, team.staff_key: team.headcount + 1})
        on_time[team.shift_name] = (
            crowdsim.run(larger, named["policy"], **FAST).summary["mean"].xs("on_time", level=1).iloc[0]
        )
    assert named["posts"][0]["shift"] == max(on_time, key=on_time.get)


def test_an_empty_night_is_in_the_answer_though_every_target_is_met():
    night = {"predictors.rads.shifts.night.staff": 0, "replications": 10}
    result = crowdsim.run(crowdsim.load(FAULTS / "empty_night.yaml", night), **FAST)
    assert set(result.to_dict()["targets"]["oldest"].values()) == {"met"}
    assert "items of class stat that arrive from 00:00 to 04:00 every day, 0% are decided on time" in opening(result)


def test_runs_are_added_until_a_quiet_hour_can_be_judged():
    """Each hour of the day gets 14 tasks a run, and all are on time. It takes 35 to confirm 90%."""
    keys = {"predictors.desk": {"accuracy": 0.8, "staff": 1}, "replications": 2}
    keys["targets"] = {"on_time": {"share": "90%", "within": "1h", "each": "hour"}}
    found = crowdsim.run(crowdsim.load(HOURLY, keys), **HOW).to_dict()
    assert (found["scenario"]["replications"], found["targets"]["uni"]["on_time"]) == (8, "met")


def test_a_weekly_cost_is_for_a_week_whatever_the_span(hourly):
    found = hourly.to_dict()
    assert (found["weekly_cost"]["uni"]["mean"], found["yearly_cost"]["uni"]["mean"]) == pytest.approx(
        (1120, 160 * 365.25)
    )


def test_an_overload_is_the_headline():
    result = crowdsim.run(
        crowdsim.load(FAULTS / "hidden_overload.yaml", {"predictors.team.staff": 7, "replications": 2}), **FAST
    )
    assert "overloaded" in result.answer.headline and "143%" in result.answer.headline
    assert "lowers the load to 125%" in opening(result)


def test_check_names_its_short_hours():
    """By day 6 cases an hour need 18 opinions of 12 minutes, and three doctors give 15."""
    result = crowdsim.check(crowdsim.load(FAULTS / "ward.yaml", {"dispatch.policies": "uni"}))
    hours = result.to_dict()["demand"]["uni"]["short_hours"]
    assert len(hours) == 84 and {one["hour"] for one in hours} == set(range(8, 20))
    assert "08:00 to 20:00 every day" in opening(result) and "120%" in opening(result)
    assert result.answer.tone == "unclear"
    closed = opening(crowdsim.check(FAULTS / "weekend_closed.yaml"))
    assert "nobody is there: all day at weekends; 00:00 to 08:00 on weekdays; 16:00 to 24:00 on weekdays" in closed
