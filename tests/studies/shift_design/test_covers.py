"""What shift design works out without simulating: choices, covers, Erlang C, and the hours that nothing covers."""

import math
from itertools import product

import numpy as np
import pytest
from typer.testing import CliRunner

import crowdsim
from crowdsim.cli.main import app
from crowdsim.studies.shift_design.cover import cheapest_cover
from crowdsim.studies.shift_design.design import Design
from crowdsim.studies.shift_design.erlang import erlang_c_people, erlang_rota
from crowdsim.studies.shift_design.naming import as_shifts

SHIFTS = "predictors.nurses.shifts"
DAY, NIGHT = {"start": "08:00", "end": "20:00", "staff": 2}, {"start": "20:00", "end": "08:00", "staff": 1}


def design_of(scenario):
    return Design(scenario, ["nurses"])


def options(scenario):
    """The keys of every choice, by name."""
    menu = design_of(scenario).menus["nurses"]
    return as_shifts(menu, np.ones(len(menu.options), int))


@pytest.mark.parametrize("most", [None, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_cover_is_the_cheapest_of_all(desk, seed, most):
    """Six shifts of eight hours start four hours apart, and those from 20:00 and 00:00 have dear night hours."""
    need = np.random.default_rng(seed).integers(1, 4, 6)
    extra = [{"start": "00:00", "end": "04:00", "times": 2}]
    menu = design_of(desk(**{"shift_choices.most": most, "cost.extra": extra})).menus["nurses"]
    price = np.array([12, 8, 8, 8, 8, 12]) * 70
    every = np.array(list(product(range(4), repeat=6)))
    covers = (every + np.roll(every, 1, axis=1) >= need).all(axis=1) & (np.count_nonzero(every, axis=1) <= (most or 6))
    rota = cheapest_cover(menu, np.tile(np.repeat(need, 240), 7))
    assert rota.tolist() in every[covers].tolist()
    assert rota @ price == (every[covers] @ price).min() == pytest.approx(rota @ menu.pay)


@pytest.mark.parametrize(("load", "share", "wait"), [(10, 0.8, 1 / 9), (0.3, 0.95, 0), (5, 0.8, 1.2), (60, 0.9, 0.1)])
def test_erlang_c_against_its_textbook_sum(load, share, wait):
    def in_time(people):
        last = load**people / math.factorial(people) * people / (people - load)
        delayed = last / (last + sum(load**count / math.factorial(count) for count in range(people)))
        return 1 - delayed * math.exp(-(people - load) * wait)

    fewest = next(people for people in range(math.floor(load) + 1, 200) if in_time(people) >= share)
    assert erlang_c_people(load, share, wait) == fewest


def test_erlang_cs_rota_for_the_emergency_department(emergency_department):
    (shifts,) = erlang_rota(design_of(emergency_department), labels=1).values()
    assert 8 * sum(shift["staff"] for shift in shifts.values()) == 168


@pytest.mark.parametrize(
    "changes",
    [
        {"predictors.locums": {"accuracy": 0.9, "staff": 1}},
        {"targets": {"error": 0.2}},
        {"targets": {"on_time": {"share": 0.5, "within": "10min"}}},
        {"tasks.classes": {"a": {"share": 0.5, "on_time": {"share": 0.9, "within": "1h"}}, "b": {"share": 0.5}}},
        {"tasks": {"count": 5, "every": "2h"}},
    ],
)
def test_where_erlang_c_has_no_rota(desk, changes):
    assert erlang_rota(design_of(desk(changes)), labels=1) is None


@pytest.mark.parametrize(
    ("by_day", "kinds"),
    [
        ([1.02, 1, 1, 0.99, 1, 1, 1], [0] * 7),
        ([1.3, 1, 1, 1, 1, 0.5, 0.5], [0, 1, 1, 1, 1, 5, 5]),
        ([1, 1, 1, 1, 1, 0, 1], [0, 0, 0, 0, 0, 5, 0]),
    ],
)
def test_which_days_share_their_posts(desk, by_day, kinds):
    assert design_of(desk({"tasks.arrivals.by_day": by_day})).kinds == kinds


def test_a_night_shift_has_its_own_posts_before_a_day_of_another_kind(desk):
    menu = design_of(desk({"tasks.arrivals.by_day": [1, 1, 1, 1, 1, 0, 0]}, **{"shift_choices.start_every": "20h"}))
    menu = menu.menus["nurses"]
    assert [one.shift.days for one in menu.options] == [(0, 1, 2, 3, 4), (5, 6), (0, 1, 2, 3), (4,), (5,), (6,)]
    names = ["00:00-08:00", "20:00-04:00 mon-thu sun", "20:00-04:00 fri"]
    assert list(as_shifts(menu, np.array([3, 0, 2, 1, 0, 2]))) == names


def test_new_shifts_keep_the_pay_and_breaks_of_todays(desk):
    """An hour in twelve is a break, and the night pays 16 in place of 10."""
    today = {"day": DAY | {"breaks": "12:00-13:00"}, "night": NIGHT | {"per_hour": 16, "breaks": "02:00-03:00"}}
    found = options(desk(shifts=today))
    assert [found[name].get("per_hour") for name in ("08:00-16:00", "16:00-24:00", "20:00-04:00")] == [None, 13, 16]
    assert found["20:00-04:00"]["breaks"] == [["00:00", "00:40"]]
    assert crowdsim.load(desk(), {SHIFTS: found}).headcount == 6


def test_a_contract_without_nights_rules_them_out(desk):
    assert list(options(desk(contract={"nights_running": 0}))) == [
        "04:00-12:00",
        "08:00-16:00",
        "12:00-20:00",
        "16:00-24:00",
    ]


def test_most_gives_the_same_shifts_all_week_unless_the_days_need_others(desk):
    late_weekends = [[0] * 8 + [1] * 8 + [0] * 8] * 5 + [[0] * 16 + [1] * 8] * 2
    arrivals = {"tasks.arrivals": {"per_hour": 3, "by_week": late_weekends}}
    menus = (design_of(desk(arrivals, **{"shift_choices.most": most})).menus["nurses"] for most in (2, 1))
    assert [menu.is_same_all_week for menu in menus] == [True, False]


@pytest.mark.parametrize(
    ("keys", "options", "words"),
    [
        ({"shift_choices.starts": "06:00, 14:00", "at_least": 1}, [], "covers 22:00 to 06:00, when `at_least`"),
        ({"shift_choices.starts": "06:00, 14:00"}, [], "covers 22:00 to 05:40, so tasks that come then would be late"),
        ({"shift_choices.most": 2}, [], "With `most` at 2"),
        ({"contract.weekends": 0}, [], "`weekends` of 0"),
        ({"contract.days_running": 0}, [], "`days_running` of 0"),
        (
            {"shift_choices": None, "shifts": {"day": DAY, "night": NIGHT}, "at_least": 2},
            ["--lock", f"{SHIFTS}.night"],
            "at_least: No rota that may be searched has 2 posts for 20:00 to 08:00",
        ),
    ],
)
def test_hours_that_nothing_can_cover(desk, keys, options, words, tmp_path):
    (tmp_path / "desk.yaml").write_text(desk(**{"shift_choices.start_every": None} | keys).to_yaml())
    result = CliRunner().invoke(app, ["plan", str(tmp_path / "desk.yaml"), "--out", str(tmp_path / "out"), *options])
    assert (result.exit_code, result.stdout, (tmp_path / "out").exists()) == (3, "", False)
    assert words in " ".join(result.stderr.split())


def test_a_batch_has_no_week_to_design(desk):
    with pytest.raises(crowdsim.InputError, match="a batch has none"):
        desk({"tasks": {"count": 50}, "warmup": None})


def test_check_says_what_a_group_without_shifts_is_waiting_for(desk):
    result = crowdsim.check(desk())
    assert "until crowdsim plan has chosen shifts for nurses" in result.to_html()
    assert not [warning for warning in result.warnings if "too few people" in warning]
