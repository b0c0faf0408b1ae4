import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from crowdsim.errors import InputError
from crowdsim.tables.arrivals import ArrivalHints, read_arrivals
from tests.advice import advised

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
# Two arrive in the hour from 9 and one in the hour from 14, on working days: 15 a week.
WEEK = pd.DataFrame(
    [(day, hour, {9: 2, 14: 1}.get(hour, 0) * (day not in DAYS[5:])) for day in DAYS for hour in range(24)],
    columns=["weekday", "hour", "count"],
)
GRID = WEEK.pivot(index="hour", columns="weekday", values="count")
STAMPS = pd.Series(
    [day + pd.Timedelta(minutes=at) for day in pd.bdate_range("2024-01-03", "2024-01-30") for at in (545, 590, 850)]
)


@pytest.mark.parametrize(
    "content",
    [
        WEEK,
        WEEK[WEEK["count"] > 0],
        WEEK.assign(count=WEEK["count"] * 10, weeks=10),
        WEEK.assign(hours_observed=52, variance=3).rename(columns={"count": "mean_per_hour"}),
        WEEK.assign(hour=WEEK.hour.map("{:02}:00".format)).to_csv(sep=";", index=False),
        GRID.to_csv(),
        GRID.T.to_csv(),
        GRID.reset_index().iloc[:, ::-1],
        GRID.assign(Total=GRID.sum(axis=1)).to_csv() + "Total,3,3,0,0,3,3,3,15\n",
        WEEK.to_csv(index=False) + "Grand total,,15\n",
        pd.DataFrame({"id": range(45_000, 45_060), "came in": STAMPS.dt.strftime("%d/%m/%Y %H:%M")}),
        pd.DataFrame({"arrived": STAMPS, "left": STAMPS + pd.Timedelta(hours=5)}),
        pd.DataFrame({"date": STAMPS.dt.date, "time": STAMPS.dt.time}),
        pd.DataFrame({"date": STAMPS.dt.date, "hour": STAMPS.dt.hour, "count": 1}),
        STAMPS.to_csv(index=False, header=False),
        STAMPS.to_frame().assign(kind="x").to_csv(index=False, header=False),
        WEEK.astype({"hour": float}).to_csv(index=False, float_format="%e"),
    ],
    ids=range(17),
)
def test_one_demand_in_many_forms(save, content):
    weekly = read_arrivals(save(content)).weekly
    assert weekly.per_hour == pytest.approx(15 / 168)
    assert weekly.by_hour == pytest.approx([{9: 16, 14: 8}.get(hour, 0) for hour in range(24)])
    assert weekly.by_day == pytest.approx([1.4] * 5 + [0, 0])


@pytest.mark.parametrize("hours", [24, 24 * 7, 24 * 30 + 5])
def test_a_log_that_starts_and_ends_in_the_middle_of_a_day(save, hours):
    stamps = pd.date_range("2024-01-01 18:00", periods=6 * hours, freq="10min")
    weekly = read_arrivals(save(pd.DataFrame({"arrived": stamps}))).weekly
    assert weekly.per_hour == pytest.approx(6)
    assert (weekly.by_day or [1] * 7) == pytest.approx([1] * 7)


def test_a_blank_day_of_a_grid_is_pointed_out(save):
    assert '"Sun" is blank throughout' in read_arrivals(save(GRID.assign(Sun="").to_csv())).warnings[0]


def test_counts_with_no_number_of_weeks_say_what_was_assumed(save):
    assert "taken for one week, which makes 2.1 a day" in read_arrivals(save(WEEK)).warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weekday,hour,count\n1,9,5\n", "could start on Sunday or Monday"),
        ("weekday,hour,count\nMon,24,5\n", "0 to 23"),
        ("weekday,hour,count\nMon,9,-5\n", "negative"),
        ("weekday,hour,count\nMon,9,0\n", "Nothing arrives"),
        ("weekday,hour,count\nMon,9,5\nMon,9,6\n", "line 3: .*has come before"),
        ("a,b\n2024-01-01 10:00,2024-01-01 11:00\n", '"a", "b" holds times'),
        ("arrived\n01/02/2024 10:00\n", "--dates"),
        ("arrived\n2024-01-01 10:00\n2042-01-02 10:00\n", "mistyped date"),
        ("date,hour,referrals\n2024-01-01,9,12\n2024-01-01,10,15\n", '"referrals" could count the arrivals'),
        ("date,scans\n2024-01-01,120\n2024-01-02,95\n", '"scans" could count the arrivals'),
        ("date,calls\n2024-01-01,\n2024-01-02,\n", '"calls" has no counts'),
        ("a,b\nx,y\n", "neither timestamps nor counts"),
    ],
)
def test_doubtful_arrivals_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_arrivals(save(text))


def test_real_arrivals(public):
    iowa = read_arrivals(public / "arrivals" / "ed_iowa.csv").weekly
    assert iowa.arrivals == pytest.approx(275_971, abs=2) and iowa.by_day
    police = read_arrivals(public / "arrivals" / "police_san_diego.csv").weekly
    assert (police.arrivals, police.days) == pytest.approx((25_418, 19), abs=0.1)
    assert police.by_hour and police.by_day is None


def by_day(demand):
    return np.reshape(demand.rates, (7, 24)).sum(axis=1)


def following(message):
    return ArrivalHints(**advised(message, without="arrival-"))


def test_an_event_log_counts_each_case_once(samples):
    demand = read_arrivals(samples / "event_log.csv")
    assert by_day(demand) == pytest.approx([4] * 7)
    assert "24 rows were taken for 8 tasks" in demand.warnings[0]
    assert by_day(read_arrivals(samples / "event_log.csv", following(demand.warnings[0]))) == pytest.approx([12] * 7)


@pytest.mark.parametrize("name", ["Ticket No", "case:concept:name", "Accession", "id"])
def test_a_task_arrives_with_its_earliest_row(save, name):
    later = pd.DataFrame({name: range(60), "when": STAMPS + pd.Timedelta(hours=3)})
    demand = read_arrivals(save(pd.concat([later, later.assign(when=STAMPS)])))
    assert demand.rates == pytest.approx(WEEK["count"].tolist())


def test_numbers_that_start_again_each_day_are_not_one_task(save):
    demand = read_arrivals(save(pd.DataFrame({"ticket": [1, 2, 3] * 20, "arrived": STAMPS})))
    assert sum(demand.rates) == pytest.approx(15) and '"ticket" repeats' in demand.warnings[0]


def test_a_patient_who_comes_back_is_a_new_task(save):
    demand = read_arrivals(save(pd.DataFrame({"patient": np.arange(60) // 2, "arrived": STAMPS})))
    assert sum(demand.rates) == pytest.approx(15)


def test_dates_with_no_rows_are_missing_and_named(samples):
    demand = read_arrivals(samples / "missing_days.csv")
    assert by_day(demand) == pytest.approx([120, 100, 100, 100, 100, 0, 0])
    assert any("no rows for 2024-03-11 and 2024-03-25" in warning for warning in demand.warnings)


def test_months_missing_from_a_log_do_not_water_it_down(save):
    demand = read_arrivals(save(pd.DataFrame({"arrived": pd.concat([STAMPS, STAMPS + pd.Timedelta(weeks=20)])})))
    assert demand.rates == pytest.approx(WEEK["count"].tolist())
    assert "2024-01-31 to 2024-05-21" in demand.warnings[0]


def test_a_count_of_zero_is_not_missing(save, samples):
    text = (samples / "missing_days.csv").read_text() + "2024-03-11 09:00,0\n2024-03-25 09:00,0\n"
    assert by_day(read_arrivals(save(text)))[0] == pytest.approx(72)


def test_one_open_saturday_does_not_make_the_others_missing(save, samples):
    text = (samples / "missing_days.csv").read_text() + "2024-03-09 09:00,100\n"
    assert by_day(read_arrivals(save(text)))[5] == pytest.approx(25)


@pytest.mark.parametrize("a_day", [0.2, 1, 3])
def test_days_that_are_empty_by_chance_count(save, a_day):
    seconds = np.random.default_rng(1).uniform(0, 700 * 86_400, round(700 * a_day)).round()
    demand = read_arrivals(save(pd.DataFrame({"arrived": pd.Timestamp("2024-01-01") + pd.to_timedelta(seconds, "s")})))
    assert by_day(demand).mean() == pytest.approx(a_day, rel=0.05)
    assert demand.weekly.by_week is None


def test_all_168_hours_are_kept_where_days_differ(save, samples):
    week = pd.read_csv(samples / "weekend_nights.csv").mean_per_hour
    assert read_arrivals(samples / "weekend_nights.csv").rates == pytest.approx(week.tolist())
    hours = pd.date_range("2024-01-01", periods=2 * 168, freq="h")
    log = pd.DataFrame({"arrived": hours.repeat(np.tile(week, 2).astype(int))})
    assert read_arrivals(save(log)).rates == pytest.approx(week.tolist())


def test_a_row_number_is_not_the_count(save, samples):
    assert by_day(read_arrivals(samples / "row_index.csv")) == pytest.approx([48] * 7)
    path = save((samples / "row_index.csv").read_text().replace("cnt", "both"))
    with pytest.raises(InputError) as refusal:
        read_arrivals(path)
    assert by_day(read_arrivals(path, following(refusal.value))) == pytest.approx([48] * 7)
    assert by_day(read_arrivals(path, ArrivalHints(count="none"))) == pytest.approx([12] * 7)


def test_a_length_of_time_is_not_a_time_of_day(save, samples):
    text = (samples / "talk_time.csv").read_text()
    for spelt in (text, text.upper(), text.replace("2024-03-04", "45355").replace("2024-03-05", "45356")):
        assert by_day(read_arrivals(save(spelt))) == pytest.approx([6] * 7)


def test_advice_among_several_times_names_the_earliest(save):
    path = save(pd.DataFrame({"out": STAMPS + pd.Timedelta(hours=2), "in": STAMPS}))
    with pytest.raises(InputError) as refusal:
        read_arrivals(path)
    assert read_arrivals(path, following(refusal.value)).rates == pytest.approx(WEEK["count"].tolist())


def test_a_clock_time_goes_with_its_own_date(save):
    log = pd.DataFrame({"Date of birth": "1970-05-13", "Arrival date": STAMPS.dt.date, "Arrival time": STAMPS.dt.time})
    assert read_arrivals(save(log)).rates == pytest.approx(WEEK["count"].tolist())


def test_the_total_of_an_order_is_not_a_count(save):
    demand = read_arrivals(save(pd.DataFrame({"arrived": STAMPS + pd.Timedelta(seconds=7), "total": 40})))
    assert sum(demand.rates) == pytest.approx(15) and "--arrival-count" in demand.warnings[0]


@pytest.mark.parametrize(("period", "hours"), [("4h", 4), ("7D", 168), ("MS", 744)])
def test_counts_of_long_periods_are_spread_over_them(save, period, hours):
    counts = pd.DataFrame({"date": pd.date_range("2024-07-01", periods=48, freq=period), "count": 10 * hours})
    assert read_arrivals(save(counts)).rates == pytest.approx([10] * 168, rel=0.02)


def test_the_reader_needs_no_pandas(samples):
    script = "import sys, crowdsim.tables.arrivals as a; a.read_arrivals(sys.argv[1]); exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, samples / "event_log.csv"]).returncode == 0
