"""Rolling rosters, against the checker and against trying every roster."""

from itertools import permutations, product

import pytest

import crowdsim
from crowdsim.errors import BadValue
from crowdsim.scenario.model import Group
from crowdsim.studies.rostering import solver
from crowdsim.studies.rostering.duties import posts_of
from crowdsim.studies.rostering.pattern import pattern_of
from tests.roster_checker import as_group, broken_rules, random_case

DAILY = list(range(7))
RULES = {"hours": 40, "rest": 11, "days_running": 5, "nights_running": 4, "weekends": 1}


def shift(start, staff, length=8, days=DAILY):
    return {"start": start, "length": length, "staff": staff, "days": days}


WARD = {"early": shift(7, 4), "late": shift(15, 5), "night": shift(23, 2)}


def solved(rota, contract):
    group = Group.model_validate(as_group(rota, contract))
    solution = solver.smallest_roster(posts_of(group), group.contract)
    names = [duty and duty.name for duty in solution.days]
    lines = [names[monday : monday + 7] for monday in range(0, len(names), 7)]
    assert broken_rules(lines, rota, contract) == set()
    return lines, solution


def forcing(rota, contract, lines):
    group = Group.model_validate(as_group(rota, contract))
    return solver.forcing_rules(posts_of(group), group.contract, lines)


@pytest.mark.parametrize(("weekends", "size", "forced_by"), [(1, 16, {}), (0.5, 22, {"weekends": 16})])
def test_the_ward(weekends, size, forced_by):
    """Its 616 hours need 16 people at 40 each, and its 11 Saturday posts need 22 if half may work them."""
    contract = RULES | {"weekends": weekends}
    lines, solution = solved(WARD, contract)
    assert (len(lines), solution.fewest_possible, forcing(WARD, contract, size)) == (size, size, forced_by)
    assert pattern_of(solution.days).lone_days_off == 0


def test_where_half_work_each_weekend_they_take_turns():
    lines, _ = solved(WARD, RULES | {"weekends": 0.5})
    worked = [bool(line[5] or line[6]) for line in lines]
    assert all(one != other for one, other in zip(worked, worked[1:] + worked[:1], strict=True))


@pytest.mark.parametrize(
    ("rota", "changes", "size", "forced_by"),
    [
        # Every third day is off, so 42 shifts take 63 days. The hours need 42 * 8 / 48 = 7 lines.
        ({"day": shift(8, 6)}, {"hours": 48, "days_running": 2}, 9, {"days_running": 7}),
        # Nobody works two days running, so 21 shifts take 42 days; 21 * 8 / 40 needs 5 lines.
        ({"day": shift(8, 3)}, {"rest": 17}, 6, {"rest": 5}),
        ({"night": shift(22, 3)}, {"nights_running": 1}, 6, {"nights_running": 5}),
        # Nine posts on one day take nine people, whatever the rules.
        ({"clinic": shift(8, 9, days=[2])}, {}, 9, {}),
    ],
)
def test_cases_worked_by_hand(rota, changes, size, forced_by):
    lines, solution = solved(rota, RULES | changes)
    assert (len(lines), solution.fewest_possible, forcing(rota, RULES | changes, size)) == (size, size, forced_by)


def test_nights_either_side_of_midnight_are_in_a_row():
    """Monday 22:00, then Wednesday and Thursday 00:00, would be three nights running for one person."""
    rota = {"evening": shift(22, 1, days=[0]), "midnight": shift(0, 1, days=[2, 3])}
    assert [len(solved(rota, RULES | {"nights_running": most})[0]) for most in (3, 2)] == [1, 2]


@pytest.mark.parametrize("seed", range(12))
def test_random_rotas_pass_the_checker(seed):
    lines, solution = solved(*random_case(seed, shifts=3, most_posts=3))
    assert solution.fewest_possible == len(lines)


def fewest_by_trying_all(rota, contract):
    days = [[name for name, one in rota.items() if day in one["days"]] for day in range(7)]
    for size in range(2, 5):  # Sunday has two posts
        columns = [set(permutations(names + [None] * (size - len(names)))) for names in days]
        columns[0] = {column for column in columns[0] if column[0] == days[0][0]}  # any line may be the first
        if any(not broken_rules(list(zip(*choice, strict=True)), rota, contract) for choice in product(*columns)):
            return size
    return None


@pytest.mark.parametrize(
    "changes",
    [{}, {"rest": 17}, {"rest": 41}, {"days_running": 1}, {"nights_running": 1, "days_running": 2}],
)
def test_no_smaller_roster_exists(changes):
    rota = {"day": shift(8, 1, days=[0, 1, 4, 6]), "night": shift(22, 1, days=[2, 3, 5, 6])}
    contract = RULES | {"hours": 70} | changes
    assert len(solved(rota, contract)[0]) == fewest_by_trying_all(rota, contract)


def test_a_roster_must_be_one_walk():
    """Seven people on fixed weeks of five days on and two off fill these posts, but one roster must join them."""
    lines, solution = solved({"day": shift(8, 5)}, RULES | {"days_running": 6})
    assert (len(lines), pattern_of(solution.days).lone_days_off) == (7, 0)


def test_a_solver_that_gives_up_on_a_size_proves_nothing(monkeypatch):
    search = solver._walk_of
    monkeypatch.setattr(solver, "_walk_of", lambda size, *rest: (None, False) if size == 16 else search(size, *rest))
    lines, solution = solved(WARD, RULES)
    assert (len(lines), solution.fewest_possible) == (17, 16)


def test_few_changes_of_shift_are_tried_first_but_prove_nothing(monkeypatch):
    """Two people do only if one of them works the late shift, which is the nearest to neither of Monday's."""
    rota = {"early": shift(6, 1, days=[0]), "middle": shift(10, 1, days=[0, 1]), "late": shift(14, 1, days=[1])}
    monkeypatch.setattr(solver, "_FEW_STEPS", 0)
    lines, solution = solved(rota, RULES | {"hours": 60})
    assert (len(lines), solution.fewest_possible) == (2, 2)


def test_the_search_can_be_cancelled():
    with crowdsim.watched_by(crowdsim.Progress()) as progress, pytest.raises(crowdsim.Cancelled):
        progress.cancel()
        solved(WARD, RULES)


def test_the_limits(monkeypatch):
    with pytest.raises(BadValue, match="2,000 lines"):
        solved({"day": shift(8, 1500)}, RULES)
    monkeypatch.setattr(solver.limits, "ROSTER_STEPS", 100)
    with pytest.raises(BadValue, match="the limit is 100"):
        solved(WARD, RULES)


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["D D D . . . .", "N N N . . . N"], "rest"),
        (["D D D . . . N", "N N N . . . ."], "nights_running"),
        (["D D D . . . N", "N N N . . . ."], "days_running"),
        (["D D D . . . N", "N N N . . . ."], "weekends"),
        (["D D D . . . N", "N N N . . . ."], "hours"),
        (["D D . . . . N", "N N N . . . ."], "posts"),
    ],
)
def test_the_checker_notices(lines, rule):
    rota = {"D": shift(8, 1, days=[0, 1, 2]), "N": shift(22, 1, days=[0, 1, 2, 6])}
    strict = {"hours": 27, "rest": 11, "days_running": 3, "nights_running": 3, "weekends": 0.4}
    rows = [[None if name == "." else name for name in line.split()] for line in lines]
    assert rule in broken_rules(rows, rota, strict)
