import pandas as pd
import pytest

from crowdsim.errors import InputError
from crowdsim.fitting.reading import read_arrivals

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
    ],
    ids=range(15),
)
def test_one_demand_in_many_forms(save, content):
    weekly = read_arrivals(save(content), None).weekly
    assert weekly.per_hour == pytest.approx(15 / 168)
    assert weekly.by_hour == pytest.approx([{9: 16, 14: 8}.get(hour, 0) for hour in range(24)])
    assert weekly.by_day == pytest.approx([1.4] * 5 + [0, 0])


@pytest.mark.parametrize("hours", [24, 24 * 7, 24 * 30 + 5])
def test_a_log_that_starts_and_ends_in_the_middle_of_a_day(save, hours):
    stamps = pd.date_range("2024-01-01 18:00", periods=6 * hours, freq="10min")
    weekly = read_arrivals(save(pd.DataFrame({"arrived": stamps})), None).weekly
    assert weekly.per_hour == pytest.approx(6)
    assert (weekly.by_day or [1] * 7) == pytest.approx([1] * 7)


def test_a_blank_day_of_a_grid_is_pointed_out(save):
    assert '"Sun" is blank throughout' in read_arrivals(save(GRID.assign(Sun="").to_csv()), None).warnings[0]


def test_counts_with_no_number_of_weeks_say_what_was_assumed(save):
    assert "taken for one week, which makes 2.1 a day" in read_arrivals(save(WEEK), None).warnings[0]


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
        ("a,b\nx,y\n", "neither timestamps nor counts"),
    ],
)
def test_doubtful_arrivals_are_refused(save, text, message):
    with pytest.raises(InputError, match=message):
        read_arrivals(save(text), None)


def test_real_arrivals(public):
    iowa = read_arrivals(public / "arrivals" / "ed_iowa.csv", None).weekly
    assert iowa.arrivals == pytest.approx(275_971, abs=2) and iowa.by_day
    police = read_arrivals(public / "arrivals" / "police_san_diego.csv", None).weekly
    assert (police.arrivals, police.days) == pytest.approx((25_418, 19), abs=0.1)
    assert police.by_hour and police.by_day is None
