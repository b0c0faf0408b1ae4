"""Plans that choose their shifts, read as a head of department would."""

import numpy as np
import openpyxl
import pytest
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.main import app

SHIFTS = "predictors.nurses.shifts"
TODAY = {"day": {"start": "08:00", "end": "20:00", "staff": 5}, "night": {"start": "20:00", "end": "08:00", "staff": 3}}


def planned(scenario, **options):
    """The result, and its plan as a scenario."""
    result = crowdsim.plan(scenario, jobs=1, **options)
    return result, crowdsim.load(scenario, result.settings[result.best])


def posts(plan, name="nurses"):
    """By weekday and hour."""
    found = np.zeros(168, int)
    for shift in plan.predictors[name].shifts.values():
        for day in shift.days:
            found[(24 * day + shift.start // 3600 + np.arange(shift.length // 3600)) % 168] += shift.staff
    return found.reshape(7, 24)


def test_the_emergency_department(emergency_department, rough_margins):
    """Erlang C with an optimal cover needs 168 hours a day."""
    result, plan = planned(emergency_department)
    summary = result.to_dict()
    assert posts(plan).sum() <= 7 * 152 and (posts(plan) == posts(plan)[0]).all()
    assert (summary["erlang_c"]["hours"], summary["erlang_c"]["plan"]["hours"]) == (7 * 168, posts(plan).sum())
    assert summary["margins"]["today"] is None and "today" not in " ".join(result.answer.sentences)
    again = crowdsim.run(crowdsim.load(plan, {"seed": 99, "replications": 40}), jobs=1, keep_records=False)
    assert again.to_dict()["targets"]["uni"]["started_on_time"] != "missed"


@pytest.fixture(scope="module")
def ward(desk):
    """Half the work at weekends, a floor that binds at night, and a contract."""
    keys = {"shifts": TODAY, "at_least": 2, "contract": {"leave": 0.1}, "shift_choices.most": 4}
    return planned(desk({"tasks.arrivals.per_hour": 6, "tasks.arrivals.by_day": [2] * 5 + [1] * 2}, **keys))


def test_the_plan_keeps_to_its_choices(ward):
    _, plan = ward
    times = {(shift.start / 3600, shift.length / 3600) for shift in plan.predictors["nurses"].shifts.values()}
    assert len(times) <= 4 and times <= {(start, 8) for start in range(0, 24, 4)}
    assert posts(plan).min() == 2
    assert posts(plan)[5].sum() < posts(plan)[2].sum()


def test_a_contract_brings_the_head_count_beside_todays(ward):
    """Today's 672 hours take 17 lines of 40, and 19 people with a tenth on leave."""
    result, plan = ward
    roster = result.to_dict()["rosters"]["nurses"]
    lengths = {name: shift.length / 3600 for name, shift in plan.predictors["nurses"].shifts.items()}
    assert sum(lengths[name] for line in roster["lines"] for name in line if name) == posts(plan).sum()
    assert result.answer.headline.startswith(f"Employ {roster['head_count']} people in the group nurses.")
    assert "Today's posts take 19 people." in " ".join(result.answer.sentences)
    assert "With leave and unused hours, the payroll of nurses is" in " ".join(result.answer.sentences)


def test_its_page_and_files(ward, open_page, tmp_path):
    result, plan = ward
    page = open_page(result.to_html())
    assert page.locator("#roster .roster tbody tr").count() == len(result.to_dict()["rosters"]["nurses"]["lines"])
    assert "Erlang C's shifts" in page.locator("#erlang").inner_text()
    assert "{" not in page.locator(".answer").inner_text() + page.locator("#policies").inner_text()
    result.save(tmp_path / "out")
    assert crowdsim.load(tmp_path / "out" / "uni.yaml").predictors == plan.predictors
    book = openpyxl.load_workbook(tmp_path / "out" / "rota.xlsx")
    assert book.sheetnames == ["Summary", "Posts", "Roster", "By hour"]
    head, *hours = book["By hour"].values
    present = np.array([row[head.index("People present")] for row in hours])
    assert np.all((present >= posts(plan).ravel() - 1e-6) & (present < posts(plan).ravel() + 2))  # with overtime


def test_with_no_shifts_yet_a_weekly_target_does_not_cost_the_night(desk, rough_margins):
    """The night brings 4% of the tasks, so 70% could start in time with nobody there."""
    _, plan = planned(desk({"tasks.arrivals.by_hour": [1] * 8 + [12] * 16}))
    assert posts(plan)[:, :7].min() >= 1


def test_work_that_may_wait_needs_no_night_shift(desk, rough_margins):
    choices = {"lengths": "8h", "starts": "08:00, 12:00"}
    result, plan = planned(desk({"targets.started_on_time.within": "36h"}, shift_choices=choices))
    assert 7 * 24 <= posts(plan).sum() <= 7 * 32  # a day brings 24 hours of work, and the last task is overtime
    assert result.best == "uni"


def test_each_group_gets_shifts_for_the_class_that_it_takes(desk, rough_margins):
    group = {"service": "15min", "shift_choices": {"lengths": "8h", "start_every": "8h"}, "cost": {"per_hour": 10}}
    classes = {
        "clinic": {"arrivals": {"per_day": 60, "by_hour": [0] * 8 + [1] * 8 + [0] * 8}},
        "evening": {"arrivals": {"per_day": 20, "by_hour": [0] * 16 + [1] * 8}},
    }
    groups = {"nurses": group | {"takes": "clinic"}, "locums": group | {"takes": "evening"}}
    _, plan = planned(desk({"tasks": {"classes": classes}, "predictors": groups, "dispatch": None}))
    for name, start in (("nurses", 8), ("locums", 16)):
        assert posts(plan, name)[:, start : start + 8].sum() == posts(plan, name).sum() > 0


@pytest.mark.parametrize("guards", [True, False])
def test_at_least_holds_without_shift_choices(desk, guards):
    result, plan = planned(desk(shift_choices=None, shifts=TODAY, at_least=3, service="2min"), guards=guards)
    assert posts(plan).min() == posts(plan).max() == 3
    assert "`at_least`" in " ".join(result.answer.sentences)


def test_at_least_asks_for_nobody_in_hours_that_are_closed_today(desk):
    shifts = {"day": TODAY["day"], "night": TODAY["night"] | {"staff": 0}}
    scenario = desk({"targets.started_on_time.within": "2d"}, shift_choices=None, shifts=shifts, at_least=4)
    assert posts(planned(scenario)[1])[0].tolist() == [0] * 8 + [4] * 12 + [0] * 4


def test_a_sweep_recommends_no_point_below_at_least(desk):
    scenario = desk(shift_choices=None, shifts=TODAY, at_least=3, service="2min")
    result = crowdsim.sweep(scenario, {f"{SHIFTS}.night.staff": [2, 3]}, jobs=1)
    assert "nurses on night = 3" in result.answer.headline or "3 on night" in result.answer.headline


def test_a_lock_keeps_todays_shifts_and_says_so(desk):
    result, plan = planned(desk(shifts=TODAY), lock=f"{SHIFTS}.night.staff")
    assert list(plan.predictors["nurses"].shifts) == ["day", "night"]
    assert any("were not used" in warning for warning in result.warnings)


def test_posts_that_no_roster_can_fill_end_with_status_3(desk, tmp_path):
    (tmp_path / "desk.yaml").write_text(desk(shift_choices=None, shifts=TODAY, contract={"weekends": 0}).to_yaml())
    arguments = ["plan", str(tmp_path / "desk.yaml"), "--out", str(tmp_path), "--jobs", "1", "--lock", SHIFTS]
    result = CliRunner().invoke(app, arguments)
    assert (result.exit_code, result.stdout.startswith("No roster of nurses"), "“weekends”" in result.stdout) == (
        3,
        1,
        1,
    )
