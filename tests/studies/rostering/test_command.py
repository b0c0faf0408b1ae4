"""`crowdsim roster`: its figures against sums worked by hand, its page and its workbook."""

import json
import os
import re
import subprocess
import sys

import openpyxl
import pytest
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.main import app

HOW = {"engine": "simpy", "jobs": 1}
GROUP = "predictors.physicians."
WEEKS = 365.25 / 7
WARD = {
    "duration": "1d",
    "replications": 3,
    "tasks": {"arrivals": {"per_hour": 2}},
    "predictors": {
        "physicians": {
            "accuracy": 0.9,
            "service": "10min",
            "absence": "10%",
            "shifts": {
                "early": {"start": "07:00", "end": "15:00", "staff": 4},
                "late": {"start": "15:00", "end": "23:00", "staff": 5},
                "night": {"start": "23:00", "end": "07:00", "staff": 2},
            },
            "at_least": 2,
            "contract": {"leave": "12%", "days_running": 5},
            "cost": {"per_hour": 100, "extra": [{"start": "22:00", "end": "06:00", "times": 1.5}]},
        }
    },
    "dispatch": {"labels_per_task": 1},
    "targets": {"started_on_time": {"share": 0.5, "within": "1h"}},
}


def rostered(**changes):
    return crowdsim.roster(crowdsim.load(WARD, {GROUP + key: value for key, value in changes.items()}), **HOW)


@pytest.fixture(scope="module")
def ward():
    return rostered()


def test_head_count_hours_and_payroll(ward):
    found = ward.to_dict()["rosters"]["physicians"]
    assert (len(found["lines"]), found["head_count"], found["proven"]) == (16, 19, True)  # 16 / 0.88 is 18.2
    assert found["unused_hours"] == pytest.approx(19 * 40 * 0.88 - 616)
    night_hours = 7 * (5 * 1 + 2 * 7)
    assert found["payroll"] == pytest.approx((19 * 40 + night_hours * 0.5) * 100 * WEEKS)
    assert ward.answer.headline == "To fill these posts, employ 19 people in the group physicians."
    assert ward.summary.loc["physicians", "head_count"] == 19
    assert ward.lines.loc["physicians"].to_numpy().tolist() == found["lines"]


def test_a_head_count_without_leave_says_so_in_its_headline():
    answer = rostered(contract=None).answer
    assert answer.headline.endswith("16 people in the group physicians, before any cover for leave.")
    assert re.search(r"Each person works 1[1-6] weekends in 16", " ".join(answer.sentences))  # 11 posts on each day


def test_a_head_count_that_comes_out_whole_is_not_rounded_up():
    assert rostered(contract={"leave": "20%"}).summary.loc["physicians", "head_count"] == 20


def test_where_only_shifts_have_rates_the_lowest_pays_for_other_hours():
    rates = {f"shifts.{name}.per_hour": rate for name, rate in (("early", 80), ("late", 80), ("night", 110))}
    payroll = rostered(cost=None, **rates).summary.loc["physicians", "payroll"]
    assert payroll == pytest.approx((19 * 40 * 80 + 112 * 30) * WEEKS)


def test_what_absence_leaves_short(ward):
    """Shifts that do not overlap are short by the binomial law. The standard error is under 0.0004."""
    short = [0.1**posts + posts * 0.9 * 0.1 ** (posts - 1) for posts in (4, 5, 2)]
    assert ward.to_dict()["rosters"]["physicians"]["below_at_least"] == pytest.approx(sum(short) / 3, abs=0.0015)
    assert "nobody covers it" in " ".join(ward.answer.sentences)


def test_people_on_overlapping_shifts_stand_in_for_each_other():
    """A lone post is left empty if its holder and either of the two who overlap it stay away."""
    shifts = {
        str(hour): {"start": f"{hour}:00", "end": f"{(hour + 12) % 24}:00", "staff": 1} for hour in (0, 6, 12, 18)
    }
    found = rostered(shifts=shifts, at_least=1, absence=0.5).to_dict()["rosters"]["physicians"]
    assert found["below_at_least"] == pytest.approx(0.5 * 0.75, abs=0.005)


def test_posts_that_fall_short_are_no_recommendation():
    below_floor, overworked = rostered(at_least=3).answer, rostered(service="3h").answer
    for answer in (below_floor, overworked):
        assert (answer.tone, "fall short" in answer.headline) == ("missed", True)
    assert "33.3% of the shifts of physicians have fewer than 3 people" in " ".join(below_floor.sentences)


def test_the_answer_names_the_forcing_rule_and_what_it_wastes():
    said = " ".join(rostered(**{"contract.weekends": 0.5, "contract.leave": 0}).answer.sentences)
    for words in ("“weekends”", "Without it, 16 would do", "264 a week (30.0%) go unused", "contracts of 28 hours"):
        assert words in said
    assert "not a country's law" in said


def command(tmp_path, *arguments):
    (tmp_path / "ward.json").write_text(json.dumps(WARD))
    return CliRunner().invoke(app, ["roster", str(tmp_path / "ward.json"), "--out", str(tmp_path / "out"), *arguments])


@pytest.mark.parametrize("rule", ["weekends", "nights_running", "days_running"])
def test_a_rule_that_no_roster_can_meet(rule, tmp_path):
    result = command(tmp_path, "--set", f"{GROUP}contract.{rule}=0")
    assert (result.exit_code, f"“{rule}”" in result.stdout) == (3, True)
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["impossible_rules"] == {"physicians": [rule]}
    assert not (tmp_path / "out" / "rota.xlsx").exists()


@pytest.mark.parametrize(
    ("group", "words"),
    [("{accuracy: 0.9, staff: 3}", "no group has any"), ("{accuracy: 0.9, shift_choices: {lengths: 8h}}", "plan")],
)
def test_nothing_to_roster(group, words, tmp_path):
    result = command(tmp_path, "--set", f"predictors.physicians={group}")
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_another_process_writes_the_same_bytes(ward, tmp_path):
    ward.save(tmp_path / "here")
    script = f"import crowdsim; crowdsim.roster({WARD}, **{HOW}).save({str(tmp_path / 'there')!r})"
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    for name in ("rota.xlsx", "summary.json"):
        assert (tmp_path / "here" / name).read_bytes() == (tmp_path / "there" / name).read_bytes()


def test_the_workbook(ward, tmp_path):
    ward.save(tmp_path)
    book = openpyxl.load_workbook(tmp_path / "rota.xlsx")
    for sheet in book:
        assert (sheet.freeze_panes, sheet.sheet_properties.pageSetUpPr.fitToPage) == ("A2", True)
        assert (sheet.page_setup.fitToWidth or 1, sheet.page_setup.fitToHeight) == (1, 0)
    summary, posts, lines = (list(book[name].values) for name in ("Summary", "Posts", "Roster"))
    assert ("People to employ", "physicians", 19) in summary
    assert (posts[3][1], str(posts[3][2]), *posts[3][4:]) == ("night", "23:00:00", *[2] * 7, 112, 16_100)
    assert posts[4][4:12] == (*[11] * 7, 616)
    assert [list(row[2:9]) for row in lines[1:]] == ward.to_dict()["rosters"]["physicians"]["lines"]


def test_names_stay_text(hostile_names, open_page, tmp_path):
    names = [*hostile_names, "007", "<r><t>x</t></r>", "https://example.org", "{=A1}"]
    shifts = {name: {"start": "08:00", "end": "16:00", "staff": 1, "days": "mon"} for name in names}
    group = {"accuracy": 0.9, "shifts": shifts}
    result = crowdsim.roster(WARD | {"name": "=1+1", "predictors": {"=SUM(A1)<i>": group}}, **HOW)
    result.save(tmp_path / "out")
    book = openpyxl.load_workbook(tmp_path / "out" / "rota.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= {"s", "n", "d"}
    assert {row[2] for row in list(book["Roster"].values)[1:]} == set(names)
    page = open_page(result.to_html())
    assert set(page.locator(".roster td:nth-child(2)").all_inner_texts()) == set(names)


def test_the_page_draws_the_roster(ward, open_page):
    cells = open_page(ward.to_html()).locator(".roster tbody td:not(:last-child)").all_inner_texts()
    assert cells == [name or "–" for line in ward.to_dict()["rosters"]["physicians"]["lines"] for name in line]


def with_cover(staff):
    return {"shifts.late.breaks": ["22:00-22:30"], "shifts.cover": {"start": "20:00", "end": "02:00", "staff": staff}}


@pytest.mark.parametrize(
    ("changes", "left"),
    [({"shifts.night.breaks": ["02:00-02:30"]}, "nobody"), (with_cover(1), "only 1"), (with_cover(2), None)],
)
def test_a_break_that_leaves_too_few_at_work_is_in_the_answer(changes, left):
    said = " ".join(rostered(**changes).answer.sentences)
    assert f"together, which leaves {left}" in said if left else "break together" not in said
