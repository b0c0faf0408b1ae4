import csv
import json
from pathlib import Path

import pytest

import crowdsim
from crowdsim.api.saving.checkpoint import CheckpointFolder
from crowdsim.studies import sweep as study
from crowdsim.studies.choices import is_choice

STAFF, QUOTA = "predictors.readers.staff", "dispatch.labels_per_task"


def test_each_point_is_what_run_gives(desk):
    points = crowdsim.sweep(desk(), {STAFF: "3..4", QUOTA: [1, 3]}).to_dict()["points"]
    assert [tuple(point["settings"].values()) for point in points] == [(3, 1), (3, 3), (4, 1), (4, 3)]
    for point in points:
        alone = crowdsim.run(desk(point["settings"])).to_dict()
        assert (point["policies"], point["targets"]) == (alone["policies"], alone["targets"])


def test_points_share_their_random_numbers(desk):
    """Everyone is alike, so only chance could make the error differ with the staff."""
    assert crowdsim.sweep(desk(), {STAFF: "2..5"}).points["error"].nunique() == 1


def test_efficient_points_leave_out_the_dominated_and_the_overloaded(desk):
    """Three readers cannot give 5 labels, and with labels of 15 minutes they cannot keep up with 3."""
    slow = desk({"predictors.readers.service": "15min", "duration": "3d"})
    points = crowdsim.sweep(slow, {STAFF: [3, 6, 7], QUOTA: [1, 3]}).points.set_index([STAFF, QUOTA])
    assert points.index[points["overloaded"] == 1].tolist() == [(3, 3)]
    assert points.index[points["efficient"] == 1].tolist() == [(3, 1), (6, 3)]
    assert points["cost_per_period"].tolist() == pytest.approx([1680 * staff for staff, _ in points.index])


def test_an_overloaded_point_meets_nothing(desk):
    scenario = desk({"predictors.readers.service": "15min", "duration": "3d", "targets.on_time": None, QUOTA: 3})
    row = crowdsim.sweep(scenario, {STAFF: [4]}).points.iloc[0]
    assert (row["error_verdict"], row["verdict"]) == ("met", "missed")


def test_where_no_point_will_do_the_nearest_is_named(desk_file, command):
    """More people wait less, and err as often."""
    late = ("--set", "targets.on_time={share: 99%, within: 5min}", "--set", "targets.error=90%", "--no-report")
    said = command("sweep", desk_file, "--vary", f"{STAFF}=1..2", *late).stdout
    assert "No point clearly meets every target. The nearest has readers = 2," in said


def test_a_key_that_changes_nothing_is_pointed_out(desk):
    warnings = crowdsim.sweep(desk(), {STAFF: "2..3", "dispatch.confidence": "90%,99%"}).warnings
    assert [one.split()[0] for one in warnings if "changes no result" in one] == ["`dispatch.confidence`"]


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({}, "nothing to vary"),
        ({STAFF: []}, "no values"),
        ({"predictors.raeders.staff": "1..2"}, "Did you mean `readers`"),
        ({"dispatch.confidnce": "90%,95%"}, "Did you mean `confidence`"),
        ({STAFF: "2,0,3"}, r"Nobody can ever come.*At the point predictors.readers.staff=0"),
        ({STAFF: "1..101", QUOTA: "1..100"}, r"10,100 points is over the limit of 10,000.*--no-limits"),
        ({"tasks.arrivals.per_hour": [6, 1e9, 7]}, "over the limit"),
        ([STAFF], "Give a dict"),
    ],
)
def test_bad_input_is_refused_before_any_run(desk, nothing_runs, vary, message):
    with pytest.raises(crowdsim.InputError, match=message):
        crowdsim.sweep(desk(), vary)


def test_no_limits_lifts_the_limit_on_points(desk, monkeypatch):
    monkeypatch.setattr("crowdsim.scenario.limits.SWEEP_POINTS", 2)
    with pytest.raises(crowdsim.InputError):
        crowdsim.sweep(desk(), {STAFF: "1..3"})
    assert len(crowdsim.sweep(desk(), {STAFF: "1..3"}, limits=False).points) == 3


@pytest.fixture
def simulated(monkeypatch):
    """The staff of each point that is simulated."""
    seen, replicate = [], study.replicate

    def watched(orders, compute):
        for order, samples in zip(orders, replicate(orders, compute), strict=True):
            seen.append(order.scenario.predictors["readers"].staff)
            yield samples

    monkeypatch.setattr(study, "replicate", watched)
    return seen


def test_an_interrupted_sweep_resumes_to_the_same_bytes(desk_file, command, simulated, monkeypatch):
    words, write = ("sweep", desk_file, "--vary", f"{STAFF}=1..4", "--out"), CheckpointFolder.write

    def stop_after_two(*arguments):
        write(*arguments)
        if len(simulated) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(CheckpointFolder, "write", stop_after_two)
    stopped = command(*words, "resumed")
    assert (stopped.exit_code, "same command" in stopped.stderr) == (130, True)
    assert "2 of 4 points" in command(*words, "resumed").stderr
    assert simulated == [1, 2, 3, 4]
    command(*words, "whole")
    for name in ("summary.json", "points.csv", "report.html"):
        assert Path("resumed", name).read_bytes() == Path("whole", name).read_bytes()
    assert not Path("resumed/.crowdsim-points").exists()


@pytest.mark.parametrize("change", [{"seed": 1}, {"replications": 5}, {"tasks.prevalence": 0.4}, "version", "damage"])
def test_a_point_is_never_reused_for_something_else(desk, tmp_path, simulated, monkeypatch, change):
    crowdsim.sweep(desk(), {STAFF: [2]}, checkpoint=tmp_path)
    crowdsim.sweep(desk(), {STAFF: [2]}, checkpoint=tmp_path)
    assert simulated == [2]
    if change == "version":
        monkeypatch.setattr(study, "versions", lambda: {"crowdsim": "0"})
    if change == "damage":
        (file,) = tmp_path.iterdir()
        file.write_bytes(file.read_bytes()[:200] + b"\xff")
    crowdsim.sweep(desk(change if isinstance(change, dict) else None), {STAFF: [2]}, checkpoint=tmp_path)
    assert simulated == [2, 2]


def test_json_alone_writes_nothing(desk_file, command):
    found = command("sweep", desk_file, "--vary", "tasks.prevalence=20%,30%", "--json", "--no-report")
    assert [point["settings"] for point in json.loads(found.stdout)["points"]] == [
        {"tasks.prevalence": 0.2},
        {"tasks.prevalence": 0.3},
    ]
    assert not Path("reports").exists()


def test_points_csv_is_inert_in_a_spreadsheet(desk, tmp_path):
    classes = {"=cmd": {"share": 1, "on_time": {"share": 0.5, "within": "1h"}}}
    crowdsim.sweep(desk({"tasks.classes": classes}), {"name": ["=SUM(A1)", "Ärzte, 夜勤"]}).save(tmp_path)
    with (tmp_path / "points.csv").open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["name"] for row in rows] == ["'=SUM(A1)", "Ärzte, 夜勤"]
    assert rows[0]["'=cmd.on_time_verdict"] == "met"
    assert float(rows[0]["cost_per_period"]) == pytest.approx(3 * 1680)


DEMAND = "tasks.arrivals.per_hour"


def test_no_value_of_a_guess_is_recommended(desk):
    """One reader gives 12 labels an hour."""
    result = crowdsim.sweep(desk({STAFF: 1, "targets.error": None, "replications": 10}), {DEMAND: [2, 4, 20]})
    assert result.to_dict()["recommended"] is None
    assert result.answer.headline.endswith("with items an hour at 2 or 4, but not clearly at 20.")
    assert "no value is recommended" in result.answer.sentences[0]


def test_beside_a_guess_the_choice_must_hold_at_all_its_values(desk):
    scenario = desk({"targets.error": None, "replications": 10})
    result = crowdsim.sweep(scenario, {DEMAND: [2, 26], STAFF: "1..4"})
    assert result.to_dict()["recommended"]["settings"] == {STAFF: 3}


@pytest.mark.parametrize(
    ("key", "chosen"),
    [
        *((key, True) for key in (STAFF, QUOTA, "predictors.readers.shifts.day.start", "tasks.decide_by")),
        *((f"predictors.readers.{key}", False) for key in ("absence", "service", "accuracy", "cost.per_hour")),
        *((key, False) for key in (DEMAND, "tasks.correlation", "targets.error", "seed")),
        ("predictors.readers.shifts.day.per_hour", False),
        ("predictors.readers.arrivals.per_hour", True),
    ],
)
def test_what_somebody_chooses(desk, key, chosen):
    assert is_choice(desk(), key) is chosen
