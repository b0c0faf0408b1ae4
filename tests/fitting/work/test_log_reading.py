"""One log, written as different systems write it, is read to the same tasks."""

import numpy as np
import pandas as pd
import pytest

import crowdsim
from crowdsim.fitting.work.reading import LogHints, read_log

ROWS = 120


@pytest.fixture
def rows():
    """A task every ten minutes, through midnight. Each waits 90 s. Every fifth then leaves, and the rest take 300 s."""
    arrived = pd.Series(pd.date_range("2025-03-13 09:09:00", periods=ROWS, freq="10min"))
    left = np.arange(ROWS) % 5 == 4
    return pd.DataFrame(
        {
            "task": np.arange(ROWS) + 1,
            "arrived": arrived,
            "started": (arrived + pd.Timedelta(seconds=90)).mask(left),
            "ended": arrived + pd.to_timedelta(np.where(left, 90, 390), unit="s"),
            "worker": np.where(left, "", np.resize(["Ann", "Bo"], ROWS)),
            "class": np.resize(["a", "a", "b"], ROWS),
            "outcome": np.where(left, "abandoned", "served"),
        }
    )


@pytest.fixture
def read(save):
    return lambda table, **hints: read_log(save(table, "log.csv"), LogHints(**hints))


def assert_is_the_log(log):
    assert np.array_equal(log.arrived, pd.Timestamp("2025-03-13 09:09:00").timestamp() + 600 * np.arange(ROWS))
    assert np.array_equal(np.flatnonzero(log.abandoned), np.arange(4, ROWS, 5))
    assert set(log.wait) == {90}
    assert set((log.ended - log.started)[log.served]) == {300}
    assert (log.workers, log.classes) == (["Ann", "Bo"], ["a", "b"])


@pytest.mark.parametrize(
    "names",
    [
        "task,arrived,started,ended,worker,class,outcome",
        "Call ID,Call Start Time,Answer Time,Call End Time,Agent Name,Queue,Disposition",
        "uniqueid,start,answer,end,operator,skill,result",
        "ContactId,EnqueueTimestamp,ConnectedToAgentTimestamp,DisconnectTimestamp,Agent,Queue Name,Status",
        "Accession Number,Exam Completed,Dictation Start,Report Signed,Radiologist,Modality,Status",
        "Ticket ID,Created at,Assigned at,Solved at,Assignee,Ticket type,Status",
        "case_id,enable_time,start_time,end_time,resource,activity,outcome",
    ],
)
def test_columns_are_found_by_name(rows, read, names):
    log, reading = read(rows.set_axis(names.split(","), axis=1).iloc[::-1, ::-1])
    assert_is_the_log(log)
    assert not (reading.guesses or reading.left_out or reading.untimed)


def test_waits_and_talk_times_stand_for_moments(rows, read):
    left = rows["outcome"] == "abandoned"
    calls = rows[["worker", "class"]].assign(
        **{"Start": rows["arrived"], "Queue time": "0:01:30", "Talk time (min)": np.where(left, 0, 5)},
        Abandoned=np.where(left, "Y", "N"),
    )
    log, reading = read(calls)
    assert_is_the_log(log)
    assert reading.outcomes == {"N": "served", "Y": "abandoned"}

    log, reading = read(calls.drop(columns="Abandoned").assign(**{"Queue time": 90}))
    assert_is_the_log(log)
    assert "was read as seconds" in reading.guesses[0]
    assert reading.guesses[1].startswith("24 rows end without any work")


def test_clock_times_share_a_date_and_may_pass_midnight(rows, read):
    clocks = {name: rows[name].dt.strftime("%H:%M:%S") for name in ("arrived", "started", "ended")}
    assert_is_the_log(read(rows.assign(date=rows["arrived"].dt.strftime("%d/%m/%Y"), **clocks))[0])


def test_a_placeholder_date_means_never(rows, read):
    assert_is_the_log(read(rows.assign(started=rows["started"].fillna(pd.Timestamp("1900-01-01"))))[0])


def test_the_readers_queue_begins_when_the_exam_is_done(rows, read):
    names = {"arrived": "Exam completed", "started": "Dictation start", "ended": "Report signed"}
    log, reading = read(rows.rename(columns=names).assign(Ordered=rows["arrived"] - pd.Timedelta(hours=2)))
    assert_is_the_log(log)
    assert '--work-column "arrived=Ordered"' in reading.guesses[0]


def test_an_activity_arrives_when_the_one_before_it_in_its_case_ends(rows, read):
    served = rows[rows["outcome"] == "served"]
    steps = pd.DataFrame(
        {"Case ID": served["task"] // 5, "Activity": served["class"], "Resource": served["worker"]}
        | {"Start Timestamp": served["started"], "Complete Timestamp": served["ended"]}
    )
    events = pd.concat(
        steps.iloc[:, :3]
        .set_axis(["case:concept:name", "concept:name", "org:resource"], axis=1)
        .assign(**{"time:timestamp": steps[f"{transition} Timestamp"], "lifecycle:transition": transition.upper()})
        for transition in ("Start", "Complete")
    )
    for table in (steps, events):
        log, reading = read(table)
        assert log.wait.tolist() == [0, 300, 300, 300] * 24
        assert set(log.ended - log.started) == {300}
        assert (log.workers, log.classes) == (["Ann", "Bo"], ["a", "b"])
        assert "taken to arrive" in reading.guesses[0]


def test_impossible_times_are_counted_by_reason_and_stay_as_demand(rows, read):
    rows.loc[[0, 1], "started"] -= pd.Timedelta(hours=1)
    rows.loc[2, "ended"] -= pd.Timedelta(seconds=301)
    rows.loc[3, "started"] = rows.loc[4, "ended"] = rows.loc[5, "ended"] = rows.loc[6, "arrived"] = pd.NaT
    rows.loc[7, "ended"] += pd.Timedelta(days=3)
    rows.loc[8, ["started", "ended", "outcome"]] = pd.NaT, pd.NaT, "open"
    rows.loc[9, "ended"] -= pd.Timedelta(hours=1)
    log, reading = read(pd.concat([rows, rows.iloc[[20]]]))
    assert reading.left_out == {"no time of arrival": 1, "a repeat of another row": 1}
    assert reading.untimed == {
        "a start before the arrival": 2,
        "an end before the start": 1,
        "an end before the arrival": 1,
        "served, but with no start": 1,
        "abandoned, but with no time of leaving": 1,
        "not yet begun": 1,
        "no end": 1,
        "over 2 hours long, as if left open": 1,
    }
    assert len(log) == ROWS - 1
    assert np.nanmin(log.wait) == 90 == np.nanmax(log.wait)


def test_outcomes_can_be_named_or_ignored(rows, read):
    rows["outcome"] = rows["outcome"].replace({"abandoned": "X", "served": "OK"})
    assert (
        read(rows.assign(started=rows["arrived"] + pd.Timedelta(seconds=90)), abandoned=("x",))[0].abandoned.sum() == 24
    )
    log, reading = read(rows, ignore=("X",))
    assert (len(log), reading.left_out) == (96, {"ignored, as you asked": 24})
    with pytest.raises(crowdsim.InputError, match=r'No row has the value "Y".*"OK", "X"'):
        read(rows, ignore=("Y",))


def test_an_unclear_log_says_what_was_understood_and_which_column_to_name(rows, read):
    odd = rows.rename(columns={"started": "T2"})
    with pytest.raises(crowdsim.UnclearLog, match='--work-column "started=NAME"') as refusal:
        read(odd)
    assert refusal.value.problems[0].path == ("work_columns", "started")
    assert refusal.value.reading.available == list(odd.columns)
    assert refusal.value.reading.columns["ended"] == "ended"
    assert_is_the_log(read(odd, columns={"started": "T2"})[0])
    assert read(rows, columns={"worker": "none"})[0].workers == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.head(40), "Only 32 tasks"),
        (lambda rows: rows.assign(arrived=rows["arrived"].dt.date), "without times of day"),
        (lambda rows: rows.rename(columns={"started": "ended", "ended": "started"}), "an end before the start: 96"),
        (
            lambda rows: rows.assign(arrived=rows["arrived"].mask(rows.index == 7, "2015-03-13 10:00")),
            "line 9: Nothing",
        ),
    ],
)
def test_what_cannot_be_fitted_is_refused(rows, read, change, message):
    with pytest.raises(crowdsim.UnclearLog, match=message):
        read(change(rows))


def test_small_classes_are_joined_and_said_to_be(rows, read):
    rows.loc[:9, "class"] = list("ccccdddeee")
    log, reading = read(rows)
    assert (log.classes, np.sum(log.task_class == 2)) == (["a", "b", "other"], 10)
    assert '3 smallest kinds in column "class"' in reading.guesses[0]


@pytest.mark.parametrize(("yes", "no"), [("t", "f"), ("1.0", "0.0"), ("WAHR", "FALSCH")])
def test_a_flag_is_not_taken_for_two_people_however_it_is_spelt(rows, read, yes, no):
    answered = np.where(rows["outcome"] == "served", yes, no)
    log, reading = read(rows.drop(columns=["worker", "outcome"]).assign(answered=answered))
    assert (log.workers, reading.outcomes) == ([], {yes: "served", no: "abandoned"})


def test_minus_one_is_not_taken_for_no(rows, read):
    flags = np.where(rows["outcome"] == "abandoned", -1, 0)
    assert_is_the_log(read(rows.drop(columns="outcome").assign(abandoned=flags))[0])


def test_a_faulty_first_wait_is_named_like_any_other(rows, read):
    table = rows.drop(columns="started").assign(**{"wait (s)": ["#REF!", *[90] * (ROWS - 1)]})
    with pytest.raises(crowdsim.InputError, match=r'line 2: "#REF!" in column "wait'):
        read(table)
